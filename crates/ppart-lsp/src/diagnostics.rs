//! Decides which documents need checking, and turns their problems into diagnostics.
//!
//! Only open documents get diagnostics, so none can outlive its cause.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

use gen_lsp_types::{self as lsp, DiagnosticSeverity, PublishDiagnosticsParams};
use ppart::Severity;
use ppart_ide::{Cause, Check, Document, DocumentId, Problem, Workspace};

use crate::{files, positions::Positions, session::Session};

/// `positions` are those of the document that has the problem.
pub fn to_diagnostic(session: &Session, positions: &Positions<'_>, problem: &Problem) -> lsp::Diagnostic {
    let is_error = problem.severity == Severity::Error;
    let to_related = |cause: &Cause| {
        let location = session.location(&cause.location)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: cause.message.clone() })
    };
    let shows_causes = session.client().has_related_information && !problem.causes.is_empty();
    lsp::Diagnostic {
        range: positions.range(problem.span),
        severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(problem.code.into())),
        source: Some("ppart".into()),
        message: lsp::Message::String(format!("{}\n{}", problem.message, problem.help).trim_end().into()),
        related_information: shows_causes.then(|| problem.causes.iter().filter_map(to_related).collect()),
        ..Default::default()
    }
}

/// The documents whose diagnostics are out of date.
#[derive(Default)]
pub struct Schedule {
    stale: BTreeSet<DocumentId>,
    /// The files that each open document named when it was last checked.
    named_files: HashMap<DocumentId, HashSet<PathBuf>>,
}

impl Schedule {
    pub fn has_work(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Schedules a check of a document, and of each that names its file.
    pub fn changed(&mut self, document: &Document) {
        self.stale.insert(document.id().clone());
        if let Some(file) = document.file() {
            let dependents = self.named_files.iter().filter(|(_, named)| named.contains(file));
            self.stale.extend(dependents.map(|(id, _)| id.clone()));
        }
    }

    pub fn closed(&mut self, document: &Document, workspace: &Workspace) {
        let named = self.named_files.remove(document.id()).unwrap_or_default();
        self.changed(document);
        self.recheck_profiles(workspace, &named);
    }

    /// Schedules the open profiles among an effect's `files`, since the effect decides which dimension they are checked for.
    fn recheck_profiles(&mut self, workspace: &Workspace, files: &HashSet<PathBuf>) {
        let profiles = workspace.documents().filter(|document| document.is_profile());
        let named = profiles.filter(|profile| profile.file().is_some_and(|file| files.contains(file)));
        self.stale.extend(named.map(|profile| profile.id().clone()));
    }

    /// Checks one document, unless it has been closed meanwhile.
    pub fn check_next(&mut self, session: &Session) -> Option<PublishDiagnosticsParams> {
        let workspace = session.workspace();
        let document = workspace.get(&self.stale.pop_first()?)?;
        let check = Check::of(workspace, document);
        let named_before = self.named_files.insert(document.id().clone(), check.named_files().clone());
        if !document.is_profile() {
            self.recheck_profiles(workspace, &(&named_before.unwrap_or_default() | check.named_files()));
        }
        let positions = session.positions(document);
        let diagnostics =
            check.problems().iter().map(|problem| to_diagnostic(session, &positions, problem)).collect();
        let uri = files::uri_of(document.id())?;
        Some(PublishDiagnosticsParams { version: session.version(&uri), uri, diagnostics })
    }
}
