//! Effect files and Perro scenes: timing, placement and params.

use std::fs;

use ppart::{Effect, Error, RenderMode};

use crate::*;

/// The moments of birth of the particles that are alive at a time.
fn births(keys: &str, time: f64) -> Vec<f32> {
    let mut player = player(&blocks("3D", &[("A", &format!("profile = {{ lifetime = 50 }}\n{keys}"))]));
    player.seek(time).unwrap();
    player.emitter("A").unwrap().particles().map(|particle| time as f32 - particle.life).collect()
}

#[test]
fn timing_keys_say_when_particles_are_born() {
    assert_eq!(
        births("start = 1\nburst = { count = 2, at = 0.5, repeat = 1, every = 2 }", 8.0),
        [1.5, 1.5, 3.5, 3.5]
    );
    assert_eq!(
        births("burst = [{ count = 1, at = 2 }, { count = 1 }]\nspawn_rate = 1\nduration = 2.5", 8.0),
        [0.0, 0.0, 1.0, 2.0, 2.0]
    );
    assert_eq!(births("burst = { count = 1, repeat = forever, every = 3 }", 8.0), [0.0, 3.0, 6.0]);
    assert_eq!(births("burst = { count = 1, at = 1 }\nduration = 3\nlooping = true", 8.0), [1.0, 4.0, 7.0]);
    assert_eq!(births("spawn_rate = 0.5\nduration = 4\nlooping = false", 8.0), [0.0, 2.0]);
    assert_eq!([4.9, 5.0].map(|time| births("spawn_rate = 1\nstart = 1\nend = 4", time).len()), [4, 0]);
    assert!(births("active = false", 1.0).is_empty());
}

#[test]
fn a_burst_right_after_a_restart_is_born_where_a_moving_node_starts() {
    let keys = "profile = { lifetime = 9 }\nspawn_rate = 0\nposition = (1 + emitter_time, 0, 0)";
    let mut player = player(&blocks("3D", &[("A", keys)]));
    player.advance(5.0).unwrap();
    player.restart();
    player.burst(1);
    player.advance(0.1).unwrap();
    assert_near(positions(player.emitter("A").unwrap())[0], [1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn params_place_and_drive_the_emitters() {
    let text = "param goal = (1, 2)\nparam power = 1 in 0..9\n".to_owned()
        + &blocks("2D", &[("A", "profile = { param up = 0, y = up, lifetime = 9 }\nparams = { up = power * 100 }\nspawn_rate = power * 2
            [Node2D]\nposition = goal + (emitter_time, 0)\n[/Node2D]")]);
    let mut player = player(&text);
    player.set_named_param("goal", [10.0, 20.0]).unwrap();
    player.set_named_param("power", 3.0).unwrap();
    player.teleport(Vec3::X * 1000.0).unwrap();
    player.advance(0.9).unwrap();
    let places = positions(player.emitter("A").unwrap());
    assert_eq!(places.len(), 6);
    assert_near(places[0], [1010.9, 320.0, 0.0], 1e-3);
}

#[test]
fn emitters_are_drawn_in_order_and_share_a_pool() {
    let emitters = [
        ("Top", "order = 1\nprofile = {}"),
        ("First", "profile = {}"),
        ("Second", "profile = {}\ntint = #00ff00"),
    ];
    let mut player = player(&format!("max_particles = 90\n{}", blocks("3D", &emitters)));
    assert!(player.effect().names().eq(["First", "Second", "Top"]));
    for _ in 0..100 {
        player.advance(0.03).unwrap();
        assert!(
            player.stats().live <= 90 && player.emitters().all(|emitter| !emitter.instances().is_empty())
        );
    }
    assert!(player.emitter("Second").unwrap().instances().iter().all(|instance| instance.color[0] == 0));
}

#[test]
fn bounds_follow_the_effect_until_the_game_sets_them() {
    let mut player =
        player(&blocks("2D", &[("A", "profile = {}\nbounds = { min = (-1, -1), max = (1, 1) }")]));
    player.teleport(Vec3::X * 10.0).unwrap();
    let corner = |player: &mut Player| {
        player.advance(0.1).map(|()| player.emitter("A").unwrap().settings().bounds.unwrap().max.x)
    };
    assert_eq!(corner(&mut player), Ok(11.0));
    player.emitter_mut("A").unwrap().set_bounds(ppart::Bounds::new(Vec3::ZERO, Vec3::splat(640.0))).unwrap();
    assert_eq!(corner(&mut player), Ok(640.0));
}

#[test]
fn an_edited_effect_takes_over_in_place() {
    let text = |x: &str| {
        format!("param p = 1\n{}", blocks("3D", &[("A", &format!("params = [p]\nprofile = {{ x = {x} }}"))]))
    };
    let mut playing = player(&text("params[0]"));
    playing.set_named_param("p", 5.0).unwrap();
    playing.advance(2.0).unwrap();
    let live = playing.stats().live;
    playing.set_effect(player(&text("-params[0]")).effect()).unwrap();
    assert_eq!(
        (playing.time(), playing.stats().live, positions(playing.emitter("A").unwrap())[0].x),
        (2.0, live, -5.0)
    );
}

const SCENE: &str = r#"$root = @Level

[Level]
    [Node3D]
        position = (10, 0, 0)
        rotation_deg = (0, 90, 0)
    [/Node3D]
[/Level]

[Lamp]
parent = $root
    [PointLight3D]
        color = (1, 1, 1)
    [/PointLight3D]
[/Lamp]

[Torch]
parent = $root
    [ParticleEmitter3D]
        seed = 41.0
        params = []
        render_mode = "point"
        sim_mode = gpu
        profile = "res://fx/flame.ppart"
        [Node3D]
            position = (1, 2, 0)
        [/Node3D]
    [/ParticleEmitter3D]
[/Torch]
"#;

#[test]
fn a_perro_scene_gives_its_emitters_where_its_parents_put_them() {
    let project = tempfile::tempdir().unwrap();
    let res = project.path().join("res");
    ["fx", "scenes"].into_iter().for_each(|folder| fs::create_dir_all(res.join(folder)).unwrap());
    fs::write(res.join("scenes/level.scn"), SCENE).unwrap();
    let Err(Error::Invalid(report)) = Effect::load(res.join("scenes/level.scn")) else { panic!() };
    assert!(report.diagnostics().iter().map(|found| (found.code, found.line)).eq([("missing-file", 24)]));

    fs::write(res.join("fx/flame.ppart"), "x = 5").unwrap();
    let mut player = Effect::load(res.join("scenes/level.scn")).unwrap().play().unwrap();
    player.advance(0.1).unwrap();
    let torch = player.emitter("Torch").unwrap();
    assert_eq!(
        (player.emitters().len(), torch.settings().seed, torch.settings().render_mode),
        (1, 41, RenderMode::Point)
    );
    assert_near(positions(torch)[0], [10.0, 2.0, -6.0], 1e-5);
    assert!(Compiler::new().root(&res).compile_effect("elsewhere.scn", SCENE).is_ok());
}
