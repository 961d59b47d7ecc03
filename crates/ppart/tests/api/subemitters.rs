//! Births that particles cause.

use crate::{
    language::{correlation, shared},
    *,
};

/// A parent with these keys, whose children stay where they are born and show their param as their width.
fn family(parent: &str) -> Player {
    player(&blocks(
        "3D",
        &[
            ("Parent", parent),
            ("Child", "profile = { param mark = 0, lifetime = 9, width = mark, height = random(0, 1) }"),
        ],
    ))
}

fn children(mut player: Player, time: f64) -> Vec<Particle> {
    player.seek(time).unwrap();
    particles(player.emitter("Child").unwrap())
}

const BALL: &str = "burst = { count = 1 }
profile = { let label = 7, lifetime = 1, origin = (0, 1, 0), velocity = (1, -2, 0), collide = plane((0, 1, 0), 0), bounce = 1 }";

#[test]
fn each_trigger_fires_at_its_moment_and_its_place() {
    for (trigger, expected) in [
        ("on_birth = { emitter = @Child, count = 2 }", &[(0.0, [0.0, 1.0, 0.0]); 2][..]),
        ("on_death = { emitter = @Child }", &[(1.0, [1.0, 1.0, 0.0])]),
        ("on_collide = { emitter = @Child }", &[(0.5, [0.5, 0.0, 0.0])]),
        (
            "while_alive = { emitter = @Child, rate = 1.25 }",
            &[(0.0, [0.0, 1.0, 0.0]), (0.8, [0.8, 0.6, 0.0])],
        ),
        ("on_death = { emitter = @Child, inherit_velocity = 0.5 }", &[(1.0, [1.5, 2.0, 0.0])]),
    ] {
        let children = children(family(&format!("{BALL}\n{trigger}")), 2.0);
        assert_eq!(children.len(), expected.len(), "{trigger}");
        for (child, &(born, place)) in children.iter().zip(expected) {
            assert!((2.0 - child.life - born).abs() < 0.02, "{trigger}");
            assert_near(child.position(), place, 0.04);
        }
    }
}

#[test]
fn a_child_gets_params_from_its_parents_scope() {
    let children = children(
        family(&format!(
            "{BALL}\nwhile_alive = {{ emitter = @Child, rate = 2, params = {{ mark = label + t }} }}"
        )),
        2.0,
    );
    assert!(children.iter().map(|child| child.instance.width).eq([7.0, 7.5]));
}

#[test]
fn a_kill_is_a_death_and_a_clear_is_not() {
    let mut player = family(
        "burst = { count = 3 }\nprofile = { lifetime = 5, kill = life > 1 }\non_death = { emitter = @Child }",
    );
    assert_eq!(children(player.clone(), 2.0).len(), 3);
    player.advance(0.5).unwrap();
    player.clear();
    player.advance(1.5).unwrap();
    assert!(player.just_finished() && player.stats().live == 0);
}

#[test]
fn children_of_different_parents_share_no_draws() {
    let children = children(
        family(
            "burst = { count = 8 }\nprofile = { lifetime = 1 }\non_death = { emitter = @Child, count = 1000 }",
        ),
        2.0,
    );
    let draws: Vec<f32> = children.iter().map(|child| child.instance.height).collect();
    let broods: Vec<&[f32]> = draws.chunks(1000).collect();
    assert!(
        broods.len() == 8
            && broods
                .windows(2)
                .all(|pair| correlation(pair[0], pair[1]).abs() < 0.1 && shared(pair[0], pair[1]) < 3)
    );
}

pub fn fireworks(rockets: &str) -> Player {
    player(&blocks("3D", &[
        ("Glints", "profile = { lifetime = 0.3, velocity = shell(1) }"),
        ("Rockets", &format!("{rockets}\nprofile = {{ lifetime = random(0.5, 1), velocity = cone((0, 1, 0), 1) * 9 }}
            on_death = {{ emitter = @Stars, count = 9, inherit_velocity = 0.5 }}\nwhile_alive = {{ emitter = @Glints, rate = 20 }}")),
        ("Stars", "gravity = (0, -30, 0)\nprofile = { lifetime = random(0.5, 1), delay = random(0, 0.1), velocity = shell(3), collide = plane((0, 1, 0), -2), trail = 0.1 }
            on_collide = { emitter = @Glints }\non_death = { emitter = @Glints, count = 2 }"),
    ]))
}

#[test]
fn finished_fires_once_after_the_last_descendant() {
    let mut player = fireworks("burst = { count = 3 }");
    for _ in 0..2 {
        let frames: Vec<_> = (0..200)
            .map(|_| player.advance(0.02).map(|()| (player.stats().live, player.just_finished())).unwrap())
            .collect();
        let after_last_death = frames.iter().rposition(|&(live, _)| live > 0).unwrap() + 1;
        assert!(after_last_death > 70 && (0..200).filter(|&frame| frames[frame].1).eq([after_last_death]));
        player.restart();
    }
}

#[test]
fn a_chain_does_not_depend_on_the_frame_rate() {
    let fresh = fireworks("spawn_rate = 7\nprewarm = true");
    for step in [1.0 / 144.0, 0.05, 0.9, 30.0] {
        let (mut stepped, mut sought) = (fresh.clone(), fresh.clone());
        while stepped.time() < 6.0 {
            stepped.advance(step).unwrap();
        }
        sought.seek(stepped.time()).unwrap();
        assert!(sought.emitters().all(|emitter| !emitter.instances().is_empty()));
        stepped.emitters().zip(sought.emitters()).for_each(|(a, b)| assert_same_frame(a, b));
    }
    assert!(fresh.clone().seek(1e9).is_ok());
}

#[test]
fn no_descendant_leaves_the_forecast() {
    for place in
        ["", "[Node3D]\nposition = (sin(emitter_time * 3) * 20, 0, 1)\nrotation_deg = (0, 0, 70)\n[/Node3D]"]
    {
        let mut player =
            fireworks(&format!("spawn_rate = 30\nprewarm = true\ninherit_velocity = 0.1\n{place}"));
        let allowed = player.forecast(0.01).bounds.unwrap();
        let frames = (0..200).filter_map(|_| player.advance(0.021).map(|()| player.bounds(0.01)).unwrap());
        let seen = frames.reduce(ppart::Bounds::union).unwrap();
        assert!(allowed.contains(seen.min) && allowed.contains(seen.max), "{seen:?}, {allowed:?}");
        assert!(
            !place.is_empty() || allowed.min.distance(allowed.max) < 3.0 * seen.min.distance(seen.max),
            "{seen:?}, {allowed:?}"
        );
    }
}

#[test]
fn fan_out_is_refused_or_held_to_a_pool() {
    let generation =
        |next| format!("profile = {{ lifetime = 1 }}\non_birth = {{ emitter = @{next}, count = 1000 }}");
    let text = blocks(
        "3D",
        &[("A", &generation("B")), ("B", &generation("C")), ("C", &generation("D")), ("D", "profile = {}")],
    );
    assert!(
        Compiler::new()
            .check("a.peffect", &text)
            .diagnostics()
            .iter()
            .map(|found| found.code)
            .eq(["too-many-particles"])
    );
    let mut pooled = player(&format!("max_particles = 500\n{text}"));
    pooled.advance(0.5).unwrap();
    assert_eq!(pooled.stats().live, 500);
}
