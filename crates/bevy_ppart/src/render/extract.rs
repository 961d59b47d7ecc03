//! Hands a frame to the render world.

use std::any::TypeId;

use bevy::{
    camera::visibility::{NoCpuCulling, RenderLayers, VisibleEntities},
    ecs::query::QueryData,
    prelude::*,
    render::MainWorld,
};

use super::{Extracted, Frame, Viewer, scene::Scene, shaders::preload};
use crate::{ParticleAsset, ParticlePlayer, advance::main_view, culling::is_collapsed, device::Gpu};

pub(super) fn extract(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    main.run_system_cached_with(preload, &mut *frame).expect("the plugin has made what it needs");
    main.run_system_cached_with(simulate_and_copy, &mut *frame).expect("the plugin has made what it needs");
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Drawable {
    entity: Entity,
    player: &'static mut ParticlePlayer,
    place: &'static GlobalTransform,
    in_view: &'static ViewVisibility,
    inherited: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    has_no_cpu_culling: Has<NoCpuCulling>,
}

impl DrawableReadOnlyItem<'_, '_> {
    /// Whether it is drawn wherever it is. Bevy leaves an entity with `NoCpuCulling` out of every camera's
    /// `VisibleEntities`, and culls a collapsed one by its origin alone.
    fn is_unculled(&self) -> bool {
        self.inherited.get() && (self.has_no_cpu_culling || is_collapsed(&self.place.affine()))
    }
}

#[derive(QueryData)]
struct Watcher {
    entity: Entity,
    camera: &'static Camera,
    place: &'static GlobalTransform,
    visible: &'static VisibleEntities,
    layers: Option<&'static RenderLayers>,
    is_3d: Has<Camera3d>,
}

/// An entity to draw: its depth, its file, itself, and whether it is unculled.
type Queued = (f32, AssetId<ParticleAsset>, Entity, bool);

/// It runs while neither world does, so the GPU's particles never change under a frame that is being drawn.
fn simulate_and_copy(
    InMut(frame): InMut<'_, Frame>,
    mut gpu: ResMut<Gpu>,
    mut players: Query<Drawable>,
    cameras: Query<Watcher>,
    scene: Scene,
    mut order: Local<Vec<Queued>>,
) {
    if let Some(simulator) = &mut gpu.simulator {
        let all = players.iter_mut().filter_map(|one| one.player.into_inner().active.as_mut());
        simulator.run(all.map(|active| &mut active.playing));
    }

    // A short effect would be over before its shaders came, so its first frame, which has no length, is taken again.
    for mut one in &mut players {
        if let Some(active) =
            one.player.bypass_change_detection().active.as_mut().filter(|active| !active.has_begun)
        {
            active.is_fresh |= !frame.renderer.is_ready_for(&active.playing);
        }
    }

    // Only neighbours in the renderer can share a call, so they go in as the phases will most likely sort them.
    let view =
        main_view(cameras.iter().filter(|viewer| viewer.is_3d).map(|viewer| (viewer.camera, viewer.place)));
    order.clear();
    order.extend(players.iter().filter_map(|one| {
        let is_unculled = one.is_unculled();
        let source = one.player.source.as_ref().filter(|_| is_unculled || one.in_view.get())?;
        let forward = if source.dimension == ppart::Dimension::Two { Vec3::NEG_Z } else { view };
        Some((one.place.translation().dot(-forward) + 0.0, source.id, one.entity, is_unculled))
    }));
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2.index()).cmp(&(b.1, b.2.index()))));

    let Frame { renderer, effects, seen, .. } = frame;
    renderer.clear();
    effects.clear();
    let mut is_any_lit = false;
    for &(.., entity, is_unculled) in &*order {
        let Ok(DrawableItem { mut player, place, .. }) = players.get_mut(entity) else { continue };
        let Some((active, source)) = player.active.as_ref().zip(player.source.as_ref()) else { continue };
        // Those of its emitters that have their shaders would stand still on the screen.
        if active.is_fresh && !active.has_begun {
            continue;
        }
        is_any_lit |= active.playing.emitters().any(|(_, emitter)| emitter.look().lit);
        match renderer.add(&active.playing, &active.version.images) {
            Ok(layers) if layers.is_empty() => {}
            Ok(layers) => effects.push(Extracted {
                entity,
                dimension: source.dimension,
                position: place.translation(),
                layers,
                is_unculled,
            }),
            Err(error) => player.note(entity, Err(error)),
        }
    }

    seen.clear();
    frame.batches.clear();
    frame.cameras.clear();
    frame.views.clear();
    for viewer in cameras.iter().filter(|viewer| viewer.camera.is_active) {
        let (visible, first) = (viewer.visible.get(TypeId::of::<ParticlePlayer>()), seen.len());
        let shares_layer = |one: DrawableReadOnlyItem<'_, '_>| {
            one.layers.unwrap_or_default().intersects(viewer.layers.unwrap_or_default())
        };
        let sees = |effect: &Extracted| match effect.is_unculled {
            true => players.get(effect.entity).is_ok_and(shares_layer),
            false => visible.binary_search(&effect.entity).is_ok(),
        };
        seen.extend((0..effects.len()).filter(|&index| sees(&effects[index])));
        let extracted = Viewer {
            scale_factor: viewer.camera.target_scaling_factor().unwrap_or(1.0),
            seen: first..seen.len(),
            lighting: if is_any_lit { scene.lighting(viewer.entity) } else { default() },
            fog: scene.fog(viewer.entity),
        };
        frame.cameras.insert(viewer.entity, extracted);
    }
}
