//! Hands a frame to the render world.

use std::any::TypeId;

use bevy::{camera::visibility::VisibleEntities, prelude::*, render::MainWorld};

use super::{Extracted, Frame};
use crate::{
    ParticleAsset, ParticlePlayer,
    update::{Gpu, main_view},
};

pub(super) fn extract(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    main.run_system_cached_with(simulate_and_copy, &mut *frame).expect("the plugin has made what it needs");
}

/// It runs while neither world does, so the GPU's particles never change under a frame that is being drawn.
fn simulate_and_copy(
    InMut(frame): InMut<'_, Frame>,
    mut gpu: ResMut<Gpu>,
    mut players: Query<(Entity, &mut ParticlePlayer, &GlobalTransform, &ViewVisibility)>,
    cameras: Query<(Entity, &Camera, &GlobalTransform, &VisibleEntities, Has<Camera3d>)>,
    mut order: Local<Vec<(f32, AssetId<ParticleAsset>, Entity)>>,
) {
    if let Some(simulator) = &mut gpu.0 {
        let all = players.iter_mut().filter_map(|(_, player, ..)| player.into_inner().active.as_mut());
        simulator.run(all.map(|active| &mut active.playing));
    }

    // Only neighbours in the renderer can share a call, so they go in as the phases will most likely sort them.
    let view =
        main_view(cameras.iter().filter(|&(.., is_3d)| is_3d).map(|(_, camera, place, ..)| (camera, place)));
    order.clear();
    order.extend(players.iter().filter(|(.., visibility)| visibility.get()).filter_map(
        |(entity, player, place, _)| {
            let source = player.source.as_ref()?;
            let forward = if source.dimension == ppart::Dimension::Two { Vec3::NEG_Z } else { view };
            Some((place.translation().dot(-forward) + 0.0, source.id, entity))
        },
    ));
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2.index()).cmp(&(b.1, b.2.index()))));

    let Frame { renderer, effects, seen, .. } = frame;
    renderer.clear();
    effects.clear();
    for &(.., entity) in &*order {
        let Ok((_, mut player, place, _)) = players.get_mut(entity) else { continue };
        let Some((active, source)) = player.active.as_ref().zip(player.source.as_ref()) else { continue };
        match renderer.add(&active.playing, &active.version.images) {
            Ok(layers) if layers.is_empty() => {}
            Ok(layers) => effects.push(Extracted {
                entity,
                dimension: source.dimension,
                position: place.translation(),
                layers,
            }),
            Err(error) => player.note(entity, Err(error)),
        }
    }

    seen.clear();
    frame.batches.clear();
    frame.cameras.clear();
    for (entity, camera, _, visible, _) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let (visible, first) = (visible.get(TypeId::of::<ParticlePlayer>()), seen.len());
        seen.extend(
            (0..effects.len()).filter(|&index| visible.binary_search(&effects[index].entity).is_ok()),
        );
        frame.cameras.insert(entity, (camera.target_scaling_factor().unwrap_or(1.0), first..seen.len()));
    }
}
