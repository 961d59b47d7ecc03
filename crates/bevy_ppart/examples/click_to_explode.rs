//! Each click in the window sets off a 2D explosion, which despawns when it is over.

use bevy::{camera::CompositingSpace, prelude::*, window::PrimaryWindow};
use bevy_ppart::{DespawnWhenFinished, ParticleAsset, Particles2d, ParticlesFinished, PpartPlugin};

/// Holding the handle keeps the file loaded between clicks.
#[derive(Resource)]
struct Explosion(Handle<ParticleAsset>);

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../../examples".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), PpartPlugin))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.06, 0.09)))
        .add_systems(Startup, setup)
        .add_systems(Update, explode)
        .add_observer(|finished: On<ParticlesFinished>| info!("{} is over", finished.entity))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, CompositingSpace::Srgb));
    commands.insert_resource(Explosion(assets.load("scenes/blast.peffect")));
}

fn explode(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    explosion: Res<Explosion>,
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    let cursor = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    if let Some(place) = cursor.and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok()) {
        commands.spawn((
            Particles2d(explosion.0.clone()),
            Transform::from_translation(place.extend(0.0)),
            DespawnWhenFinished,
        ));
    }
}
