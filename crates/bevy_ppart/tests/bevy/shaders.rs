//! Shaders that compile in the background, and a device that is replaced.

use std::time::{Duration, Instant};

use bevy::{
    prelude::*,
    render::{
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        renderer::RenderDevice,
        settings::WgpuSettings,
    },
};
use bevy_ppart::{
    ParticleAsset, ParticleShaders, Particles2d, Playback, Simulation,
    ppart::{CpuReason, gpu::wgpu},
};

use crate::{
    Game,
    drawing::{BLACK, Staging, look, square, staged_with},
    effect,
};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

// ANCHOR: loading
#[derive(Resource)]
struct Explosion(Handle<ParticleAsset>);

fn has_loaded(shaders: Res<ParticleShaders>, explosion: Res<Explosion>) -> bool {
    shaders.are_ready(&explosion.0)
}
// ANCHOR_END: loading

fn time(game: &Game, entity: Entity) -> f64 {
    game.player(entity).playing().unwrap().time()
}

/// A camera whose own pipelines have compiled.
fn in_background(files: &[(&str, &str)]) -> Option<(Game, Handle<Image>)> {
    let (mut game, image) = staged_with(files, Camera2d, Staging { in_background: true, ..default() })?;
    game.app.insert_resource(ClearColor(Color::WHITE));
    until_shown(&mut game, &image, [[32, 32]], [[255; 3]]);
    game.app.insert_resource(ClearColor(Color::BLACK));
    Some((game, image))
}

#[track_caller]
fn until_shown<const N: usize>(
    game: &mut Game,
    image: &Handle<Image>,
    pixels: [[u32; 2]; N],
    colors: [[u8; 3]; N],
) {
    // The deadline only keeps a failure from hanging.
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        let found = look(game, image, pixels);
        if found == colors {
            return;
        }
        assert!(Instant::now() < deadline, "it shows {found:?}");
    }
}

#[test]
fn an_entity_waits_at_time_0_for_its_shaders_and_one_spawned_later_does_not() {
    let red = square(2, "color = #ff0000, width = 8, paint = step(-1, uv.x)").replace("shape = square,", "");
    let Some((mut game, image)) = in_background(&[("a.peffect", &red)]) else { return };
    let file = game.load("a.peffect");
    game.app.insert_resource(Explosion(file.clone()));
    let at = |x, simulation| {
        (
            Particles2d(file.clone()),
            Transform::from_xyz(x, 0.0, 0.0),
            Playback::default().simulation(simulation),
        )
    };
    let early = [game.spawn(at(-20.0, Simulation::Cpu)), game.spawn(at(0.0, Simulation::Gpu))];
    game.until(|game| game.player(early[0]).is_playing());
    assert!(!game.app.world_mut().run_system_cached(has_loaded).unwrap());
    // The shaders were started only when that frame was drawn.
    game.frames(1);
    assert_eq!(early.map(|entity| time(&game, entity)), [0.0; 2]);
    game.until(|game| early.iter().all(|&entity| time(game, entity) > 0.0));
    assert_eq!(look(&mut game, &image, [[12, 32], [32, 32], [52, 32]]), [RED, RED, BLACK]);

    game.until(|game| game.app.world().resource::<ParticleShaders>().are_ready(&file));
    assert!(game.app.world_mut().run_system_cached(has_loaded).unwrap());
    let late = [Simulation::Cpu, Simulation::Gpu].map(|simulation| game.spawn(at(20.0, simulation)));
    game.frames(2);
    assert!(late.iter().all(|&entity| time(&game, entity) > 0.0));
}

#[test]
fn a_crowd_that_moves_and_is_reloaded_shows_the_new_version_in_the_right_place() {
    let version = |color: &str, edge: u8| {
        let look = format!("lifetime = forever, width = 4, color = {color}, paint = step(-{edge}, uv.x)");
        effect(2, &format!("sim_mode = gpu\nburst = {{ count = 1 }}\nprofile = {{ {look} }}"))
    };
    let Some((mut game, image)) = in_background(&[("a.peffect", &version("#ff0000", 1))]) else { return };
    let parent = game.spawn((Transform::default(), Visibility::default()));
    let crowd: Vec<_> = (0..50_u8)
        .map(|index| {
            let place = Transform::from_xyz(f32::from(index) - 25.0, 0.0, 0.0);
            game.spawn((Particles2d(game.load("a.peffect")), place, ChildOf(parent)))
        })
        .collect();
    let pixels = [[8, 32], [55, 32], [8, 12], [55, 12]];
    until_shown(&mut game, &image, pixels, [RED, RED, BLACK, BLACK]);
    game.until(|game| time(game, crowd[0]) > 0.0);
    let before = time(&game, crowd[0]);

    game.save("a.peffect", version("#0000ff", 2));
    game.insert(parent, Transform::from_xyz(0.0, 20.0, 0.0));
    until_shown(&mut game, &image, pixels, [BLACK, BLACK, BLUE, BLUE]);
    assert!(time(&game, crowd[0]) > before);
    assert!(crowd.iter().all(|&entity| game.player(entity).emitters().all(|emitter| emitter.is_on_gpu())));
}

#[test]
fn entities_go_on_when_bevy_replaces_a_lost_device() {
    let red = square(2, "color = #ff0000, width = 8");
    let Some((mut game, image)) = staged_with(&[("a.peffect", &red)], Camera2d, default()) else { return };
    let entity =
        game.start((Particles2d(game.load("a.peffect")), Playback::default().simulation(Simulation::Gpu)));
    game.frames(20);
    let same = RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default()));
    let weaker = RenderErrorHandler(|_, _, _| {
        let constrained_limits = Some(wgpu::Limits { max_compute_workgroup_size_x: 64, ..default() });
        RenderErrorPolicy::Recover(WgpuSettings { constrained_limits, ..default() }.into())
    });
    for (handler, reason) in [(same, None), (weaker, Some(CpuReason::NoCompute))] {
        let before = time(&game, entity);
        game.app.insert_resource(handler);
        let device = game.app.world().resource::<RenderDevice>().wgpu_device().clone();
        device.destroy();
        _ = device.poll(wgpu::PollType::wait_indefinitely());
        game.frames(5);
        assert_eq!(look(&mut game, &image, [[32, 32], [12, 32]]), [RED, BLACK]);
        let emitter = game.player(entity).emitters().next().unwrap();
        assert_eq!((emitter.is_on_gpu(), emitter.cpu_reason()), (reason.is_none(), reason));
        assert!(time(&game, entity) > before);
    }
}
