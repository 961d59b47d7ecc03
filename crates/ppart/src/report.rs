//! A file's errors and warnings, as data and as text.

use std::{
    fmt, iter,
    path::{Path, PathBuf},
};

use ariadne::{Color, Config, Label, ReportKind};
use ppart_compiler::CheckedFile;
use ppart_syntax::{Diagnostics, Fix, Place, Safety, Source};
use serde::Serialize;

/// A longer line is not quoted. A hundred diagnostics on a one-line megabyte would print a hundred megabytes.
const LONGEST_QUOTED_LINE: usize = 400;

/// Whether a [`Diagnostic`] stops a profile from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but the file probably does something that its author did not mean.
    Warning,
}

/// One mistake in a file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file's name or path.
    pub file: String,
    /// The line where the text at fault starts.
    pub line: usize,
    /// The column where it starts.
    pub column: usize,
    /// The line where it ends.
    pub end_line: usize,
    /// The column just past its end.
    pub end_column: usize,
    /// How serious it is.
    pub severity: Severity,
    /// Its kind, such as `unknown-key`. Codes are stable; the wording of messages is not.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<PlacedFix>,
    #[serde(skip)]
    quoted_line: Option<String>,
}

/// A fix, and the form that it takes in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct PlacedFix {
    title: String,
    safe: bool,
    edits: Vec<PlacedEdit>,
    #[serde(skip)]
    by_span: Fix,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct PlacedEdit {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: String,
}

impl PlacedFix {
    fn new(fix: Fix, source: &Source<'_>) -> Self {
        // Each place is counted on from the last, since one long line may hold a great many edits.
        let mut last = (0, Place { line: 1, column: 1 });
        let mut place = |offset| {
            last = (offset, source.place_from(last, offset));
            last.1
        };
        let edits = fix.edits.iter().map(|edit| {
            let (Place { line, column }, end) = (place(edit.span.start), place(edit.span.end));
            PlacedEdit { line, column, end_line: end.line, end_column: end.column, text: edit.text.clone() }
        });
        Self {
            title: fix.title.clone(),
            safe: fix.safety == Safety::Safe,
            edits: edits.collect(),
            by_span: fix,
        }
    }
}

/// What the compiler has to say about a file, and about the profiles that it names.
/// `Display` prints it with the lines at fault.
///
/// It counts every diagnostic, and keeps the first hundred of each file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Never empty.
    files: Vec<Tally>,
    diagnostics: Vec<Diagnostic>,
}

/// One file's share of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Tally {
    path: PathBuf,
    name: String,
    errors: usize,
    warnings: usize,
    /// How many of the report's diagnostics are its.
    kept: usize,
}

impl Report {
    pub(crate) fn new(path: &Path, source: &Source<'_>, all: Diagnostics) -> Self {
        let name = path.to_string_lossy().into_owned();
        let (errors, warnings) = (all.errors() + all.denied(), all.warnings() - all.denied());
        let levels = all.levels().clone();
        let diagnostics = all.into_sorted().into_iter().map(|diagnostic| {
            let (Place { line, column }, end) =
                (source.place(diagnostic.span.start), source.place(diagnostic.span.end));
            let text = source.line(line);
            Diagnostic {
                file: name.clone(),
                line,
                column,
                end_line: end.line,
                end_column: end.column,
                severity: match levels.severity(diagnostic.code) {
                    ppart_syntax::Severity::Error => Severity::Error,
                    ppart_syntax::Severity::Warning => Severity::Warning,
                },
                code: diagnostic.code.name(),
                // These may quote any text, such as the name of a scene's block.
                message: printable(&diagnostic.message),
                help: printable(&diagnostic.help),
                fix: diagnostic.fix.filter(|fix| source.accepts(fix)).map(|fix| PlacedFix::new(fix, source)),
                quoted_line: (!text.is_empty() && text.len() <= LONGEST_QUOTED_LINE).then(|| printable(text)),
            }
        });
        let diagnostics: Vec<Diagnostic> = diagnostics.collect();
        Self {
            files: vec![Tally { path: path.into(), name, errors, warnings, kept: diagnostics.len() }],
            diagnostics,
        }
    }

    /// A report on a file, and on those that it names.
    pub(crate) fn of_files(own: CheckedFile, named: Vec<CheckedFile>) -> Self {
        let of_one = |CheckedFile { file, diagnostics }| Self::new(file.path(), file.source(), diagnostics);
        let mut report = of_one(own);
        named.into_iter().for_each(|file| report.merge(of_one(file)));
        report
    }

    /// Each file's tally, with its diagnostics.
    fn by_file(&self) -> impl Iterator<Item = (&Tally, &[Diagnostic])> {
        let mut rest = &self.diagnostics[..];
        self.files.iter().map(move |file| (file, rest.split_off(..file.kept).unwrap_or_default()))
    }

    /// Adds what `other` says, apart from anything that it says about a file in just the same words.
    fn merge(&mut self, other: Self) {
        for (file, diagnostics) in other.by_file() {
            if !self.by_file().any(|known| known == (file, diagnostics)) {
                self.files.push(file.clone());
                self.diagnostics.extend_from_slice(diagnostics);
            }
        }
    }

    /// One report for each file that this one covers: its own, and then each scene and profile that it names.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.by_file()
            .map(|(file, diagnostics)| Self { files: vec![file.clone()], diagnostics: diagnostics.into() })
    }

    /// The part that is about one of its files.
    pub(crate) fn about(&self, path: &Path) -> Self {
        let index = self.files.iter().position(|file| file.path == path);
        self.split().nth(index.unwrap_or(0)).unwrap_or_else(|| self.clone())
    }

    /// The file's name or path.
    pub fn file(&self) -> &str {
        &self.files[0].name
    }

    /// The file's path as it was given. Unlike [`file`](Self::file), it is exact even if it is not valid Unicode.
    pub fn path(&self) -> &Path {
        &self.files[0].path
    }

    /// The diagnostics that were kept, in file order. Errors are kept before warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many errors there are in all.
    pub fn error_count(&self) -> usize {
        self.files.iter().map(|file| file.errors).sum()
    }

    /// How many warnings there are in all.
    pub fn warning_count(&self) -> usize {
        self.files.iter().map(|file| file.warnings).sum()
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// The same text as `Display` gives, with ANSI colours.
    pub fn colored(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write(f, true))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, colored: bool) -> fmt::Result {
        for (file, diagnostics) in self.by_file().filter(|(file, _)| file.kept > 0) {
            let lines = quoted_lines(diagnostics);
            diagnostics.iter().try_for_each(|diagnostic| diagnostic.write(f, &lines, colored))?;
            if let more @ 1.. = file.errors + file.warnings - file.kept {
                writeln!(f, "{}: {more} more not shown", printable(&file.name))?;
            }
        }
        Ok(())
    }
}

/// A file with every line blank but the quoted ones, which keep their numbers.
fn quoted_lines(diagnostics: &[Diagnostic]) -> ariadne::Source {
    let (mut text, mut ended) = (String::new(), 0);
    for Diagnostic { line, quoted_line, .. } in diagnostics {
        if let Some(quoted) = quoted_line.as_ref().filter(|_| *line > ended) {
            text.extend(iter::repeat_n("\n", line - 1 - ended).chain([quoted, "\n"]));
            ended = *line;
        }
    }
    text.into()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

impl Diagnostic {
    /// The edits to its file that would remove it, if its help names the very text to write.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref().map(|fix| &fix.by_span)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, lines: &ariadne::Source, colored: bool) -> fmt::Result {
        let Self { line, column, code, message, help, .. } = self;
        let (severity, color) =
            if self.severity == Severity::Error { ("error", Color::Red) } else { ("warning", Color::Yellow) };
        let (file, heading) = (printable(&self.file), format!("{severity}[{code}]"));
        let Some(text) = &self.quoted_line else {
            return writeln!(f, "{heading}: {message}\n    at {file}:{line}:{column}\n    {help}");
        };

        let start = lines.line(line - 1).map_or(0, |line| line.offset());
        let end = if self.end_line == *line { self.end_column - 1 } else { text.chars().count() };
        let span = (&file, start + column - 1..start + end);
        let mut bytes = Vec::new();
        ariadne::Report::build(ReportKind::Custom(&heading, color), span.clone())
            .with_config(Config::default().with_color(colored))
            .with_message(message)
            .with_label(Label::new(span).with_message(help).with_color(color))
            .finish()
            .write((&file, lines), &mut bytes)
            .map_err(|_| fmt::Error)?;
        // ariadne colours a custom heading even when told to use no colour.
        if !colored {
            writeln!(f, "{heading}: {message}")?;
        }
        String::from_utf8_lossy(&bytes)
            .lines()
            .skip(usize::from(!colored))
            .try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}

/// Text with a visible stand-in for each character that would move a terminal's cursor.
fn printable(text: &str) -> String {
    let moves_cursor = |character: char| {
        character.is_control() && character != '\t' || matches!(character, '\u{2028}'..='\u{202e}')
    };
    text.replace(moves_cursor, "\u{fffd}")
}
