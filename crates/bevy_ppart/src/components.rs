//! What a game puts on an entity, and the event that it gets back.

use std::collections::BTreeMap;

use bevy::prelude::*;
use ppart::{EmitterSettings, ParamValue, SimMode};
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

/// Values for the file's `param`s, by name. The others have their defaults.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct ParticleParams(pub(crate) BTreeMap<String, Vec<f32>>);

impl ParticleParams {
    /// Sets a param to an `f32`, a vector, or an array such as a colour's.
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) {
        let value = value.into();
        match self.0.get_mut(name) {
            Some(parts) => value.parts().clone_into(parts),
            None => _ = self.0.insert(name.into(), value.parts().into()),
        }
    }

    /// The same, for spawning.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.set(name, value);
        self
    }

    /// The numbers of a param that has been set.
    pub fn get(&self, name: &str) -> Option<&[f32]> {
        self.0.get(name).map(Vec::as_slice)
    }
}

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
    /// Varies the random values. With 0, the default, they are the file's own.
    pub seed: u32,
    /// Where its particles are computed.
    pub simulation: Simulation,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, emission_scale: 1.0, seed: 0, simulation: Simulation::default() }
    }
}

impl Playback {
    /// Sets [`speed`](field@Self::speed).
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`seed`](field@Self::seed).
    #[must_use]
    pub fn seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`simulation`](field@Self::simulation).
    #[must_use]
    pub fn simulation(self, simulation: Simulation) -> Self {
        Self { simulation, ..self }
    }
}

/// Where particles are computed. An emitter that cannot go on the GPU stays on the CPU, and the log says why.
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

/// The emitter for a lone profile. An effect's blocks have their own settings, so it ignores this.
///
/// A new `spawn_rate` applies to later births, and any other change starts the emitter again.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileSettings(pub EmitterSettings);

/// Despawns the entity and its children once it has finished.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct DespawnWhenFinished;

/// An entity's last particle has died, and no more are due. It is triggered on the entity before any despawning, and
/// is also written as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParticlesFinished {
    /// The entity that was playing.
    pub entity: Entity,
}
