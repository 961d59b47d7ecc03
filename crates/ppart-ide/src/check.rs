//! The compiler's errors and warnings for a document, with unsaved text in place of the stored files.

use std::{
    cell::RefCell,
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart::{Diagnostic, Dimension, Report, Severity, files::Files};
use ppart_syntax::{Fix, Source, Span};

use crate::{
    Document, Location, Workspace,
    index::{Index, Meaning},
};

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Where it is in the document that was checked.
    pub span: Span,
    /// How serious it is.
    pub severity: Severity,
    /// Its kind, such as `unknown-key`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The likely fix, in words. It may be empty.
    pub help: String,
    /// The edits that would remove it.
    pub fix: Option<Fix>,
    /// For a problem on the path of another file, the errors in that file. Otherwise it is empty.
    pub causes: Vec<Cause>,
}

/// An error in another file, which is the cause of a [`Problem`].
#[derive(Clone, Debug)]
pub struct Cause {
    /// Where the error is.
    pub location: Location,
    /// What is wrong there.
    pub message: String,
}

/// The result of checking one version of a document.
pub struct Check<'a> {
    workspace: &'a Workspace,
    document: Rc<Document>,
    /// The problems in its own text.
    own: Vec<Problem>,
    /// A report for each file that it names and that has errors.
    faulty_files: Vec<Report>,
    named_files: HashSet<PathBuf>,
}

impl<'a> Check<'a> {
    /// Checks a document. A profile is checked for the dimensions of the emitters that play it.
    pub fn of(workspace: &'a Workspace, document: &Rc<Document>) -> Self {
        let files = WorkspaceFiles { workspace, named: RefCell::default() };
        let check = |dimension| {
            workspace.compiler(dimension).check_from(&files, document.path(), document.contents())
        };
        let report = check(Dimension::Three);
        let reports = if document.is_profile() {
            for_its_emitters(workspace, document, report, check(Dimension::Two))
        } else {
            vec![report]
        };
        let (mut own, mut faulty_files) = (Vec::new(), Vec::<Report>::new());
        for report in reports {
            let mut files = report.split();
            let found = files.next().map(|own| own.diagnostics().to_vec()).unwrap_or_default();
            own.extend(found.into_iter().filter(|found| !own.contains(found)).collect::<Vec<_>>());
            let is_new = |file: &Report| faulty_files.iter().all(|known| known.path() != file.path());
            faulty_files
                .extend(files.filter(|file| file.error_count() > 0 && is_new(file)).collect::<Vec<_>>());
        }
        let source = document.source();
        Self {
            workspace,
            document: document.clone(),
            own: own.iter().map(|diagnostic| Problem::new(&source, diagnostic)).collect(),
            faulty_files,
            named_files: files.named.into_inner(),
        }
    }

    /// The problems in the document's text, and then one on the path of each file that has errors.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.own.clone();
        if !self.faulty_files.is_empty() {
            let index = Index::of(self.workspace, &self.document);
            problems.extend(self.faulty_files.iter().filter_map(|report| self.on_path(&index, report)));
        }
        problems
    }

    /// The identity of every file that the document names, whether or not it exists. A change to one outdates the check.
    pub fn named_files(&self) -> &HashSet<PathBuf> {
        &self.named_files
    }

    pub(crate) fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn own_problems(&self) -> &[Problem] {
        &self.own
    }

    /// The problem that points from a file's path to the errors in that file's report.
    fn on_path(&self, index: &Index, report: &Report) -> Option<Problem> {
        let profile = self.workspace.load(report.path())?;
        let source = profile.source();
        let errors = || report.diagnostics().iter().filter(|found| found.severity == Severity::Error);
        let causes = errors().map(|error| Cause {
            location: Location { document: profile.clone(), span: span_of(&source, error) },
            message: error.message.clone(),
        });
        let first = errors().next()?;
        let span = index.path_to(profile.file()?)?;
        let subject = match index.at(span.start).map(|mention| &mention.meaning) {
            Some(Meaning::File(named)) if Some(&**named) != profile.file() => {
                format!("`{}`, which this uses,", profile.file_name())
            }
            _ if profile.is_profile() => "this profile".into(),
            _ => "this effect".into(),
        };
        Some(Problem {
            span,
            severity: Severity::Error,
            code: first.code,
            message: format!("{subject} has an error on line {}: {}", first.line, first.message),
            help: String::new(),
            fix: None,
            causes: causes.collect(),
        })
    }
}

impl Problem {
    fn new(source: &Source<'_>, diagnostic: &Diagnostic) -> Self {
        Self {
            span: span_of(source, diagnostic),
            severity: diagnostic.severity,
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            fix: diagnostic.fix().cloned(),
            causes: Vec::new(),
        }
    }
}

/// Picks from a profile's two reports. If no emitter is known to play it, the report with fewer faults is used.
fn for_its_emitters(workspace: &Workspace, profile: &Document, in_3d: Report, in_2d: Report) -> Vec<Report> {
    let dimensions = if in_3d == in_2d { Vec::new() } else { workspace.dimensions_of(profile) };
    let faults = |report: &Report| (report.error_count(), report.warning_count());
    match dimensions[..] {
        [] => vec![std::cmp::min_by_key(in_3d, in_2d, faults)],
        [Dimension::Two] => vec![in_2d],
        [_] => vec![in_3d],
        _ => vec![in_3d, in_2d],
    }
}

/// Turns a diagnostic's lines and columns back into bytes.
fn span_of(source: &Source<'_>, diagnostic: &Diagnostic) -> Span {
    let offset = |line, column: usize| {
        let span = source.line_span(line);
        source.text()[span].char_indices().nth(column - 1).map_or(span.end, |(offset, _)| span.start + offset)
    };
    Span {
        start: offset(diagnostic.line, diagnostic.column),
        end: offset(diagnostic.end_line, diagnostic.end_column),
    }
}

/// A workspace as the compiler's source of files. It records which files are asked for.
struct WorkspaceFiles<'a> {
    workspace: &'a Workspace,
    named: RefCell<HashSet<PathBuf>>,
}

impl WorkspaceFiles<'_> {
    /// Records that a file was asked for, and returns its document if it is open.
    fn look_up(&self, path: &Path) -> Option<&Rc<Document>> {
        let file = self.workspace.storage().identity(path);
        let open = self.workspace.open_file(&file);
        self.named.borrow_mut().insert(file);
        open
    }
}

impl Files for WorkspaceFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.look_up(path) {
            Some(open) => Ok(open.contents().into()),
            None => self.workspace.storage().read(path),
        }
    }

    fn res_folder(&self, file: &Path) -> Option<PathBuf> {
        self.workspace.storage().res_folder(file)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.workspace.storage().list(folder)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        match self.look_up(path) {
            Some(_) => None,
            None => self.workspace.storage().version(path),
        }
    }
}
