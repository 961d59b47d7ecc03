//! Makes a gallery effect the user's own.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ppart_gallery::Entry;
use ppart_lsp::paths::has_extension;

use super::write_atomically;

/// Saves an effect as `path`, with its images beside it, and says where it went. If any file is in the way, it writes none.
pub fn copy_from_gallery(entry: &Entry, path: &Path) -> Result<PathBuf> {
    ensure!(path.file_name().is_some() && !path.is_dir(), "give the file a name");
    let path =
        if has_extension(path, "peffect") { path.into() } else { path.with_added_extension("peffect") };
    let mut files = Vec::new();
    for (index, (name, bytes)) in entry.files().enumerate() {
        let (is_image, target) =
            if index == 0 { (false, path.clone()) } else { (true, path.with_file_name(name)) };
        // Several effects share an image.
        if !(is_image && target.is_file() && fs::read(&target).is_ok_and(|there| there == bytes)) {
            let way_out = if is_image { "folder" } else { "name" };
            ensure!(
                target.symlink_metadata().is_err(),
                "{} is there already; choose another {way_out}",
                target.display()
            );
            files.push((target, bytes));
        }
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    // The effect goes last, so that it is never there without its images.
    files.iter().rev().try_for_each(|(target, bytes)| write_atomically(target, bytes))?;
    Ok(path)
}
