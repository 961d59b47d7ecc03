//! Many births at one moment.

use serde::{Deserialize, Serialize};

/// Some particles born at once, perhaps again and again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Burst {
    /// How many are born each time.
    pub count: u32,
    /// Seconds from the emitter's start to the first time.
    pub at: f64,
    /// How many more times there are after the first, or [`Burst::FOREVER`].
    pub repeat: u32,
    /// Seconds from one time to the next.
    pub every: f64,
}

impl Burst {
    /// A `repeat` that never runs out.
    pub const FOREVER: u32 = u32::MAX;

    /// The least `every` of a burst that repeats, and the least `duration` of an emitter that loops.
    pub const MIN_INTERVAL: f64 = 0.001;

    /// `count` particles, once, at the start.
    pub fn new(count: u32) -> Self {
        Self { count, ..Self::default() }
    }

    /// The count that a formula's result stands for: the nearest whole number that a file could ask for.
    #[doc(hidden)]
    pub fn count_for(number: f32) -> u32 {
        (number.round() as u32).min(crate::EmitterSettings::DEFAULT_MAX_PARTICLES)
    }

    /// The same, this many seconds after the start.
    #[must_use]
    pub fn at(self, at: f64) -> Self {
        Self { at, ..self }
    }

    /// The same, and then `repeat` more times, `every` seconds apart.
    #[must_use]
    pub fn repeating(self, repeat: u32, every: f64) -> Self {
        Self { repeat, every, ..self }
    }
}
