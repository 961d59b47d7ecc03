//! A file as Bevy holds it.

use std::sync::{
    Arc, Once,
    atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use ppart::{Dimension, EmitterSettings, Playing, files::FileKind, gpu::Images};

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
    /// Whether it is a Perro scene, which plays with its own seeds as it does in Perro.
    pub is_scene: bool,
    notices: Notices,
}

/// What is logged once for a version, however many entities play it.
#[derive(Debug)]
struct Notices {
    wrong_dimension: Once,
    ignored_settings: Once,
    stays_on_cpu: Once,
}

pub(crate) const DIMENSIONS: [Dimension; 2] = [Dimension::Three, Dimension::Two];

impl Version {
    pub fn new(asset: ppart::Asset, images: Images) -> Arc<Self> {
        let is_scene = FileKind::of(asset.files()[0]) == Some(FileKind::Scene);
        let notices = Notices {
            wrong_dimension: Once::new(),
            ignored_settings: Once::new(),
            stays_on_cpu: Once::new(),
        };
        Arc::new(Self { asset, images, is_scene, notices })
    }

    fn name(&self) -> impl std::fmt::Display {
        self.asset.files()[0].display()
    }

    /// Warns if none of its emitters is for the kind of camera that the entity is drawn for.
    pub fn check_dimension(&self, playing: &Playing, dimension: Dimension) {
        if playing.emitters().any(|(_, emitter)| emitter.profile().dimension() == dimension) {
            return;
        }
        let problem = match dimension {
            Dimension::Two => {
                "is 3D, but `Particles2d` plays it, where a unit is one pixel; use `Particles3d`"
            }
            Dimension::Three => {
                "is 2D, but `Particles3d` plays it, where each of its pixels is a whole unit; use `Particles2d`"
            }
        };
        self.notices.wrong_dimension.call_once(|| warn!("{} {problem}", self.name()));
    }

    /// Warns if it is an effect and has been given settings that only a lone profile takes.
    pub fn check_settings(&self, settings: &EmitterSettings) {
        if matches!(self.asset, ppart::Asset::Effect(_))
            && *settings != EmitterSettings::default().tint(settings.tint)
        {
            self.notices.ignored_settings.call_once(|| {
                warn!("{} is an effect, so it takes only `tint` from `ProfileSettings`; set the rest in its blocks", self.name());
            });
        }
    }

    /// Logs why any emitter that was to run on the GPU does not.
    pub fn explain_cpu(&self, playing: &Playing) {
        let mut refused =
            playing.emitters().filter_map(|(name, emitter)| Some((name, emitter.cpu_reason()?))).peekable();
        if refused.peek().is_some() {
            self.notices.stays_on_cpu.call_once(|| {
                refused.for_each(|(name, reason)| {
                    info!("the emitter {name:?} of {} stays on the CPU: {reason}", self.name())
                });
            });
        }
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

    /// The asset that an event tells of, if it is new or has changed.
    pub(crate) fn loaded<'a>(event: &AssetEvent<Self>, assets: &'a Assets<Self>) -> Option<&'a Self> {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = event else { return None };
        assets.get(*id)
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
