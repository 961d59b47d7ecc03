//! Whatever a game calls, in whatever order, nothing panics and every number that comes out is finite.

use ppart::{Bounds, Sort};
use proptest::{array::uniform4, collection::vec, prelude::*, sample::select};

use crate::{calls::Call, subemitters::fireworks, *};

fn number() -> impl Strategy<Value = f32> {
    let awkward =
        &[0.0, -0.0, -1.0, 1e-40, 70.0, 1e9, 3e38, -3e38, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    prop_oneof![4 => 0.0..2.0_f32, 1 => select(&awkward[..])]
}

/// Each call, and the `world_per_pixel` for the bounds that are asked for after it.
fn calls() -> impl Strategy<Value = Vec<(Call, f32)>> {
    let call = (0..Call::KINDS + 11, number(), number()).prop_map(|(kind, a, b)| Call::new(kind, a, b));
    vec((call, number()), 1..60)
}

/// A forecast takes milliseconds, so few cases ask for one.
fn seldom() -> impl Strategy<Value = bool> {
    proptest::bool::weighted(0.05)
}

fn is_finite(bounds: Bounds) -> bool {
    bounds.min.is_finite() && bounds.max.is_finite()
}

fn assert_finite(emitter: &Emitter, world_per_pixel: f32) {
    let changes = emitter.changes(world_per_pixel).flat_map(|change| [change.before, change.after]);
    assert!(changes.chain([emitter.bounds(world_per_pixel)]).flatten().all(is_finite));
    let sprites = emitter
        .instances()
        .iter()
        .flat_map(|sprite| [sprite.position, [sprite.width, sprite.height, sprite.rotation]]);
    let events = emitter.events().iter().flat_map(|event| {
        [event.position, event.velocity, event.velocity_before, event.normal].map(Into::into)
    });
    let vectors = sprites.chain(events).chain(emitter.trails().iter().chain(emitter.velocities()).copied());
    assert!(vectors.flatten().all(f32::is_finite));
    assert!(emitter.particles().all(|particle| particle.life >= 0.0));
}

const BUSY_AND_STEPPED: &str = "lifetime = random(0.2, 1)
delay = random(0, 0.3)
velocity = shell(params[0] + 1)
accel = -pos
collide = plane((0, 1, 0), -0.1)
trail = 0.1
align = velocity";

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn on_a_plain_emitter(calls in calls(), looping: bool, prewarm: bool, two_d: bool, forecasts in seldom()) {
        let mut emitter = if two_d { emitter_2d } else { emitter }(BUSY, settings().looping(looping).prewarm(prewarm));
        for (call, world_per_pixel) in calls {
            _ = call.on_emitter(&mut emitter);
            assert_finite(&emitter, world_per_pixel);
            prop_assert!(particles(&emitter).is_sorted_by(|a, b| a.id < b.id && a.life >= b.life && a.life <= a.lifetime));
        }
        prop_assert!(!forecasts || emitter.forecast(1.0).bounds.is_none_or(is_finite));
    }

    #[test]
    fn on_a_stepped_emitter(calls in calls(), looping: bool, editable: bool, recycles: bool, pooled: bool, forecasts in seldom()) {
        let settings = settings().spawn_rate(20.0).looping(looping).prewarm(true).editable(editable).events(true).start(0.2)
            .inherit_velocity(1.0).sort(Sort::Depth).bounds(Bounds::new(Vec3::NEG_ONE, Vec3::ONE))
            .bursts([Burst::new(9).repeating(3, 0.4)]).max_particles(if pooled { 12 } else { 900 }).skip_when_full(pooled);
        let mut emitter = emitter(&format!("{BUSY_AND_STEPPED}\n{} = pos.x > 0.3", if recycles { "recycle" } else { "kill" }), settings);
        for (call, world_per_pixel) in calls {
            _ = call.on_emitter(&mut emitter);
            assert_finite(&emitter, world_per_pixel);
        }
        prop_assert!(!forecasts || emitter.forecast(1.0).bounds.is_none_or(is_finite));
    }

    #[test]
    fn with_any_settings([a, b, c, d] in uniform4(number()), which in 0..8, calls in calls()) {
        let settings = settings().max_particles(500).skip_when_full(d < 1.0).spawn_rate(c * 20.0);
        let settings = match which {
            0 => settings.start(a.into()).end(b.into()),
            1 => settings.duration(a.into()).bursts([Burst::new(3).at(b.into())]),
            2 => settings.bursts([Burst::new(3).repeating(Burst::FOREVER, a.into())]),
            3 => settings.gravity(Vec3::new(a, b, 0.0)),
            4 => settings.inherit_velocity(a).events(true),
            5 => settings.bounds(Bounds { min: Vec3::splat(-a), max: Vec3::ONE }).bounds_margin(Vec3::splat(b)),
            6 => settings.tint([a, b, c, d]).fixed_dt(a),
            _ => settings.params([a, b]).prewarm(true),
        };
        let Ok(mut emitter) = BUSY_AND_STEPPED.parse::<Profile>().unwrap().emitter(settings) else { return Ok(()) };
        for (call, world_per_pixel) in calls.into_iter().take(15) {
            _ = call.on_emitter(&mut emitter);
            assert_finite(&emitter, world_per_pixel);
        }
    }

    #[test]
    fn on_an_effect(calls in calls(), name in select(&["Rockets", "Stars"][..]), forecasts in seldom()) {
        let mut player = fireworks("spawn_rate = 3\nmax_particles = 40");
        for (call, world_per_pixel) in calls {
            _ = call.on_player(&mut player, name);
            player.emitters().for_each(|emitter| assert_finite(emitter, world_per_pixel));
        }
        prop_assert!(!forecasts || player.forecast(1.0).bounds.is_none_or(is_finite));
    }
}
