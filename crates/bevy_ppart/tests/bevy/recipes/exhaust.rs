//! An exhaust on a moving parent.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_ppart::{DrainWhenDespawned, Particles3d, Teleported};

use crate::draining::heirs;

// ANCHOR: recipe
#[derive(Component)]
pub struct Rocket;

pub fn spawn_rocket(mut commands: Commands, assets: Res<AssetServer>) {
    let exhaust = (
        Particles3d(assets.load("exhaust.peffect")),
        Transform::from_xyz(0.0, -0.5, 0.0),
        DrainWhenDespawned,
    );
    commands.spawn((Rocket, Transform::default(), Visibility::default(), children![exhaust]));
}

fn return_to_pad(mut commands: Commands, rocket: Single<Entity, With<Rocket>>) {
    commands.entity(*rocket).insert((Transform::default(), Teleported));
}
// ANCHOR_END: recipe

/// A game with a rocket that has just started, and the entities of the rocket and its exhaust.
pub fn launch() -> (crate::Game, Entity, Entity) {
    let mut game = super::game();
    let world = game.app.world_mut();
    world.run_system_once(spawn_rocket).unwrap();
    let (rocket, children) =
        world.query_filtered::<(Entity, &Children), With<Rocket>>().single(world).unwrap();
    let exhaust = children[0];
    game.until(|game| game.player(exhaust).is_playing());
    (game, rocket, exhaust)
}

#[test]
fn the_smoke_trails_behind_and_outlives_the_rocket() {
    let (mut game, rocket, exhaust) = launch();
    game.insert(rocket, Transform::from_xyz(10.0, 0.0, 0.0));
    game.frames(1);
    assert!(game.positions(exhaust)[0].x > 1.0, "even the first particle inherits the rocket's velocity");

    let before = game.positions(exhaust).len();
    game.app.world_mut().run_system_once(return_to_pad).unwrap();
    game.frames(1);
    let born_since = &game.positions(exhaust)[before..];
    assert!(!born_since.is_empty() && born_since.iter().all(|at| at.x.abs() < 0.5), "{born_since:?}");

    let live = game.positions(exhaust).len();
    game.app.world_mut().despawn(rocket);
    game.frames(1);
    let (heir, _) = heirs(&mut game)[0];
    assert_eq!(game.positions(heir).len(), live);
    game.frames(40);
    assert!(!game.exists(heir));
}
