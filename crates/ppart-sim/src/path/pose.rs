//! A position with a rotation.
//!
//! The arithmetic is on plain arrays, because glam's own takes a different order on each instruction set.

use std::array;

use ppart_asset::quaternion::{dot, normalized};

/// A position and a unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

/// How two poses differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PoseChange {
    None,
    Moved,
    /// The rotations differ, and the positions may too.
    Turned,
}

impl Pose {
    pub const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    /// Where the rotation starts among the [`words`](Self::words).
    pub const FIRST_ROTATION_WORD: usize = 3;

    #[inline]
    pub fn is_upright(&self) -> bool {
        self.rotation[..3] == [0.0; 3]
    }

    /// The bits of its position and then of its rotation.
    #[inline]
    pub fn words(&self) -> [u32; 7] {
        let ([x, y, z], [i, j, k, w]) = (self.position, self.rotation);
        [x, y, z, i, j, k, w].map(f32::to_bits)
    }

    #[inline]
    pub fn change_to(&self, other: &Self) -> PoseChange {
        if self.rotation != other.rotation {
            PoseChange::Turned
        } else if self.position != other.position {
            PoseChange::Moved
        } else {
            PoseChange::None
        }
    }

    /// The pose a fraction `weight` of the way to `to`.
    pub fn towards(&self, to: &Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let mut rotation = self.rotation;
        if rotation != to.rotation {
            let shorter_way = if dot(rotation, to.rotation) < 0.0 { -1.0 } else { 1.0 };
            rotation =
                normalized(array::from_fn(|part| mix(rotation[part], to.rotation[part] * shorter_way)));
        }
        Self { position: array::from_fn(|axis| mix(self.position[axis], to.position[axis])), rotation }
    }
}
