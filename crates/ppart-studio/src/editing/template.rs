//! Makes a gallery effect the user's own.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use ppart::files::FileKind;
use ppart_files::{Cause, Replace, Transaction};
use ppart_gallery::Entry;

/// Saves an effect as `path`, with its images beside it, and says where it went. If any file is in the way, it writes none.
pub fn copy_from_gallery(entry: &Entry, path: &Path) -> Result<PathBuf> {
    ensure!(path.file_name().is_some() && !path.is_dir(), "give the file a name");
    let path =
        if FileKind::Effect.matches(path) { path.into() } else { path.with_added_extension("peffect") };
    let mut files = Transaction::default();
    for &(name, bytes) in entry.named {
        files.add_shared(path.with_file_name(name), bytes, Replace::Nothing);
    }
    match files.add(&path, entry.text, Replace::Nothing).commit() {
        Ok(()) => Ok(path),
        Err(error) if matches!(error.cause, Cause::Exists) => {
            let way_out = if error.path == path { "name" } else { "folder" };
            bail!("{} is there already; choose another {way_out}", error.path.display())
        }
        Err(error) => Err(error.into()),
    }
}
