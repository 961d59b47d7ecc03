//! Compiles files through Bevy's asset sources, so that everything they name is watched too.

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak, atomic::Ordering},
};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
};
use ppart::{Asset, Compiler, Dimension, Look, gpu::Images};

use crate::{
    ParticleAsset,
    asset::{Build, DIMENSIONS, Version},
};

#[derive(Default, TypePath)]
pub(crate) struct Loader {
    /// What each file last gave, for as long as Bevy holds that.
    loaded: Mutex<HashMap<AssetPath<'static>, Weak<[Build; 2]>>>,
}

/// The files that have been asked for, with the bytes of those that are there.
#[derive(Default)]
struct Files(HashMap<PathBuf, Option<Vec<u8>>>);

impl Files {
    /// Reading is asynchronous and compiling is not. So this compiles with what it has, reads what was missed, and goes
    /// round again: once for an effect's profiles, and once for their images.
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
                let bytes =
                    if asset.is_unapproved() { None } else { context.read_asset_bytes(asset).await.ok() };
                self.0.insert(path, bytes);
            }
        }
    }

    fn attempt(
        &self,
        path: &Path,
        bytes: &[u8],
        dimension: Dimension,
    ) -> (Result<Arc<Version>, String>, Vec<PathBuf>) {
        let missed = RefCell::new(Vec::new());
        let lookup = |path: &Path| {
            self.0.get(path).cloned().unwrap_or_else(|| {
                missed.borrow_mut().push(path.to_owned());
                None
            })
        };
        let root = path.ancestors().skip(1).find(|folder| folder.ends_with("res")).unwrap_or(Path::new(""));
        let compiled =
            Compiler::new().dimension(dimension).root(root).compile_with(path, bytes, &lookup, false);
        let outcome = compiled.map_err(|error| format!("{error:?}")).and_then(|asset| {
            let looks: Vec<&Look> = match &asset {
                Asset::Profile(profile) => vec![profile.look()],
                Asset::Effect(effect) => effect.looks().collect(),
            };
            // A compiled file has not asked for its images yet.
            missed.borrow_mut().extend(
                looks
                    .iter()
                    .flat_map(|look| &look.images)
                    .filter(|image| !self.0.contains_key(*image))
                    .cloned(),
            );
            let images =
                Images::load_with(looks, |image| lookup(image).ok_or(io::ErrorKind::NotFound.into()));
            Ok(Version::new(asset, images.map_err(|error| format!("{}: {error}", path.display()))?))
        });
        let mut missed = missed.take();
        missed.sort();
        missed.dedup();
        (outcome, missed)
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
        let (mut bytes, mut files) = (Vec::new(), Files::default());
        reader.read_to_end(&mut bytes).await?;
        let first = files.compile(&bytes, DIMENSIONS[0], context).await;
        let has_own_dimension = context.path().get_extension().is_some_and(|extension| {
            ["peffect", "scn", "ppartb"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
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
