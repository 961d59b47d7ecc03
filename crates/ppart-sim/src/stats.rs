//! Counts for a debug overlay or a test.

use serde::{Deserialize, Serialize};

/// Counts that describe an emitter's last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Particles alive, drawn or not.
    pub live: usize,
    /// Live particles left out of the instances because their position, size or angle is not finite.
    pub non_finite: usize,
    /// Births since the emitter started, with those that a seek or a long step passed over.
    pub births: u64,
    /// How many of those were skipped because `max_particles` were alive.
    pub skipped_births: u64,
}

impl std::iter::Sum for Stats {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self {
            live: sum.live + one.live,
            non_finite: sum.non_finite + one.non_finite,
            births: sum.births.saturating_add(one.births),
            skipped_births: sum.skipped_births.saturating_add(one.skipped_births),
        })
    }
}
