//! One update of a Bevy `App` without a renderer, with our plugin and with two others, on the same fountain.

use std::time::Duration;

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{RenderApp, render_phase::DrawFunctions},
    time::TimeUpdateStrategy,
};
use bevy_enoki::prelude as enoki;
use bevy_firework::{
    bevy_utilitarian::prelude::{RandF32, RandVec3},
    core::{
        self as firework, EmissionPacing, EmissionSettings, ParticleSettings, ParticleSpawner,
        ParticleSpawnerData,
    },
    curve::FireworkGradient,
};
use bevy_ppart::{ParticleAsset, ParticlePlayer, Particles3d, PpartPlugin, ProfileSettings};
use divan::{Bencher, counter::ItemsCount};
use ppart::{Asset, Backend, EmitterSettings};
use ppart_bench::{DT, Workload};

/// Emitters, the particles of each, and whether they move.
type Scene = (usize, usize, bool);

const SCENES: [Scene; 5] =
    [(1, 10_000, false), (1, 10_000, true), (100, 1000, false), (1000, 100, false), (1000, 100, true)];

fn main() {
    divan::main();
}

/// Takes everything round a circle, facing ahead.
fn circle(mut places: Query<&mut Transform>, time: Res<Time>) {
    let turn = Quat::from_rotation_z(time.elapsed_secs());
    for mut place in &mut places {
        (place.translation, place.rotation) = (turn * Vec3::X * 2.0, turn);
    }
}

fn app(moves: bool) -> App {
    let (mut app, one_thread) =
        (App::new(), TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) });
    app.add_plugins((MinimalPlugins.set(one_thread), TransformPlugin, AssetPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(DT)));
    if moves {
        app.add_systems(PreUpdate, circle);
    }
    app
}

/// `alive` counts the particles, to check that both do the same work.
fn time_updates(bencher: Bencher, mut app: App, particles: usize, alive: fn(&mut World) -> usize) {
    (0..150).for_each(|_| app.update());
    let alive = alive(app.world_mut());
    assert!(alive.abs_diff(particles) < particles / 25, "{alive} are alive, not {particles}");
    bencher.counter(ItemsCount::new(alive)).bench_local(|| app.update());
}

#[divan::bench(args = SCENES, sample_count = 300)]
fn ours(bencher: Bencher, (emitters, each, moves): Scene) {
    let mut app = app(moves);
    app.add_plugins(PpartPlugin);
    let asset = ParticleAsset::new(Asset::Profile(Workload::Fountain.profile(Backend::Auto)), default());
    let handle = app.world_mut().resource_mut::<Assets<ParticleAsset>>().add(asset);
    for seed in 0..emitters as u32 {
        let settings = EmitterSettings::default().spawn_rate(Workload::Fountain.rate(each)).seed(seed);
        app.world_mut().spawn((Particles3d(handle.clone()), ProfileSettings(settings)));
    }
    time_updates(bencher, app, emitters * each, |world| {
        world.query::<&ParticlePlayer>().iter(world).map(|player| player.stats().live).sum()
    });
}

#[divan::bench(args = SCENES, sample_count = 300)]
fn bevy_enoki(bencher: Bencher, (emitters, each, moves): Scene) {
    // Its systems are private, and its plugin needs a render world to be built. That world packs the instances, so its
    // figure leaves that work out.
    let (mut app, mut render_app) = (app(moves), SubApp::new());
    render_app.init_resource::<DrawFunctions<Transparent2d>>();
    app.init_asset::<Shader>().insert_sub_app(RenderApp, render_app);
    app.add_plugins(bevy_enoki::EnokiPlugin).remove_sub_app(RenderApp);

    let [min, max] = Workload::Fountain.lifetimes();
    let between = |min: f32, max: f32| enoki::Rval(min.midpoint(max), (max - min) / (max + min));
    // It makes a whole number of particles at a time, once a frame at the most.
    let rate = Workload::Fountain.rate(each);
    let spawn_amount = (rate * DT as f32).ceil();
    let colors = enoki::MultiCurve::new().with_point(LinearRgba::WHITE, 0.0, None).with_point(
        LinearRgba::new(1.0, 0.4, 0.1, 0.0),
        1.0,
        None,
    );
    let effect = app.world_mut().resource_mut::<Assets<_>>().add(enoki::Particle2dEffect {
        spawn_rate: spawn_amount / rate,
        spawn_amount: spawn_amount as u32,
        lifetime: between(min, max),
        linear_speed: Some(between(1.0, 3.0)),
        direction: Some(enoki::Rval(Vec2::Y, 1.0 / 3.0)),
        scale: Some(between(3.9, 8.1)),
        gravity_direction: Some(enoki::Rval(Vec2::NEG_Y, 0.0)),
        gravity_speed: Some(enoki::Rval(9.81, 0.0)),
        color_curve: Some(colors),
        ..default()
    });
    for _ in 0..emitters {
        app.world_mut()
            .spawn((enoki::ParticleSpawner::default(), enoki::ParticleEffectHandle(effect.clone())));
    }
    time_updates(bencher, app, emitters * each, |world| {
        world.query::<&enoki::ParticleStore>().iter(world).map(enoki::ParticleStore::len).sum()
    });
}

#[divan::bench(args = SCENES, sample_count = 300)]
fn bevy_firework(bencher: Bencher, (emitters, each, moves): Scene) {
    let mut app = app(moves);
    app.add_systems(
        Update,
        (firework::sync_spawner_data, firework::spawn_particles, firework::update_particles).chain(),
    );
    let [min, max] = Workload::Fountain.lifetimes();
    let spawner = ParticleSpawner {
        particle_settings: vec![ParticleSettings {
            lifetime: RandF32 { min, max },
            initial_scale: RandF32 { min: 3.9, max: 8.1 },
            acceleration: Vec3::NEG_Y * 9.81,
            linear_drag: 0.0,
            base_color: FireworkGradient::even_samples([
                LinearRgba::WHITE,
                LinearRgba::new(1.0, 0.4, 0.1, 0.0),
            ]),
            ..default()
        }],
        emission_settings: vec![EmissionSettings {
            emission_pacing: EmissionPacing::rate(Workload::Fountain.rate(each)),
            initial_velocity: RandVec3 {
                magnitude: RandF32 { min: 1.0, max: 3.0 },
                direction: Vec3::Y,
                spread: 60_f32.to_radians(),
            },
            ..default()
        }],
        ..default()
    };
    for _ in 0..emitters {
        app.world_mut().spawn((spawner.clone(), Transform::default()));
    }
    time_updates(bencher, app, emitters * each, |world| {
        world.query::<&ParticleSpawnerData>().iter(world).map(|data| data.particles[0].len()).sum()
    });
}
