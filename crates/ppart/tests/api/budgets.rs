//! A budget is a bound: no effect that passes one ever has more particles alive.

use ppart::{Backend, Effect, Error};
use proptest::{prelude::*, sample::select};

use crate::*;

fn compile(text: &str, budget: u32) -> Result<Effect, Error> {
    Compiler::new().backend(Backend::Vm).particle_budget(budget, 1.0).compile_effect("a.peffect", text)
}

/// The most alive over some seconds. `power` gives the value of the param of that name at each time.
fn peak(text: &str, seconds: f64, power: impl Fn(f64) -> f32) -> u32 {
    let effect = Compiler::new().backend(Backend::Vm).compile_effect("a.peffect", text).unwrap();
    let (mut player, mut peak) = (effect.play().unwrap(), 0);
    // Every tick and most written times fall on these frames.
    for frame in 0..=(seconds * 120.0) as u32 {
        let time = f64::from(frame) / 120.0;
        _ = player.set_named_param("power", power(time));
        player.advance(time - player.time()).unwrap();
        peak = peak.max(player.stats().live as u32);
    }
    peak
}

const PROFILES: &[&str] = &[
    "lifetime = 0.5",
    "lifetime = 0.25",
    "lifetime = random(0.1, 0.8)",
    "lifetime = 0.25, delay = random(0, 0.5)",
    // These make their deaths, or their appearances, come together.
    "lifetime = clamp(1 - fract(spawn_time), 0.05, 1)",
    "lifetime = 0.1, delay = clamp(1 - fract(spawn_time), 0, 1)",
    "lifetime = 1, kill = fract(emitter_time) > 0.9",
    "lifetime = forever, kill = life > 0.5",
    "lifetime = forever",
    "lifetime = 0.5, recycle = life > 0.1",
    "lifetime = 0.5, recycle = true",
    "lifetime = 0.7, velocity = (0, -1, 0), origin = (0, 0.01, 0), force = (0, -20, 0), collide = plane((0, 1, 0), 0), bounce = 1",
    "lifetime = 0.3, velocity = (0, 9, 0), collide = [plane((0, 1, 0), -0.05), plane((0, -1, 0), -0.05)], bounce = 1",
    "lifetime = 1, origin = (0, random(0, 1), 0), velocity = (0, -3, 0), collide = plane((0, 1, 0), 0), kill = collided",
    "lifetime = 1, force = (0, -20, 0), origin = (0, 0.01, 0), collide = plane((0, 1, 0), 0), bounce = 1, kill = collided and t > 0.5",
];

const SCHEDULES: &[&str] = &[
    "spawn_rate = 12",
    "spawn_rate = 7.3\nprewarm = true",
    "spawn_rate = 10\nlooping = false",
    "spawn_rate = 20\nlooping = false\nduration = 0.25",
    "spawn_rate = 2 + power * 10",
    "spawn_rate = 2 + power * 10\nlooping = false",
    "burst = { count = 5 }",
    "burst = { count = 3, repeat = forever, every = 0.25 }",
    "burst = { count = 1, repeat = 600, every = 0.05 }",
    "burst = [{ count = 4, at = 0.1 }, { count = 2, at = 0.9 }]\nduration = 1\nlooping = true",
    "burst = { count = 3, repeat = 2, every = 0.4 }\nduration = 0.85\nlooping = true",
    "burst = [{ count = 2, repeat = 3, every = 0.1 }, { count = 3, at = 0.2 }]\nspawn_rate = 4",
];

const LIMITS: &[&str] = &[
    "",
    "",
    "",
    "max_particles = 6",
    "end = 1.25",
    "start = 0.5",
    "bounds = { min = (-1, -0.2, -1), max = (1, 0.2, 1) }",
];

const TRIGGERS: &[&str] = &[
    "on_birth = { emitter = @NEXT, count = 2 }",
    "on_death = { emitter = @NEXT, count = 3 }",
    "on_collide = { emitter = @NEXT }",
    "while_alive = { emitter = @NEXT, rate = 8 }",
    "on_birth = { emitter = @NEXT }\non_death = { emitter = @NEXT }",
];

/// A chain of one to three emitters.
fn effects() -> impl Strategy<Value = String> {
    let block = (select(PROFILES), select(SCHEDULES), select(LIMITS), select(TRIGGERS), 0..4);
    proptest::collection::vec(block, 1..=3).prop_map(|chain| {
        let mut text = "param power = 0 in 0..2\n".to_owned();
        for (index, &(profile, schedule, limit, trigger, own_births)) in chain.iter().enumerate() {
            let schedule = if index == 0 || own_births == 0 { schedule } else { "" };
            let trigger = match trigger {
                _ if index + 1 == chain.len() => "",
                _ if profile.contains("collide") && own_births > 0 => TRIGGERS[2],
                _ if trigger.contains("collide") && !profile.contains("collide") => TRIGGERS[1],
                _ => trigger,
            };
            let trigger = trigger.replace("NEXT", &format!("E{}", index + 1));
            let keys = format!("profile = {{ {profile} }}\n{schedule}\n{limit}\n{trigger}");
            text += &blocks("3D", &[(&format!("E{index}"), &keys)]);
        }
        text
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn no_effect_passes_a_budget_below_its_peak(text in effects(), swings in any::<bool>()) {
        // One that fails even this budget cannot fail the test, and may take long to play.
        if let Err(refusal) = compile(&text, 50_000) {
            prop_assert!(refusal.to_string().contains("too-many-particles"), "{refusal}");
        } else {
            let peak = peak(&text, 3.5, |time| if swings && time % 0.4 < 0.1 { 0.0 } else { 2.0 });
            prop_assert!(peak == 0 || compile(&text, peak - 1).is_err(), "{peak} were alive in\n{text}");
        }
    }
}

#[test]
fn ordinary_effects_pass_a_budget_close_to_their_peak() {
    let stars = ("B", "profile = { lifetime = 0.7 }");
    for (keys, has_child) in [
        ("spawn_rate = 100", false),
        ("burst = { count = 50, repeat = forever, every = 1.5 }", false),
        ("burst = [{ count = 50 }, { count = 40, at = 2 }]", false),
        ("burst = [{ count = 50, at = 0.2 }, { count = 40, at = 2.9 }]\nduration = 3\nlooping = true", false),
        ("spawn_rate = 100\nend = 0.5", false),
        ("spawn_rate = 100\non_death = { emitter = @B, count = 5 }", true),
        ("spawn_rate = 50\nwhile_alive = { emitter = @B, rate = 30 }", true),
        ("burst = { count = 5 }\nwhile_alive = { emitter = @B, rate = 30 }", true),
    ] {
        let parent = ("A", &*format!("profile = {{ lifetime = 1 }}\n{keys}"));
        let text = blocks("3D", &[parent, stars][..1 + usize::from(has_child)]);
        let peak = peak(&text, 4.0, |_| 0.0);
        assert!(
            compile(&text, peak + peak / 10).is_ok() && compile(&text, peak - 1).is_err(),
            "{peak}: {keys}"
        );
    }
}

#[test]
fn what_cannot_be_bounded_fails_until_it_has_a_pool() {
    let bouncy = format!("profile = {{ {} }}\non_collide = {{ emitter = @B }}", PROFILES[11]);
    let child = ("B", "profile = { lifetime = 2 }\nPOOL");
    for (text, cause) in [
        (blocks("3D", &[("A", "profile = { lifetime = forever, kill = life > 1 }\nPOOL")]), "`forever`"),
        (blocks("3D", &[("A", "profile = { lifetime = 1, recycle = life > 0.5 }\nPOOL")]), "`recycle`"),
        (
            format!("param rate = 1\n{}", blocks("3D", &[("A", "profile = {}\nspawn_rate = rate\nPOOL")])),
            "a range",
        ),
        (blocks("3D", &[("A", &bouncy), child]), "collide"),
    ] {
        let refusal = compile(&text.replace("POOL", ""), 5000).unwrap_err().to_string();
        assert!(refusal.contains(cause) && refusal.contains("fixed pool"), "{refusal}");
        compile(&text.replace("POOL", "max_particles = 1000"), 5000).unwrap();
    }
}

#[test]
fn a_long_web_of_triggers_is_bounded_without_trying_every_path() {
    let block = |index: usize| {
        let triggers = format!(
            "while_alive = {{ emitter = @E{0}, rate = 9 }}\non_death = {{ emitter = @E{0} }}",
            index + 1
        );
        let profile = format!("lifetime = random(0.5, {})", 1.0 + (index as f64).sqrt() / 7.0);
        let keys = format!(
            "profile = {{ {profile} }}\nmax_particles = 2\n{}",
            if index < 999 { &triggers } else { "" }
        );
        blocks("3D", &[(&format!("E{index}"), &keys)])
    };
    let text: String = (0..1000).map(block).collect();
    assert!(compile(&text, 2000).is_ok() && compile(&text, 1999).is_err());
}

#[test]
fn a_particle_that_its_first_collision_kills_counts_once() {
    let effect = |kill: &str| {
        let drops = format!("profile = {{ {}, kill = {kill} }}", PROFILES[11]);
        let keys = format!("{drops}\nburst = {{ count = 10 }}\non_collide = {{ emitter = @B, count = 3 }}");
        blocks("3D", &[("A", &keys), ("B", "profile = { lifetime = 1 }")])
    };
    for kill in ["collided", "collided or pos.x > 9"] {
        assert!(compile(&effect(kill), 40).is_ok() && compile(&effect(kill), 39).is_err(), "{kill}");
    }
    assert!(compile(&effect("collided and t > 0.5"), 400).is_err());
}
