//! A sound on each collision.

use bevy::prelude::*;
use bevy_ppart::{ParticleCollided, Particles3d};

// ANCHOR: recipe
/// What the game's own audio code listens for.
#[derive(Message, Clone)]
struct PlayClink {
    position: Vec3,
    volume: f32,
}

fn clink(mut collisions: MessageReader<ParticleCollided>, mut sounds: MessageWriter<PlayClink>) {
    for hit in collisions.read().filter(|hit| &*hit.emitter == "Sparks") {
        let speed = -hit.velocity_before.dot(hit.normal);
        if speed > 1.0 {
            sounds.write(PlayClink { position: hit.position, volume: (speed / 8.0).min(1.0) });
        }
    }
}
// ANCHOR_END: recipe

#[test]
fn each_spark_clinks_on_the_floor_and_the_bounces_are_quieter() {
    let mut game = super::game();
    game.app.add_message::<PlayClink>().add_systems(Update, clink);
    game.record::<PlayClink>();
    game.start((Particles3d(game.load("impact.peffect")), Transform::from_xyz(0.0, 0.5, 0.0)));
    game.frames(40);
    let sounds = game.take::<PlayClink>();
    assert!(sounds.iter().all(|sound| sound.position.y.abs() < 1e-3));
    assert_eq!(sounds.iter().filter(|sound| sound.volume > 0.35).count(), 40);
    assert!(sounds.len() > 40);
}
