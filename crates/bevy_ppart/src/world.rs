//! Lends the game's own world to the effects that have `collide = world`.

use std::marker::PhantomData;

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};
use ppart::WorldQuery;

use crate::{
    PpartSystems,
    advance::{self, Players, Step},
};

/// Has `collide = world` answered by `W`, a [`SystemParam`] of the game's that implements [`ppart::WorldQuery`]. Add only one.
///
/// ```no_run
/// # use bevy::{ecs::system::SystemParam, prelude::*};
/// # use bevy_ppart::{ParticleWorldPlugin, PpartPlugin, ppart::{Hit, Segment, WorldQuery}};
/// #[derive(Resource)]
/// struct WaterLevel(f32);
///
/// #[derive(SystemParam)]
/// struct Water<'w>(Res<'w, WaterLevel>);
///
/// impl WorldQuery for Water<'_> {
///     fn cast(&mut self, segments: &[Segment], hits: &mut [Option<Hit>]) {
///         let level = self.0.0;
///         for (Segment { from, to }, hit) in segments.iter().zip(hits) {
///             if from.y >= level && to.y < level {
///                 let position = from.lerp(*to, (from.y - level) / (from.y - to.y));
///                 *hit = Some(Hit { position, normal: Vec3::Y, id: 0 });
///             }
///         }
///     }
/// }
///
/// App::new().add_plugins((DefaultPlugins, PpartPlugin, ParticleWorldPlugin::<Water>::default()));
/// ```
pub struct ParticleWorldPlugin<W>(PhantomData<fn() -> W>);

/// There is a [`ParticleWorldPlugin`].
#[derive(Resource)]
pub(crate) struct HasWorld;

impl<W> Default for ParticleWorldPlugin<W> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<W: SystemParam + 'static> Plugin for ParticleWorldPlugin<W>
where
    for<'w, 's> SystemParamItem<'w, 's, W>: WorldQuery,
{
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<HasWorld>() {
            return error!("there is already a `ParticleWorldPlugin`; answer for both worlds in one query");
        }
        let system = advance_in::<W>.after(advance::advance).before(advance::clear_teleports);
        app.insert_resource(HasWorld).add_systems(PostUpdate, system.in_set(PpartSystems::Advance));
    }
}

fn advance_in<W: SystemParam + 'static>(mut players: Players, step: Step, world: StaticSystemParam<W>)
where
    for<'w, 's> SystemParamItem<'w, 's, W>: WorldQuery,
{
    let (take, mut world) = (step.taker(), world.into_inner());
    for (entity, mut player, transform) in players.iter_mut().filter(|(_, player, _)| player.needs_world()) {
        take(entity, &mut player, transform, Some(&mut world));
    }
}
