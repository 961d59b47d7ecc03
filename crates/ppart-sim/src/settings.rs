//! How an emitter plays its profile.

use serde::{Deserialize, Serialize};

use crate::{EmitterError, error::non_negative};

/// How an emitter plays its profile. The defaults are Perro's.
///
/// Start from [`EmitterSettings::default`], and chain the methods or assign the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EmitterSettings {
    /// An inactive emitter shows nothing, and its time stands still. Default: `true`.
    pub active: bool,
    /// Whether it emits for ever, or for one longest lifetime. Default: `true`.
    pub looping: bool,
    /// Whether a looping emitter starts as if it had been running for one longest lifetime. Default: `false`.
    pub prewarm: bool,
    /// Births a second. Default: 256.
    pub spawn_rate: f32,
    /// Chooses the random values. Default: 1.
    pub seed: u32,
    /// What the profile's `params[i]` read. Default: none, so that each reads 0.
    pub params: Vec<f32>,
    /// The most particles alive at once. Default: 4,194,304.
    pub max_particles: u32,
    /// How many seconds `prev_x`, `prev_y` and `prev_z` look back. Set it to make a profile that reads them
    /// look the same at every frame rate. Default: `None`, the length of the last step.
    pub fixed_dt: Option<f32>,
    /// How a renderer should draw the particles. The simulation does not read it.
    pub render_mode: RenderMode,
    /// Where the effect would like to be simulated. It is a preference: an emitter runs on the CPU.
    pub sim_mode: SimMode,
}

/// How a renderer should draw a 3D emitter's particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RenderMode {
    /// Squares that face the camera.
    #[default]
    Billboard,
    /// One pixel each.
    Point,
}

/// Where an effect would like to be simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SimMode {
    /// Wherever the host chooses.
    #[default]
    Default,
    /// On the CPU.
    Cpu,
    /// Shared between the CPU and the GPU.
    Hybrid,
    /// On the GPU.
    Gpu,
}

impl Default for EmitterSettings {
    fn default() -> Self {
        Self {
            active: true,
            looping: true,
            prewarm: false,
            spawn_rate: 256.0,
            seed: 1,
            params: Vec::new(),
            max_particles: 1 << 22,
            fixed_dt: None,
            render_mode: RenderMode::default(),
            sim_mode: SimMode::default(),
        }
    }
}

macro_rules! setters {
    ($($field:ident: $ty:ty),+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: $ty) -> Self {
            self.$field = $field.into();
            self
        }
    )+};
}

impl EmitterSettings {
    /// The most params that an emitter takes.
    pub const MAX_PARAMS: usize = 4096;

    setters!(
        active: bool, looping: bool, prewarm: bool, spawn_rate: f32, seed: u32, params: impl Into<Vec<f32>>,
        max_particles: u32, fixed_dt: f32, render_mode: RenderMode, sim_mode: SimMode
    );

    pub(crate) fn check(&self) -> Result<(), EmitterError> {
        non_negative("fixed_dt", self.fixed_dt.unwrap_or(0.0).into())?;
        check_params(0, &self.params)
    }
}

/// Checks params that will be stored from index `first` on.
pub(crate) fn check_params(first: usize, params: &[f32]) -> Result<(), EmitterError> {
    if first.saturating_add(params.len()) > EmitterSettings::MAX_PARAMS {
        return Err(EmitterError::TooManyParams);
    }
    match params.iter().position(|value| !value.is_finite()) {
        Some(bad) => Err(EmitterError::ParamNotFinite { index: first + bad, value: params[bad] }),
        None => Ok(()),
    }
}
