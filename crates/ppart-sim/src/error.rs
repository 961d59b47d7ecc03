//! Why an emitter refused a call.

use crate::EmitterSettings;

/// An argument or a setting that an emitter cannot use. The call that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EmitterError {
    /// A time, a step or a rate was negative, infinite or NaN.
    #[error("{name} is {value}; it must be a finite number, zero or more")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number was for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A param was infinite or NaN.
    #[error("params[{index}] is {value}; it must be a finite number")]
    #[non_exhaustive]
    ParamNotFinite {
        /// Which param.
        index: usize,
        /// The number.
        value: f32,
    },
    /// There were more params than [`EmitterSettings::MAX_PARAMS`].
    #[error("an emitter takes at most {} params", EmitterSettings::MAX_PARAMS)]
    TooManyParams,
    /// A transform had a part that was not finite, or a rotation of zero length.
    #[error("the transform must be finite, with a rotation whose length is not zero")]
    BadTransform,
    /// The rate and the profile's longest lifetime need more particles than the emitter may hold.
    #[error(
        "a spawn rate of {spawn_rate:?} with lifetimes up to {lifetime_max:?} s needs room for {needed:?} particles, \
         but max_particles is {max_particles}; lower the rate or raise max_particles"
    )]
    #[non_exhaustive]
    TooManyParticles {
        /// Births a second.
        spawn_rate: f32,
        /// The profile's longest lifetime.
        lifetime_max: f32,
        /// The budget that those two give.
        needed: f32,
        /// The emitter's limit.
        max_particles: u32,
    },
    /// The emitter's clock cannot go this far and still tell its births apart.
    #[error(
        "time {time:?} s is past this emitter's limit of {limit:?} s; restart it, or seek to an earlier time"
    )]
    #[non_exhaustive]
    TooLate {
        /// The time asked for.
        time: f64,
        /// The latest time at the present rate.
        limit: f64,
    },
}

/// Passes a finite number that is zero or more.
pub(crate) fn non_negative(name: &'static str, value: f64) -> Result<f64, EmitterError> {
    if value >= 0.0 && value.is_finite() { Ok(value) } else { Err(EmitterError::OutOfRange { name, value }) }
}
