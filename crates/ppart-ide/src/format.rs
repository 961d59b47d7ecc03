//! The layout of `ppartc fmt`.

use std::rc::Rc;

use ppart::Severity;
use ppart_syntax::Code;

use crate::{Check, Document, Problem, Workspace};

/// A document's [text](Document::text) as `ppartc fmt` lays it out.
///
/// Like that command, it leaves alone a Perro scene, and a file with any error other than a missing file.
pub fn format(workspace: &Workspace, document: &Rc<Document>) -> Option<String> {
    let prevents_formatting =
        |problem: &Problem| problem.severity == Severity::Error && problem.code != Code::MissingFile.name();
    if document.is_scene() || Check::of(workspace, document).own_problems().iter().any(prevents_formatting) {
        return None;
    }
    ppart_syntax::format(&document.source(), document.dialect()).ok()
}
