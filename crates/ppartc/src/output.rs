//! Where results go.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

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

/// Writes a file, replacing any old one only once the new one is whole.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let saved =
        AtomicWriteFile::open(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// `3 files`, or `1 file`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
