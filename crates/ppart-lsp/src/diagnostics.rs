//! Which documents need checking, and what a check finds.
//!
//! Only open documents get diagnostics, so none can outlive its cause. An error in a profile that an effect names
//! is shown on the path.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use gen_lsp_types::{self as lsp, DiagnosticSeverity, PublishDiagnosticsParams, Uri};
use ppart::{Compiler, Diagnostic, Dimension, Report, Severity, files::Overlay};
use ppart_syntax::{Source, Span};

use crate::{document::Document, index::Index, paths, workspace::Workspace};

/// What the compiler says of a document.
pub struct Findings {
    /// About its own text.
    pub own: Vec<Diagnostic>,
    /// About each profile that it names and that has errors.
    faulty_profiles: Vec<Report>,
    /// Every file that it names, whether or not it exists.
    named: HashSet<PathBuf>,
}

impl Findings {
    pub fn of(workspace: &Workspace, document: &Document) -> Self {
        let named = RefCell::new(HashSet::new());
        let files = Overlay::new(|path: &Path| {
            named.borrow_mut().insert(paths::identity(path));
            workspace.open_at(path).map(|open| open.bytes().to_vec())
        });
        let check = |dimension| {
            Compiler::new().dimension(dimension).check_from(&files, &document.path, document.bytes())
        };
        let report = check(Dimension::Three);
        let (own, faulty_profiles) = if document.dialect.is_some() {
            let mut files = report.split();
            let own = files.next().map(|own| own.diagnostics().to_vec()).unwrap_or_default();
            (own, files.filter(|profile| profile.error_count() > 0).collect())
        } else {
            (for_its_emitters(workspace, document, &report, &check(Dimension::Two)), Vec::new())
        };
        Self { own, faulty_profiles, named: named.into_inner() }
    }

    fn to_protocol(&self, workspace: &Workspace, document: &Rc<Document>) -> Vec<lsp::Diagnostic> {
        let source = document.source();
        let mut all: Vec<_> = self.own.iter().map(|found| to_protocol(document, &source, found)).collect();
        if !self.faulty_profiles.is_empty() {
            let index = Index::of(workspace, document);
            all.extend(
                self.faulty_profiles.iter().filter_map(|report| on_path(workspace, document, &index, report)),
            );
        }
        all
    }
}

/// Where nothing is known to play a profile, it gets the benefit of the doubt.
fn for_its_emitters(
    workspace: &Workspace,
    profile: &Document,
    in_3d: &Report,
    in_2d: &Report,
) -> Vec<Diagnostic> {
    let dimensions = if in_3d == in_2d { Vec::new() } else { workspace.dimensions_of(profile) };
    let faults = |report: &&Report| (report.error_count(), report.warning_count());
    match dimensions[..] {
        [] => std::cmp::min_by_key(in_3d, in_2d, faults).diagnostics().to_vec(),
        [Dimension::Two] => in_2d.diagnostics().to_vec(),
        [_] => in_3d.diagnostics().to_vec(),
        _ => {
            let only_2d = in_2d.diagnostics().iter().filter(|found| !in_3d.diagnostics().contains(found));
            in_3d.diagnostics().iter().chain(only_2d).cloned().collect()
        }
    }
}

pub fn span_of(source: &Source<'_>, found: &Diagnostic) -> Span {
    let offset = |line, column: usize| {
        let span = source.line_span(line);
        source.text()[span].char_indices().nth(column - 1).map_or(span.end, |(offset, _)| span.start + offset)
    };
    Span { start: offset(found.line, found.column), end: offset(found.end_line, found.end_column) }
}

pub fn to_protocol(document: &Document, source: &Source<'_>, found: &Diagnostic) -> lsp::Diagnostic {
    let is_error = found.severity == Severity::Error;
    lsp::Diagnostic {
        range: document.range(span_of(source, found)),
        severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(found.code.into())),
        source: Some("ppart".into()),
        message: lsp::Message::String(format!("{}\n{}", found.message, found.help).trim_end().into()),
        ..Default::default()
    }
}

/// Points from where an effect names a profile to that profile's errors.
fn on_path(
    workspace: &Workspace,
    effect: &Document,
    index: &Index,
    report: &Report,
) -> Option<lsp::Diagnostic> {
    let profile = workspace.load(report.path())?;
    let (span, source) = (index.path_to(profile.file.as_ref()?)?, profile.source());
    let errors = || report.diagnostics().iter().filter(|found| found.severity == Severity::Error);
    let related = errors().map(|found| lsp::DiagnosticRelatedInformation {
        location: profile.location(span_of(&source, found)),
        message: found.message.clone(),
    });
    let first = errors().next()?;
    Some(lsp::Diagnostic {
        range: effect.range(span),
        message: lsp::Message::String(format!(
            "this profile has an error on line {}: {}",
            first.line, first.message
        )),
        related_information: workspace.client().has_related_information.then(|| related.collect()),
        ..to_protocol(&profile, &source, first)
    })
}

/// The documents whose diagnostics are out of date.
#[derive(Default)]
pub struct Schedule {
    /// By URI.
    stale: BTreeSet<String>,
    /// The files that each open document named when it was last checked.
    named: HashMap<Uri, HashSet<PathBuf>>,
}

impl Schedule {
    pub fn has_work(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn changed(&mut self, document: &Document) {
        let naming = self
            .named
            .iter()
            .filter(|(_, named)| document.file.as_ref().is_some_and(|file| named.contains(file)));
        self.stale.extend(naming.map(|(uri, _)| uri).chain([&document.uri]).map(Uri::to_string));
    }

    pub fn closed(&mut self, document: &Document, workspace: &Workspace) {
        let named = self.named.remove(&document.uri).unwrap_or_default();
        self.changed(document);
        self.recheck_profiles(workspace, &named);
    }

    /// An effect says which dimension its profiles are checked for.
    fn recheck_profiles(&mut self, workspace: &Workspace, files: &HashSet<PathBuf>) {
        let profiles = workspace.documents().filter(|document| document.dialect.is_none());
        let named = profiles.filter(|profile| profile.file.as_ref().is_some_and(|file| files.contains(file)));
        self.stale.extend(named.map(|profile| profile.uri.to_string()));
    }

    /// Checks one document, unless it has been closed meanwhile.
    pub fn check_next(&mut self, workspace: &Workspace) -> Option<PublishDiagnosticsParams> {
        let document = workspace.get(&self.stale.pop_first()?.into()).ok()?;
        let findings = Findings::of(workspace, document);
        let diagnostics = findings.to_protocol(workspace, document);
        let before = self.named.insert(document.uri.clone(), findings.named.clone()).unwrap_or_default();
        if document.dialect.is_some() {
            self.recheck_profiles(workspace, &(&before | &findings.named));
        }
        Some(PublishDiagnosticsParams { uri: document.uri.clone(), version: document.version, diagnostics })
    }
}
