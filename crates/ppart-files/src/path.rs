//! Which file a path means.

use std::{
    fs,
    path::{self, Component, Path, PathBuf},
};

/// Linux gives up on a chain of links at the same length.
const MAX_LINKS: usize = 40;

/// An absolute path without links, which is the same for every path to one file.
///
/// The file and its folders need not exist, and a link to a missing file gives that file.
pub fn identity(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    resolve(path::absolute(path).as_deref().unwrap_or(path), &mut links_left)
}

/// Like [`identity`], but a link stands for itself and not for its target.
pub fn entry_of(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => identity(folder).join(name),
        _ => path,
    }
}

fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
    let existing =
        path.ancestors().find_map(|above| Some((above.canonicalize().ok()?, path.strip_prefix(above).ok()?)));
    let Some((mut resolved, rest)) = existing else { return path.into() };
    for component in rest.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if *links_left > 0
            && let Ok(target) = fs::read_link(&resolved)
        {
            *links_left -= 1;
            resolved.pop();
            resolved = resolve(&resolved.join(target), links_left);
        }
    }
    resolved
}
