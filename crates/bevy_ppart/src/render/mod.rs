//! Draws the players in Bevy's transparent phases. Each entity is one item there, and neighbours share draw calls.

mod extract;
mod phase;

use bevy::{
    core_pipeline::{core_2d::Transparent2d, core_3d::Transparent3d},
    ecs::entity::EntityHashMap,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        renderer::{RenderDevice, RenderQueue},
    },
};
use ppart::{
    Dimension,
    gpu::{Layers, Renderer, View},
};

/// What the render world knows of a frame's particles.
#[derive(Resource)]
struct Frame {
    renderer: Renderer,
    /// The entities that some camera sees, from the back.
    effects: Vec<Extracted>,
    /// Each camera's scale factor, and which of `effects` it sees, by its main entity.
    cameras: EntityHashMap<(f32, std::ops::Range<usize>)>,
    seen: Vec<usize>,
    /// What each item draws, by its view and its main entity.
    batches: HashMap<(Entity, Entity), (View, Layers)>,
}

struct Extracted {
    entity: Entity,
    dimension: Dimension,
    position: Vec3,
    layers: Layers,
    /// Every camera that shares a render layer with it draws it.
    is_unculled: bool,
}

pub(crate) fn install(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .add_systems(RenderStartup, start)
        .add_systems(ExtractSchedule, extract::extract.run_if(resource_exists::<Frame>))
        .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups));
    phase::install::<Transparent2d>(render_app);
    phase::install::<Transparent3d>(render_app);
}

fn start(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let (effects, cameras, seen, batches) = default();
    commands.insert_resource(Frame {
        renderer: Renderer::new(device.wgpu_device(), &queue),
        effects,
        cameras,
        seen,
        batches,
    });
}

fn upload(mut frame: ResMut<Frame>) {
    frame.renderer.upload();
}
