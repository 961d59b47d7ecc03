//! An impact on a surface.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_ppart::{DespawnWhenFinished, Particles3d};

// ANCHOR: recipe
#[derive(Message)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
}

pub fn spawn_impacts(mut commands: Commands, mut hits: MessageReader<Hit>, assets: Res<AssetServer>) {
    for hit in hits.read() {
        let outwards = Quat::from_rotation_arc(Vec3::Y, hit.normal);
        commands.spawn((
            Particles3d(assets.load("impact.peffect")),
            Transform::from_translation(hit.point).with_rotation(outwards),
            DespawnWhenFinished,
        ));
    }
}
// ANCHOR_END: recipe

#[test]
fn sparks_leave_the_wall_and_land_on_the_floor() {
    let mut game = super::game();
    game.app.add_message::<Hit>();
    let world = game.app.world_mut();
    world.write_message(Hit { point: Vec3::new(3.0, 1.0, 0.0), normal: Vec3::NEG_X });
    world.run_system_once(spawn_impacts).unwrap();
    let entity = world.query_filtered::<Entity, With<Particles3d>>().single(world).unwrap();
    game.until(|game| game.player(entity).is_playing());
    let mut lowest = f32::MAX;
    for _ in 0..40 {
        for spark in if game.exists(entity) { game.positions(entity) } else { Vec::new() } {
            assert!(spark.x <= 3.0 && spark.y >= -1e-4, "{spark}");
            lowest = lowest.min(spark.y);
        }
        game.frames(1);
    }
    assert!(lowest < 0.02 && !game.exists(entity));
}
