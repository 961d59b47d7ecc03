//! Keeps the GPU simulator that the players share.

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use ppart::{Dimension, SimMode, gpu::Simulator};

use crate::{ParticleAsset, ParticlePlayer};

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
        if let Some(simulator) = &mut gpu.0
            && let Some(ppart::Asset::Effect(effect)) =
                ParticleAsset::loaded(event, &assets).and_then(|asset| asset.get(Dimension::Three))
        {
            // Whatever fails here fails again for an entity, and is logged there.
            _ = effect.play().and_then(|mut player| simulator.adopt(&mut player, SimMode::Default));
        }
    }
}
