//! What a game puts on an entity.

use bevy::prelude::*;
use ppart::{EmitterSettings, SimMode};
use serde::{Deserialize, Serialize};

use crate::{ParticleAsset, ParticlePlayer};

/// Plays a file for 3D cameras. A profile is compiled for a 3D emitter.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(ParticlePlayer)]
pub struct Particles3d(pub Handle<ParticleAsset>);

/// Plays a file for 2D cameras, among the sprites at its z. A profile is compiled for a 2D emitter.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(ParticlePlayer)]
pub struct Particles2d(pub Handle<ParticleAsset>);

/// How an entity plays. Changes apply at once.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// Whether it stands still.
    pub paused: bool,
    /// A factor on virtual time. Default: 1.
    pub speed: f32,
    /// A factor on every rate and scheduled burst, for a quality setting. Default: 1.
    pub emission_scale: f32,
    /// Chooses the random values, and 0 gives the file's own. With `None`, the default, each entity plays a
    /// [variation](crate::NextVariation) of its own, unless it plays a Perro scene or its [`ProfileSettings`] have a seed
    /// other than the default.
    pub seed: Option<u32>,
    /// Where its particles are computed.
    pub simulation: Simulation,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, emission_scale: 1.0, seed: None, simulation: Simulation::default() }
    }
}

impl Playback {
    /// Sets [`paused`](field@Self::paused). An entity that starts paused shows its frame at time 0.
    #[must_use]
    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Sets [`emission_scale`](field@Self::emission_scale).
    #[must_use]
    pub fn emission_scale(self, emission_scale: f32) -> Self {
        Self { emission_scale, ..self }
    }

    /// Sets [`speed`](field@Self::speed).
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`seed`](field@Self::seed).
    #[must_use]
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets [`simulation`](field@Self::simulation).
    #[must_use]
    pub fn simulation(self, simulation: Simulation) -> Self {
        Self { simulation, ..self }
    }
}

/// Where particles are computed. An emitter that cannot go on the GPU stays on the CPU, and the log and its `cpu_reason` say why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Simulation {
    /// On the GPU where an emitter's `sim_mode` asks for that, and otherwise on the CPU.
    #[default]
    AsFileSays,
    /// On the CPU.
    Cpu,
    /// On the GPU.
    Gpu,
}

impl From<Simulation> for SimMode {
    fn from(simulation: Simulation) -> Self {
        match simulation {
            Simulation::AsFileSays => Self::Default,
            Simulation::Cpu => Self::Cpu,
            Simulation::Gpu => Self::Gpu,
        }
    }
}

/// The emitter for a lone profile. An effect's blocks have their own settings, so it takes only `tint` from here, and
/// logs a warning if anything else is set.
///
/// A new `tint` applies at once and a new `spawn_rate` to later births. Any other change starts the emitter again.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileSettings(pub EmitterSettings);

/// Multiplies the colour and the alpha of every particle, live ones included.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ParticleTint(pub Color);

/// Says that this frame's move is a jump, which leaves no particles along the way and gives them no velocity.
///
/// Insert it with the new `Transform`, on the entity or on any ancestor. The plugin removes it after one frame.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[component(storage = "SparseSet")]
pub struct Teleported;

/// Despawns the entity and its children once it has finished, or as soon as it is known that it cannot start.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct DespawnWhenFinished;
