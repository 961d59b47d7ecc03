//! Compiles files through Bevy's asset sources, so that everything they name is watched too.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak, atomic::Ordering},
};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use ppart::{
    Compiler, Dimension,
    files::{FileKind, Files},
    gpu::Images,
};

use crate::{
    ParticleAsset,
    asset::{Build, DIMENSIONS, Version},
    processed::recover_image,
};

#[derive(Default, TypePath)]
pub(crate) struct Loader {
    /// What each file last gave, for as long as Bevy holds that.
    loaded: Mutex<HashMap<AssetPath<'static>, Weak<[Build; 2]>>>,
}

/// The files that have been asked for, with the bytes of those that are there.
#[derive(Default)]
struct Fetched(HashMap<PathBuf, Option<Vec<u8>>>);

/// Gives the compiler what has been fetched so far, and notes what else it asks for.
struct Attempt<'a> {
    fetched: &'a Fetched,
    missed: RefCell<BTreeSet<PathBuf>>,
}

impl Files for Attempt<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let known = self.fetched.0.get(path);
        if known.is_none() {
            self.missed.borrow_mut().insert(path.to_owned());
        }
        known.cloned().flatten().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

async fn read(path: &AssetPath<'static>, context: &mut LoadContext<'_>) -> Option<Vec<u8>> {
    let bytes = context.read_asset_bytes(path).await.ok()?;
    Some(recover_image(path, &bytes, context).await.unwrap_or(bytes))
}

impl Fetched {
    /// Reading is asynchronous and compiling is not. So this compiles with what it has, reads what was missed, and goes
    /// round again: once for each level of files that name others.
    async fn compile(
        &mut self,
        bytes: &[u8],
        dimension: Dimension,
        context: &mut LoadContext<'_>,
    ) -> Result<Arc<Version>, String> {
        loop {
            let (outcome, missed) = self.attempt(context.path().path(), bytes, dimension);
            if missed.is_empty() {
                return outcome;
            }
            for path in missed {
                let source = context.path().source().clone_owned();
                let asset = AssetPath::default().resolve(&AssetPath::from_path(&path)).with_source(source);
                // A file may not reach out of the assets' folder.
                let bytes = if asset.is_unapproved() { None } else { read(&asset, context).await };
                self.0.insert(path, bytes);
            }
        }
    }

    fn attempt(
        &self,
        path: &Path,
        bytes: &[u8],
        dimension: Dimension,
    ) -> (Result<Arc<Version>, String>, BTreeSet<PathBuf>) {
        let files = Attempt { fetched: self, missed: RefCell::default() };
        let compiled = Compiler::new().dimension(dimension).compile_from(&files, path, bytes);
        let outcome = compiled.map_err(|error| format!("{error:?}")).and_then(|asset| {
            let looks = asset.looks();
            // A compiled file has not asked for its images yet.
            let named = looks.iter().flat_map(|look| &look.images);
            files.missed.borrow_mut().extend(named.filter(|image| !self.0.contains_key(*image)).cloned());
            let images = Images::load_with(looks, |image| files.read(image));
            Ok(Version::new(asset, images.map_err(|error| format!("{}: {error}", path.display()))?))
        });
        (outcome, files.missed.into_inner())
    }
}

impl AssetLoader for Loader {
    type Asset = ParticleAsset;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<ParticleAsset> {
        let (mut bytes, mut files) = (Vec::new(), Fetched::default());
        reader.read_to_end(&mut bytes).await?;
        let first = files.compile(&bytes, DIMENSIONS[0], context).await;
        let has_own_dimension = matches!(
            FileKind::of(context.path().path()),
            Some(FileKind::Effect | FileKind::Scene | FileKind::Compiled)
        );
        let second = if has_own_dimension {
            first.clone()
        } else {
            files.compile(&bytes, DIMENSIONS[1], context).await
        };

        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let before = loaded.get(context.path()).and_then(Weak::upgrade);
        let builds = [(0, first), (1, second)].map(|(index, outcome)| Build {
            error: outcome.as_ref().err().cloned(),
            good: outcome.ok().or_else(|| before.as_ref()?[index].good.clone()),
            is_reported: false.into(),
        });
        // Whoever has just saved the file wants to hear of it now, even if nothing is playing it at the moment.
        let was_played = |index: usize| {
            before.as_ref().is_some_and(|before| before[index].is_reported.load(Ordering::Relaxed))
        };
        let is_broken = builds.iter().all(|build| build.error.is_some());
        if let Some(index) = (0..2).find(|&index| was_played(index)).or(is_broken.then_some(0)) {
            builds[index].report();
            builds[1 - index]
                .is_reported
                .store(is_broken && builds[0].error == builds[1].error, Ordering::Relaxed);
        }
        let builds = Arc::new(builds);
        loaded.retain(|_, builds| builds.strong_count() > 0);
        loaded.insert(context.path().clone(), Arc::downgrade(&builds));
        Ok(ParticleAsset(builds))
    }

    fn extensions(&self) -> &[&str] {
        &["ppart", "peffect", "ppartb"]
    }
}
