//! The numbers that some looks need for each particle, and where each of them is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Which numbers each particle has beside its instance. They follow one another in the order of these fields, and are padded
/// to a multiple of three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Extras {
    /// How many vectors in world space say how it lies.
    ///
    /// Two are the bottom and the left edge of a quad, and three are the X, Y and Z of a mesh. They are in the `size_unit`,
    /// and have the particle's size, rotation and mirroring in them. One is the unit normal of a ribbon's point.
    pub axes: u8,
    /// Whether it has red, green and blue of its own in place of the look's `emissive`.
    pub emissive: bool,
    /// Whether it has its own `intensity`.
    pub intensity: bool,
    /// Whether it has a share, from 0 to 1, of the next cell to blend in.
    pub frame_blend: bool,
    /// How many numbers it hands to the look's `paint`.
    pub paint: u8,
}

impl Extras {
    /// Where the numbers of each field are among a particle's, in the order of the fields.
    #[inline]
    pub fn ranges(self) -> [Range<usize>; 5] {
        let counts = [
            3 * self.axes,
            3 * u8::from(self.emissive),
            self.intensity.into(),
            self.frame_blend.into(),
            self.paint,
        ];
        let mut end = 0;
        counts.map(|count| {
            let start = end;
            end += usize::from(count);
            start..end
        })
    }

    /// The numbers for each particle, with the padding.
    #[inline]
    pub fn stride(self) -> usize {
        self.ranges()[4].end.next_multiple_of(3)
    }
}
