//! How an emitter plays its profile.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Burst, RenderMode, SimMode, Sort, Space};

/// How an emitter plays its profile. The defaults are Perro's.
///
/// Start from [`EmitterSettings::default`], and chain the methods or assign the fields.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EmitterSettings {
    /// An inactive emitter shows nothing, and its time stands still. Default: `true`.
    pub active: bool,
    /// Whether it emits for ever. If not, it emits for its `duration`, or else for one longest lifetime.
    /// Default: `true`.
    pub looping: bool,
    /// Whether a looping emitter starts as if it had been running for one longest lifetime. Default: `false`.
    pub prewarm: bool,
    /// Births a second. Default: 256.
    pub spawn_rate: f32,
    /// Further births for each unit that it travels, evenly spaced along its path. A teleport makes none. Default: 0.
    pub spawn_per_distance: f32,
    /// Chooses the random values. Default: 1.
    pub seed: u32,
    /// The profile's params, by slot. Those left out read a `param`'s default, or else 0.
    pub params: Vec<f32>,
    /// The most particles alive at once. Default: 4,194,304.
    pub max_particles: u32,
    /// How many seconds `prev_x`, `prev_y` and `prev_z` look back. Set it to make a profile that reads them
    /// look the same at every frame rate. Default: `None`, the length of the last step.
    pub fixed_dt: Option<f32>,
    /// How a renderer should draw the particles. The simulation does not read it.
    pub render_mode: RenderMode,
    /// Where the effect would like to be simulated. It is a preference, which `gpu::Simulator::adopt` follows.
    pub sim_mode: SimMode,
    /// Seconds before it starts. Its other times count from there. Default: 0.
    pub start: f64,
    /// How long it emits. A looping emitter plays its bursts again each time this has passed.
    pub duration: Option<f64>,
    /// When every particle vanishes and the emitter finishes.
    pub end: Option<f64>,
    /// Births beside the steady ones.
    pub bursts: Vec<Burst>,
    /// Makes `max_particles` a fixed pool that skips births while it is full. Otherwise, settings that need more
    /// are an error. Default: `false`.
    pub skip_when_full: bool,
    /// Default: `None`, which is [`Space::World`] in 3D and [`Space::Local`] in 2D.
    pub space: Option<Space>,
    /// An acceleration in world space, which neither the emitter's rotation nor `spin` turns.
    pub gravity: Vec3,
    /// How much of the emitter's velocity a particle is born with. Default: 0.
    pub inherit_velocity: f32,
    /// A box in world space. A particle that leaves it dies, unless its profile has `recycle`.
    pub bounds: Option<Bounds>,
    /// How far past the bounds a particle may go on each axis.
    pub bounds_margin: Vec3,
    /// Whether a renderer should draw nothing outside the bounds. The simulation does not read it.
    pub clip: bool,
    /// Among an effect's emitters, a higher one is drawn later. Default: 0.
    pub order: i32,
    /// The order of its instances.
    pub sort: Sort,
    /// A factor on each particle's red, green, blue and alpha. Default: ones.
    pub tint: [f32; 4],
    /// Whether it reports deaths and collisions. Default: `false`.
    pub events: bool,
    /// Whether the game may add, edit and remove single particles, and set hooks. Default: `false`.
    pub editable: bool,
}

impl Default for EmitterSettings {
    fn default() -> Self {
        Self {
            active: true,
            looping: true,
            prewarm: false,
            spawn_rate: 256.0,
            spawn_per_distance: 0.0,
            seed: 1,
            params: Vec::new(),
            max_particles: Self::DEFAULT_MAX_PARTICLES,
            fixed_dt: None,
            render_mode: RenderMode::default(),
            sim_mode: SimMode::default(),
            start: 0.0,
            duration: None,
            end: None,
            bursts: Vec::new(),
            skip_when_full: false,
            space: None,
            gravity: Vec3::ZERO,
            inherit_velocity: 0.0,
            bounds: None,
            bounds_margin: Vec3::ZERO,
            clip: false,
            order: 0,
            sort: Sort::None,
            tint: [1.0; 4],
            events: false,
            editable: false,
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

    /// The default of `max_particles`, and the most that a file can ask for.
    pub const DEFAULT_MAX_PARTICLES: u32 = 1 << 22;

    /// The most bursts that an emitter takes.
    pub const MAX_BURSTS: usize = 256;

    setters!(
        active: bool, looping: bool, prewarm: bool, spawn_rate: f32, spawn_per_distance: f32, seed: u32, params: impl Into<Vec<f32>>,
        max_particles: u32, fixed_dt: f32, render_mode: RenderMode, sim_mode: SimMode, start: f64, duration: f64,
        end: f64, bursts: impl Into<Vec<Burst>>, skip_when_full: bool, space: Space, gravity: Vec3,
        inherit_velocity: f32, bounds: Bounds, bounds_margin: Vec3, clip: bool, order: i32, sort: Sort,
        tint: [f32; 4], events: bool, editable: bool
    );

    /// A one-shot that has these bursts and no steady births.
    pub fn bursting(bursts: impl Into<Vec<Burst>>) -> Self {
        Self::default().looping(false).spawn_rate(0.0).bursts(bursts)
    }
}
