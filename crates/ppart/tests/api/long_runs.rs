//! An effect that has played for a month is as smooth as a new one.

use std::f64::consts::TAU;

use ppart::Backend;

use crate::*;

const MONTH: f64 = 30.0 * 86400.0;

/// A formula of the time and of a particle's time of birth.
type Exact = fn(f64, f64) -> f64;

/// Frames around the end of the first hour, after a month, and after ten years.
fn late_times() -> impl Iterator<Item = f64> {
    [3599.95, MONTH + 0.3, 3.2e8]
        .into_iter()
        .flat_map(|start| (0..6).map(move |frame| start + f64::from(frame) / 60.0))
}

fn on(backend: Backend, text: &str, settings: EmitterSettings) -> Emitter {
    Compiler::new().backend(backend).compile("test", text).unwrap().emitter(settings).unwrap()
}

/// Holds `x` to a formula, give or take whole periods.
#[track_caller]
fn assert_follows(text: &str, settings: EmitterSettings, period: f64, exact: Exact) {
    let mut emitters =
        [Backend::Reference, Backend::Vm, Backend::Auto].map(|backend| on(backend, text, settings.clone()));
    for time in late_times() {
        emitters.iter_mut().for_each(|emitter| emitter.seek(time).unwrap());
        emitters.iter().for_each(|emitter| assert_same_frame(emitter, &emitters[0]));
        let particle = particles(&emitters[0])[0];
        let born = if settings.bursts.is_empty() { particle.id as f64 / 3.0 } else { settings.bursts[0].at };
        let (got, expected) = (f64::from(particle.position().x), exact(time, born));
        let error = (got - expected + period / 2.0).rem_euclid(period) - period / 2.0;
        assert!(error.abs() < 0.005, "{text}\nat {time} s gives {got}, not {expected}");
    }
}

fn stream() -> EmitterSettings {
    settings().spawn_rate(3.0)
}

/// The exact value of a literal.
fn literal(number: f32) -> f64 {
    number.into()
}

#[test]
fn waves_of_the_emitters_time_and_of_the_time_of_birth_stay_precise() {
    let cases: [(&str, Exact); 9] = [
        ("x = sin(emitter_time * 6 + 1)", |time, _| (time * 6.0 + 1.0).sin()),
        ("x = cos(2 - (emitter_time + 0.5) / 0.3)", |time, _| (2.0 - (time + 0.5) / literal(0.3)).cos()),
        ("param speed = 1.7\nx = sin(-emitter_time * speed * 3)", |time, _| {
            (-time * literal(1.7) * 3.0).sin()
        }),
        ("x = sin(emitter_time * (2 + min(id, 1)) + life)", |time, born| (time * 3.0 + time - born).sin()),
        ("x = sin(spawn_time * 5)", |_, born| (born * 5.0).sin()),
        ("x = sin((emitter_time - spawn_time) * 4)", |time, born| ((time - born) * 4.0).sin()),
        ("x = sin(emitter_time * 2 + sin(emitter_time))", |time, _| (time * 2.0 + time.sin()).sin()),
        ("origin = (sin(emitter_time * 7), 0, 0)", |_, born| (born * 7.0).sin()),
        ("x = sin(emitter_time * 0.001)", |time, _| (time * literal(0.001)).sin()),
    ];
    for (text, exact) in cases {
        assert_follows(&format!("lifetime = 2\n{text}"), stream(), 1e3, exact);
    }
}

#[test]
fn fractions_and_remainders_stay_precise_and_keep_their_sign() {
    let cases: [(&str, f64, Exact); 6] = [
        ("fract(emitter_time * 0.7)", 1.0, |time, _| time * literal(0.7)),
        ("emitter_time % 2.5", 2.5, |time, _| time),
        ("(1 - emitter_time * 3) % 7", 7.0, |time, _| 1.0 - time * 3.0),
        ("emitter_time % -1.3", literal(1.3), |time, _| time),
        ("floor(emitter_time * 12 + 0.01) % 5", 5.0, |time, _| (time * 12.0 + 0.01).floor()),
        ("max(emitter_time - 9.25, 0) % 2", 2.0, |time, _| time - 9.25),
    ];
    for (formula, period, exact) in cases {
        let text = format!("lifetime = 2\nx = {formula}");
        assert_follows(&text, stream(), period, exact);
        let x = f64::from(positions(&at(emitter(&text, stream()), MONTH + 0.4))[0].x);
        assert!((0.0..=period).contains(&if formula.contains("% -") { -x } else { x }), "{formula} is {x}");
    }
}

#[test]
fn the_age_of_a_particle_that_lives_for_ever_stays_precise() {
    for born in [0.0, 2.125] {
        let settings = || EmitterSettings::bursting([Burst::new(1).at(born)]);
        assert_follows("lifetime = forever\nx = sin(life * 6)", settings(), 1e3, |time, born| {
            ((time - born) * 6.0).sin()
        });
        let delayed = "lifetime = forever\ndelay = 0.5\nx = fract(life / 3)";
        assert_follows(delayed, settings(), 1.0, |time, born| (time - born - 0.5) / 3.0);
    }
}

#[test]
fn a_sprite_keeps_turning_smoothly() {
    let mut emitter = emitter("lifetime = forever\nrotation = life * 2 + emitter_time", burst(1));
    for time in late_times() {
        emitter.seek(time).unwrap();
        let error = (f64::from(emitter.instances()[0].rotation) - time * 3.0 + 1.0).rem_euclid(TAU) - 1.0;
        assert!(error.abs() < 0.005, "{error} at {time} s");
    }
}

#[test]
fn noise_neither_jumps_nor_stalls() {
    for formula in ["noise(emitter_time * 1.7)", "noise((0.3, 5 - emitter_time / 0.9 + life * 0.2))"] {
        let mut emitter = emitter(&format!("lifetime = forever\nx = {formula}"), burst(1));
        for start in [3590.0, 55.0 * 65536.0 - 10.0, 3.2e8] {
            let mut x_at = |frame| {
                emitter.seek(start + f64::from(frame) / 60.0).unwrap();
                positions(&emitter)[0].x
            };
            let xs: Vec<f32> = (0..1200).map(&mut x_at).collect();
            let steps = || xs.windows(2).map(|pair| (pair[1] - pair[0]).abs());
            // The steepest that noise gets is 3.75 a cell.
            assert!(steps().all(|step| step < 3.8 * 1.7 / 60.0), "{formula} jumps after {start} s");
            assert!(steps().filter(|&step| step == 0.0).count() < 20, "{formula} stalls after {start} s");
        }
    }
}

#[test]
fn late_noise_is_the_noise_of_the_same_point() {
    // A param is no time, so it takes the plain way, and these times are exact as `f32`s.
    let text = "lifetime = 2\nx = noise(emitter_time * 0.75)\ny = noise(params[0])";
    for time in [3601.0, 70_001.5, 1_000_003.0] {
        let place = positions(&at(emitter(text, stream().params([time as f32 * 0.75])), time))[0];
        assert!((place.x - place.y).abs() < 1e-4, "{place} at {time} s");
    }
}

#[test]
fn the_first_hour_has_the_bits_of_plain_arithmetic() {
    for formula in [
        "sin(T * 6.1 + rand)",
        "fract(0.2 - T / 0.7)",
        "T * rand % 0.3",
        "noise(T * 3.3)",
        "max(T - 9, 0) % 2",
    ] {
        let text = format!(
            "lifetime = 2\nx = {}\ny = {}",
            formula.replace('T', "emitter_time"),
            formula.replace('T', "params[0]")
        );
        for time in [0.0, 0.37, 1234.567, 3600.0] {
            let places = positions(&at(emitter(&text, stream().params([time as f32])), time));
            assert!(places.iter().all(|place| place.x == place.y), "{formula} at {time} s");
        }
    }
}

#[test]
fn ticks_read_a_precise_time() {
    let text = "lifetime = 1\naccel = (cos(emitter_time * 6.25) * 50, 0, 0)";
    // These two times are a whole number of periods apart, to within microseconds.
    let periods = (1..400_000).map(|count| f64::from(count) * TAU / 6.25);
    let late =
        periods.filter(|&time| time > 1e5).min_by(|a, b| a.fract().total_cmp(&b.fract())).unwrap().floor();
    let [new, old] = [0.0, late].map(|start| positions(&at(emitter(text, stream()), start + 5.5)));
    assert_eq!(new.len(), old.len());
    new.into_iter().zip(old).for_each(|(new, old)| assert_near(old, new, 0.002));
}

#[test]
fn an_emitters_own_position_stays_precise() {
    let keys = "profile = { lifetime = 1 }\nspace = local\nposition = (sin(emitter_time * speed), emitter_time % 3, 0)";
    let mut player = player(&format!("param speed = 2.5\n{}", blocks("3D", &[("A", keys)])));
    for time in late_times() {
        player.seek(time).unwrap();
        let expected = [(time * 2.5).sin() as f32, (time % 3.0) as f32, 0.0];
        assert_near(positions(player.emitter("A").unwrap())[0], expected, 0.005);
    }
}

#[test]
fn a_formula_with_countless_ways_down_to_the_time_compiles() {
    let lets = (1..60).map(|level| format!("let a{level} = a{0} * 0.{level}1 + a{0} * 0.3\n", level - 1));
    let text = format!("lifetime = 2\nlet a0 = emitter_time\n{}x = sin(a59)", lets.collect::<String>());
    assert!(positions(&at(on(Backend::Vm, &text, stream()), MONTH))[0].x.abs() <= 1.0);
}
