//! Why an emitter refused a call.

use std::fmt;

use ppart_asset::EmitterSettings;

/// An argument or a setting that an emitter cannot use. The call that returned it changed nothing.
///
/// `Debug` prints the same prose as `Display`, so `unwrap` and `?` in `main` explain themselves.
#[derive(Clone, PartialEq, thiserror::Error)]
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

    /// Getting to a time would take more work than one call may: two thousand million ticks of single particles.
    /// An emitter counts as 100 particles, and a tick of over 500 operations as several.
    #[error(
        "getting there means replaying {seconds:.1} s, which is too much for one call; get there in shorter steps"
    )]
    #[non_exhaustive]
    TooMuchToReplay {
        /// How much would have to be replayed.
        seconds: f64,
    },

    /// A vector or a colour had a part that was infinite or NaN.
    #[error("{name} must be finite")]
    #[non_exhaustive]
    NotFinite {
        /// What it was for.
        name: &'static str,
    },

    /// A setting cannot be used.
    #[error("{reason}")]
    #[non_exhaustive]
    BadSetting {
        /// What it must be.
        reason: &'static str,
    },

    /// The call needs a setting that the emitter was made without.
    #[error("this needs an emitter that has `{setting}` in its settings")]
    #[non_exhaustive]
    NotEnabled {
        /// The setting.
        setting: &'static str,
    },

    /// There is no room to add a particle.
    #[error("the emitter already has its {max_particles} particles; remove one, or raise max_particles")]
    #[non_exhaustive]
    PoolFull {
        /// The emitter's limit.
        max_particles: u32,
    },

    /// No `param` has that name.
    #[error("there is no param `{name}`; {}", if known.is_empty() { "the file declares none".into() } else { format!("the params are {}", known.join(", ")) })]
    #[non_exhaustive]
    UnknownParam {
        /// The name.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },

    /// A `param` was given the wrong number of parts.
    #[error("the param `{name}` has {wanted} part{}, but was given {given}", if *wanted == 1 { "" } else { "s" })]
    #[non_exhaustive]
    WrongParamSize {
        /// Its name.
        name: String,
        /// How many it has.
        wanted: usize,
        /// How many it was given.
        given: usize,
    },

    /// The profile had to be compiled again for these settings, and that failed.
    #[error("the profile cannot be compiled for these settings: {reason}")]
    #[non_exhaustive]
    Uncompilable {
        /// Why not.
        reason: String,
    },
    /// An emitter on the GPU was given a rate that needs larger buffers than the device has.
    #[error(
        "that rate needs room for {needed} particles, and this device's buffers hold {room}; lower it, or ask for a device with higher limits"
    )]
    #[non_exhaustive]
    TooLargeForGpu {
        /// How many it would have alive.
        needed: usize,
        /// How many fit.
        room: usize,
    },

    /// The allocator refused the memory that the particles need.
    #[error(
        "the particles need about {} MiB more memory, which the system will not give; lower the rate, the counts or max_particles",
        bytes >> 20
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// About how much that is.
        bytes: u64,
    },
}

impl fmt::Debug for EmitterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The error for a profile that cannot be built for an emitter's settings.
pub fn uncompilable(reason: impl ToString) -> EmitterError {
    EmitterError::Uncompilable { reason: reason.to_string() }
}

pub(crate) fn finite(name: &'static str, parts: &[f32]) -> Result<(), EmitterError> {
    if parts.iter().all(|part| part.is_finite()) { Ok(()) } else { Err(EmitterError::NotFinite { name }) }
}

/// Passes a finite number that is zero or more.
pub(crate) fn non_negative(name: &'static str, value: f64) -> Result<f64, EmitterError> {
    if value >= 0.0 && value.is_finite() { Ok(value) } else { Err(EmitterError::OutOfRange { name, value }) }
}
