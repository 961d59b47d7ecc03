//! How far an emitter or an effect has got, and how fast it goes.

use crate::{EmitterError, error::non_negative};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// No frame has been computed yet. Whatever changes now holds from the very start.
    Ready,
    Playing,
    JustFinished,
    Finished,
}

impl Phase {
    /// The phase after a frame that has left nothing alive and nothing to come, or has not.
    pub fn next(self, is_over: bool) -> Self {
        match (is_over, self.is_finished()) {
            (false, _) => Self::Playing,
            (true, false) => Self::JustFinished,
            (true, true) => Self::Finished,
        }
    }

    /// The same, but having finished once already if it had `before`.
    pub fn after(self, before: Self) -> Self {
        if before.is_finished() && self.is_finished() { Self::Finished } else { self }
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::JustFinished | Self::Finished)
    }
}

/// How the time of an emitter or an effect follows the game's.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Whether it stands still.
    pub paused: bool,
    scale: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, scale: 1.0 }
    }
}

impl Pace {
    /// Sets the factor on each step.
    pub fn set_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        non_negative("the time scale", scale.into()).map(|_| self.scale = scale)
    }

    #[inline]
    pub(crate) fn apply(self, dt: f64) -> f64 {
        if self.paused { 0.0 } else { dt * f64::from(self.scale) }
    }
}
