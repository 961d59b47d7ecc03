//! Where results go.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result, bail};
use ppart_files::{Cause, Replace, Transaction};

/// Writes to standard error, with colours only where they are wanted. Unlike the standard macro, it does not panic if that
/// fails. It takes that macro's place in the whole crate.
macro_rules! eprint {
    ($($arguments:tt)*) => {
        _ = std::io::Write::write_fmt(&mut anstream::stderr().lock(), format_args!($($arguments)*))
    };
}

/// Like `eprint!`, with a line break.
macro_rules! eprintln {
    ($($arguments:tt)*) => {
        eprint!("{}\n", format_args!($($arguments)*))
    };
}

/// For a command that prints one summary.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

/// Writes to standard output, with colours only where they are wanted. A closed pipe is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// What a command with a `--force` flag may replace.
pub fn replace_if(force: bool) -> Replace {
    if force { Replace::Anything } else { Replace::Nothing }
}

/// Commits the files of a command that has `--output` and `--force`, and lists them.
pub fn commit_new(files: &Transaction) -> Result<()> {
    match files.commit() {
        Err(error) if matches!(error.cause, Cause::Exists) => {
            bail!("{} is there already; choose another --output, or add --force", error.path.display())
        }
        outcome => outcome?,
    }
    files.paths().for_each(|path| eprintln!("wrote {}", path.display()));
    Ok(())
}

/// `3 files`, or `1 file`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
