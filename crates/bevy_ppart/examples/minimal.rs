//! The least that shows an effect. It needs an `assets/campfire.peffect`, such as `ppartc new campfire` writes.

use bevy::prelude::*;
use bevy_ppart::{Particles3d, PpartPlugin};

fn main() {
    App::new().add_plugins((DefaultPlugins, PpartPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.0, 4.0)));
    commands.spawn(Particles3d(assets.load("campfire.peffect")));
}
