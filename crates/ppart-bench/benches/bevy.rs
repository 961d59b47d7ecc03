//! One update of a Bevy `App` without a renderer, with our plugin and with bevy_firework's systems, on the same fountain.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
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

/// Emitters, and the particles of each.
const SCENES: [(usize, usize); 4] = [(1, 10_000), (1, 100_000), (100, 1000), (1000, 100)];

fn main() {
    divan::main();
}

fn app() -> App {
    let (mut app, one_thread) =
        (App::new(), TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) });
    app.add_plugins((MinimalPlugins.set(one_thread), TransformPlugin, AssetPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(DT)));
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
fn ours(bencher: Bencher, (emitters, each): (usize, usize)) {
    let mut app = app();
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
fn bevy_firework(bencher: Bencher, (emitters, each): (usize, usize)) {
    let mut app = app();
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
