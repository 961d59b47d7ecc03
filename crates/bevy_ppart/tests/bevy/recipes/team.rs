//! A team colour.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_ppart::{ParticleParams, ParticleTint, Particles3d};

// ANCHOR: recipe
fn spawn_beacons(mut commands: Commands, assets: Res<AssetServer>) {
    let (beacon, red) = (Particles3d(assets.load("beacon.peffect")), Color::srgb(1.0, 0.2, 0.0));
    // Only the glow is red.
    commands.spawn((beacon.clone(), ParticleParams::default().with("team", red)));
    // Everything is.
    commands.spawn((beacon, ParticleTint(red)));
}
// ANCHOR_END: recipe

#[test]
fn the_param_colours_one_block_and_the_tint_colours_all() {
    let mut game = super::game();
    let world = game.app.world_mut();
    world.run_system_once(spawn_beacons).unwrap();
    let beacons: Vec<(Entity, bool)> =
        world.query_filtered::<(Entity, Has<ParticleTint>), With<Particles3d>>().iter(world).collect();
    game.until(|game| beacons.iter().all(|&(beacon, _)| game.player(beacon).is_playing()));
    let (red, white) = ([255, 51, 0, 255], [255; 4]);
    assert_eq!(beacons.len(), 2);
    for (beacon, is_tinted) in beacons {
        assert_eq!(game.colors(beacon), [red, if is_tinted { red } else { white }]);
    }
}
