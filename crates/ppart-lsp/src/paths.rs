//! Which file a URI or a written path means.

use std::path::{self, Component, Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

/// The file that a URI names, unless it is something else, such as an untitled buffer.
pub(crate) fn of_uri(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub(crate) fn to_uri(path: &Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| url.as_str().into())
}

/// One spelling for all the paths of a file, which need not have been saved yet.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut plain = PathBuf::new();
        for component in path::absolute(path).as_deref().unwrap_or(path).components() {
            match component {
                Component::ParentDir => _ = plain.pop(),
                other => plain.push(other),
            }
        }
        let in_real_folder = || Some(plain.parent()?.canonicalize().ok()?.join(plain.file_name()?));
        in_real_folder().unwrap_or(plain)
    })
}

/// Where the compiler looks for a path that is written in the file `from`.
pub fn resolve(written: &str, from: &Path) -> Option<PathBuf> {
    let written = written.replace('\\', "/");
    Some(match written.strip_prefix("res://") {
        Some(inside) => from.ancestors().skip(1).find(|folder| folder.ends_with("res"))?.join(inside),
        None => from.parent()?.join(written),
    })
}

/// What is in a folder, in order. A huge one is cut short, so as not to hold up typing.
pub fn listing(folder: &Path) -> Vec<PathBuf> {
    const MOST_ENTRIES: usize = 2000;
    let entries = folder.read_dir().into_iter().flatten().take(MOST_ENTRIES);
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Letter case does not matter.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
