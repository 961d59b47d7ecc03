//! The paths that a document has in it.

use std::path::Path;

use ppart::files::{Disk, Files, normalize_path};
use ppart_syntax::{Dialect, Edit, Mark, resolve_path, scan};

/// How the document at `from` names a file. Both paths are absolute.
pub fn written_path(file: &Path, from: &Path) -> String {
    let folder = normalize_path(from.parent().unwrap_or(from));
    let relative = pathdiff::diff_paths(normalize_path(file), folder).unwrap_or_else(|| file.into());
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The edits that keep each path in a text leading to its file, when the text moves from one place to another.
pub(super) fn moved(text: &str, from: &Path, to: &Path) -> Vec<Edit> {
    let paths = scan(text, Dialect::of_file(from).is_some())
        .into_iter()
        .filter(|(mark, _)| *mark == Mark::Text { is_closed: true });
    let edits = paths.filter_map(|(_, span)| {
        let [old, new] = [from, to].map(|home| {
            resolve_path(text[span].trim_matches('"'), home, || Disk.res_folder(home))
                .map(|file| normalize_path(&file))
        });
        let file = old.filter(|old| old.is_file() && Some(old) != new.as_ref())?;
        Some(Edit::replace(span, format!("\"{}\"", written_path(&file, to))))
    });
    edits.collect()
}
