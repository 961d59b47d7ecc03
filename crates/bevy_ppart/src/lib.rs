//! Plays `.ppart` profiles, `.peffect` effects and compiled `.ppartb` files in Bevy.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_ppart::{Particles3d, PpartPlugin};
//! App::new().add_plugins((DefaultPlugins, PpartPlugin)).add_systems(Startup, spawn_fire).run();
//!
//! fn spawn_fire(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Particles3d(assets.load("campfire.peffect")));
//! }
//! ```
//!
//! An entity with [`Particles3d`] or [`Particles2d`] follows its `GlobalTransform`, its visibility and virtual time.
//! [`ParticleParams`] and [`Playback`] steer it, and [`ParticlePlayer`] has its state. With Bevy's `file_watcher` feature,
//! saving a file updates what is playing.
#![forbid(unsafe_code)]

mod asset;
mod components;
mod culling;
mod loader;
mod player;
mod render;
mod update;

pub use asset::ParticleAsset;
use bevy::{camera::visibility::VisibilitySystems, prelude::*};
pub use components::{
    DespawnWhenFinished, ParticleParams, Particles2d, Particles3d, ParticlesFinished, Playback,
    ProfileSettings, Simulation,
};
pub use player::ParticlePlayer;
pub use ppart;

/// Loads, plays and draws particles. Without Bevy's renderer, as on a server or in a test, it does the first two.
#[derive(Clone, Copy, Debug, Default)]
pub struct PpartPlugin;

/// What the plugin does in `PostUpdate`, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PpartSystems {
    /// Starts and reloads players, and applies their components. It runs before transforms are propagated, so the first
    /// births are never at a stale place.
    Prepare,
    /// Moves and advances them, and sends [`ParticlesFinished`]. Read their particles and events after it.
    Advance,
    /// Sets each one's `Aabb`, before visibility is checked.
    Bounds,
}

impl Plugin for PpartPlugin {
    fn build(&self, app: &mut App) {
        use PpartSystems::{Advance, Bounds, Prepare};
        app.init_asset::<ParticleAsset>()
            .register_asset_loader(loader::Loader::default())
            .register_type::<Particles2d>()
            .register_type::<Particles3d>()
            .register_type::<ParticleParams>()
            .register_type::<Playback>()
            .register_type::<ProfileSettings>()
            .register_type::<DespawnWhenFinished>()
            .add_message::<ParticlesFinished>()
            .init_resource::<update::Gpu>()
            .configure_sets(
                PostUpdate,
                (
                    Prepare.before(TransformSystems::Propagate),
                    Advance.after(TransformSystems::Propagate),
                    Bounds.in_set(VisibilitySystems::CalculateBounds),
                )
                    .chain(),
            )
            .add_systems(
                PostUpdate,
                (
                    (update::follow_device, update::warm_up, update::prepare).chain().in_set(Prepare),
                    (update::advance, update::finish).chain().in_set(Advance),
                    culling::set_bounds.in_set(Bounds),
                ),
            );
    }

    fn finish(&self, app: &mut App) {
        render::install(app);
    }
}
