//! The built-in motions. `lower::presets` has their formulas.

/// What a preset does with one of its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Parameter {
    AngularVelocity,
    Radius,
    Amplitude,
    Frequency,
}

impl Parameter {
    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::AngularVelocity => "angular velocity",
            Self::Radius => "radius",
            Self::Amplitude => "amplitude",
            Self::Frequency => "frequency",
        }
    }

    /// Whether a negative value means something. The others lose their sign.
    pub fn is_signed(self) -> bool {
        self == Self::AngularVelocity
    }
}

table! {
    /// A built-in motion. Its name ignores letter case.
    Preset { parameters: &'static [Parameter] }
    /// No motion, which is the default. `speed` then moves nothing.
    None "none" &[];
    /// A straight line at the particle's velocity.
    Ballistic "ballistic" &[];
    /// A circle about the Y axis. In 2D, a spiral that widens with age.
    Spiral "spiral" &[Parameter::AngularVelocity, Parameter::Radius];
    /// A circle about the Y axis, with a phase that does not follow the lifetime. Nothing in 2D.
    OrbitY "orbit_y" &[Parameter::AngularVelocity, Parameter::Radius];
    /// A smooth wander. In 2D it also rises at `vel_y`.
    NoiseDrift "noise_drift" &[Parameter::Amplitude, Parameter::Frequency];
    /// An evenly filled disk in XZ that grows with age. In 2D, a fixed scatter.
    FlatDisk "flat_disk" &[Parameter::Radius];
}
