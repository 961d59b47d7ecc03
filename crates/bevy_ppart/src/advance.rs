//! Moves every player to its entity's place, and takes it through a frame.

use std::mem;

use bevy::{ecs::system::SystemParam, prelude::*};
use ppart::{Dimension, WorldQuery};

use crate::{ParticlePlayer, Teleported, place, world::HasWorld};

/// The 3D camera that is drawn first, which `sort = depth` goes by.
pub(crate) fn main_view<'a>(cameras: impl IntoIterator<Item = (&'a Camera, &'a GlobalTransform)>) -> Vec3 {
    let first =
        cameras.into_iter().filter(|(camera, _)| camera.is_active).min_by_key(|(camera, _)| camera.order);
    first
        .and_then(|(_, place)| place.affine().transform_vector3(Vec3::NEG_Z).try_normalize())
        .unwrap_or(Vec3::NEG_Z)
}

pub(crate) type Players<'w, 's> =
    Query<'w, 's, (Entity, &'static mut ParticlePlayer, &'static GlobalTransform)>;

/// What a frame is for every player.
#[derive(SystemParam)]
pub(crate) struct Step<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera3d>>,
    teleported: Query<'w, 's, (), With<Teleported>>,
    parents: Query<'w, 's, &'static ChildOf>,
    time: Res<'w, Time<Virtual>>,
}

/// Advances all but those that the game's world will be lent to.
pub(crate) fn advance(mut players: Players, step: Step, world: Option<Res<HasWorld>>) {
    let take = step.taker();
    players.par_iter_mut().for_each(|(entity, mut player, transform)| {
        if player.needs_world() {
            if world.is_some() {
                return;
            }
            warn_once!("the particles of {entity} have `collide = world`, and hit nothing: add a `ParticleWorldPlugin`");
        }
        take(entity, &mut player, transform, None);
    });
}

impl Step<'_, '_> {
    /// The function that takes one player through this frame.
    pub fn taker(
        &self,
    ) -> impl Fn(Entity, &mut ParticlePlayer, &GlobalTransform, Option<&mut dyn WorldQuery>) {
        let Self { cameras, teleported, parents, time } = self;
        let (view, dt, has_teleports) = (main_view(cameras), time.delta_secs_f64(), !teleported.is_empty());
        move |entity, player, transform, world| {
            let ParticlePlayer { active: Some(active), source: Some(source), pending_births, .. } =
                &mut *player
            else {
                return;
            };
            if active.awaits_mesh {
                return;
            }
            let (playing, is_fresh) = (&mut active.playing, mem::take(&mut active.is_fresh));
            active.has_begun |= !is_fresh;
            let is_flat = source.dimension == Dimension::Two && playing.dimension() == Dimension::Two;
            let affine = if is_flat { place::flatten(transform.affine()) } else { transform.affine() };
            let place = place::decompose(affine, playing.transform().rotation);

            let jumps = has_teleports
                && [entity]
                    .into_iter()
                    .chain(parents.iter_ancestors(entity))
                    .any(|moved| teleported.contains(moved));
            let mut moved = if jumps { playing.teleport(place) } else { playing.move_to(place) };
            if source.dimension == Dimension::Three {
                moved = moved.and(playing.set_view(view));
            }
            if *pending_births > 0 {
                playing.burst(mem::take(pending_births));
                // No forecast knows of the game's own births.
                active.foresight = default();
            }
            // The first frame has no length. The frame that loads a file is often long enough to pass over a whole flash,
            // and particles born now can inherit the velocity that the next frame shows.
            let dt = if is_fresh { 0.0 } else { dt };
            active.is_unseen = active.can_go_unseen();
            let advanced = match (world, active.is_unseen) {
                (Some(world), true) => active.playing.in_world(world).advance_unseen(dt),
                (Some(world), false) => active.playing.in_world(world).advance(dt),
                (None, true) => active.playing.advance_unseen(dt),
                (None, false) => active.playing.advance(dt),
            };
            active.has_advanced = advanced.is_ok();
            active.foresight.observe(&active.playing, affine, jumps);
            player.note(entity, moved.and(advanced));
        }
    }
}

pub(crate) fn clear_teleports(mut commands: Commands, teleported: Query<Entity, With<Teleported>>) {
    for entity in &teleported {
        commands.entity(entity).try_remove::<Teleported>();
    }
}
