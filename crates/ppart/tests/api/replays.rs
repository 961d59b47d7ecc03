//! Which replays are refused, and that the compiler foresees it for the first frame.

use ppart::{EmitterError, Error};

use crate::*;

const CLOUDS: &str = "lifetime = forever
origin = (-300, random(-50, 50))
velocity = (20, 0)
recycle = pos.x > 300";

const ORBITS: &str = "lifetime = 60\nvelocity = disk(1)\naccel = -pos";

fn is_refused(result: Result<(), EmitterError>) -> bool {
    matches!(result, Err(EmitterError::TooMuchToReplay { .. }))
}

#[test]
fn a_few_particles_can_be_sought_to_hours_but_not_to_years() {
    let mut clouds = at(emitter_2d(CLOUDS, burst(9)), 3.0 * 3600.0);
    assert_eq!(clouds.instances().len(), 9);
    assert!(is_refused(clouds.seek(3e7)));
}

#[test]
fn particles_that_are_long_gone_or_still_to_come_are_no_work() {
    assert!(at(emitter(ORBITS, burst(1_000_000)), 1000.0).instances().is_empty());
    assert!(at(emitter(ORBITS, burst(1_000_000).start(500.0)), 499.0).instances().is_empty());
    assert!(is_refused(emitter(ORBITS, burst(1_000_000)).seek(59.0)));
}

#[test]
fn idle_emitters_count_so_that_an_empty_replay_cannot_hang() {
    let ended = "profile = { lifetime = forever }\nburst = { count = 1 }\nend = 1";
    assert!(is_refused(player(&blocks("3D", &[("A", ended), ("B", ended)])).seek(1e9)));
}

/// An effect with a prewarmed stream, whose rate is a param with this default.
fn prewarmed(rate: u32, keys: &str) -> String {
    let keys = format!("profile = {{\n{ORBITS}\n}}\nprewarm = true\nspawn_rate = rate\n{keys}");
    let sparks = "profile = { lifetime = 9, velocity = disk(1), accel = -pos }\nspawn_rate = 1";
    format!("param rate = {rate}\n{}", blocks("3D", &[("Sparks", sparks), ("Orbits", &keys)]))
}

#[test]
fn the_compiler_refuses_just_the_prewarming_that_the_simulation_would() {
    for keys in ["", "on_death = { emitter = @Sparks, count = 3 }", "start = 7"] {
        let compile = |rate| Compiler::new().compile_effect("a.peffect", prewarmed(rate, keys));
        let rates: Vec<u32> = (1..20_000).collect();
        let least_refused = rates[rates.partition_point(|&rate| compile(rate).is_ok())];
        let Err(Error::Invalid(report)) = compile(least_refused) else { panic!("{keys}") };
        let found = &report.diagnostics()[0];
        assert!(found.code == "too-much-to-prewarm" && found.help.contains("`prewarm`"), "{report}");

        // Stopped emitters have no births, so a first frame that is admitted takes no time.
        let start = |rate, dt: f64| {
            let mut player = compile(rate).unwrap().play().unwrap();
            player.stop();
            player.advance(dt)
        };
        assert!([0.0, 1.0 / 60.0, 1.0].into_iter().all(|dt| start(least_refused - 1, dt).is_ok()), "{keys}");
        let mut player = compile(1).unwrap().play().unwrap();
        player.set_named_param("rate", least_refused as f32).unwrap();
        // A sub-emitter's estimate goes by the params' defaults.
        assert!(keys.contains("Sparks") || is_refused(player.advance(0.0)), "{keys}");
    }
}

#[test]
fn a_short_stream_that_needs_too_much_room_is_refused_by_the_compiler() {
    let keys = "profile = { lifetime = 10 }\nspawn_rate = 1000000\nlooping = false\nduration = 0.01";
    let refusal = Compiler::new().compile_effect("a.peffect", blocks("3D", &[("A", keys)])).unwrap_err();
    assert!(refusal.to_string().contains("needs room for"), "{refusal}");
}

#[test]
fn prewarming_more_births_than_a_clock_can_count_is_refused_by_both() {
    let keys = "profile = { lifetime = 1 }\nspawn_rate = rate\nprewarm = true\nmax_particles = 10";
    let text = |rate: f32| format!("param rate = {rate:e}\n{}", blocks("3D", &[("A", keys)]));
    let refusal = Compiler::new().compile_effect("a.peffect", text(1e30)).unwrap_err();
    assert!(refusal.to_string().contains("too-much-to-prewarm"), "{refusal}");
    let mut player = player(&text(1.0));
    player.set_named_param("rate", 1e30).unwrap();
    assert!(matches!(player.advance(0.0), Err(EmitterError::TooLate { .. })));
}
