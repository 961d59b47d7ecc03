//! Two dimensions or three.

use serde::{Deserialize, Serialize};

/// Which kind of emitter a profile is compiled for. Presets and random values differ between the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dimension {
    /// z is 0, and by default particles follow the emitter's present transform.
    #[serde(rename = "2d")]
    Two,
    /// By default, particles stay where the emitter was at their birth.
    #[default]
    #[serde(rename = "3d")]
    Three,
}

impl Dimension {
    /// Whether it is [`Dimension::Two`].
    pub fn is_2d(self) -> bool {
        self == Self::Two
    }
}
