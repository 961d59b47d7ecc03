//! What ppart is measured against. `cargo bench -p ppart-bench` runs the comparison, and this crate's tests
//! check that every contestant does the same work.

#![forbid(unsafe_code)]

pub mod expressions;
pub mod scalar;
pub mod stepped;
pub mod straight_line;

use std::fmt;

use ppart::{
    Backend, Compiler, Emitter, EmitterSettings, Profile, Transform,
    glam::{Quat, Vec3},
};

/// The length of a frame in seconds.
pub const DT: f64 = 1.0 / 60.0;

/// What `params[i]` read.
pub const PARAMS: [f32; 4] = [1.0, 0.5, 0.8, 0.2];

/// Where whatever moves is at a time: on its way round a circle, facing ahead.
pub fn place(time: f64) -> Transform {
    let turn = Quat::from_rotation_y((time % std::f64::consts::TAU) as f32);
    Transform::new(turn * Vec3::X * 2.0, turn)
}

/// One of the profiles in `fixtures/bench`, from plain to heavy.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Workload {
    Fountain,
    Torch,
    Vortex,
}

impl Workload {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Fountain, Self::Torch, Self::Vortex];

    /// The profile's text.
    pub fn text(self) -> &'static str {
        match self {
            Self::Fountain => include_str!("../../../fixtures/bench/fountain.ppart"),
            Self::Torch => include_str!("../../../fixtures/bench/torch.ppart"),
            Self::Vortex => include_str!("../../../fixtures/bench/vortex.ppart"),
        }
    }

    /// The shortest and longest lifetime.
    pub fn lifetimes(self) -> [f32; 2] {
        match self {
            Self::Fountain => [0.8, 1.6],
            Self::Torch => [0.5, 1.2],
            Self::Vortex => [0.9, 1.8],
        }
    }

    /// The rate that keeps about this many particles alive.
    pub fn rate(self, particles: usize) -> f32 {
        let [min, max] = self.lifetimes();
        particles as f32 / min.midpoint(max)
    }

    /// The profile, compiled.
    pub fn profile(self, backend: Backend) -> Profile {
        Compiler::new().backend(backend).compile("bench", self.text()).expect("the profile compiles")
    }

    /// Emitters at time 0, with about this many particles in all once they are in full flow.
    pub fn emitters(self, backend: Backend, particles: usize, emitters: u32) -> Vec<Emitter> {
        let profile = self.profile(backend);
        let settings = EmitterSettings::default()
            .spawn_rate(self.rate(particles / emitters as usize))
            .params(PARAMS)
            .max_particles(u32::MAX);
        (1..=emitters)
            .map(|seed| profile.emitter(settings.clone().seed(seed)).expect("the settings are valid"))
            .collect()
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A hand-written emitter with seed 1, at the origin.
pub trait HandWritten {
    /// Computes the next frame.
    fn advance(&mut self) -> &[ppart::Instance];
}
