//! Stands in for `scene` without the `pbr` feature, where a game has neither lights nor fog.

use bevy::{ecs::system::SystemParam, prelude::*};
use ppart::{Lighting, gpu::Fog};

#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    _nothing: Query<'w, 's, ()>,
}

impl Scene<'_, '_> {
    pub fn lighting(&self, _: Entity) -> Lighting {
        Lighting::default()
    }

    pub fn fog(&self, _: Entity) -> Option<Fog> {
        None
    }
}

pub(super) fn ask_for_depth() {}
