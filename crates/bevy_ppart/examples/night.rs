//! A lit, foggy night with bloom. Smoke meets the ground softly, and mesh debris flies among PBR meshes.

use std::f32::consts::TAU;

use bevy::{core_pipeline::tonemapping::Tonemapping, post_process::bloom::Bloom, prelude::*};
use bevy_ppart::{DespawnWhenFinished, ParticleParams, Particles3d, PpartPlugin};

const NIGHT: Color = Color::srgb(0.1, 0.135, 0.23);
const STRIKE: Vec3 = Vec3::new(0.3, 0.0, -2.0);

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../../examples".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), PpartPlugin))
        .insert_resource(ClearColor(NIGHT))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.5, 0.6, 1.0),
            brightness: 140.0,
            ..default()
        })
        .add_systems(Startup, (build_ruin, light_effects))
        .add_systems(Update, strike)
        .run()
}

fn build_ruin(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(0.0, 2.5, 8.2).looking_at(Vec3::Y * 1.3, Vec3::Y),
        Tonemapping::AcesFitted,
        Bloom::NATURAL,
        DistanceFog { color: NIGHT, falloff: FogFalloff::ExponentialSquared { density: 0.065 }, ..default() },
    ));
    let moon = DirectionalLight { color: Color::srgb(0.6, 0.7, 1.0), illuminance: 2600.0, ..default() };
    commands.spawn((moon, Transform::from_xyz(-2.0, 4.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));

    let mut matt = |color| {
        MeshMaterial3d(materials.add(StandardMaterial {
            base_color: color,
            perceptual_roughness: 1.0,
            ..default()
        }))
    };
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(60.0)))),
        matt(Color::srgb(0.3, 0.32, 0.3)),
    ));
    let (block, stone) = (Mesh3d(meshes.add(Cuboid::default())), matt(Color::srgb(0.55, 0.52, 0.5)));
    for index in 0..14_u8 {
        let (turn, height) = (
            Quat::from_rotation_y(f32::from(index) / 14.0 * TAU + 0.2),
            1.6 + f32::from(index * 5 % 7) * 0.4,
        );
        let place = Transform::from_translation(turn * Vec3::new(0.0, height / 2.0, 9.0)).with_rotation(turn);
        commands.spawn((block.clone(), stone.clone(), place.with_scale(Vec3::new(1.1, height, 0.6))));
    }
    let crate_place = Transform::from_translation(STRIKE + Vec3::new(0.7, 0.35, 1.1))
        .with_rotation(Quat::from_rotation_y(0.6));
    commands.spawn((block, stone, crate_place.with_scale(Vec3::splat(0.7))));
}

fn light_effects(mut commands: Commands, assets: Res<AssetServer>) {
    let mut spawn = |name: &str, place: Transform, light: Option<(Color, f32)>| {
        let mut effect = commands.spawn((Particles3d(assets.load(format!("gallery/{name}.peffect"))), place));
        if let Some((color, intensity)) = light {
            effect.with_child((
                PointLight { color, intensity, range: 12.0, ..default() },
                Transform::from_xyz(0.0, 0.8, 0.3),
            ));
        }
    };
    spawn("campfire", Transform::from_xyz(-3.2, 0.0, 1.0), Some((Color::srgb(1.0, 0.55, 0.2), 90_000.0)));
    spawn("magic_circle", Transform::from_xyz(0.2, 0.0, 2.0), Some((Color::srgb(0.3, 0.9, 1.0), 25_000.0)));
    spawn(
        "portal",
        Transform::from_xyz(4.0, 0.0, -0.6).with_rotation(Quat::from_rotation_y(-0.8)),
        Some((Color::srgb(0.7, 0.3, 1.0), 70_000.0)),
    );
    spawn("dissolving_smoke", Transform::from_xyz(-2.4, 0.0, -1.6), None);

    let ends = ParticleParams::default().with("from", Vec3::new(-0.8, 6.5, -1.0)).with("to", Vec3::ZERO);
    commands.spawn((
        Particles3d(assets.load("gallery/lightning.peffect")),
        ends,
        Transform::from_translation(STRIKE),
    ));
}

fn strike(
    mut commands: Commands,
    assets: Res<AssetServer>,
    time: Res<Time>,
    mut due: Local<f32>,
    mut files: Local<Vec<Particles3d>>,
) {
    if files.is_empty() {
        files.extend(
            ["gallery/debris.peffect", "gallery/shockwave.peffect"]
                .map(|file| Particles3d(assets.load(file))),
        );
    }
    if time.elapsed_secs() >= *due {
        *due += 1.5;
        for effect in &*files {
            commands.spawn((effect.clone(), Transform::from_translation(STRIKE), DespawnWhenFinished));
        }
    }
}
