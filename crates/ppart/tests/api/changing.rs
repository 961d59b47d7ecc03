//! Rates that ramp, births by distance, and keys that follow an effect's params.

use ppart::{Player, Transform, glam::Vec3};

use crate::{assert_near, blocks, particles, player, positions};

fn lasting(top: &str, keys: &str) -> Player {
    player(&format!("{top}\n{}", blocks("3D", &[("A", &format!("profile = {{ lifetime = 50 }}\n{keys}"))])))
}

fn places(player: &Player) -> Vec<Vec3> {
    positions(player.emitter("A").unwrap())
}

#[test]
fn births_follow_the_integral_of_a_ramp_at_any_frame_rate() {
    let ramp = || lasting("", "spawn_rate = curve(emitter_time, (0, 0), (0.3, 400), (2, 0))");
    for (frames, time, births) in [(1, 0.3, 60), (7, 1.15, 315), (500, 3.0, 400)] {
        let (mut stepped, mut sought) = (ramp(), ramp());
        (0..frames).for_each(|_| stepped.advance(time / f64::from(frames)).unwrap());
        sought.seek(9.0).unwrap();
        sought.seek(stepped.time()).unwrap();
        assert!(places(&stepped).len().abs_diff(births) <= 1, "{} by {time}", places(&stepped).len());
        assert_eq!(particles(stepped.emitter("A").unwrap()), particles(sought.emitter("A").unwrap()));
    }
    assert!(ramp().forecast(0.0).particles >= 400);
}

#[test]
fn births_by_distance_are_evenly_spaced_and_a_teleport_makes_none() {
    for steps in [&[3.05][..], &[0.01, 0.3, 0.3, 1.7, 1.71, 3.05]] {
        let mut walker = lasting("", "spawn_per_distance = 10");
        walker.advance(0.5).unwrap();
        assert!(places(&walker).is_empty());
        for &x in steps {
            walker.move_to(Transform::from(Vec3::X * x)).unwrap();
            walker.advance(0.1).unwrap();
        }
        assert_eq!(places(&walker).len(), 31);
        (0..)
            .zip(places(&walker))
            .for_each(|(index, place)| assert_near(place, Vec3::X * index as f32 / 10.0, 1e-3));
        walker.teleport(Transform::from(Vec3::Y * 100.0)).unwrap();
        walker.advance(0.1).unwrap();
        assert_eq!(places(&walker).len(), 31);
    }
}

#[test]
fn a_count_gravity_and_a_tint_follow_params() {
    let mut player = lasting(
        "param n = 1 in 0..10",
        "burst = { count = n }\ngravity = (0, -n, 0)\ntint = (n / 10, 1, 1, 1)",
    );
    assert!(player.forecast(0.0).particles >= 1);
    player.set_named_param("n", 4.0).unwrap();
    assert!(player.forecast(0.0).particles >= 4);
    player.advance(1.0).unwrap();
    assert_eq!(places(&player), [Vec3::Y * -2.0; 4]);
    assert_eq!(player.emitter("A").unwrap().instances()[0].color[0], 102);
}

#[test]
fn a_node_turns_with_time_and_scales_with_a_param() {
    let keys = "spawn_rate = 4\nprofile = { lifetime = 9, origin = (1, 0, 0) }\n\
                [Node3D]\nrotation_deg = (0, 0, emitter_time * 90)\nscale = (size, size, size)\n[/Node3D]";
    let mut player = player(&format!("param size = 1\n{}", blocks("3D", &[("A", keys)])));
    player.set_named_param("size", 3.0).unwrap();
    player.advance(1.1).unwrap();
    for particle in particles(player.emitter("A").unwrap()) {
        let angle = (1.1 - particle.life) * std::f32::consts::FRAC_PI_2;
        assert_near(particle.position(), Vec3::new(angle.cos(), angle.sin(), 0.0) * 3.0, 1e-3);
    }
    assert!(places(&player).len() >= 4);
}
