//! Which files to test, and where their snapshots are.

use std::{
    collections::HashSet,
    path::{self, Component, Path, PathBuf},
};

use ppart::{Compiler, files::FileKind};
use ppart_files::identity;
use rayon::prelude::*;

use crate::{
    kinds::is_effect,
    search::{Ignoring, Listing},
};

const EXTENSION: &str = "psnap";

/// The asset's own extension stays in the name, so that `fire.ppart` and `fire.peffect` can share a folder.
pub fn snapshot_of(asset: &Path) -> PathBuf {
    let [usual, upper] = [EXTENSION, "PSNAP"].map(|extension| asset.with_added_extension(extension));
    if !usual.exists() && upper.exists() { upper } else { usual }
}

pub fn picture_of(asset: &Path) -> PathBuf {
    snapshot_of(asset).with_added_extension("png")
}

/// The asset that a path is the snapshot of, if it is one.
fn asset_of(path: &Path) -> Option<PathBuf> {
    path.extension()?.eq_ignore_ascii_case(EXTENSION).then(|| path.with_extension(""))
}

#[derive(Default)]
pub struct Assets {
    /// Each once, in the order of their paths.
    pub files: Vec<PathBuf>,
    /// Snapshots without an asset.
    pub orphans: Vec<PathBuf>,
    pub unreadable: Vec<anyhow::Error>,
    /// The deepest folder that holds all the files.
    common_folder: PathBuf,
}

impl Assets {
    pub fn find(paths: &[PathBuf], compiler: &Compiler) -> Self {
        let mut found = Self::default();
        for path in paths {
            match asset_of(path).filter(|_| path.is_file()) {
                Some(asset) if asset.exists() => found.files.push(asset),
                Some(_) => found.orphans.push(path.clone()),
                None => found.search(path),
            }
        }
        for list in [&mut found.files, &mut found.orphans] {
            let mut seen = HashSet::new();
            list.sort();
            list.retain(|file| seen.insert(location(file)));
        }
        found.leave_out_played_profiles(compiler);
        found.common_folder = common_folder(&found.files);
        found
    }

    /// The end of a file's path that tells it from the other files.
    pub fn short_name(&self, file: &Path) -> PathBuf {
        let location = location(file);
        let inside = location.strip_prefix(&self.common_folder).unwrap_or(&location);
        inside.components().filter(|part| matches!(part, Component::Normal(_))).collect()
    }

    fn search(&mut self, path: &Path) {
        let listing = Listing::of(path, Ignoring::HiddenAndListed);
        for snapshot in listing.files.iter().filter(|file| file.is_file()) {
            match asset_of(snapshot) {
                Some(asset) if !asset.exists() => self.orphans.push(snapshot.clone()),
                // A search passes over compiled files, but one that has a snapshot is meant to be tested.
                Some(asset) if FileKind::Compiled.matches(&asset) => self.files.push(asset),
                _ => {}
            }
        }
        for file in listing.into_assets() {
            match file {
                Ok(file) => self.files.push(file),
                Err(error) => self.unreadable.push(error),
            }
        }
    }

    /// A profile that an effect plays is tested in that effect, whose emitter may be the only kind that it suits.
    /// One that has been given a snapshot of its own is tested alone too.
    fn leave_out_played_profiles(&mut self, compiler: &Compiler) {
        let is_candidate = |file: &Path| !is_effect(file) && !snapshot_of(file).exists();
        if !self.files.iter().any(|file| is_candidate(file)) {
            return;
        }
        let effects = self.files.par_iter().filter(|file| is_effect(file));
        let played: HashSet<PathBuf> = effects
            .filter_map(|file| compiler.check_file(file).ok())
            .flat_map(|report| report.split().map(|part| identity(part.file().as_ref())).collect::<Vec<_>>())
            .collect();
        self.files.retain(|file| !(is_candidate(file) && played.contains(&identity(file))));
    }
}

/// One spelling of a file's path. A link to a file is not followed, because its snapshot lies beside the link.
fn location(file: &Path) -> PathBuf {
    let resolved = || Some(path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?));
    resolved().unwrap_or_else(|| file.into())
}

fn common_folder(files: &[PathBuf]) -> PathBuf {
    let folders = files.iter().filter_map(|file| location(file).parent().map(PathBuf::from));
    let shared =
        |a: PathBuf, b: PathBuf| a.iter().zip(&b).take_while(|(a, b)| a == b).map(|(part, _)| part).collect();
    folders.reduce(shared).unwrap_or_default()
}
