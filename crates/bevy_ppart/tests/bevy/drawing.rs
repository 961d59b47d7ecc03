//! What Bevy's cameras draw into an image.

use std::io::Write;

use bevy::{
    camera::{
        RenderTarget,
        visibility::{NoCpuCulling, NoFrustumCulling, RenderLayers},
    },
    core_pipeline::{core_2d::Transparent2d, tonemapping::Tonemapping},
    log::LogPlugin,
    pbr::PbrPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_phase::ViewSortedRenderPhases,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_ppart::{
    DrainWhenDespawned, ParticleTint, Particles2d, Particles3d, Playback, Simulation, ppart::gpu::wgpu,
};

use crate::{Game, draining::heirs, effect};

const SIDE: u32 = 64;
pub const BLACK: [u8; 3] = [0; 3];

#[derive(Resource, Default)]
struct Shot(Option<Image>);

/// A game with a renderer and one camera. Without an adapter the test is skipped, which in CI is a failure.
fn staged(files: &[(&str, &str)], camera: impl Bundle) -> Option<(Game, Handle<Image>)> {
    staged_with(files, camera, default())
}

#[derive(Default)]
pub struct Staging {
    /// Whether it has Bevy's PBR shaders, which take long to compile.
    pub with_meshes: bool,
    /// Whether shaders compile off the frame, as they do in a game.
    pub in_background: bool,
}

pub fn staged_with(
    files: &[(&str, &str)],
    camera: impl Bundle,
    Staging { with_meshes, in_background }: Staging,
) -> Option<(Game, Handle<Image>)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    if pollster::block_on(instance.request_adapter(&default())).is_err() {
        assert!(std::env::var_os("CI").is_none(), "there is no GPU adapter");
        writeln!(std::io::stderr(), "SKIPPED {}: there is no GPU adapter", std::thread::current().name()?)
            .ok()?;
        return None;
    }
    let mut game = Game::with(files, |app, assets| {
        let no_window =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let render = RenderPlugin { synchronous_pipeline_compilation: !in_background, ..default() };
        let plugins = DefaultPlugins.set(assets).set(no_window).set(render);
        let plugins = if with_meshes { plugins } else { plugins.disable::<PbrPlugin>() };
        app.add_plugins(
            plugins.disable::<WinitPlugin>().disable::<LogPlugin>().disable::<PipelinedRenderingPlugin>(),
        );
    });
    let image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    let image = game.app.world_mut().resource_mut::<Assets<Image>>().add(image);
    game.app.insert_resource(ClearColor(Color::BLACK));
    game.spawn((camera, Tonemapping::None, RenderTarget::Image(image.clone().into())));
    game.frames(5);
    Some((game, image))
}

/// The colours at these pixels.
pub fn look<const N: usize>(game: &mut Game, image: &Handle<Image>, pixels: [[u32; 2]; N]) -> [[u8; 3]; N] {
    game.app.insert_resource(Shot::default());
    let keep =
        |captured: On<ScreenshotCaptured>, mut shot: ResMut<Shot>| shot.0 = Some(captured.image.clone());
    game.app.world_mut().spawn(Screenshot::image(image.clone())).observe(keep);
    game.until(|game| game.app.world().resource::<Shot>().0.is_some());
    let shot = game.app.world().resource::<Shot>().0.as_ref().unwrap();
    pixels.map(|[x, y]| shot.get_color_at(x, y).unwrap().to_srgba().to_u8_array_no_alpha())
}

pub fn square(dimensions: u8, keys: &str) -> String {
    effect(
        dimensions,
        &format!("burst = {{ count = 1 }}\nprofile = {{ lifetime = forever, shape = square, {keys} }}"),
    )
}

#[test]
fn in_3d_the_nearer_is_on_top_on_the_cpu_and_on_the_gpu() {
    let red = square(3, "color = #ff0000, size_unit = world, width = 1");
    let blue = square(3, "color = #0000ff, width = 8");
    let Some((mut game, image)) =
        staged(&[("red.peffect", &red), ("blue.peffect", &blue)], Camera3d::default())
    else {
        return;
    };
    let red = game.start((Particles3d(game.load("red.peffect")), Transform::from_xyz(0.0, 0.0, -4.0)));
    let blue = game.start((Particles3d(game.load("blue.peffect")), Transform::from_xyz(0.0, 0.0, -3.0)));
    let pixels = [[32, 32], [39, 32], [44, 32]];
    for simulation in [Simulation::Cpu, Simulation::Gpu] {
        for (z, middle) in [(-3.0, [0, 0, 255]), (-5.0, [255, 0, 0])] {
            let change = (Playback::default().simulation(simulation), Transform::from_xyz(0.0, 0.0, z));
            game.app
                .world_mut()
                .entity_mut(blue)
                .insert(change)
                .get_mut::<bevy_ppart::ParticlePlayer>()
                .unwrap()
                .restart();
            assert_eq!(look(&mut game, &image, pixels), [middle, [255, 0, 0], BLACK]);
        }
        assert_eq!(
            game.player(blue).emitters().all(|emitter| emitter.is_on_gpu()),
            simulation == Simulation::Gpu
        );
    }
    game.app.world_mut().entity_mut(red).insert(Visibility::Hidden);
    assert_eq!(look(&mut game, &image, pixels), [[0, 0, 255], BLACK, BLACK]);
    game.app.world_mut().entity_mut(blue).insert(RenderLayers::layer(3));
    assert_eq!(look(&mut game, &image, pixels), [BLACK; 3]);
}

#[test]
fn in_2d_neighbours_are_batched_and_what_is_off_screen_is_culled() {
    let Some((mut game, image)) =
        staged(&[("a.peffect", &square(2, "color = #c86420, width = 10"))], Camera2d)
    else {
        return;
    };
    let at = |game: &Game, x| (Particles2d(game.load("a.peffect")), Transform::from_xyz(x, 0.0, 5.0));
    // The third reaches in from outside the picture.
    let entities = [-20.0, 0.0, 35.0, 60.0].map(|x| game.start(at(&game, x)));
    let orange = [200, 100, 32];
    assert_eq!(
        look(&mut game, &image, [[12, 32], [22, 32], [32, 32], [63, 32]]),
        [orange, BLACK, orange, orange]
    );
    let is_seen = |game: &Game, entity| game.app.world().get::<ViewVisibility>(entity).unwrap().get();
    assert_eq!(entities.map(|entity| is_seen(&game, entity)), [true, true, true, false]);
    let phases = game.app.sub_app(RenderApp).world().resource::<ViewSortedRenderPhases<Transparent2d>>();
    let drawn: Vec<usize> =
        phases.values().flat_map(|phase| phase.items.values()).map(|item| item.batch_range.len()).collect();
    assert_eq!(drawn, [1, 0, 0]);

    let with_mesh = game.start((at(&game, 60.0), Mesh2d::default()));
    assert!(is_seen(&game, with_mesh), "its mesh may be in the picture");

    // Particles on the GPU are culled once they have settled.
    let on_gpu =
        [35.0, 60.0].map(|x| game.start((at(&game, x), Playback::default().simulation(Simulation::Gpu))));
    game.frames(25);
    assert_eq!(on_gpu.map(|entity| is_seen(&game, entity)), [true, false]);
}

#[test]
fn what_no_camera_sees_is_not_computed_and_comes_back_in_the_same_frame() {
    let text = effect(2, "spawn_rate = 50\nprofile = { lifetime = 0.7, velocity = arc(0, tau) * 20 }");
    let Some((mut game, _)) = staged(&[("a.peffect", &text)], Camera2d) else { return };
    let at = |game: &Game, x| {
        (Particles2d(game.load("a.peffect")), Transform::from_xyz(x, 0.0, 0.0), Playback::default().seed(1))
    };
    game.start(at(&game, 0.0));
    let (far, hidden) = (game.spawn(at(&game, 500.0)), game.spawn((at(&game, 500.0), Visibility::Hidden)));
    let read = game.spawn((at(&game, 500.0), NoFrustumCulling));
    game.frames(33);
    assert_eq!([far, hidden, read].map(|entity| game.positions(entity).is_empty()), [true, true, false]);

    let world = game.app.world_mut();
    world.query_filtered::<&mut Transform, With<Camera>>().single_mut(world).unwrap().translation.x = 500.0;
    game.insert(hidden, Visibility::Visible);
    for _ in 0..2 {
        game.frames(1);
        assert_eq!(
            [far, hidden].map(|entity| game.positions(entity)),
            [(); 2].map(|()| game.positions(read))
        );
    }
}

#[test]
fn what_moves_out_of_view_is_not_computed_until_its_wake_could_be_seen() {
    let keys = "spawn_rate = 50\nspace = world\nprofile = { lifetime = 0.7, velocity = arc(0, tau) * 20 }";
    let Some((mut game, _)) = staged(&[("a.peffect", &effect(2, keys))], Camera2d) else { return };
    let roamer = |game: &Game| (Particles2d(game.load("a.peffect")), Playback::default().seed(1));
    game.start(roamer(&game));
    let (culled, read) = (game.spawn(roamer(&game)), game.spawn((roamer(&game), NoFrustumCulling)));
    let mut frames_left_out = 0;
    // It flies through the picture, and leaves particles there.
    for frame in 0..120_u8 {
        let place = Transform::from_xyz(f32::from(frame) * 15.0 - 900.0, 0.0, 0.0)
            .with_rotation(Quat::from_rotation_z(frame.into()));
        [culled, read].into_iter().for_each(|entity| game.insert(entity, place));
        game.frames(1);
        if game.positions(culled).is_empty() {
            assert!(game.positions(read).iter().all(|at| at.x.abs() > 40.0), "in frame {frame}");
            frames_left_out += 1;
        } else {
            assert_eq!(game.positions(culled), game.positions(read));
        }
    }
    assert!(frames_left_out > 45, "{frames_left_out}");
}

#[test]
fn an_entity_that_opts_out_of_cpu_culling_is_drawn() {
    let red = square(3, "color = #ff0000, width = 8");
    let Some((mut game, image)) = staged(&[("red.peffect", &red)], Camera3d::default()) else { return };
    let place = Transform::from_xyz(0.0, 0.0, -4.0);
    let entity = game.start((Particles3d(game.load("red.peffect")), place, NoCpuCulling));
    assert_eq!(look(&mut game, &image, [[32, 32]]), [[255, 0, 0]]);
    game.insert(entity, RenderLayers::layer(3));
    assert_eq!(look(&mut game, &image, [[32, 32]]), [BLACK]);
    game.insert(entity, (RenderLayers::default(), Visibility::Hidden));
    assert_eq!(look(&mut game, &image, [[32, 32]]), [BLACK]);
}

#[test]
fn particles_left_in_the_world_are_drawn_when_their_entity_shrinks_to_nothing_off_screen() {
    let red = square(3, "color = #ff0000, width = 8");
    let Some((mut game, image)) = staged(&[("red.peffect", &red)], Camera3d::default()) else { return };
    let entity = game.start((Particles3d(game.load("red.peffect")), Transform::from_xyz(0.0, 0.0, -4.0)));
    game.insert(entity, Transform::from_xyz(50.0, 0.0, -4.0).with_scale(Vec3::ZERO));
    assert_eq!(look(&mut game, &image, [[32, 32]]), [[255, 0, 0]]);
}

#[test]
fn draining_particles_are_drawn_on_their_layer_without_a_gap() {
    let white = square(2, "color = #ffffff, width = 8").replace("forever", "999");
    let layer = RenderLayers::layer(2);
    let Some((mut game, image)) = staged(&[("a.peffect", &white)], (Camera2d, layer.clone())) else { return };
    for simulation in [Simulation::Cpu, Simulation::Gpu] {
        let parent = game.spawn((Transform::from_xyz(20.0, 0.0, 0.0), Visibility::default()));
        let style = (
            ParticleTint(Color::srgb(0.0, 1.0, 0.0)),
            layer.clone(),
            Playback::default().simulation(simulation),
        );
        game.start((Particles2d(game.load("a.peffect")), style, DrainWhenDespawned, ChildOf(parent)));
        game.app.world_mut().despawn(parent);
        assert_eq!(look(&mut game, &image, [[52, 32], [32, 32]]), [[0, 255, 0], BLACK]);
        let (heir, _) = heirs(&mut game)[0];
        game.app.world_mut().despawn(heir);
    }
}

#[test]
fn a_parents_scale_and_mirror_are_drawn_and_culled_by() {
    let red = square(2, "color = #ff0000, x = 10, width = 2");
    let Some((mut game, image)) = staged(&[("a.peffect", &red)], Camera2d) else { return };
    for simulation in [Simulation::Cpu, Simulation::Gpu] {
        // Unscaled, it would be far outside the picture. Scaled, it covers x from 28 to 40.
        let place = Transform::from_xyz(94.0, 0.0, 0.0).with_scale(Vec3::new(-6.0, 6.0, 1.0));
        let parent = game.spawn((place, Visibility::default()));
        let playback = Playback::default().simulation(simulation);
        game.start((Particles2d(game.load("a.peffect")), playback, ChildOf(parent)));
        game.frames(25);
        let pixels = [[58, 32], [61, 32], [61, 27], [61, 24]];
        assert_eq!(
            look(&mut game, &image, pixels),
            [BLACK, [255, 0, 0], [255, 0, 0], BLACK],
            "{simulation:?}"
        );
        game.app.world_mut().despawn(parent);
    }
}

#[test]
fn sizes_in_2d_follow_the_zoom() {
    let zoomed = Projection::Orthographic(OrthographicProjection {
        scale: 0.25,
        ..OrthographicProjection::default_2d()
    });
    let Some((mut game, image)) =
        staged(&[("a.peffect", &square(2, "color = #ff0000, width = 8"))], (Camera2d, zoomed))
    else {
        return;
    };
    // It reaches in from outside the picture, whose right edge is at 8.
    game.start((Particles2d(game.load("a.peffect")), Transform::from_xyz(10.0, 0.0, 0.0)));
    assert_eq!(
        look(&mut game, &image, [[54, 32], [58, 32], [58, 18], [58, 14]]),
        [BLACK, [255, 0, 0], [255, 0, 0], BLACK]
    );
}

#[test]
fn particles_share_the_light_the_fog_and_the_depth_of_pbr_meshes() {
    let cube = effect(
        3,
        "burst = { count = 1 }\nprofile = { lifetime = forever, mesh = cube, width = 1, color = #ffffff }",
    );
    let smoke = square(3, "color = #0000ff, size_unit = world, width = 1, soft_depth = 2");
    let Some((mut game, image)) = staged_with(
        &[("cube.peffect", &cube), ("smoke.peffect", &smoke)],
        Camera3d::default(),
        Staging { with_meshes: true, ..default() },
    ) else {
        return;
    };
    let world = game.app.world_mut();
    let wall = Mesh3d(world.resource_mut::<Assets<Mesh>>().add(Rectangle::new(9.0, 9.0)));
    let red = StandardMaterial { base_color: Color::srgb(1.0, 0.0, 0.0), unlit: true, ..default() };
    let red = MeshMaterial3d(world.resource_mut::<Assets<StandardMaterial>>().add(red));
    game.spawn((wall, red, Transform::from_xyz(0.0, 0.0, -5.0)));
    game.app.insert_resource(GlobalAmbientLight::NONE);
    // It makes a white surface half as bright as white.
    let illuminance = 0.5 * std::f32::consts::PI / bevy::camera::Exposure::default().exposure();
    game.spawn(DirectionalLight { color: Color::srgb(0.0, 1.0, 0.0), illuminance, ..default() });
    for (file, x, z) in
        [("cube.peffect", -1.2, -4.5), ("cube.peffect", 1.2, -6.0), ("smoke.peffect", 0.0, -4.0)]
    {
        game.start((Particles3d(game.load(file)), Transform::from_xyz(x, 0.0, z)));
    }
    game.frames(5);
    let assert_near = |found: [[u8; 3]; 3], wanted: [[u8; 3]; 3]| {
        assert!(
            found.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, &b)| a.abs_diff(b) <= 4),
            "{found:?}"
        );
    };
    let pixels = [[9, 32], [49, 32], [32, 32]];
    assert_near(look(&mut game, &image, pixels), [[0, 187, 0], [255, 0, 0], [188, 0, 188]]);

    let world = game.app.world_mut();
    let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world).unwrap();
    game.insert(
        camera,
        DistanceFog {
            color: Color::WHITE,
            falloff: FogFalloff::Linear { start: 0.0, end: 1.0 },
            ..default()
        },
    );
    game.frames(5);
    assert_near(look(&mut game, &image, pixels), [[255; 3]; 3]);
}
