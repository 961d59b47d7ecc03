//! A file that comes through standard input.

use std::{
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ppart_syntax::MAX_FILE_BYTES;

pub struct Stdin {
    /// The file that it stands for.
    pub name: PathBuf,
    /// At most one byte past the limit, which is enough for the parser to refuse it.
    pub bytes: Vec<u8>,
}

impl Stdin {
    pub fn read(name: Option<&Path>) -> Result<Self> {
        let bytes = read_to_limit(io::stdin()).context("cannot read standard input")?;
        Ok(Self { name: name.unwrap_or("<stdin>".as_ref()).into(), bytes })
    }

    /// Writes it to standard output byte for byte, or `fixed` in its place.
    pub fn echo(&self, fixed: Option<&[u8]>) -> Result<()> {
        let mut out = io::stdout().lock();
        let unread = io::stdin().take(if self.bytes.len() > MAX_FILE_BYTES { u64::MAX } else { 0 });
        match io::copy(&mut fixed.unwrap_or(&self.bytes).chain(unread), &mut out).and_then(|_| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to standard output"),
        }
    }
}

pub fn read_to_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
