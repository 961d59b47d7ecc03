//! A campfire in 3D. Hold up or down to feed it, and edit `examples/gallery/campfire.peffect` while it runs.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_ppart::{ParticleParams, Particles3d, PpartPlugin};

#[derive(Component)]
struct Heat(f32);

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../../examples".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), PpartPlugin))
        .insert_resource(ClearColor(Color::srgb(0.02, 0.03, 0.06)))
        .add_systems(Startup, setup)
        .add_systems(Update, (circle, feed))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Tonemapping::None));
    commands
        .spawn((Particles3d(assets.load("scenes/campsite.peffect")), Transform::from_xyz(0.0, -0.1, 0.0)));
    commands.spawn((Particles3d(assets.load("gallery/campfire.peffect")), Heat(1.0)));
}

fn circle(time: Res<Time>, mut camera: Single<&mut Transform, With<Camera>>) {
    let place = Quat::from_rotation_y(time.elapsed_secs() * 0.15) * Vec3::new(0.0, 1.5, 4.2);
    **camera = Transform::from_translation(place).looking_at(Vec3::Y * 0.8, Vec3::Y);
}

fn feed(time: Res<Time>, keys: Res<ButtonInput<KeyCode>>, fire: Single<(&mut Heat, &mut ParticleParams)>) {
    let (mut heat, mut params) = fire.into_inner();
    let change = f32::from(keys.pressed(KeyCode::ArrowUp)) - f32::from(keys.pressed(KeyCode::ArrowDown));
    if change != 0.0 {
        heat.0 = (heat.0 + change * time.delta_secs()).clamp(0.3, 2.0);
        params.set("heat", heat.0);
    }
}
