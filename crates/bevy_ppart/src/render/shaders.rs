//! Has the shaders of each file compiled when it loads, and not when it is first seen.

use bevy::{platform::collections::HashSet, prelude::*};
use ppart::{
    SimMode,
    gpu::{Renderer, Simulator},
};

use super::Frame;
use crate::{ParticleAsset, asset::DIMENSIONS, device::Gpu};

/// Tells a loading screen when a file's shaders have compiled. The resource is there only if Bevy has a renderer.
///
/// A game need not ask. An entity that is spawned sooner waits at time 0 for its shaders.
#[derive(Resource, Debug, Default)]
pub struct ParticleShaders {
    compiling: Vec<AssetId<ParticleAsset>>,
    ready: HashSet<AssetId<ParticleAsset>>,
}

impl ParticleShaders {
    /// Whether the file has loaded, and its shaders have compiled for the cameras that there were then.
    pub fn are_ready(&self, file: impl Into<AssetId<ParticleAsset>>) -> bool {
        self.ready.contains(&file.into())
    }
}

pub(super) fn preload(
    InMut(frame): InMut<'_, Frame>,
    mut events: MessageReader<AssetEvent<ParticleAsset>>,
    assets: Res<Assets<ParticleAsset>>,
    mut gpu: ResMut<Gpu>,
    mut shaders: ResMut<ParticleShaders>,
) {
    let ParticleShaders { compiling, ready } = &mut *shaders;
    // The last frame's upload has started all that those files need.
    if !compiling.is_empty()
        && !frame.renderer.is_compiling()
        && !gpu.simulator.as_ref().is_some_and(Simulator::is_compiling)
    {
        ready.extend(compiling.drain(..));
    }

    // A new device has none of the shaders.
    let is_new = std::mem::take(&mut frame.is_new);
    let changed = events.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(id),
        _ => None,
    });
    for id in changed.chain(is_new.then(|| assets.ids()).into_iter().flatten()) {
        ready.remove(&id);
        compiling.retain(|&other| other != id);
        if let Some(asset) = assets.get(id) {
            start_compiling(asset, &mut frame.renderer, gpu.simulator.as_mut());
            compiling.push(id);
        }
    }
}

fn start_compiling(asset: &ParticleAsset, renderer: &mut Renderer, mut simulator: Option<&mut Simulator>) {
    for version in DIMENSIONS.iter().filter_map(|&dimension| asset.build(dimension).good.as_ref()) {
        // Whatever fails here fails again for an entity, and is logged there.
        let Ok(mut playing) = version.asset.play_with(default()) else { continue };
        _ = renderer.preload(&playing, &version.images);
        _ = simulator.as_mut().map(|simulator| simulator.adopt(&mut playing, SimMode::Default));
    }
}
