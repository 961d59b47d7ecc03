//! Which column holds what.

use std::ops::Range;

/// The column that the birth kernel fills with the seconds from each particle's birth to its death.
pub(crate) const LIFETIME: usize = 0;

/// The columns that only some emitters keep, after the birth kernel's own. A layout has the first few of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extra {
    /// The high half of the id.
    IdHigh,
    /// Its place in its burst, which only a reload reads.
    Burst,
    /// Which strip of a ribbon it is in.
    Strip,
    /// How often the particle has been recycled.
    Cycle,
    Tag,
    DataLow,
    DataHigh,
}

/// How much of its birth each particle stores. Each level includes those before it, and its value is the number of
/// columns that it takes. An emitter with a steady rate that stands still stores nothing, however it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BirthFacts {
    None = 0,
    /// The clock at its birth, in two halves.
    Time = 2,
    Position = 5,
    Rotation = 9,
    Angle = 10,
    Scale = 15,
    Skew = 21,
}

impl BirthFacts {
    /// The levels that store some of the pose.
    pub const OF_POSE: [Self; 5] = [Self::Position, Self::Rotation, Self::Angle, Self::Scale, Self::Skew];

    /// Which of those is the first to store this many parts of it.
    #[inline]
    pub fn level_for(parts: usize) -> usize {
        Self::OF_POSE.iter().map(|&level| usize::from((level as usize) < Self::Time as usize + parts)).sum()
    }
}

/// The columns in order: the birth kernel's outputs, any [`Extra`] ones, the low half of the id, and the [`BirthFacts`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    kernel_columns: u32,
    extras: u8,
    pub(super) facts: BirthFacts,
}

impl Layout {
    pub(super) fn new(kernel_columns: usize) -> Self {
        Self { kernel_columns: kernel_columns as u32, extras: 0, facts: BirthFacts::None }
    }

    /// The same columns after another number of the kernel's.
    pub(super) fn after(self, kernel_columns: usize) -> Self {
        Self { kernel_columns: kernel_columns as u32, ..self }
    }

    /// Adds the extra columns up to `last`.
    pub(super) fn add_extras(&mut self, last: Extra) {
        self.extras = self.extras.max(last as u8 + 1);
    }

    #[inline]
    pub fn has(&self, extra: Extra) -> bool {
        self.extras > extra as u8
    }

    #[inline]
    pub fn extra(&self, extra: Extra) -> usize {
        self.kernel_columns as usize + extra as usize
    }

    #[inline]
    pub fn id_low(&self) -> usize {
        self.kernel_columns as usize + usize::from(self.extras)
    }

    /// The low and the high half of the birth time, if they are stored.
    #[inline]
    pub fn time(&self) -> Option<[usize; 2]> {
        (self.facts >= BirthFacts::Time).then(|| [self.id_low() + 1, self.id_low() + 2])
    }

    /// Those parts of the pose at birth that are stored, in the order of `PosePart::ALL`.
    #[inline]
    pub fn pose(&self) -> Range<usize> {
        self.id_low() + 3..self.count()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.id_low() + 1 + self.facts as usize
    }
}
