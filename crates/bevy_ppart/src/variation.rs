//! Gives each entity its own random values.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::ParticlePlayer;

/// The number of the variation that the next entity to be spawned will play. It counts up from 1.
///
/// The same run of spawns therefore gives the same variations, however long their files take to load. Reset it where a
/// replay or a networked round begins.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
pub struct NextVariation(pub u32);

impl Default for NextVariation {
    fn default() -> Self {
        Self(1)
    }
}

/// Numbers a new player. One that has moved here from a despawned entity keeps its number.
pub(crate) fn assign(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if world.get::<ParticlePlayer>(entity).is_some_and(|player| player.variation.is_some()) {
        return;
    }
    let Some(mut next) = world.get_resource_mut::<NextVariation>() else { return };
    let variation = next.0;
    next.0 = variation.wrapping_add(1);
    if let Some(mut player) = world.get_mut::<ParticlePlayer>(entity) {
        player.variation = Some(variation);
    }
}
