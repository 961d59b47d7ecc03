//! Profiles with step keys.

use ppart::{Bounds, EmitterError, EventKind};

use crate::*;

const SWARM: &str = "lifetime = random(1, 2)
delay = random(0, 0.2)
origin = sphere(1) + (0, 2, 0)
velocity = shell(3)
accel = curl(pos + emitter_time) * 4 - pos * 3
max_speed = 2.5
speed_scale = 1 - t * 0.5
collide = [plane((0, 1, 0), 0), sphere((0, 1, 0), 0.4)]
kill = pos.x > 1.8
trail = 0.2
align = velocity";

#[test]
fn the_frame_rate_changes_nothing() {
    let recycling = "lifetime = forever\nvelocity = shell(1)\nrecycle = length(pos) > random(0.2, 1)\ncolor = (keep(rand), rand, 0)";
    for (text, settings) in [(SWARM, settings().spawn_rate(90.0).prewarm(true)), (recycling, burst(300))] {
        let fresh = emitter(text, settings.gravity(Vec3::NEG_Y).events(true));
        for step in [1.0 / 240.0, 1.0 / 60.0, 0.043, 1.3] {
            let mut stepped = fresh.clone();
            while stepped.time() < 5.0 {
                stepped.advance(step).unwrap();
            }
            let sought = at(fresh.clone(), stepped.time());
            assert!(sought.instances().len() > 50);
            assert_same_frame(&stepped, &sought);
            assert!(
                stepped.trails() == sought.trails() && stepped.velocities() == sought.velocities(),
                "{step}"
            );
        }
    }
}

#[test]
fn a_tick_accelerates_then_caps_then_moves() {
    let text = "lifetime = 9\ntick_rate = 2\naccel = (4, 0, 0)\nmax_speed = 5\nspeed_scale = 0.5";
    let x = |time| at(emitter(text, burst(1)), time).instances()[0].position[0];
    // The speeds are 2, 4, 5 and 5, and a frame between two ticks lies between their places.
    assert_eq!([0.0, 0.5, 0.75, 1.0, 1.5, 2.0].map(x), [0.0, 0.5, 1.0, 1.5, 2.75, 4.0]);
}

#[test]
fn a_particle_bounces_and_never_shows_inside_a_collider() {
    let text = "lifetime = 3\norigin = (0, 1, 0)\nvelocity = (1, -2, 0)\ncollide = plane((0, 1, 0), 0)\nbounce = 0.5\nfriction = 0.25";
    let (mut ball, mut events) = (emitter(text, burst(1).events(true)), Vec::new());
    while !ball.is_finished() {
        ball.advance(0.007).unwrap();
        assert!(positions(&ball).iter().all(|point| point.y > -1e-6));
        events.extend_from_slice(ball.events());
    }
    let [bounce, death] = events[..] else { panic!("{events:?}") };
    assert_eq!((bounce.kind, death.kind, death.time), (EventKind::Collision, EventKind::Death, 3.0));
    assert_near(bounce.position, [0.5, 0.0, 0.0], 0.02);
    assert_near(bounce.velocity, [0.75, 1.0, 0.0], 1e-6);
    assert_near(death.position, [2.375, 2.5, 0.0], 0.02);
}

#[test]
fn a_killed_particle_is_gone_for_good() {
    let text = "lifetime = 9\nkill = life > 1 and life < 1.1";
    assert_eq!([0.9, 1.05, 2.0].map(|time| at(emitter(text, burst(5)), time).instances().len()), [5, 0, 0]);
}

#[test]
fn a_particle_that_is_born_on_a_tick_moves_before_it_is_judged() {
    let rising =
        emitter("lifetime = 1\nvelocity = (0, 5, 0)\nkill = pos.y <= 0", settings().spawn_rate(60.0));
    assert_eq!(at(rising, 0.905).instances().len(), 55);
}

#[test]
fn leaving_the_bounds_and_their_margin_kills() {
    let fenced = burst(1).bounds(Bounds::new(Vec3::NEG_ONE, Vec3::ONE)).bounds_margin(Vec3::X);
    let live = |time| at(emitter("lifetime = 9\nx = -life", fenced.clone()), time).instances().len();
    assert_eq!([1.9, 2.1].map(live), [1, 0]);
}

#[test]
fn recycling_keeps_the_id_and_draws_afresh() {
    let text =
        "lifetime = forever\norigin = (bounds_min.x, random(0, 1), keep(random(0, 1)))\nvelocity = (1, 0, 0)
        recycle = pos.x > bounds_max.x\nwidth = cycle + t";
    let clouds = emitter(text, burst(3).bounds(Bounds::new(Vec3::NEG_ONE, Vec3::ONE)));
    let [early, late] = [1.0, 7.0].map(|time| particles(&at(clouds.clone(), time)));
    assert_eq!((early.len(), late.len()), (3, 3));
    for (early, late) in early.iter().zip(late) {
        let (before, after) = (early.position(), late.position());
        assert!(early.id == late.id && before.y != after.y && before.z == after.z && after.x.abs() < 0.06);
        assert_eq!((early.instance.width, late.instance.width), (0.0, 3.0));
    }
}

#[test]
fn a_seek_replays_one_lifetime_or_is_refused() {
    let mut swarm = emitter(SWARM, settings().spawn_rate(50.0));
    swarm.seek(1e9).unwrap();
    assert!((30..110).contains(&swarm.instances().len()));

    let mut endless = at(emitter("lifetime = forever\naccel = -pos\nvelocity = shell(1)", burst(3)), 3000.0);
    assert!(matches!(endless.seek(1e7), Err(EmitterError::TooMuchToReplay { .. })));
    assert!(endless.advance(1e7).is_err() && endless.time() == 3000.0 && endless.instances().len() == 3);
}
