//! A position, a rotation and a scale, as the game gives them.
//!
//! The arithmetic is on plain arrays, because glam's own takes a different order on each instruction set.

use std::array;

use bytemuck::{Pod, Zeroable};
use ppart_asset::quaternion::{UPRIGHT, dot, normalized};

/// A valid `Transform`, whose rotation has a length of 1.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Place {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Place {
    pub const IDENTITY: Self = Self { position: [0.0; 3], rotation: UPRIGHT, scale: [1.0; 3] };

    /// Whether two are the same in every bit, apart from their positions.
    #[inline]
    pub fn is_turned_as(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self)[size_of_val(&self.position)..]
            == bytemuck::bytes_of(other)[size_of_val(&self.position)..]
    }

    /// The place a fraction `weight` of the way to `to`. An axis that is mirrored on the way flips at once, and does not
    /// shrink to nothing first.
    #[inline(always)]
    pub fn towards(&self, to: &Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let mut rotation = self.rotation;
        if rotation != to.rotation {
            let shorter_way = if dot(rotation, to.rotation) < 0.0 { -1.0 } else { 1.0 };
            rotation =
                normalized(array::from_fn(|part| mix(rotation[part], to.rotation[part] * shorter_way)));
        }
        Self {
            position: array::from_fn(|axis| mix(self.position[axis], to.position[axis])),
            rotation,
            scale: array::from_fn(|axis| mix(self.scale[axis].copysign(to.scale[axis]), to.scale[axis])),
        }
    }
}
