//! Takes every player through a frame.

use std::sync::{Arc, atomic::Ordering};

use bevy::{
    ecs::query::QueryData,
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use ppart::{Dimension, EmitterError, EmitterSettings, ParamValue, Playing, SimMode, gpu::Simulator};

use crate::{
    DespawnWhenFinished, ParticleAsset, ParticleParams, ParticlePlayer, Particles2d, Particles3d,
    ParticlesFinished, Playback, ProfileSettings,
    player::{Active, Source},
};

/// The simulator, where there is a device with compute shaders.
#[derive(Resource, Default)]
pub(crate) struct Gpu(pub Option<Simulator>);

/// Makes the simulator, and makes it again if Bevy has replaced a device that was lost.
pub(crate) fn follow_device(
    mut gpu: ResMut<Gpu>,
    device: Option<Res<RenderDevice>>,
    queue: Option<Res<RenderQueue>>,
    mut players: Query<&mut ParticlePlayer>,
) {
    let Some((device, queue)) = device.filter(DetectChanges::is_changed).zip(queue) else { return };
    gpu.0 = Simulator::new(device.wgpu_device(), &queue).inspect_err(|error| info!("{error}")).ok();
    for mut player in players.iter_mut().filter(|player| player.emitters().any(ppart::Emitter::is_on_gpu)) {
        (player.active, player.source) = (None, None);
    }
}

/// Compiles an effect's shaders when it loads, so that the first one to be spawned does not have to.
pub(crate) fn warm_up(
    mut events: MessageReader<AssetEvent<ParticleAsset>>,
    assets: Res<Assets<ParticleAsset>>,
    mut gpu: ResMut<Gpu>,
) {
    for event in events.read() {
        if let (AssetEvent::Added { id } | AssetEvent::Modified { id }, Some(simulator)) = (event, &mut gpu.0)
            && let Some(ppart::Asset::Effect(effect)) =
                assets.get(*id).and_then(|asset| asset.get(Dimension::Three))
        {
            // Whatever fails here fails again for an entity, and is logged there.
            _ = effect.play().and_then(|mut player| simulator.adopt(&mut player, SimMode::Default));
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Authored {
    entity: Entity,
    solid: Option<&'static Particles3d>,
    flat: Option<&'static Particles2d>,
    params: Ref<'static, ParticleParams>,
    playback: Ref<'static, Playback>,
    settings: Option<Ref<'static, ProfileSettings>>,
    player: &'static mut ParticlePlayer,
}

pub(crate) fn prepare(mut all: Query<Authored>, assets: Res<Assets<ParticleAsset>>, mut gpu: ResMut<Gpu>) {
    for mut one in &mut all {
        let (entity, is_new) = (one.entity, one.follow_file(&assets) | one.follow_settings());
        if is_new || one.playback.is_changed() {
            let outcome = one
                .player
                .active
                .as_mut()
                .map_or(Ok(()), |active| apply(&one.playback, active, gpu.0.as_mut()));
            one.player.note(entity, outcome);
        }
        if is_new || one.params.is_changed() {
            let outcome = one.player.active.as_mut().map_or(Ok(()), |active| set_params(active, &one.params));
            one.player.note(entity, outcome);
        }
    }
}

impl AuthoredItem<'_, '_> {
    fn settings(&self) -> EmitterSettings {
        self.settings.as_ref().map(|settings| settings.0.clone()).unwrap_or_default()
    }

    /// Starts or reloads the player, and says whether it did.
    fn follow_file(&mut self, assets: &Assets<ParticleAsset>) -> bool {
        let solid = self.solid.map(|solid| (solid.id(), Dimension::Three));
        let wanted = solid.or(self.flat.map(|flat| (flat.id(), Dimension::Two)));
        if self.player.source.as_ref().is_some_and(|source| Some((source.id, source.dimension)) != wanted) {
            *self.player = ParticlePlayer::default();
        }
        let Some((id, dimension)) = wanted else { return false };
        let Some(build) = assets.get(id).map(|asset| asset.build(dimension)) else { return false };
        build.report();
        let is_known = |version: &&Arc<_>| {
            self.player.source.as_ref().is_some_and(|source| Arc::ptr_eq(&source.version, version))
        };
        let Some(version) = build.good.as_ref().filter(|version| !is_known(version)) else { return false };
        self.player.source = Some(Source { id, dimension, version: version.clone() });
        let settings = self.settings();
        let outcome = self.player.reload(version, &settings);
        self.player.note(self.entity, outcome);
        true
    }

    /// Applies a change to a lone profile's settings, and says whether that started it again.
    fn follow_settings(&mut self) -> bool {
        let source = self
            .player
            .source
            .as_ref()
            .filter(|_| self.settings.as_ref().is_some_and(DetectChanges::is_changed));
        let Some(version) = source.map(|source| source.version.clone()) else { return false };
        let (settings, is_profile) = (self.settings(), matches!(version.asset, ppart::Asset::Profile(_)));
        let is_alike =
            |active: &Active| settings.clone().spawn_rate(active.settings.spawn_rate) == active.settings;
        let starts = is_profile && !self.player.active.as_ref().is_some_and(is_alike);
        let outcome = match starts {
            true => self.player.start(&version, &settings),
            false => self
                .player
                .emitter_mut()
                .map_or(Ok(()), |emitter| emitter.set_spawn_rate(settings.spawn_rate)),
        };
        self.player.note(self.entity, outcome);
        starts
    }
}

fn apply(
    playback: &Playback,
    active: &mut Active,
    simulator: Option<&mut Simulator>,
) -> Result<(), EmitterError> {
    let Active { playing, settings, version, .. } = active;
    playing.set_paused(playback.paused);
    playing.set_seed(match playing {
        Playing::Profile(_) => settings.seed.wrapping_add(playback.seed),
        Playing::Effect(_) => playback.seed,
    });
    playing.set_time_scale(playback.speed)?;
    playing.set_emission_scale(playback.emission_scale)?;
    simulator.map_or(Ok(()), |simulator| simulator.adopt(playing, SimMode::from(playback.simulation)))?;
    let mut refused =
        playing.emitters().filter_map(|(name, emitter)| Some((name, emitter.cpu_reason()?))).peekable();
    if refused.peek().is_some() && !version.has_explained_cpu.swap(true, Ordering::Relaxed) {
        refused.for_each(|(name, reason)| {
            info!("the emitter {name:?} of {:?} stays on the CPU: {reason}", version.asset)
        });
    }
    Ok(())
}

/// Sets all that can be set, and gives the first refusal.
fn set_params(active: &mut Active, params: &ParticleParams) -> Result<(), String> {
    let Active { playing, version, stillness, given_params, .. } = active;
    let withdrawn = version
        .asset
        .params()
        .iter()
        .filter(|param| given_params.contains(&param.name) && params.get(&param.name).is_none());
    let mut outcome = Ok(());
    for (name, parts) in params.0.iter().chain(withdrawn.map(|param| (&param.name, &param.default))) {
        *stillness = default();
        let value = ParamValue::from_slice(parts)
            .ok_or_else(|| format!("the param `{name}` takes one to four numbers"));
        outcome = outcome.and(
            value.and_then(|value| playing.set_named_param(name, value).map_err(|error| error.to_string())),
        );
    }
    if !given_params.iter().eq(params.0.keys()) {
        *given_params = params.0.keys().cloned().collect();
    }
    outcome
}

/// The 3D camera that is drawn first, which `sort = depth` goes by.
pub(crate) fn main_view<'a>(cameras: impl IntoIterator<Item = (&'a Camera, &'a GlobalTransform)>) -> Vec3 {
    let first =
        cameras.into_iter().filter(|(camera, _)| camera.is_active).min_by_key(|(camera, _)| camera.order);
    first
        .and_then(|(_, place)| place.affine().transform_vector3(Vec3::NEG_Z).try_normalize())
        .unwrap_or(Vec3::NEG_Z)
}

pub(crate) fn advance(
    mut players: Query<(Entity, &mut ParticlePlayer, &GlobalTransform)>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    time: Res<Time<Virtual>>,
) {
    let (view, dt) = (main_view(cameras), time.delta_secs_f64());
    players.par_iter_mut().for_each(|(entity, mut player, place)| {
        let view = player.source.as_ref().filter(|source| source.dimension == Dimension::Three).map(|_| view);
        let Some(Active { playing, is_fresh, stillness, .. }) = &mut player.active else { return };
        let place = placement(place);
        stillness.observe(place, playing.time());
        let moved = playing.move_to(place).and_then(|()| view.map_or(Ok(()), |view| playing.set_view(view)));
        // The frame that loads a file is often a long one, and could pass over the whole of a flash.
        let advanced = playing.advance(if std::mem::take(is_fresh) { 0.0 } else { dt });
        player.note(entity, moved.and(advanced));
    });
}

fn placement(place: &GlobalTransform) -> ppart::Transform {
    let affine = place.affine();
    // Something that is scaled to nothing has no rotation to find.
    let (scale, rotation, position) = match affine.matrix3.determinant().is_normal() {
        true => affine.to_scale_rotation_translation(),
        false => (
            Vec3::from([0, 1, 2].map(|axis| affine.matrix3.col(axis).length())),
            Quat::IDENTITY,
            place.translation(),
        ),
    };
    ppart::Transform::new(position, rotation).with_scale(scale)
}

pub(crate) fn finish(
    mut commands: Commands,
    mut messages: MessageWriter<ParticlesFinished>,
    players: Query<(Entity, &ParticlePlayer, Has<DespawnWhenFinished>)>,
) {
    for (entity, player, despawns) in &players {
        if player.active.as_ref().is_some_and(|active| active.playing.just_finished()) {
            messages.write(ParticlesFinished { entity });
            commands.trigger(ParticlesFinished { entity });
        }
        if despawns && player.is_finished() {
            // An observer may have started it again.
            commands.entity(entity).queue_silenced(|entity: EntityWorldMut<'_>| {
                if entity.get::<ParticlePlayer>().is_some_and(ParticlePlayer::is_finished) {
                    entity.despawn();
                }
            });
        }
    }
}
