//! The state of one entity's particles.

use std::sync::Arc;

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{VisibilityClass, add_visibility_class},
    },
    prelude::*,
};
use ppart::{Dimension, Emitter, EmitterError, EmitterSettings, Player, Playing, Stats};

use crate::{ParticleAsset, ParticleParams, Playback, asset::Version, culling::Stillness};

/// What an entity is playing. The plugin adds it, and it is empty until the file has loaded.
#[derive(Component, Debug, Default)]
#[component(on_add = add_visibility_class::<ParticlePlayer>)]
#[require(Transform, Visibility, VisibilityClass, Aabb, ParticleParams, Playback)]
pub struct ParticlePlayer {
    pub(crate) active: Option<Active>,
    /// What was last tried, so that a failure is not tried again each frame.
    pub(crate) source: Option<Source>,
    is_stopped: bool,
    complaint: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub id: AssetId<ParticleAsset>,
    pub dimension: Dimension,
    pub version: Arc<Version>,
}

#[derive(Debug)]
pub(crate) struct Active {
    pub playing: Playing,
    pub version: Arc<Version>,
    /// What a lone profile was started with.
    pub settings: EmitterSettings,
    /// It has had no frame since it was started.
    pub is_fresh: bool,
    pub stillness: Stillness,
    /// The names that `ParticleParams` last had. One that goes takes its default again.
    pub given_params: Vec<String>,
}

impl ParticlePlayer {
    /// Whether its file has loaded, and it has started.
    pub fn is_playing(&self) -> bool {
        self.active.is_some()
    }

    /// Whether it has played, and has no particles left and none to come.
    pub fn is_finished(&self) -> bool {
        self.active.as_ref().is_some_and(|active| active.playing.is_finished())
    }

    /// Ends its births, and lets its particles die out. Before its file has loaded, it finishes at once when that has.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.active.iter_mut().for_each(|active| active.playing.stop());
    }

    /// Removes its particles, and plays it from the start.
    pub fn restart(&mut self) {
        self.is_stopped = false;
        if let Some(active) = &mut self.active {
            active.playing.restart();
            active.is_fresh = true;
        }
    }

    /// The sums of its emitters' counts.
    pub fn stats(&self) -> Stats {
        self.emitters().map(Emitter::stats).sum()
    }

    /// Its emitters in the order they are drawn in, for their particles, their events, or why they are on the CPU.
    pub fn emitters(&self) -> impl Iterator<Item = &Emitter> {
        self.active.iter().flat_map(|active| active.playing.emitters().map(|(_, emitter)| emitter))
    }

    /// The effect's player, for any other call. Leave its place, its params and its pace to the components.
    pub fn effect_mut(&mut self) -> Option<&mut Player> {
        if let Playing::Effect(player) = self.disturb()? { Some(player) } else { None }
    }

    /// The same for a lone profile.
    pub fn emitter_mut(&mut self) -> Option<&mut Emitter> {
        if let Playing::Profile(emitter) = self.disturb()? { Some(emitter) } else { None }
    }

    /// For a change that may put particles somewhere new.
    pub(crate) fn disturb(&mut self) -> Option<&mut Playing> {
        let active = self.active.as_mut()?;
        active.stillness = Stillness::default();
        Some(&mut active.playing)
    }

    /// Plays a version from the start.
    pub(crate) fn start(
        &mut self,
        version: &Arc<Version>,
        settings: &EmitterSettings,
    ) -> Result<(), EmitterError> {
        let mut playing = version.asset.play_with(settings.clone())?;
        if self.is_stopped {
            playing.stop();
        }
        let (version, settings) = (version.clone(), settings.clone());
        self.active = Some(Active {
            playing,
            version,
            settings,
            is_fresh: true,
            stillness: default(),
            given_params: Vec::new(),
        });
        Ok(())
    }

    /// Goes on from the same moment with a new version of the file. If that fails, the old one goes on.
    pub(crate) fn reload(
        &mut self,
        version: &Arc<Version>,
        settings: &EmitterSettings,
    ) -> Result<(), EmitterError> {
        match (self.disturb(), &version.asset) {
            (Some(Playing::Profile(emitter)), ppart::Asset::Profile(profile)) => {
                emitter.set_profile(profile)?
            }
            (Some(Playing::Effect(player)), ppart::Asset::Effect(effect)) => player.set_effect(effect)?,
            _ => return self.start(version, settings),
        }
        self.active.iter_mut().for_each(|active| active.version = version.clone());
        Ok(())
    }

    /// Logs a refusal, unless it is the same as the last. Most would otherwise come again each frame.
    pub(crate) fn note(&mut self, entity: Entity, outcome: Result<(), impl ToString>) {
        let Some(complaint) = outcome.err().map(|error| error.to_string()) else { return };
        if self.complaint.as_ref() != Some(&complaint) {
            error!("the particles of {entity}: {complaint}");
            self.complaint = Some(complaint);
        }
    }
}
