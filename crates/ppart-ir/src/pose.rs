//! The numbers that say how an emitter is placed.

use crate::Axis;

/// One number of an emitter's pose.
///
/// An offset from the emitter is stretched, then rotated, and then added to the position. The stretch is a matrix that has
/// the scale on its diagonal and the skew elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PosePart {
    /// Where it is.
    Position(Axis),
    /// One of the four parts of its rotation.
    Rotation(u8),
    /// How far it turns a 2D sprite.
    Angle,
    /// How it stretches an axis.
    Scale(Axis),
    /// Its factor on a sprite's width, which is negative if it flips the sprite.
    Width,
    /// Its factor on a sprite's height.
    Height,
    /// One of the six [other entries](Self::SKEWS) of the stretch. They are zero unless an uneven scale acts on a turned
    /// emitter.
    Skew(u8),
}

impl PosePart {
    /// Every one. Those that change most often come first.
    #[rustfmt::skip]
    pub const ALL: [Self; 19] = {
        use Axis::{X, Y, Z};
        [
            Self::Position(X), Self::Position(Y), Self::Position(Z),
            Self::Rotation(0), Self::Rotation(1), Self::Rotation(2), Self::Rotation(3),
            Self::Angle,
            Self::Scale(X), Self::Scale(Y), Self::Scale(Z), Self::Width, Self::Height,
            Self::Skew(0), Self::Skew(1), Self::Skew(2), Self::Skew(3), Self::Skew(4), Self::Skew(5),
        ]
    };

    /// The row and the column of each skew. The first two are all that 2D has.
    pub const SKEWS: [(usize, usize); 6] = [(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)];

    /// Its place in [`ALL`](Self::ALL).
    #[inline]
    pub const fn index(self) -> usize {
        match self {
            Self::Position(axis) => axis as usize,
            Self::Rotation(part) => 3 + part as usize,
            Self::Angle => 7,
            Self::Scale(axis) => 8 + axis as usize,
            Self::Width => 11,
            Self::Height => 12,
            Self::Skew(entry) => 13 + entry as usize,
        }
    }

    /// The entry of the stretch in this row and column.
    #[inline]
    pub fn of_stretch(row: usize, column: usize) -> Self {
        let skew = Self::SKEWS.iter().position(|&entry| entry == (row, column));
        skew.map_or(Self::Scale(Axis::ALL[row]), |entry| Self::Skew(entry as u8))
    }

    /// What it is for an emitter that has never been placed.
    pub fn at_rest(self) -> f32 {
        f32::from(matches!(self, Self::Rotation(3) | Self::Scale(_) | Self::Width | Self::Height))
    }
}

/// How much of a pose is not [at rest](PosePart::at_rest), bit for bit. Kernels are tailored to each, so an emitter pays
/// only for what has been done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Posture {
    /// Only the position.
    Upright,
    /// The rotation and the angle too.
    Turned,
    /// Any of it.
    Stretched,
}

impl Posture {
    /// Every one, in order.
    pub const ALL: [Self; 3] = [Self::Upright, Self::Turned, Self::Stretched];

    /// How many of [`PosePart::ALL`], from the first, may have any value.
    #[inline]
    pub const fn free_parts(self) -> usize {
        match self {
            Self::Upright => PosePart::Rotation(0).index(),
            Self::Turned => PosePart::Scale(Axis::X).index(),
            Self::Stretched => PosePart::ALL.len(),
        }
    }
}
