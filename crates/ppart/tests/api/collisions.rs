//! Where and when particles strike, what an event tells, and how they come to rest.

use std::f32::consts::FRAC_PI_2;

use ppart::{Event, EventKind, Transform, glam::Quat};

use super::*;

const FLOOR: &str = "collide = plane((0, 1, 0), 0)";

/// Every event of some seconds. Each must be told in the frame that it happens in.
fn events_of(emitter: &mut Emitter, frames: u32, dt: f64) -> Vec<Event> {
    let mut all = Vec::new();
    for _ in 0..frames {
        emitter.advance(dt).unwrap();
        assert!(
            emitter.events().iter().all(|event| (-1e-6..=dt + 1e-6).contains(&(emitter.time() - event.time)))
        );
        all.extend(emitter.events());
    }
    all
}

#[test]
fn an_event_has_the_place_the_time_and_the_velocities_of_the_impact() {
    let text = "lifetime = 1.2\norigin = (0, 5, 0)\nvelocity = (3, 0, 0)\nforce = (0, -9, 0)\nbounce = 0.5\nfriction = 0.5
collide = [sphere((0, 99, 0), 1), plane((0, 1, 0), 0)]\ntick_rate = 10";
    let mut ball = emitter(text, burst(1).events(true));
    ball.teleport(Transform::new(Vec3::ZERO, Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)))
        .unwrap();
    let [strike] = events_of(&mut ball, 110, 0.01)[..] else { panic!() };
    let time = (10.0_f32 / 9.0).sqrt();
    assert_eq!((strike.kind, strike.collider), (EventKind::Collision, Some(1)));
    assert!((strike.time as f32 - time).abs() < 1e-5, "{}", strike.time);
    assert_near(strike.position, [0.0, 6.0 * time, 0.0], 1e-4);
    assert_near(strike.normal, Vec3::NEG_X, 1e-6);
    assert_near(strike.velocity_before, [18.0 * time, 6.0, 0.0], 1e-3);
    assert_near(strike.velocity, [-9.0 * time, 3.0, 0.0], 1e-3);
    // The rest of the tick was spent moving away.
    let since = 1.1 - time;
    assert_near(
        positions(&ball)[0],
        strike.position + strike.velocity * since + Vec3::X * 9.0 * since * since,
        1e-3,
    );
}

#[test]
fn drag_does_not_move_an_impact() {
    let text =
        format!("lifetime = 1\norigin = (0, 1, 0)\nvelocity = (0, -30, 0)\ndrag = 20\nbounce = 1\n{FLOOR}");
    let mut ball = emitter(&text, burst(1).events(true));
    let [strike] = events_of(&mut ball, 9, 0.1)[..] else { panic!() };
    assert!((strike.time - 3_f64.ln() / 20.0).abs() < 1e-5, "{}", strike.time);
    assert_near(strike.velocity, [0.0, 10.0, 0.0], 1e-2);
    assert_near(positions(&ball)[0], [0.0, 0.5, 0.0], 1e-4);
}

#[test]
fn nothing_passes_through_a_sphere() {
    for speed in [30.0, 3e3, 3e5] {
        let text = format!(
            "lifetime = 3\norigin = (-5, 0.1, 0)\nvelocity = ({speed}, 0, 0)\ncollide = sphere((0, 0, 0), 0.3)"
        );
        let stream = at(emitter(&text, settings().spawn_rate(997.0)), 0.5);
        assert!(positions(&stream).iter().all(|at| at.x < 0.0), "{speed}");
    }
}

#[test]
fn a_perfect_bounce_keeps_its_height_under_a_force_or_an_accel() {
    for pull in ["force", "accel"] {
        let text = format!("lifetime = 99\norigin = (0, 2, 0)\n{pull} = (0, -9.8, 0)\nbounce = 1\n{FLOOR}");
        let mut ball = at(emitter(&text, burst(1)), 60.0);
        let heights = (0..200).map(|_| ball.advance(1.0 / 120.0).map(|()| positions(&ball)[0].y).unwrap());
        let highest = heights.fold(0.0, f32::max);
        assert!((highest - 2.0).abs() < 0.01, "{pull}: {highest}");
    }
}

#[test]
fn a_particle_slides_along_a_gutter_and_rests_in_a_corner() {
    let walls = "plane((1, 0.2, 0), 0), plane((-1, 0.2, 0), 0)";
    let start = "lifetime = 9\norigin = (0.1, 1, 0)\nforce = (0, -9.8, 1)\nbounce = 0";
    let sliding = at(emitter(&format!("{start}\ncollide = [{walls}]"), burst(1)), 4.0);
    assert_near(positions(&sliding)[0], [0.0, 0.0, 8.0], 0.05);
    let cornered =
        at(emitter(&format!("{start}\ncollide = [{walls}, plane((0, 0.1, -1), -2)]"), burst(1)), 4.0);
    assert_near(positions(&cornered)[0], [0.0, 0.0, 2.01], 0.01);
    let buried =
        at(emitter(&format!("lifetime = 9\norigin = (0.1, -3, 0)\ncollide = [{walls}]"), burst(1)), 0.001);
    assert_near(positions(&buried)[0], Vec3::ZERO, 1e-3);
}

#[test]
fn collided_holds_from_the_impact_and_kills_there() {
    let fall = format!("lifetime = 9\norigin = (0, 1, 0)\nvelocity = (1, -4, 0)\ntick_rate = 3\n{FLOOR}");
    let marked = |time| {
        positions(&at(emitter(&format!("{fall}\nz = if collided then 1 else 0"), burst(1)), time))[0].z
    };
    assert_eq!([0.24, 0.26, 5.0].map(marked), [0.0, 1.0, 1.0]);

    let mut drop = emitter(&format!("{fall}\nkill = collided"), burst(1).events(true));
    let [strike, death] = events_of(&mut drop, 50, 0.01)[..] else { panic!() };
    assert!((strike.time - 0.25).abs() + (death.time - 0.25).abs() < 1e-6);
    [strike, death].iter().for_each(|event| assert_near(event.position, [0.25, 0.0, 0.0], 1e-5));

    let mut rain = emitter(&format!("{fall}\nrecycle = collided"), burst(1).events(true));
    assert_eq!(events_of(&mut rain, 99, 0.01).len(), 3);
}

#[test]
fn a_blocks_collider_is_in_the_world_and_follows_params() {
    let keys = "profile = { lifetime = 9, velocity = (0, 1, 0), y = 0.5, bounce = 0, friction = 1 }\nburst = { count = 1 }
gravity = (0, -9.8, 0)\ncollide = plane((0, 1, 0), floor_height)";
    let mut sparks = player(&format!("param floor_height = 1\n{}", blocks("3D", &[("A", keys)])));
    sparks
        .teleport(
            Transform::new(Vec3::Y * 4.0, Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(3.0)),
        )
        .unwrap();
    for height in [1.0, -2.0] {
        sparks.set_named_param("floor_height", height).unwrap();
        sparks.advance(2.0).unwrap();
        assert!((positions(sparks.emitter("A").unwrap())[0].y - height).abs() < 1e-4);
    }
}

#[test]
fn a_blocks_collider_is_checked_like_any_other_value() {
    for (collider, message) in [
        ("plane((0, 1, 0), emitter_time)", "cannot follow `emitter_time`"),
        ("plane((0, 1, 0), life)", "belongs to a particle"),
        ("plane((0, 1, 0), random(0, 1))", "cannot be drawn for each"),
        ("plain((0, 1, 0), 0)", "is not a plane or a sphere"),
    ] {
        let text = blocks("3D", &[("A", &format!("profile = {{ lifetime = 1 }}\ncollide = {collider}"))]);
        let error = Compiler::new().compile_effect("test.peffect", text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_aligned_particle_keeps_its_direction_at_rest() {
    let stops = [
        "velocity = (300, 0)\ndrag = 8",
        "velocity = (300, 0)\ndrag = 80\nmax_speed = 999",
        "velocity = (300, 0)\ncollide = plane((-1, 0.3), -1)\nbounce = 0\nfriction = 1",
        "velocity = (300, 0)\nspeed_scale = max(1 - life, 0)",
        "x = min(life, 1) * 300",
    ];
    for (stop, time) in stops.into_iter().flat_map(|stop| [2.51, 2.53, 19.0].map(|time| (stop, time))) {
        let arrow = at(emitter_2d(&format!("lifetime = 20\nalign = velocity\n{stop}"), burst(1)), time);
        assert!((arrow.instances()[0].rotation + FRAC_PI_2).abs() < 1e-3, "{stop} at {time}");
    }
}

#[test]
fn a_death_by_a_collision_hands_on_the_velocity_after_the_bounce() {
    let drops = "spawn_rate = 37\nevents = true\non_death = { emitter = @B, inherit_velocity = 1 }
        profile = { lifetime = 2, origin = (0, 1, 0), velocity = (0, -random(2, 4), 0), collide = plane((0, 1, 0), 0), kill = collided }";
    let mut player =
        crate::player(&crate::blocks("3D", &[("A", drops), ("B", "profile = { lifetime = 9 }")]));
    for _ in 0..50 {
        player.advance(0.1).unwrap();
        assert!(player.events().all(|(_, event)| event.velocity.y > 0.9));
    }
    let splashes = crate::positions(player.emitter("B").unwrap());
    assert!(splashes.len() > 150 && splashes.iter().all(|place| place.y > -1e-4), "{splashes:?}");
}
