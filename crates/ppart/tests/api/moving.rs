//! Emitters that move and turn.

use std::f32::consts::FRAC_PI_2;

use ppart::{
    Transform,
    glam::{Quat, Vec2, Vec3},
};

use crate::*;

#[test]
fn births_are_spread_along_the_path_at_any_frame_rate() {
    for frames_a_second in [7, 60, 1000] {
        let mut emitter = emitter(&format!("{STILL}\ny = emitter_x * 2"), settings().spawn_rate(1000.0));
        emitter.advance(0.0).unwrap();
        for frame in 1..=2 * frames_a_second {
            emitter.move_to(Vec3::X * 100.0 * frame as f32 / frames_a_second as f32).unwrap();
            emitter.advance(1.0 / f64::from(frames_a_second)).unwrap();
        }
        assert!(emitter.instances().len() >= 1000);
        for particle in emitter.particles() {
            assert!(
                particle.position().abs_diff_eq(Vec3::new(0.1, 0.2, 0.0) * particle.id as f32, 1e-3),
                "{particle:?}"
            );
        }
    }
}

#[test]
fn a_teleport_leaves_nothing_along_the_way() {
    let mut emitter = emitter(STILL, settings());
    emitter.advance(0.25).unwrap();
    emitter.teleport(Vec3::X * 50.0).unwrap();
    emitter.advance(0.25).unwrap();
    assert_eq!(emitter.instances().len(), 129);
    assert!(
        emitter
            .particles()
            .all(|particle| particle.position().x == if particle.id <= 64 { 0.0 } else { 50.0 })
    );
}

#[test]
fn the_first_frame_does_not_streak_in_from_the_origin() {
    let mut emitter = emitter(STILL, settings().prewarm(true));
    for place in [Vec3::splat(7.0), Vec3::splat(-3.0)] {
        emitter.move_to(place).unwrap();
        emitter.advance(0.1).unwrap();
        assert!(
            emitter.instances().len() > 200
                && emitter.particles().all(|particle| particle.position() == place)
        );
        emitter.restart();
    }
}

#[test]
fn a_3d_particle_keeps_the_rotation_of_its_birth() {
    let mut emitter = emitter(&format!("{STILL}\nx = 1"), settings().spawn_rate(4.0));
    emitter.advance(0.0).unwrap();
    emitter.move_to(Transform::new(Vec3::ZERO, -Quat::from_rotation_z(FRAC_PI_2))).unwrap();
    emitter.advance(0.5).unwrap();
    emitter.advance(0.25).unwrap();
    let expected = [Vec3::X, Vec3::new(1.0, 1.0, 0.0).normalize(), Vec3::Y, Vec3::Y];
    assert_eq!(emitter.instances().len(), expected.len());
    assert!(
        emitter
            .particles()
            .zip(expected)
            .all(|(particle, place)| particle.position().abs_diff_eq(place, 1e-6))
    );
}

#[test]
fn an_emitter_that_has_come_to_rest_matches_one_that_never_moved() {
    let mut moved = emitter(BUSY, settings().fixed_dt(0.02));
    let mut placed = moved.clone();
    for frame in 0..100_u8 {
        let (turn, shift) = (f32::from(frame.min(10)) * 0.1, f32::from(frame.min(30)));
        moved.move_to(Transform::new(Vec3::splat(shift), Quat::from_rotation_x(turn))).unwrap();
        moved.advance(0.05).unwrap();
        placed.teleport(Transform::new(Vec3::splat(shift), Quat::from_rotation_x(turn))).unwrap();
        placed.seek(moved.time()).unwrap();
        let born_at_rest = |particle: &Particle| f64::from(particle.life) < moved.time() - 1.56;
        assert!(moved.particles().filter(born_at_rest).eq(placed.particles().filter(born_at_rest)));
    }
    assert_same_frame(&moved, &placed);
}

#[test]
fn all_2d_particles_follow_the_present_transform() {
    let mut emitter = emitter_2d("x = 1\ny = 2\nz = 5", settings());
    emitter.advance(0.5).unwrap();
    emitter
        .move_to(Transform::new_2d(Vec2::new(10.0, 20.0), FRAC_PI_2).with_scale(Vec3::new(3.0, -1.0, 1.0)))
        .unwrap();
    emitter.advance(0.01).unwrap();
    assert!(emitter.instances().len() > 100);
    assert!(
        emitter.particles().all(|particle| particle.position().abs_diff_eq(Vec3::new(12.0, 23.0, 0.0), 1e-5))
    );
}
