//! The keys of a profile.

use std::f32::consts::{FRAC_PI_3, PI, TAU};

/// What a key takes, and its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The name of a [`Preset`](super::Preset).
    Preset,
    /// An expression that may read any input.
    Expression,
    /// A constant.
    Number(f32),
    /// Three constants, or two with z = 0. The default is zero.
    Vector,
    /// Three constants. The default is zero.
    Rgb,
    /// Four constants, or three for an opaque colour.
    Rgba([f32; 4]),
}

table! {
    /// A key of a profile. Keys ignore letter case.
    Key { shape: Shape }
    /// The built-in motion.
    Preset "preset" Shape::Preset;
    /// The preset's first parameter.
    PresetParamA "preset_param_a" Shape::Number(1.0);
    /// The preset's second parameter.
    PresetParamB "preset_param_b" Shape::Number(1.0);
    /// No preset reads it.
    PresetParamC "preset_param_c" Shape::Number(0.0);
    /// No preset reads it.
    PresetParamD "preset_param_d" Shape::Number(0.0);
    /// Added to the x that the preset and the force give.
    X "x" Shape::Expression;
    /// Added to the y that the preset and the force give.
    Y "y" Shape::Expression;
    /// Added to the z that the preset and the force give. Ignored in 2D.
    Z "z" Shape::Expression;
    /// The shortest life in seconds; at least 0.001.
    LifetimeMin "lifetime_min" Shape::Number(0.6);
    /// The longest life in seconds; at least `lifetime_min`.
    LifetimeMax "lifetime_max" Shape::Number(1.4);
    /// The lowest `speed`; at least 0.
    SpeedMin "speed_min" Shape::Number(1.0);
    /// The highest `speed`; at least `speed_min`.
    SpeedMax "speed_max" Shape::Number(3.0);
    /// How widely `dir` varies: up to pi in 3D, and up to tau in 2D.
    Spread "spread_radians" Shape::Number(FRAC_PI_3);
    /// The width in screen pixels; at least 1.
    Size "size" Shape::Number(6.0);
    /// The lowest factor on `size`; at least 0.01.
    SizeMin "size_min" Shape::Number(0.65);
    /// The highest factor on `size`; at least `size_min`.
    SizeMax "size_max" Shape::Number(1.35);
    /// A constant acceleration. It sets `force_x`, `force_y` and `force_z`, and the later line wins.
    Force "force" Shape::Vector;
    /// The force along x.
    ForceX "force_x" Shape::Number(0.0);
    /// The force along y.
    ForceY "force_y" Shape::Number(0.0);
    /// The force along z. Ignored in 2D.
    ForceZ "force_z" Shape::Number(0.0);
    /// The colour at birth, each part in 0..1.
    ColorStart "color_start" Shape::Rgba([1.0, 1.0, 1.0, 1.0]);
    /// The colour at death, each part in 0..1.
    ColorEnd "color_end" Shape::Rgba([1.0, 0.4, 0.1, 0.0]);
    /// Added to red, green and blue when drawn. Ignored in 2D.
    Emissive "emissive" Shape::Rgb;
    /// Radians a second. In 3D it swings the position about the Y axis; in 2D it turns the sprite.
    Spin "spin" Shape::Number(0.0);
}

impl Key {
    /// The parts of [`Key::Force`].
    pub const FORCES: [Self; 3] = [Self::ForceX, Self::ForceY, Self::ForceZ];

    /// The key that a file's spelling means, in any letter case.
    pub fn written(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(text))
    }

    /// The least value that it may have, where a smaller one is raised to that.
    pub fn floor(self) -> Option<f32> {
        match self {
            Self::LifetimeMin => Some(0.001),
            Self::SpeedMin | Self::Spread => Some(0.0),
            Self::Size => Some(1.0),
            Self::SizeMin => Some(0.01),
            _ => None,
        }
    }

    /// The `_max` key of a `_min` key.
    pub fn upper_end(self) -> Option<Self> {
        match self {
            Self::LifetimeMin => Some(Self::LifetimeMax),
            Self::SpeedMin => Some(Self::SpeedMax),
            Self::SizeMin => Some(Self::SizeMax),
            _ => None,
        }
    }

    /// The most that [`Key::Spread`] may be.
    pub fn widest_spread(two_d: bool) -> f32 {
        if two_d { TAU } else { PI }
    }
}

impl Shape {
    /// The parts of the default value.
    pub fn default_parts(&self) -> &[f32] {
        match self {
            Self::Preset | Self::Expression => &[],
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vector | Self::Rgb => &[0.0; 3],
            Self::Rgba(parts) => parts,
        }
    }
}
