//! Keeps the GPU simulator that the players share.

use bevy::{
    prelude::*,
    render::{
        RenderPlugin,
        renderer::{RenderDevice, RenderQueue},
    },
};
use ppart::gpu::Simulator;

use crate::{ParticlePlayer, Playback};

/// The simulator, where there is a device.
#[derive(Resource, Default)]
pub(crate) struct Gpu {
    pub simulator: Option<Simulator>,
    pub compiles_in_background: bool,
}

/// Whether the game lets Bevy compile its own pipelines off the frame. Ours follow that.
pub(crate) fn compiles_in_background(app: &App) -> bool {
    !app.get_added_plugins::<RenderPlugin>().iter().any(|plugin| plugin.synchronous_pipeline_compilation)
}

/// Makes the simulator. If Bevy has replaced a device that was lost, it makes another, on which the players go on.
pub(crate) fn follow_device(
    mut gpu: ResMut<Gpu>,
    device: Option<Res<RenderDevice>>,
    queue: Option<Res<RenderQueue>>,
    mut players: Query<(Entity, &mut ParticlePlayer, &Playback)>,
) {
    let Some((device, queue)) = device.filter(DetectChanges::is_changed).zip(queue) else { return };
    let mut simulator = Simulator::for_any_device(device.wgpu_device(), &queue)
        .compile_in_background(gpu.compiles_in_background);
    for (entity, mut player, playback) in &mut players {
        let Some(active) = &mut player.active else { continue };
        let outcome = simulator.adopt(&mut active.playing, playback.simulation.into());
        active.version.explain_cpu(&active.playing);
        player.note(entity, outcome);
    }
    gpu.simulator = Some(simulator);
}
