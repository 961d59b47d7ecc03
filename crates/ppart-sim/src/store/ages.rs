//! How old each particle is, a vector at a time.

use ppart_ir::{Table, math::Unaligned};
use ppart_simd::Simd;

use crate::clock::BirthTimes;

/// The ages of a store's particles at one reading of the clock.
///
/// A steady birth's time follows from its id, so particles store their birth times only while some of them cannot be
/// worked out. Both ways give the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Ages {
    pub(super) clock: f64,
    /// The column with the low half of each id. Any stored times are in the next two.
    pub(super) ids: usize,
    /// `None` if the times are stored.
    pub(super) schedule: Option<BirthTimes>,
}

impl Ages {
    /// Fills the whole vectors of `ages` with those of the particles from the first lane of `table` on.
    #[inline(always)]
    pub fn fill<S: Simd>(&self, simd: S, table: Table<'_>, ages: &mut [u32]) {
        let (clock, ages) = (simd.wide_splat(self.clock), Unaligned::all_mut(ages));
        let count = ages.len();
        let column = |index| &Unaligned::all(table.column(self.ids + index))[..count];
        match self.schedule {
            Some(schedule) => {
                let ids = column(0);
                for vector in 0..count {
                    ages[vector].0 = simd.narrow(simd.wide_sub(clock, schedule.of(simd, ids[vector].0)));
                }
            }
            None => {
                let (low, high) = (column(1), column(2));
                for vector in 0..count {
                    ages[vector].0 =
                        simd.narrow(simd.wide_sub(clock, simd.join(low[vector].0, high[vector].0)));
                }
            }
        }
    }

    /// The ages of the vector of particles from lane `first` of `table` on.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, table: Table<'_>, first: usize) -> S::Word {
        let lanes = &table.words[self.ids * table.stride + first..];
        let born = match &self.schedule {
            Some(schedule) => schedule.of(simd, simd.load(lanes)),
            None => simd.join(simd.load(&lanes[table.stride..]), simd.load(&lanes[2 * table.stride..])),
        };
        simd.narrow(simd.wide_sub(simd.wide_splat(self.clock), born))
    }
}
