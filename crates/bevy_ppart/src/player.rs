//! The state of one entity's particles.

use std::sync::Arc;

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{VisibilityClass, add_visibility_class},
    },
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use ppart::{Dimension, Emitter, EmitterError, EmitterSettings, Player, Playing, Stats};

use crate::{
    ParticleAsset, ParticleParams, Playback, asset::Version, foresight::Foresight, sight::Sight,
    source::Surface, variation,
};

/// What an entity is playing. The plugin adds it, and it is empty until the file has loaded.
#[derive(Component, Debug, Default)]
#[component(on_add = register)]
#[require(Transform, Visibility, VisibilityClass, Aabb, ParticleParams, Playback)]
pub struct ParticlePlayer {
    pub(crate) active: Option<Active>,
    /// The file that the entity's components name.
    pub(crate) file: Option<(AssetId<ParticleAsset>, Dimension)>,
    /// What was last tried, so that a failure is not tried again each frame.
    pub(crate) source: Option<Source>,
    /// The number that it was given when it was spawned.
    pub(crate) variation: Option<u32>,
    /// What `burst` has asked for since the last frame.
    pub(crate) pending_births: u32,
    /// Its failure has yet to be announced.
    pub(crate) has_just_failed: bool,
    /// Why it could not start.
    failure: Option<String>,
    is_stopped: bool,
    complaint: Option<String>,
}

fn register(mut world: DeferredWorld<'_>, context: HookContext) {
    add_visibility_class::<ParticlePlayer>(world.reborrow(), context);
    variation::assign(world, context);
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
    /// Its time has begun to pass. Until then it waits for its shaders.
    pub has_begun: bool,
    /// Its last step was accepted, so its events are new.
    pub has_advanced: bool,
    /// The tint that its components last gave it.
    pub tint: [f32; 4],
    pub foresight: Foresight,
    pub sight: Sight,
    /// Its last frame was left out.
    pub is_unseen: bool,
    /// The names that `ParticleParams` last had. One that goes takes its default again.
    pub given_params: Vec<String>,
    /// The points that its `ParticleSource` last gave it.
    pub surface: Option<Arc<Surface>>,
    /// It cannot begin until that mesh has loaded.
    pub awaits_mesh: bool,
}

impl ParticlePlayer {
    /// Whether its file has loaded, and it has started.
    pub fn is_playing(&self) -> bool {
        self.active.is_some()
    }

    /// Whether it has no particles left and none to come, because it has played or because it [could not start](Self::error).
    pub fn is_finished(&self) -> bool {
        match &self.active {
            Some(active) => active.playing.is_finished() && self.pending_births == 0,
            None => self.failure.is_some(),
        }
    }

    /// Why it could not start: its file is missing or has never compiled, or its settings were refused. It starts once
    /// that is mended.
    pub fn error(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// Makes `count` births in the coming frame, at the place that the entity then has; see [`Playing::burst`].
    /// Before its file has loaded, they wait for it.
    pub fn burst(&mut self, count: u32) {
        self.pending_births = self.pending_births.saturating_add(count);
    }

    /// Ends its births, and lets its particles die out. Before its file has loaded, it finishes at once when that has.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.active.iter_mut().for_each(|active| active.playing.stop());
    }

    /// Removes its particles, and plays it from the start.
    pub fn restart(&mut self) {
        self.is_stopped = false;
        self.pending_births = 0;
        if let Some(active) = &mut self.active {
            active.playing.restart();
            active.is_fresh = true;
        }
    }

    /// Moves its live particles by `offset`, for a world that re-centres. Move the entity by as much in the same frame,
    /// which then counts as no motion.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), EmitterError> {
        self.playing_mut().map_or(Ok(()), |playing| playing.shift_origin(offset))
    }

    /// The sums of its emitters' counts.
    pub fn stats(&self) -> Stats {
        self.emitters().map(Emitter::stats).sum()
    }

    /// Its emitters in the order they are drawn in, for their particles, their events, or why they are on the CPU.
    pub fn emitters(&self) -> impl Iterator<Item = &Emitter> {
        self.active.iter().flat_map(|active| active.playing.emitters().map(|(_, emitter)| emitter))
    }

    /// What it plays, of either kind, once its file has loaded.
    pub fn playing(&self) -> Option<&Playing> {
        Some(&self.active.as_ref()?.playing)
    }

    /// The effect's player, if it plays an effect.
    pub fn effect(&self) -> Option<&Player> {
        if let Playing::Effect(player) = self.playing()? { Some(player) } else { None }
    }

    /// The emitter, if it plays a lone profile.
    pub fn emitter(&self) -> Option<&Emitter> {
        if let Playing::Profile(emitter) = self.playing()? { Some(emitter) } else { None }
    }

    /// The effect's player, for a call that only an effect has; see [`playing_mut`](Self::playing_mut).
    pub fn effect_mut(&mut self) -> Option<&mut Player> {
        if let Playing::Effect(player) = self.playing_mut()? { Some(player) } else { None }
    }

    /// A lone profile's emitter, for a call that only an emitter has; see [`playing_mut`](Self::playing_mut).
    pub fn emitter_mut(&mut self) -> Option<&mut Emitter> {
        if let Playing::Profile(emitter) = self.playing_mut()? { Some(emitter) } else { None }
    }

    /// What it plays, for any other call. The components set its params, its seed and its pace, and each frame moves it to
    /// the entity's place.
    pub fn playing_mut(&mut self) -> Option<&mut Playing> {
        let active = self.active.as_mut()?;
        // The caller may put particles somewhere new.
        active.foresight = Foresight::default();
        Some(&mut active.playing)
    }

    pub(crate) fn needs_world(&self) -> bool {
        self.playing().is_some_and(Playing::needs_world)
    }

    /// Drops what it was playing. What was asked of it before it had a file still holds for the first.
    pub(crate) fn change_file(&mut self, file: Option<(AssetId<ParticleAsset>, Dimension)>) {
        if self.source.is_some() || self.failure.is_some() {
            *self = Self { variation: self.variation, ..default() };
        }
        self.file = file;
    }

    /// Records why it cannot start, unless it is playing or has already failed.
    pub(crate) fn fail(&mut self, reason: &impl ToString) {
        if self.active.is_none() && self.failure.is_none() {
            self.failure = Some(reason.to_string());
            self.has_just_failed = true;
        }
    }

    /// Plays a version from the start.
    pub(crate) fn start(
        &mut self,
        version: &Arc<Version>,
        settings: &EmitterSettings,
    ) -> Result<(), EmitterError> {
        let mut playing = version.asset.play_with(settings.clone()).inspect_err(|error| self.fail(error))?;
        self.failure = None;
        self.has_just_failed = false;
        let tint = if matches!(playing, Playing::Profile(_)) { settings.tint } else { [1.0; 4] };
        if self.is_stopped {
            playing.stop();
        }
        let (version, settings) = (version.clone(), settings.clone());
        self.active = Some(Active {
            playing,
            version,
            settings,
            is_fresh: true,
            has_begun: false,
            has_advanced: false,
            tint,
            foresight: default(),
            sight: Sight::Seen,
            is_unseen: false,
            given_params: Vec::new(),
            surface: None,
            awaits_mesh: false,
        });
        Ok(())
    }

    /// Goes on from the same moment with a new version of the file. If that fails, the old one goes on.
    pub(crate) fn reload(
        &mut self,
        version: &Arc<Version>,
        settings: &EmitterSettings,
    ) -> Result<(), EmitterError> {
        match (self.playing_mut(), &version.asset) {
            (Some(Playing::Profile(emitter)), ppart::Asset::Profile(profile)) => {
                emitter.set_profile(profile)?
            }
            (Some(Playing::Effect(player)), ppart::Asset::Effect(effect)) => player.set_effect(effect)?,
            _ => return self.start(version, settings),
        }
        self.active.iter_mut().for_each(|active| (active.version, active.surface) = (version.clone(), None));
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
