//! Starts and reloads players, and applies their components.

use std::sync::Arc;

use bevy::{asset::LoadState, ecs::query::QueryData, prelude::*};
use ppart::{Dimension, EmitterError, EmitterSettings, Playing, SimMode, gpu::Simulator};

use crate::{
    ParticleAsset, ParticleParams, ParticlePlayer, ParticleTint, Particles2d, Particles3d, Playback,
    ProfileSettings,
    device::Gpu,
    player::{Active, Source},
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Authored {
    entity: Entity,
    solid: Option<&'static Particles3d>,
    flat: Option<&'static Particles2d>,
    params: Ref<'static, ParticleParams>,
    playback: Ref<'static, Playback>,
    settings: Option<Ref<'static, ProfileSettings>>,
    tint: Option<&'static ParticleTint>,
    player: &'static mut ParticlePlayer,
}

pub(crate) fn prepare(
    mut all: Query<Authored>,
    assets: Res<Assets<ParticleAsset>>,
    server: Res<AssetServer>,
    mut gpu: ResMut<Gpu>,
) {
    for mut one in &mut all {
        let is_new = one.follow_file(&assets, &server) | one.follow_settings();
        let tint = one.tint();
        let variation = one.player.variation.unwrap_or(0);
        let Some(active) = &mut one.player.bypass_change_detection().active else { continue };
        let playback = (is_new || one.playback.is_changed())
            .then(|| apply_playback(&one.playback, variation, active, gpu.simulator.as_mut()));
        let params = (is_new || one.params.is_changed()).then(|| one.params.apply(active));
        let tint = apply_tint(tint, active);
        one.player.note(one.entity, playback.unwrap_or(Ok(())));
        one.player.note(one.entity, params.unwrap_or(Ok(())));
        one.player.note(one.entity, tint);
    }
}

impl AuthoredItem<'_, '_> {
    fn settings(&self) -> EmitterSettings {
        self.settings.as_ref().map(|settings| settings.0.clone()).unwrap_or_default()
    }

    /// The product of the two components that can tint it.
    fn tint(&self) -> [f32; 4] {
        let own = self.settings.as_ref().map_or(Vec4::ONE, |settings| settings.tint.into());
        self.tint.map_or(own, |tint| own * tint.to_srgba().to_vec4()).into()
    }

    /// Starts or reloads the player, and says whether it did.
    fn follow_file(&mut self, assets: &Assets<ParticleAsset>, server: &AssetServer) -> bool {
        let solid = self.solid.map(|solid| (solid.id(), Dimension::Three));
        let wanted = solid.or(self.flat.map(|flat| (flat.id(), Dimension::Two)));
        if self.player.file != wanted {
            self.player.change_file(wanted);
        }
        let Some((id, dimension)) = wanted else { return false };
        let Some(build) = assets.get(id).map(|asset| asset.build(dimension)) else {
            if let Some(LoadState::Failed(error)) = server.get_load_state(id) {
                self.player.fail(&error);
            }
            return false;
        };
        build.report();
        let Some(version) = &build.good else {
            build.error.iter().for_each(|report| self.player.fail(report));
            return false;
        };
        if self.player.source.as_ref().is_some_and(|source| Arc::ptr_eq(&source.version, version)) {
            return false;
        }
        self.player.source = Some(Source { id, dimension, version: version.clone() });
        let settings = self.settings();
        version.check_settings(&settings);
        let outcome = self.player.reload(version, &settings);
        self.player.note(self.entity, outcome);
        if let Some(active) = &self.player.active {
            active.version.check_dimension(&active.playing, dimension);
        }
        true
    }

    /// Applies a change to the `ProfileSettings`, and says whether that started the emitter again.
    fn follow_settings(&mut self) -> bool {
        let source = self
            .player
            .source
            .as_ref()
            .filter(|_| self.settings.as_ref().is_some_and(DetectChanges::is_changed));
        let Some(version) = source.map(|source| source.version.clone()) else { return false };
        let Some(settings) = self.settings.as_deref() else { return false };
        version.check_settings(settings);
        if !matches!(version.asset, ppart::Asset::Profile(_)) {
            return false;
        }
        let is_alike = |Active { settings: old, .. }: &Active| {
            settings.0.clone().spawn_rate(old.spawn_rate).tint(old.tint) == *old
        };
        let starts = !self.player.active.as_ref().is_some_and(is_alike);
        let outcome = match starts {
            true => self.player.start(&version, settings),
            false => self
                .player
                .emitter_mut()
                .map_or(Ok(()), |emitter| emitter.set_spawn_rate(settings.spawn_rate)),
        };
        self.player.note(self.entity, outcome);
        starts
    }
}

fn apply_playback(
    playback: &Playback,
    variation: u32,
    active: &mut Active,
    simulator: Option<&mut Simulator>,
) -> Result<(), EmitterError> {
    let Active { playing, settings, version, .. } = active;
    playing.set_paused(playback.paused);
    let (own_seed, keeps_own_seed) = match playing {
        Playing::Profile(_) => (settings.seed, settings.seed != EmitterSettings::default().seed),
        Playing::Effect(_) => (0, version.is_scene),
    };
    let automatic = if keeps_own_seed { 0 } else { ppart::variation_seed(variation) };
    playing.set_seed(own_seed.wrapping_add(playback.seed.unwrap_or(automatic)));
    playing.set_time_scale(playback.speed)?;
    playing.set_emission_scale(playback.emission_scale)?;
    simulator.map_or(Ok(()), |simulator| simulator.adopt(playing, SimMode::from(playback.simulation)))?;
    version.explain_cpu(playing);
    Ok(())
}

/// Sets the tint only when the components' has changed, so that one set through the player is left alone.
fn apply_tint(tint: [f32; 4], active: &mut Active) -> Result<(), EmitterError> {
    // Comparing bits keeps a NaN from being refused again each frame.
    if tint.map(f32::to_bits) == active.tint.map(f32::to_bits) {
        return Ok(());
    }
    active.tint = tint;
    active.playing.set_tint(tint)
}
