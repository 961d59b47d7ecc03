//! The layout of `ppartc fmt`, as edits.

use gen_lsp_types::{DocumentFormattingParams, TextEdit};
use ppart::{Diagnostic, Severity};
use ppart_syntax::Code;

use crate::{Answer, diagnostics::Findings, workspace::Workspace};

/// Like the command, it leaves a file with errors as it is. It does so in silence, since it may run at every save.
pub fn format(workspace: &Workspace, params: DocumentFormattingParams) -> Answer<Option<Vec<TextEdit>>> {
    let document = workspace.get(&params.text_document.uri)?;
    let blocks =
        |found: &Diagnostic| found.severity == Severity::Error && found.code != Code::MissingFile.name();
    if document.is_scene() || Findings::of(workspace, document).own.iter().any(blocks) {
        return Ok(None);
    }
    Ok(ppart_syntax::format(&document.source(), document.dialect).ok().map(|text| document.edits_to(&text)))
}
