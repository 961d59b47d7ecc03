//! What a scale does to an emitter.

use std::array;

use ppart_ir::PosePart;

use crate::quaternion::{self, UPRIGHT};

/// A matrix that acts in an emitter's own frame, before its rotation.
///
/// A scale alone cannot say what an uneven scale does to a child that is turned, which is stretched along its parent's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// Its diagonal.
    pub scale: [f32; 3],
    /// Its other entries, in the order of [`PosePart::SKEWS`].
    pub skew: [f32; 6],
}

impl Stretch {
    /// The one that changes nothing.
    pub const NONE: Self = Self { scale: [1.0; 3], skew: [0.0; 6] };

    /// Where it takes the axis with this index.
    #[inline]
    pub fn image(&self, axis: usize) -> [f32; 3] {
        let ([x, y, z], [xy, yx, xz, zx, yz, zy]) = (self.scale, self.skew);
        [[x, yx, zx], [xy, y, zy], [xz, yz, z]][axis]
    }

    /// A vector after it.
    #[inline]
    pub fn apply(&self, vector: [f32; 3]) -> [f32; 3] {
        let mut stretched: [f32; 3] = array::from_fn(|axis| self.scale[axis] * vector[axis]);
        if self.skew == [0.0; 6] {
            return stretched;
        }
        for (&(row, column), entry) in
            PosePart::SKEWS.iter().zip(self.skew).filter(|(_, entry)| *entry != 0.0)
        {
            stretched[row] += entry * vector[column];
        }
        stretched
    }

    /// The stretch of a child that has this one and `rotation` of its own, under a parent that has `outer`.
    #[must_use]
    pub fn within(&self, rotation: [f32; 4], outer: &Self) -> Self {
        let [x, y, z] = outer.scale;
        let is_flat = rotation[..2] == [0.0; 2];
        // Where the two commute there is no need to turn, which would round.
        let commutes = rotation == UPRIGHT || outer.skew == [0.0; 6] && x == y && (y == z || is_flat);
        let back = [rotation[0], rotation[1], rotation[2], -rotation[3]];
        let images: [[f32; 3]; 3] = array::from_fn(|axis| match commutes {
            true => outer.apply(self.image(axis)),
            false => quaternion::rotate(back, outer.apply(quaternion::rotate(rotation, self.image(axis)))),
        });
        let finite = |entry: f32| if entry.is_nan() { 0.0 } else { entry.clamp(f32::MIN, f32::MAX) + 0.0 };
        Self {
            scale: array::from_fn(|axis| finite(images[axis][axis])),
            skew: PosePart::SKEWS.map(|(row, column)| finite(images[column][row])),
        }
    }
}

impl From<[f32; 3]> for Stretch {
    fn from(scale: [f32; 3]) -> Self {
        Self { scale, ..Self::NONE }
    }
}
