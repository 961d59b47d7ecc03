//! Finds the files under a folder, for the commands that take folders.

mod rules;

use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
};

use anyhow::{Error, Result};
use ppart::files::FileKind;
use ppart_files::identity;
use walkdir::WalkDir;

use self::rules::Rules;
pub use self::rules::{Ignoring, is_ignore_file};

/// What a search found, in the order of the paths.
#[derive(Default)]
pub struct Listing {
    /// Plain files of every kind, and broken links. A pipe is left out, because reading it could take for ever.
    pub files: Vec<PathBuf>,
    /// The folders that it entered.
    pub folders: Vec<PathBuf>,
    /// The folders and ignore files that it could not read.
    pub errors: Vec<Error>,
    /// Whether the path was searched, and did not just stand for itself.
    is_search: bool,
}

impl Listing {
    /// Searches a folder and those that it links to, each once. Any other path stands for itself.
    pub fn of(root: &Path, ignoring: Ignoring) -> Self {
        if !root.is_dir() {
            return Self { files: vec![root.into()], ..Self::default() };
        }
        let mut search = Search {
            listing: Self { is_search: true, ..Self::default() },
            rules: Rules::new(root, ignoring),
            entered: HashSet::new(),
            links: VecDeque::new(),
        };
        // Links wait until the end, so that a folder is listed under its own path if it can be.
        search.walk(root);
        while let Some(link) = search.links.pop_front() {
            let leads_up = identity(link.parent().unwrap_or(root)).starts_with(identity(&link));
            if !leads_up {
                search.walk(&link);
            }
        }
        let Search { mut listing, rules, .. } = search;
        listing.files.sort();
        listing.errors.extend(rules.into_errors());
        listing
    }

    /// Its errors, and then its profiles, effects and scenes. A file that was named counts whatever its extension.
    pub fn into_assets(self) -> Vec<Result<PathBuf>> {
        let assets = self.files.into_iter().filter(|file| !self.is_search || is_asset(file));
        self.errors.into_iter().map(Err).chain(assets.map(Ok)).collect()
    }
}

struct Search {
    listing: Listing,
    rules: Rules,
    /// The [`identity`] of each folder in the listing.
    entered: HashSet<PathBuf>,
    /// Links to folders that have not been followed yet.
    links: VecDeque<PathBuf>,
}

impl Search {
    /// Lists one tree, and queues the links to other folders in it.
    fn walk(&mut self, top: &Path) {
        let mut entries = WalkDir::new(top).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry.map_err(|error| self.listing.errors.push(error.into())) else { continue };
            let (path, kind, is_top) = (entry.path(), entry.file_type(), entry.depth() == 0);
            if is_top || kind.is_dir() {
                if (is_top || self.rules.admits(path, true)) && self.entered.insert(identity(path)) {
                    self.listing.folders.push(entry.into_path());
                } else {
                    entries.skip_current_dir();
                }
            } else if kind.is_symlink() && path.is_dir() {
                self.links.extend(self.rules.admits(path, true).then(|| entry.into_path()));
            } else if (kind.is_file() || path.is_file() || !path.exists()) && self.rules.admits(path, false) {
                self.listing.files.push(entry.into_path());
            }
        }
    }
}

/// The profiles, effects and scenes that a path on the command line stands for.
pub fn assets_in(path: &Path) -> Vec<Result<PathBuf>> {
    Listing::of(path, Ignoring::HiddenAndListed).into_assets()
}

/// Whether a path has the extension of a profile, an effect or a scene.
pub fn is_asset(path: &Path) -> bool {
    FileKind::of(path).is_some_and(FileKind::is_source)
}
