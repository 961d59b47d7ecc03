//! One open file.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use ppart_files::Replace;
use ppart_syntax::MAX_FILE_BYTES;

use super::stored;

/// How the file stands to what was last read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Disk {
    Same,
    /// It has these bytes, which would replace unsaved work.
    Changed(Vec<u8>),
    Missing,
    Unreadable(String),
}

pub struct Document {
    path: PathBuf,
    pub(super) text: String,
    /// What was last read or written, and its text.
    stored: Vec<u8>,
    stored_text: String,
    disk: Disk,
}

/// The bytes of a file, if it is there.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // Reading a pipe or a device could take for ever.
        found => ensure!(found?.is_file(), "it is not a file"),
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "it is over 1 MiB");
    Ok(Some(bytes))
}

impl Document {
    /// A file that is not there opens empty, and saving makes it.
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let bytes = read(&path).with_context(|| format!("cannot open {}", path.display()))?;
        let disk = if bytes.is_some() { Disk::Same } else { Disk::Missing };
        let stored = bytes.unwrap_or_default();
        let text = stored::decode(&stored);
        Ok(Self { path, stored_text: text.clone(), text, stored, disk })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Its lines end in `\n`, whatever the file's do.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// Whether closing would lose something. The text of a deleted file is nowhere else.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited() || self.disk != Disk::Same && !self.text.is_empty()
    }

    pub(super) fn is_edited(&self) -> bool {
        self.text != self.stored_text
    }

    pub(super) fn look_at_disk(&mut self) {
        self.disk = match read(&self.path) {
            Ok(Some(bytes)) if bytes == self.stored => Disk::Same,
            Ok(Some(bytes)) => Disk::Changed(bytes),
            Ok(None) => Disk::Missing,
            Err(error) => Disk::Unreadable(error.to_string()),
        };
        if matches!(&self.disk, Disk::Changed(bytes) if stored::decode(bytes) == self.text) {
            self.accept_disk();
        }
    }

    /// Takes note of a change on disk, so that saving may replace it, and gives its text.
    pub(super) fn accept_disk(&mut self) -> Option<String> {
        let Disk::Changed(bytes) = &mut self.disk else { return None };
        self.stored = std::mem::take(bytes);
        (self.stored_text, self.disk) = (stored::decode(&self.stored), Disk::Same);
        Some(self.stored_text.clone())
    }

    /// The bytes that saving would write, and what they may take the place of.
    pub(super) fn prepare_save(&mut self) -> Result<(Vec<u8>, Replace)> {
        // The watcher's news may still be on its way.
        self.look_at_disk();
        let replace = match self.disk {
            Disk::Same => Replace::Only(self.stored.clone()),
            Disk::Missing => Replace::Nothing,
            Disk::Changed(_) => bail!("it has changed on disk; choose which version to keep"),
            Disk::Unreadable(_) => bail!("what is on disk now cannot be read, and would be lost"),
        };
        Ok((stored::encode(&self.text, &self.stored)?, replace))
    }

    /// Takes note that the bytes from `prepare_save` have been written.
    pub(super) fn mark_saved(&mut self, bytes: Vec<u8>) {
        self.stored = bytes;
        self.stored_text = self.text.clone();
        self.disk = Disk::Same;
    }
}
