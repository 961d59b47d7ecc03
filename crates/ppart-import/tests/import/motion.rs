//! Timing and motion, on configurations of our own.

use serde_json::{Value, json};

use crate::{Played, configuration, merged, model, on_screen};

#[track_caller]
fn follows_the_model(configuration: &Value) {
    let (played, mut compared) = (Played::of(configuration), 0);
    let mut player = played.effect.play().unwrap();
    model::play(configuration, 110, |frame, expected| {
        player.seek(f64::from(frame) / 60.0).unwrap();
        let found: Vec<_> = player.emitters().flat_map(|emitter| emitter.particles()).collect();
        let context = || format!("in frame {frame} of {configuration}\n{}", played.text());
        assert_eq!(found.len(), expected.len(), "{}", context());
        for (found, expected) in found.iter().map(|particle| particle.instance).zip(expected) {
            let ([x, y], [scale, degrees, alpha]) = (on_screen(&found), expected.seen);
            let pairs = [
                ("x", x, expected.position[0], 0.25),
                ("y", y, expected.position[1], 0.25),
                ("scale", f64::from(found.width) / 8.0, scale, 0.005),
                ("rotation", -f64::from(found.rotation).to_degrees(), degrees, 0.1),
                ("alpha", f64::from(found.color[3]) / 255.0, alpha.clamp(0.0, 1.0), 0.005),
            ];
            for (what, found, expected, tolerance) in pairs {
                assert!(
                    (found - expected).abs() < tolerance,
                    "{what} is {found}, not {expected}, {}",
                    context()
                );
            }
            compared += 1;
        }
    });
    assert!(compared > 0, "nothing shows in {configuration}");
}

fn sprites(particle: &Value, emitter: &Value) -> Value {
    configuration(
        merged(&json!({ "lifespan": 790 }), particle),
        merged(emitter, &json!({ "render_type": "sprite" })),
    )
}

#[test]
fn every_kind_of_particle_follows_the_rules_in_every_kind_of_emitter() {
    let early = json!([{ "x": 0, "y": 0.5 }, { "x": 0.3, "y": 1.5 }, { "x": 0.62, "y": 0.4 }]);
    let chase = json!([
        { "x": 0, "y": 0.2 },
        { "x": 0.2, "y": 0.3, "refresh_target": true },
        { "x": 0.4, "y": 0.6, "refresh_target": true, "duration": 200 },
        { "x": 0.7, "y": 0.5 },
        { "x": 0.9, "y": 0.25 },
    ]);
    let particles = [
        json!({ "vx": 2, "vy": { "initial": -1 }, "ax": { "initial": 0.01, "value": -0.05, "delta": 0.002 } }),
        json!({ "velocity": { "initial": 0.5, "value": -2, "delta": 0.03, "control": early } }),
        json!({
            "velocity": { "initial": 3, "radial": { "arcStart": 200, "arcEnd": 200 }, "control": early },
            "vy": 1,
        }),
        json!({ "vx": { "value": 3, "control": "yoyo" }, "vy": { "initial": 1, "value": -2, "control": early } }),
        json!({ "ay": { "value": 0.2, "control": [{ "x": 0, "y": 1 }, { "x": 0.45, "y": -0.05 }] }, "delay": 70 }),
        json!({ "target": { "x": "targets", "y": 20, "shift_x": 7, "duration": 500 }, "ay": 0.02 }),
        json!({ "target": { "x": "caster", "y": "targets", "speed": "linear" } }),
        json!({ "target": { "x": 30, "y": 140, "control": early } }),
        json!({ "target": { "x": 30, "y": 140, "duration": 400, "control": chase }, "velocity": { "initial": 0.3 } }),
        json!({
            "scale": { "initial": 2 },
            "rotation": { "value": 30, "delta": -2, "control": "linear" },
            "alpha": { "value": 0.8, "control": early },
        }),
        json!({ "scale": { "value": 2, "delta": 0.02, "control": early }, "alpha": { "delta": -0.03 } }),
    ];
    let well =
        json!({ "x": "targets", "y": "targets", "shift_y": -60, "power": 1, "epsilon": 70, "gravity": 20 });
    let emitters = [
        json!({}),
        json!({ "x": "caster", "y": "caster", "shift_x": -9, "repeat": 3, "frequency": 45, "force": { "y": 0.04 } }),
        json!({ "total": 3, "delay": { "step": 110 }, "force": { "x": -0.1 }, "gravity_well": well }),
        json!({ "repeat": 2, "frequency": 70, "delay": { "start": 210 }, "gravity_well": well }),
    ];
    for (particle, emitter) in
        particles.iter().flat_map(|particle| emitters.iter().map(move |e| (particle, e)))
    {
        follows_the_model(&sprites(particle, emitter));
    }
}

#[test]
fn births_and_deaths_fall_on_the_engines_frames() {
    let emitters = [
        json!({ "repeat": -1, "frequency": 55 }),
        json!({ "repeat": 9, "frequency": 5, "total": 2 }),
        json!({ "repeat": 2 }),
        json!({ "repeat": 4, "frequency": 33, "delay": { "start": 200 } }),
        json!({ "total": 3, "delay": { "start": 0, "step": 35 } }),
    ];
    for (emitter, lifespan) in
        emitters.iter().flat_map(|emitter| [200, 400, 417, 1000].map(|span| (emitter, span)))
    {
        let window = json!({ "emission_delay": lifespan + 7, "emission_finish": 690 });
        follows_the_model(&merged(&sprites(&json!({ "vx": 1, "lifespan": lifespan }), emitter), &window));
    }
}

/// The least and the most of each axis, over many particles after one frame.
fn extent(particle: Value, zone: Value, emitter: Value) -> [f64; 4] {
    let plain = configuration(particle, merged(&json!({ "total": 4000 }), &emitter));
    let places = Played::of(&merged(&plain, &json!({ "zones": { "area": zone } }))).after(1);
    let along = |axis: usize| places.iter().map(move |place| on_screen(place)[axis]);
    let [x, y] =
        [0, 1].map(|axis| [along(axis).fold(f64::MAX, f64::min), along(axis).fold(f64::MIN, f64::max)]);
    [x[0], y[0], x[1], y[1]].map(f64::round)
}

#[test]
fn zones_lie_where_the_engine_puts_them() {
    let of = |zone| extent(json!({}), zone, json!({ "zone_key": "area" }));
    assert_eq!(of(json!({ "type": "circle", "radius": 10 })), [90.0, 70.0, 110.0, 90.0]);
    assert_eq!(of(json!({ "type": "rectangle", "width": 30, "height": 6 })), [100.0, 80.0, 130.0, 86.0]);
    assert_eq!(of(json!({ "type": "ellipse", "width": 20, "height": 6 })), [100.0, 80.0, 120.0, 86.0]);
    let points = json!([{ "x": -5, "y": 2, "shift_x": 50 }, { "x": 9, "y": 12 }]);
    assert_eq!(of(json!({ "type": "line", "points": points })), [95.0, 82.0, 109.0, 92.0]);

    let arrives = json!({ "target": { "x": 40, "y": 30, "zone_key": "area", "duration": 1000.0 / 60.0 } });
    assert_eq!(
        extent(arrives, json!({ "type": "circle", "radius": 4 }), json!({})),
        [36.0, 26.0, 44.0, 34.0]
    );
}

#[test]
fn an_arc_runs_clockwise_from_straight_up() {
    let velocity = json!({ "initial": 10, "radial": { "arcStart": 90, "arcEnd": 0 } });
    assert_eq!(extent(json!({ "velocity": velocity }), json!({}), json!({})), [100.0, 70.0, 110.0, 80.0]);
}

#[test]
fn both_axes_share_one_draw_of_a_velocity() {
    let json = configuration(json!({ "velocity": { "min": 3, "max": -3 } }), json!({ "total": 50 }));
    let moved: Vec<[f64; 2]> = Played::of(&json).after(10).iter().map(on_screen).collect();
    assert!(moved.iter().all(|[x, y]| ((x - 100.0) - (y - 80.0)).abs() < 0.01));
    assert!(moved.iter().any(|[x, _]| *x < 85.0) && moved.iter().any(|[x, _]| *x > 115.0));
}

#[test]
fn a_tween_moves_the_source_and_leaves_the_target() {
    let born_at = |tween: Value| {
        let json = configuration(json!({}), json!({ "repeat": 3, "frequency": 200, "tween_emitter": tween }));
        Played::of(&json).after(40).iter().map(|one| on_screen(one).map(f64::round)).collect::<Vec<_>>()
    };
    let relative = born_at(json!({ "duration": 400, "incremental": true, "x": -48, "y": 24 }));
    assert_eq!(relative, [[100.0, 80.0], [78.0, 91.0], [54.0, 103.0], [52.0, 104.0]]);
    assert_eq!(born_at(json!({ "duration": 400, "x": "targets" }))[2..], [[62.0, 80.0], [60.0, 80.0]]);

    let emitter =
        json!({ "repeat": 1, "frequency": 200, "tween_emitter": { "duration": 100, "x": 0, "y": 0 } });
    let json = configuration(json!({ "target": { "x": 30, "y": 40, "duration": 100 } }), emitter);
    assert_eq!(on_screen(&Played::of(&json).after(18)[1]).map(f64::round), [30.0, 40.0]);
}

#[test]
fn a_second_transform_takes_over_and_homes_in_on_a_param() {
    let chase = json!([{ "x": 0, "y": 1, "refresh_target": true }, { "x": 1, "y": 1 }]);
    let particle = json!({
        "lifespan": 1010,
        "velocity": { "transform_key": "out", "value": 1 },
        "target": { "transform_key": "back", "x": "targets", "y": "targets", "duration": 33.3333, "control": chase },
        "transform_control": [
            { "x": 0, "transforms": ["out"] },
            { "x": 0.5, "transforms": ["back"], "copy": [{ "from": "out", "to": "back" }] },
        ],
    });
    let emitter = json!({ "x": "caster", "y": "caster", "dynamic_pos": true, "transforms": ["out", "back"] });
    let played = Played::of(&configuration(particle, emitter));
    let place = |frame| on_screen(&played.after(frame)[0]).map(f64::round);
    assert_eq!([place(30), place(31), place(59)], [[210.0, 140.0], [135.0, 115.0], [60.0, 90.0]]);

    let mut player = played.effect.play().unwrap();
    player.advance(0.3).unwrap();
    player.set_named_param("caster", [150.0, -50.0]).unwrap();
    player.set_named_param("targets", [20.0, -30.0]).unwrap();
    player.advance(0.68).unwrap();
    let particle = player.emitters().flat_map(|emitter| emitter.particles()).next().unwrap();
    assert_eq!(on_screen(&particle.instance).map(f64::round), [20.0, 30.0]);
}

#[test]
fn each_configuration_of_an_ability_keeps_its_own_window() {
    let late = merged(&configuration(json!({ "vy": 1 }), json!({})), &json!({ "emission_delay": 510 }));
    let early = merged(&configuration(json!({ "vx": 1 }), json!({})), &json!({ "emission_finish": 110 }));
    let played = Played::of(&json!({ "key_name": "spark", "particles_sequence": [late, early] }));
    let counts = |time| [0, 1].map(|block| played.at(time, block, 0).len());
    assert_eq!([counts(0.1), counts(0.3), counts(0.6)], [[0, 1], [0, 0], [1, 0]]);
    played.warns("key_name", "not about particles");
}

#[test]
fn an_enemys_cast_is_mirrored_as_the_book_says() {
    let json = configuration(json!({ "vx": 1 }), json!({ "x": "caster", "shift_x": 5 }));
    let mut player = Played::of(&json).effect.play().unwrap();
    player.teleport(ppart::glam::Vec3::new(240.0, 0.0, 0.0)).unwrap();
    player.set_mirrored(true);
    player.set_named_param("caster", [240.0 - 50.0, 0.0]).unwrap();
    player.advance(10.0 / 60.0).unwrap();
    let particle = player.emitters().flat_map(|emitter| emitter.particles()).next().unwrap();
    assert_eq!(on_screen(&particle.instance).map(f64::round), [50.0 - 5.0 - 10.0, 80.0]);
}
