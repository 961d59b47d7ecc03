//! Draws the players in Bevy's transparent phases. Each entity is one item there, and neighbours share draw calls.
//! One more item, which comes first, draws all the opaque particles.

mod extract;
mod phase;
#[cfg_attr(not(feature = "pbr"), path = "no_scene.rs")]
mod scene;
mod shaders;

use std::ops::Range;

use bevy::{
    core_pipeline::{core_2d::Transparent2d, core_3d::Transparent3d, prepass::ViewPrepassTextures},
    ecs::entity::EntityHashMap,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        renderer::{RenderDevice, RenderQueue},
    },
};
use ppart::{
    Dimension, Lighting,
    gpu::{Fog, Layers, Renderer, View},
};

pub use self::shaders::ParticleShaders;
use crate::device::{Gpu, compiles_in_background};

/// What the render world knows of a frame's particles.
#[derive(Resource)]
struct Frame {
    renderer: Renderer,
    /// The renderer has yet to be given the files that have loaded.
    is_new: bool,
    /// The entities that some camera sees, from the back.
    effects: Vec<Extracted>,
    /// By each camera's main entity.
    cameras: EntityHashMap<Viewer>,
    seen: Vec<usize>,
    /// Each camera's view and its part of `seen`, by its render entity.
    views: EntityHashMap<(View, Range<usize>)>,
    /// What each item draws, by its view and its main entity.
    batches: HashMap<(Entity, Entity), (View, Layers)>,
}

struct Viewer {
    scale_factor: f32,
    /// The part of `seen` that lists its effects.
    seen: Range<usize>,
    lighting: Lighting,
    fog: Option<Fog>,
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
    app.add_systems(PostUpdate, scene::ask_for_depth);
    let in_background = compiles_in_background(app);
    app.world_mut().resource_mut::<Gpu>().compiles_in_background = in_background;
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    render_app
        .add_systems(RenderStartup, start.with_input(in_background))
        .add_systems(ExtractSchedule, extract::extract.run_if(resource_exists::<Frame>))
        .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups));
    phase::install::<Transparent2d>(render_app);
    phase::install::<Transparent3d>(render_app);
    app.init_resource::<ParticleShaders>();
}

fn start(
    InMut(in_background): InMut<'_, bool>,
    mut commands: Commands,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (effects, cameras, seen, views, batches) = default();
    commands.insert_resource(Frame {
        renderer: Renderer::new(device.wgpu_device(), &queue).compile_in_background(*in_background),
        is_new: true,
        effects,
        cameras,
        seen,
        views,
        batches,
    });
}

fn upload(mut frame: ResMut<Frame>, prepasses: Query<(Entity, &ViewPrepassTextures, &Msaa)>) {
    let Frame { renderer, views, .. } = &mut *frame;
    // WebGL 2 cannot read a multisampled texture.
    for (entity, textures, _) in
        prepasses.iter().filter(|&(.., msaa)| !cfg!(target_arch = "wasm32") || *msaa == Msaa::Off)
    {
        if let Some(((view, _), depth)) = views.get(&entity).zip(textures.depth_view()) {
            renderer.set_scene_depth(*view, depth);
        }
    }
    renderer.upload();
}
