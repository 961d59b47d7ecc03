//! Finds the files to check.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use ignore::{DirEntry, WalkBuilder};
use ppart::Compiler;

const OWN_IGNORE_FILE: &str = ".ppartignore";

/// The profiles, effects and scenes under a folder, in order. Any other path stands for itself, whatever its extension.
pub fn assets_in(path: &Path) -> Vec<Result<PathBuf>> {
    assets(path, true)
}

/// The same, with what ignore files leave out. Hidden files are still passed over.
pub(super) fn unignored_assets_in(path: &Path) -> Vec<Result<PathBuf>> {
    assets(path, false)
}

fn assets(path: &Path, obeys_ignore_files: bool) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let found = walk(path, obeys_ignore_files).filter_map(|entry| match entry {
        // A broken link is kept, to be reported as unreadable. A pipe would block for ever.
        Ok(entry) => (is_asset(entry.path()) && (is_file(&entry) || !entry.path().exists()))
            .then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(error.into())),
    });
    found.collect()
}

/// The folders that a search of `path` enters.
pub(super) fn folders_in(path: &Path, obeys_ignore_files: bool) -> impl Iterator<Item = PathBuf> {
    let is_folder = |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    walk(path, obeys_ignore_files).flatten().filter(is_folder).map(DirEntry::into_path)
}

fn walk(path: &Path, obeys_ignore_files: bool) -> ignore::Walk {
    let mut builder = WalkBuilder::new(path);
    if obeys_ignore_files {
        builder.add_custom_ignore_filename(OWN_IGNORE_FILE);
    } else {
        builder.standard_filters(false).hidden(true);
    }
    builder.sort_by_file_name(Ord::cmp).build()
}

/// The listing already has the answer for all but links.
fn is_file(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file()
}

pub(super) fn is_asset(path: &Path) -> bool {
    !has_extension(path, "ppartb") && (Compiler::is_effect(path) || has_extension(path, "ppart"))
}

pub(super) fn is_ignore_file(path: &Path) -> bool {
    [".gitignore", ".ignore", OWN_IGNORE_FILE].iter().any(|name| path.ends_with(name))
}

pub(super) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The same for every path to one file, even one that does not exist yet.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| entry_of(path))
}

/// Like [`identity`], but a link stands for itself and not for its target.
pub(super) fn entry_of(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    match (path.parent().and_then(|folder| folder.canonicalize().ok()), path.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}
