//! Finds the next particle that something holds for, a vector at a time.

use std::ops::Range;

use ppart_ir::{Table, math::Unaligned};
use ppart_simd::{Simd, Task};

use super::{Ages, LIFETIME};

/// Looks for a number, or for any other.
pub(super) struct Equal<'a> {
    pub column: &'a [u32],
    pub particles: &'a mut Range<usize>,
    pub number: f32,
    pub is_wanted: bool,
}

impl Task for Equal<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        let (wanted, count) = (simd.splat(self.number.to_bits()), self.particles.len().div_ceil(S::WIDTH));
        let opposite = if self.is_wanted { 0 } else { (1 << S::WIDTH) - 1 };
        for (vector, word) in Unaligned::all(&self.column[self.particles.start..])[..count].iter().enumerate()
        {
            let found = simd.mask_bits(simd.equal(word.0, wanted)) ^ opposite;
            if found != 0 {
                return self.particles.nth(vector * S::WIDTH + found.trailing_zeros() as usize);
            }
        }
        None
    }
}

pub(super) struct Dead<'a> {
    pub table: Table<'a>,
    pub ages: &'a Ages,
    pub particles: &'a mut Range<usize>,
}

impl Task for Dead<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        let (table, count) = (self.table.skip(self.particles.start), self.particles.len().div_ceil(S::WIDTH));
        for (vector, lifetimes) in Unaligned::all(table.column(LIFETIME))[..count].iter().enumerate() {
            let found = simd.mask_bits(simd.less(lifetimes.0, self.ages.at(simd, table, vector * S::WIDTH)));
            if found != 0 {
                return self.particles.nth(vector * S::WIDTH + found.trailing_zeros() as usize);
            }
        }
        None
    }
}
