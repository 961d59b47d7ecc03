//! Where an emitter is.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::quaternion;

/// An emitter's place in the world. A `Vec3` or a `Vec2` converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Transform {
    /// Where it is.
    pub position: Vec3,
    /// Which way it faces. The emitter normalises it.
    pub rotation: Quat,
    /// Scales places, speeds and sizes, and mirrors the axes where it is negative.
    ///
    /// Where it is uneven, a 2D sprite's width follows x and its height y, and a 3D sprite follows the middle of the three.
    pub scale: Vec3,
}

impl Transform {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// A 3D place.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation, ..Self::IDENTITY }
    }

    /// A 2D place, turned counter-clockwise by `angle` radians.
    pub fn new_2d(position: Vec2, angle: f32) -> Self {
        Self::new(position.extend(0.0), Quat::from_array(quaternion::about(2, angle)))
    }

    /// The same place with another scale.
    #[must_use]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Transform {
    fn from(position: Vec3) -> Self {
        Self { position, ..Self::IDENTITY }
    }
}

impl From<Vec2> for Transform {
    fn from(position: Vec2) -> Self {
        position.extend(0.0).into()
    }
}
