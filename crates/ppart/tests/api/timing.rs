//! Steps, seeks and old emitters.

use std::collections::HashSet;

use ppart::glam::Vec3;
use proptest::{collection::vec, prelude::*};

use crate::*;

const THIRTY_DAYS: f64 = 30.0 * 86_400.0;

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn stepping_equals_seeking_in_either_direction(
        steps in vec(prop_oneof![8 => 0.001..0.1, 1 => 0.1..3.0, 1 => Just(1.0 / 64.0)], 1..80),
        rate in prop_oneof![0.3..30.0_f32, 30.0..2000.0_f32, Just(64.0)],
        start in prop_oneof![Just(0.0), Just(THIRTY_DAYS)],
        looping: bool, prewarm: bool, two_d: bool,
    ) {
        let settings = settings().spawn_rate(rate).looping(looping).prewarm(prewarm).params([0.5]);
        let mut stepped = if two_d { emitter_2d(BUSY, settings) } else { emitter(BUSY, settings) };
        stepped.teleport(Vec3::new(1.0, 2.0, 3.0)).unwrap();
        stepped.seek(if looping { start } else { 0.0 }).unwrap();
        for step in steps {
            stepped.advance(step).unwrap();
            for detour in [0.0, stepped.time() + 5.0] {
                let mut sought = stepped.clone();
                sought.seek(detour).unwrap();
                sought.seek(stepped.time()).unwrap();
                assert_same_frame(&stepped, &sought);
                prop_assert_eq!(stepped.is_finished(), sought.is_finished());
            }
        }
    }
}

#[test]
fn ages_are_good_to_a_microsecond_after_thirty_days() {
    let mut emitter = emitter("", settings().spawn_rate(250.0));
    emitter.seek(THIRTY_DAYS).unwrap();
    for frame in 1..=100 {
        emitter.advance(0.007).unwrap();
        assert!(emitter.instances().len() > 200);
        for particle in emitter.particles() {
            // In whole milliseconds, so that the expectation has no rounding of its own.
            let age_ms = THIRTY_DAYS as u64 * 1000 + frame * 7 - particle.id * 4;
            assert!((f64::from(particle.life) - age_ms as f64 / 1e3).abs() < 1e-6, "{particle:?}");
        }
    }
}

#[test]
fn ring_u_is_as_varied_after_thirty_days_as_at_first() {
    for time in [1.0, THIRTY_DAYS] {
        let mut emitter = emitter(&format!("{STILL}\nx = ring_u"), settings());
        emitter.seek(time).unwrap();
        let values = || emitter.instances().iter().map(|instance| instance.position[0]);
        assert_eq!(values().map(f32::to_bits).collect::<HashSet<_>>().len(), 257);
        for eighth in 0..8 {
            let count = values().filter(|value| (value * 8.0) as u32 == eighth).count();
            assert!((22..=42).contains(&count), "{count} in eighth {eighth} at {time}");
        }
    }
}

#[test]
fn a_slow_rate_does_not_depend_on_the_frame_rate() {
    for frames_a_second in [30, 240] {
        let mut emitter = emitter("", settings().spawn_rate(0.5));
        let mut seen = HashSet::new();
        for _ in 0..99 * frames_a_second {
            emitter.advance(1.0 / frames_a_second as f32).unwrap();
            seen.extend(emitter.particles().map(|particle| particle.id));
        }
        assert_eq!((seen.len(), emitter.stats().births), (50, 50));
    }
}

/// Computing the 2.6e11 births in between would not end.
#[test]
fn a_long_step_passes_over_the_births_that_would_be_dead() {
    let mut stepped = emitter(BUSY, settings().fixed_dt(0.01));
    let mut sought = stepped.clone();
    stepped.advance(1.0).unwrap();
    stepped.advance(1e9).unwrap();
    sought.seek(1e9 + 1.0).unwrap();
    assert!(stepped.instances().len() > 200);
    assert_same_frame(&stepped, &sought);
}

#[test]
fn a_step_of_zero_changes_nothing() {
    let mut emitter = emitter(BUSY, settings());
    emitter.advance(0.5).unwrap();
    let before = emitter.clone();
    emitter.advance(0.0).unwrap();
    assert_same_frame(&before, &emitter);
}

#[test]
fn prev_looks_back_by_the_last_step() {
    let mut emitter = emitter("force = (2, 0, 0)\ny = prev_x", settings().spawn_rate(0.1));
    emitter.advance(0.25).unwrap();
    emitter.advance(0.125).unwrap();
    assert_eq!(emitter.instances()[0].position, [0.375 * 0.375, 0.25 * 0.25, 0.0]);
}
