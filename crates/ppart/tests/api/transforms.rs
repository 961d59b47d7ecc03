//! Scaled, turned and mirrored emitters, and what stays in the world.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use ppart::{Bounds, Space, Transform, glam::Vec2};

use super::*;

fn scaled(x: f32, y: f32, z: f32) -> Transform {
    Transform::IDENTITY.with_scale(Vec3::new(x, y, z))
}

/// The only sprite of an emitter that is in a place for one second.
fn sprite_in(mut emitter: Emitter, place: Transform) -> ppart::Instance {
    emitter.teleport(place).unwrap();
    at(emitter, 1.0).instances()[0]
}

#[test]
fn a_3d_sprite_follows_the_middle_of_an_uneven_scale() {
    let text = "lifetime = 2\norigin = (0, 1, 0)\nvelocity = (2, 0, 0)\nwidth = 8";
    for (place, position, width) in [
        (scaled(3.0, 3.0, 3.0), [6.0, 3.0, 0.0], 24.0),
        (scaled(-2.0, -2.0, -2.0), [-4.0, -2.0, 0.0], 16.0),
        (scaled(0.0, 0.0, 0.0), [0.0; 3], 0.0),
        (scaled(1.0, 0.0, 1.0), [2.0, 0.0, 0.0], 8.0),
        (scaled(5.0, 1.0, 2.0), [10.0, 1.0, 0.0], 16.0),
    ] {
        let sprite = sprite_in(emitter(text, burst(1)), place);
        assert_eq!((sprite.position, sprite.width, sprite.height), (position, width, width));
    }
}

#[test]
fn a_2d_sprite_turns_stretches_and_flips_with_its_emitter() {
    let text = "lifetime = 2\nwidth = 8\nheight = 2\nrotation = 0.25";
    for (place, expected) in [
        (Transform::new_2d(Vec2::ZERO, FRAC_PI_4), [8.0, 2.0, FRAC_PI_4 + 0.25]),
        (scaled(2.0, 3.0, 0.0), [16.0, 6.0, 0.25]),
        (scaled(-1.0, 1.0, 1.0), [-8.0, 2.0, -0.25]),
        (scaled(1.0, -1.0, 1.0), [-8.0, 2.0, PI - 0.25]),
        (scaled(-2.0, -2.0, 1.0), [16.0, 4.0, PI + 0.25]),
    ] {
        let sprite = sprite_in(emitter_2d(text, burst(1)), place);
        assert_near(Vec3::new(sprite.width, sprite.height, sprite.rotation), expected, 1e-5);
    }
}

#[test]
fn a_parent_stretches_a_turned_child_along_its_own_axes() {
    let text =
        "[Hero]\n[Node2D]\nscale = (-2, 1)\n[/Node2D]\n[/Hero]\n[Gun]\nparent = @Hero\n[ParticleEmitter2D]
profile = { lifetime = 2, velocity = (0, 100) }\nburst = { count = 1 }\n[Node2D]\nrotation_deg = 30\n[/Node2D]
[/ParticleEmitter2D]\n[/Gun]";
    let mut player = player(text);
    player.seek(1.0).unwrap();
    assert_near(positions(player.emitter("Gun").unwrap())[0], [100.0, 86.6025, 0.0], 1e-3);
    player.teleport(scaled(1.0, 3.0, 1.0)).unwrap();
    player.advance(0.0).unwrap();
    assert_near(positions(player.emitter("Gun").unwrap())[0], [100.0, 259.8076, 0.0], 1e-3);
}

#[test]
fn dust_stays_on_its_side_when_the_hero_flips() {
    let flips: [fn(&mut Emitter); 2] =
        [|dust| dust.set_mirrored(true), |dust| dust.move_to(scaled(-1.0, 1.0, 1.0)).unwrap()];
    for flip in flips {
        let text = "lifetime = 9\nvelocity = (10, 0)\nwidth = 4\nrotation = 0.5";
        let mut dust = emitter_2d(text, settings().spawn_rate(1.0).space(Space::World));
        dust.advance(0.5).unwrap();
        flip(&mut dust);
        dust.advance(1.0).unwrap();
        let frame = dust.frame();
        let drawn =
            frame.instances.iter().map(|own| [own.position[0], frame.style.signed_size(own).x, own.rotation]);
        assert_eq!(drawn.collect::<Vec<_>>(), [[15.0, 4.0, 0.5], [-5.0, -4.0, -0.5]]);
    }
}

#[test]
fn each_burst_keeps_the_scale_that_it_was_asked_for_in() {
    let mut hits = emitter("lifetime = 2\norigin = (1, 0, 0)\nwidth = 2", burst(0));
    for size in [1.0, 4.0] {
        hits.teleport(scaled(size, size, size)).unwrap();
        hits.burst(1);
    }
    hits.advance(0.1).unwrap();
    assert!(hits.instances().iter().map(|hit| [hit.position[0], hit.width]).eq([[1.0, 2.0], [4.0, 8.0]]));
}

#[test]
fn no_place_changes_gravity() {
    let extras =
        ["", "max_speed = 99", "spin = 3\ntrail = 0.1", "spin = 3\ncollide = plane((0, 1, 0), -1e9)"];
    for (extra, space) in extras.into_iter().flat_map(|extra| [(extra, Space::World), (extra, Space::Local)])
    {
        let mut stone =
            emitter(&format!("lifetime = 2\n{extra}"), burst(1).gravity(Vec3::NEG_Y * 10.0).space(space));
        for frame in 0..43_u8 {
            let place = Transform::new_2d(Vec2::ZERO, 1.0 + f32::from(frame) * 0.1);
            stone.move_to(place.with_scale(Vec3::new(2.0, -0.5, f32::from(frame % 2)))).unwrap();
            stone.advance(1.01 / 43.0).unwrap();
        }
        assert_near(positions(&stone)[0], [0.0, -5.0 * 1.01 * 1.01, 0.0], 1e-3);
        assert!(stone.trails().iter().all(|point| point[0].abs() < 1e-3), "{extra}: {:?}", stone.trails());
    }
}

#[test]
fn a_local_child_flips_with_its_effect() {
    let parent = "profile = { lifetime = 0.5, velocity = (10, 0) }\nburst = { count = 1 }\non_death = { emitter = @B }";
    let mut player = player(&blocks("2D", &[("A", parent), ("B", "profile = { lifetime = 9 }")]));
    player.advance(1.0).unwrap();
    player.teleport(Transform::new_2d(Vec2::ZERO, FRAC_PI_2).with_scale(Vec3::new(-2.0, 2.0, 1.0))).unwrap();
    player.advance(0.1).unwrap();
    assert_near(positions(player.emitter("B").unwrap())[0], [0.0, -10.0, 0.0], 1e-4);
}

#[test]
fn an_effects_bounds_scale_with_it() {
    let keys = "profile = { lifetime = 9, velocity = (1, 0), origin = (bounds_min.x + 0.5, 0) }\nburst = { count = 1 }
bounds = { min = (-1, -1), max = (2, 1) }";
    let mut player = player(&blocks("2D", &[("A", keys)]));
    player.teleport(scaled(-10.0, 10.0, 1.0)).unwrap();
    player.advance(2.0).unwrap();
    assert_near(positions(player.emitter("A").unwrap())[0], [-15.0, 0.0, 0.0], 1e-4);
    player.advance(0.6).unwrap();
    assert!(player.is_finished());
}

#[test]
fn the_first_births_and_a_burst_inherit_as_their_neighbours_do() {
    let starts: [fn(&mut Emitter); 2] =
        [|rocket| rocket.advance(0.0).unwrap(), |rocket| rocket.teleport(Vec3::ZERO).unwrap()];
    for start in starts {
        let mut rocket = emitter("lifetime = 9", settings().spawn_rate(4.0).inherit_velocity(1.0));
        rocket.burst(1);
        start(&mut rocket);
        for frame in 1..=4_u8 {
            rocket.move_to(Vec3::X * f32::from(frame)).unwrap();
            rocket.advance(0.25).unwrap();
            // A paused game takes frames of no length.
            rocket.burst(1);
            rocket.advance(0.0).unwrap();
        }
        assert_eq!(positions(&rocket), [Vec3::X * 4.0; 10]);
    }
}

#[test]
fn a_shift_moves_the_wake_and_the_bounds_and_gives_no_velocity() {
    let limits = Bounds::new(Vec3::splat(-9.0), Vec3::splat(9.0));
    let text = "lifetime = 9\nvelocity = (0, emitter_x, 0)\nx = (prev_x - emitter_x) * 0.5";
    let mut still = emitter(text, settings().spawn_rate(4.0).inherit_velocity(0.5).bounds(limits));
    still.advance(0.1).unwrap();
    still.move_to(Vec3::X).unwrap();
    still.advance(0.5).unwrap();
    still.stop();
    let (mut shifted, offset) = (still.clone(), Vec3::new(-128.0, 0.0, 32.0));
    assert!(shifted.shift_origin(Vec3::NAN).is_err());
    shifted.shift_origin(offset).unwrap();
    advance_each([&mut still, &mut shifted], 0.5);
    assert_eq!(shifted.transform().position, Vec3::X + offset);
    assert_eq!(positions(&shifted).len(), 3);
    positions(&still)
        .into_iter()
        .zip(positions(&shifted))
        .for_each(|(own, moved)| assert_near(moved, own + offset, 1e-4));
}
