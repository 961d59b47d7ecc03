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
//! [`ParticleParams`], [`ParticleTint`] and [`Playback`] steer it, and [`ParticlePlayer`] has its state. It reports through
//! [`ParticleCollided`], [`ParticleDied`] and [`ParticlesFinished`]. With Bevy's `file_watcher` feature, saving a file updates
//! what is playing.
#![forbid(unsafe_code)]

mod advance;
mod asset;
mod components;
mod culling;
mod device;
mod drain;
mod foresight;
mod loader;
mod messages;
mod params;
mod place;
mod player;
mod prepare;
mod processed;
mod render;
mod sight;
mod source;
mod variation;
mod world;

pub use asset::ParticleAsset;
use bevy::{camera::visibility::VisibilitySystems, prelude::*, render::RenderApp};
pub use components::{
    DespawnWhenFinished, ParticleTint, Particles2d, Particles3d, Playback, ProfileSettings, Simulation,
    Teleported,
};
pub use drain::{DrainWhenDespawned, Draining};
pub use messages::{ParticleCollided, ParticleDied, ParticlesFinished};
pub use params::{IntoParam, ParticleParams};
pub use place::ToPlace;
pub use player::ParticlePlayer;
pub use ppart;
pub use render::ParticleShaders;
pub use source::ParticleSource;
pub use variation::NextVariation;
pub use world::ParticleWorldPlugin;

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
    /// Moves and advances them, and writes their messages. Read their particles after it.
    Advance,
    /// Sets each one's `Aabb`, before visibility is checked.
    Bounds,
    /// Computes the frame of each one that has just come into view, after visibility is checked. One that no camera
    /// sees may have an empty frame.
    Reveal,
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
            .register_type::<DrainWhenDespawned>()
            .register_type::<ParticleTint>()
            .register_type::<ParticleSource>()
            .register_type::<Teleported>()
            .register_type::<NextVariation>()
            .add_message::<ParticleCollided>()
            .add_message::<ParticleDied>()
            .add_message::<ParticlesFinished>()
            .init_resource::<NextVariation>()
            .init_resource::<device::Gpu>()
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
                    (device::follow_device, prepare::prepare).chain().in_set(Prepare),
                    (
                        source::supply.run_if(resource_exists::<Assets<Mesh>>),
                        advance::advance,
                        advance::clear_teleports,
                        messages::report_events,
                        messages::report_finished,
                    )
                        .chain_ignore_deferred()
                        .in_set(Advance),
                    culling::set_bounds.in_set(Bounds),
                ),
            );
    }

    fn finish(&self, app: &mut App) {
        render::install(app);
        // Without a renderer nothing is ever in view, and whoever reads the particles needs every frame.
        if app.get_sub_app(RenderApp).is_some() {
            let reveal = PpartSystems::Reveal.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible);
            app.configure_sets(PostUpdate, reveal.after(PpartSystems::Bounds))
                .add_systems(PostUpdate, sight::reveal.in_set(PpartSystems::Reveal));
        }
    }
}
