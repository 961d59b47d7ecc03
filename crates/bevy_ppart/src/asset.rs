//! A file as Bevy holds it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use ppart::{Dimension, gpu::Images};

/// A profile, an effect or a compiled file, with its images.
///
/// A file with mistakes loads too, so that mending it or any file that it names reloads it. It plays its last good
/// version, or nothing if it has had none.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct ParticleAsset(pub(crate) Arc<[Build; 2]>);

/// The file for one dimension. A profile does not say which it is for, so it is compiled for both.
#[derive(Debug)]
pub(crate) struct Build {
    pub good: Option<Arc<Version>>,
    pub error: Option<String>,
    /// Its report is logged once, and only if something plays it.
    pub is_reported: AtomicBool,
}

/// What one successful compilation gave.
#[derive(Debug)]
pub(crate) struct Version {
    pub asset: ppart::Asset,
    pub images: Images,
    pub has_explained_cpu: AtomicBool,
}

pub(crate) const DIMENSIONS: [Dimension; 2] = [Dimension::Three, Dimension::Two];

impl Version {
    pub fn new(asset: ppart::Asset, images: Images) -> Arc<Self> {
        Arc::new(Self { asset, images, has_explained_cpu: AtomicBool::new(false) })
    }
}

impl ParticleAsset {
    /// Wraps something that the game has compiled itself.
    pub fn new(asset: ppart::Asset, images: Images) -> Self {
        let version = Version::new(asset, images);
        Self(Arc::new(DIMENSIONS.map(|_| Build {
            good: Some(version.clone()),
            error: None,
            is_reported: true.into(),
        })))
    }

    /// The last good version, for this kind of entity.
    pub fn get(&self, dimension: Dimension) -> Option<&ppart::Asset> {
        Some(&self.build(dimension).good.as_ref()?.asset)
    }

    /// The report on the file as it is now, if it has errors.
    pub fn error(&self, dimension: Dimension) -> Option<&str> {
        self.build(dimension).error.as_deref()
    }

    pub(crate) fn build(&self, dimension: Dimension) -> &Build {
        &self.0[usize::from(dimension == Dimension::Two)]
    }
}

impl Build {
    pub fn report(&self) {
        if self.is_reported.swap(true, Ordering::Relaxed) {
            return;
        }
        let warnings = self.good.as_ref().map(|good| match &good.asset {
            ppart::Asset::Profile(profile) => profile.warnings(),
            ppart::Asset::Effect(effect) => effect.warnings(),
        });
        match (&self.error, warnings) {
            (Some(error), Some(_)) => error!("{}\nits last good version goes on playing", error.trim_end()),
            (Some(error), None) => error!("{}", error.trim_end()),
            (None, Some(warnings)) if !warnings.is_empty() => {
                warn!("{} has warnings\n{warnings}", warnings.file())
            }
            (None, _) => {}
        }
    }
}
