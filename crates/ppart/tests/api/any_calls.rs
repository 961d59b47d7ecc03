//! Whatever a game calls, in whatever order, nothing panics and every number that comes out is finite.

use ppart::{
    Bounds, Sort, Transform,
    glam::{Quat, Vec2},
};
use proptest::{array::uniform4, collection::vec, prelude::*, sample::select};

use crate::{subemitters::fireworks, *};

fn number() -> impl Strategy<Value = f32> {
    let awkward =
        &[0.0, -0.0, -1.0, 1e-40, 70.0, 1e9, 3e38, -3e38, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    prop_oneof![4 => 0.0..2.0_f32, 1 => select(&awkward[..])]
}

/// Which call, and two numbers for it.
fn calls() -> impl Strategy<Value = Vec<(u8, f32, f32)>> {
    vec((0..42_u8, number(), number()), 1..60)
}

/// The calls that an emitter and a player both have. Those that are left over go to `$other`.
macro_rules! make_call {
    ($on:ident, $call:expr, $other:expr) => {{
        let (call, a, b) = $call;
        match call {
            0 => _ = $on.seek(a),
            1 => $on.restart(),
            2 | 3 => _ = $on.move_to(Transform::new(Vec3::splat(a), Quat::from_xyzw(b, 0.0, a, 1.0))),
            4 => _ = $on.teleport(Vec3::splat(a)),
            5 => _ = $on.set_emission_scale(a),
            6 => _ = $on.set_time_scale(a),
            7 => $on.set_paused(a < 0.5),
            8 => $on.stop(),
            9 => $on.clear(),
            10 => _ = $on.fade_out(a),
            11 => _ = $on.set_tint([a, b, 1.0, a]),
            12 => $on.set_mirrored(a < 1.0),
            13 => _ = $on.set_view(Vec3::new(a, b, 0.0)),
            14 => _ = $on.set_opacity(a),
            15 => _ = $on.set_fixed_dt((b < 1.5).then_some(a)),
            16 => $on.set_seed(a.to_bits()),
            17 => _ = $on.teleport(Transform::new_2d(Vec2::ZERO, a).with_scale(Vec3::splat(b))),
            18 => assert!($on.bounds(a).is_none_or(is_finite), "{a}"),
            // A forecast takes milliseconds, so few calls ask for one.
            19 if b < 0.1 => assert!($on.forecast(a).bounds.is_none_or(is_finite), "{a}"),
            20..31 => make_emitter_call($other, call - 20, a, b),
            _ => _ = $on.advance(a),
        }
    }};
}

fn make_emitter_call(emitter: &mut Emitter, call: u8, a: f32, b: f32) {
    let oldest = emitter.handles().next();
    match call {
        0 | 1 => _ = emitter.set_spawn_rate(a * 100.0),
        2 => _ = emitter.set_param(0, a),
        3 => emitter.set_active(a > 0.5),
        4 => emitter.burst(((a * 20.0) as u8).into()),
        5 => _ = emitter.set_bounds(Bounds { min: Vec3::splat(-a), max: Vec3::splat(b) }),
        6 => _ = emitter.add(|particle| particle.set_velocity(Vec3::new(a, b, 0.0))),
        7 => _ = oldest.map(|handle| emitter.remove(handle)),
        8 => _ = emitter.set_params(&[a, b]),
        9 => assert!(
            emitter.changes(a).flat_map(|change| [change.before, change.after]).flatten().all(is_finite)
        ),
        _ => {
            if let Some(mut particle) = oldest.and_then(|handle| emitter.edit(handle)) {
                particle.set_lifetime(a);
                particle.set_size(Vec2::splat(b));
                particle.set_position(Vec3::splat(b));
                particle.set_rotation(a);
                particle.set_tint([a, b, a, b]);
            }
        }
    }
}

fn is_finite(bounds: Bounds) -> bool {
    bounds.min.is_finite() && bounds.max.is_finite()
}

fn assert_finite(emitter: &Emitter) {
    let sprites = emitter
        .instances()
        .iter()
        .flat_map(|sprite| [sprite.position, [sprite.width, sprite.height, sprite.rotation]]);
    let events = emitter.events().iter().flat_map(|event| [event.position, event.velocity].map(Into::into));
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
    fn on_a_plain_emitter(calls in calls(), looping: bool, prewarm: bool, two_d: bool) {
        let mut emitter = if two_d { emitter_2d } else { emitter }(BUSY, settings().looping(looping).prewarm(prewarm));
        for call in calls {
            make_call!(emitter, call, &mut emitter);
            assert_finite(&emitter);
            prop_assert!(particles(&emitter).is_sorted_by(|a, b| a.id < b.id && a.life >= b.life && a.life <= a.lifetime));
        }
    }

    #[test]
    fn on_a_stepped_emitter(calls in calls(), looping: bool, editable: bool, recycles: bool, pooled: bool) {
        let settings = settings().spawn_rate(20.0).looping(looping).prewarm(true).editable(editable).events(true).start(0.2)
            .inherit_velocity(1.0).sort(Sort::Depth).bounds(Bounds::new(Vec3::NEG_ONE, Vec3::ONE))
            .bursts([Burst::new(9).repeating(3, 0.4)]).max_particles(if pooled { 12 } else { 900 }).skip_when_full(pooled);
        let mut emitter = emitter(&format!("{BUSY_AND_STEPPED}\n{} = pos.x > 0.3", if recycles { "recycle" } else { "kill" }), settings);
        for call in calls {
            make_call!(emitter, call, &mut emitter);
            assert_finite(&emitter);
        }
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
        for call in calls.into_iter().take(15) {
            make_call!(emitter, call, &mut emitter);
            assert_finite(&emitter);
        }
    }

    #[test]
    fn on_an_effect(calls in calls(), name in select(&["Rockets", "Stars"][..])) {
        let mut player = fireworks("spawn_rate = 3\nmax_particles = 40");
        for call in calls {
            make_call!(player, call, player.emitter_mut(name).unwrap());
            player.emitters().for_each(assert_finite);
        }
    }
}
