//! What a run found, and how it is shown.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Error, Result};
use ppart::{Diagnostic, Report, files::FileKind};
use ppart_syntax::Safety;

use super::{Format, github};
use crate::{
    Status,
    output::{count, print},
};

#[derive(Default)]
pub struct Outcome {
    /// One for each file.
    pub reports: Vec<Report>,
    /// The paths that could not be read or written.
    pub failures: Vec<Error>,
    /// The files that others name, whether or not they exist.
    pub named: BTreeSet<PathBuf>,
    /// How many fixes were made in each file that changed.
    pub fixed: Vec<usize>,
    pub fixed_stdin: Option<Vec<u8>>,
    /// Why fixes were not made.
    pub notes: Vec<String>,
}

impl Outcome {
    /// Prints the diagnostics. Returns whether anything still reads them.
    pub fn print(&self, format: Format) -> Result<bool> {
        let mut is_read = false;
        print(|out| self.write(format, out).and_then(|()| out.flush()).map(|()| is_read = true))?;
        Ok(is_read)
    }

    /// Prints the diagnostics to standard error, where there is nowhere to report a failure.
    pub fn eprint(&self, format: Format) {
        _ = self.write(format, &mut anstream::stderr().lock());
    }

    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Human => self.reports.iter().try_for_each(|report| write!(out, "{}", report.colored())),
            Format::Github => self.reports.iter().try_for_each(|report| github::write(report, out)),
            Format::Json => {
                let all: Vec<_> = self.reports.iter().flat_map(Report::diagnostics).collect();
                serde_json::to_writer_pretty(&mut *out, &all)?;
                writeln!(out)
            }
        }
    }

    /// How many errors there are, and how many warnings.
    fn totals(&self) -> [usize; 2] {
        [Report::error_count, Report::warning_count].map(|of| self.reports.iter().map(of).sum())
    }

    /// The lines that go to standard error.
    pub fn summary(&self) -> Vec<String> {
        let failures = self.failures.iter().map(|failure| format!("error: {failure:#}"));
        let mut lines: Vec<_> =
            failures.chain(self.notes.iter().map(|note| format!("note: {note}"))).collect();
        let [errors, warnings] = self.totals();
        if !self.reports.is_empty() {
            let files = count(self.reports.len(), "file");
            lines.push(format!(
                "checked {files}: {}, {}",
                count(errors, "error"),
                count(warnings, "warning")
            ));
        } else if self.failures.is_empty() {
            lines.push("warning: found nothing to check; hidden files and those in .gitignore, .ignore or .ppartignore are passed over unless they are named".into());
        }
        lines.extend(self.offer());
        lines
    }

    /// Says how many of the diagnostics have fixes, unless a note has said why some were not made.
    fn offer(&self) -> Option<String> {
        let rewritable = self.reports.iter().filter(|report| !FileKind::Scene.matches(report.path()));
        let fixes = rewritable.flat_map(Report::diagnostics).filter_map(Diagnostic::fix);
        let (safe, guesses): (Vec<_>, Vec<_>) = fixes.partition(|fix| fix.safety == Safety::Safe);
        Some(match (safe.len(), guesses.len()) {
            _ if !self.notes.is_empty() => return None,
            (0, 0) => return None,
            (safe, 0) => format!("--fix would mend {safe}"),
            (0, guesses) => format!("--fix --unsafe-fixes would guess at {guesses}"),
            (safe, guesses) => {
                format!("--fix would mend {safe}, and with --unsafe-fixes guess at {guesses} more")
            }
        })
    }

    pub fn summarize(&self) {
        if !self.fixed.is_empty() {
            eprintln!(
                "fixed {} in {}",
                count(self.fixed.iter().sum(), "mistake"),
                count(self.fixed.len(), "file")
            );
        }
        self.summary().iter().for_each(|line| eprintln!("{line}"));
    }

    pub fn status(&self, denies_warnings: bool) -> Status {
        let [errors, warnings] = self.totals();
        if !self.failures.is_empty() {
            Status::Unusable
        } else if errors > 0 || denies_warnings && (warnings > 0 || self.reports.is_empty()) {
            Status::AssetErrors
        } else {
            Status::Fine
        }
    }
}
