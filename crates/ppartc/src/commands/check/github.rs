//! Diagnostics as the workflow commands that GitHub Actions shows on a pull request's lines.

use std::{
    env,
    io::{self, Write},
    path::{self, Path},
};

use ppart::{Diagnostic, Report, Severity};
use ppart_files::entry_of;

/// For a report about one file.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.is_empty() {
        return Ok(());
    }
    let path = from_workspace(report.path());
    let file = escape_property(&path);
    for Diagnostic { line, column, end_line, end_column, severity, code, message, help, .. } in
        report.diagnostics()
    {
        let level = if *severity == Severity::Error { "error" } else { "warning" };
        // GitHub takes columns only within one line.
        let columns =
            if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
        // The log shows only this part, so it has the place too.
        let text = escape_data(&format!("{path}:{line}:{column}: {message}\n{help}"));
        writeln!(
            out,
            "::{level} file={file},line={line},endLine={end_line}{columns},title=ppartc ({code})::{text}"
        )?;
    }
    match report.error_count() + report.warning_count() - report.diagnostics().len() {
        0 => Ok(()),
        more => writeln!(out, "::notice file={file}::{}: {more} more not shown", escape_data(&path)),
    }
}

/// An annotation finds its line only by a plain path from the repository's root, wherever the step runs.
fn from_workspace(path: &Path) -> String {
    let workspace = env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into());
    let file = entry_of(path);
    let inside = Path::new(&workspace).canonicalize().ok().and_then(|root| file.strip_prefix(root).ok());
    inside.unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
