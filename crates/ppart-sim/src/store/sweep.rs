//! Finds the dead, and closes the columns up over them.
//!
//! Usually only the oldest can be dead, and they are at the front. So the walk goes from the youngest of those to the
//! oldest, and survivors move towards the back: the young stay where they are.

use ppart_ir::{BLOCK, Register, math::Unaligned};
use ppart_simd::{Simd, shift_columns};

use super::{ages::Ages, columns::Columns, layout::LIFETIME};

/// The most vectors to look at before closing up over their dead.
const VECTORS: usize = 32;

/// One search for the particles that have outlived their lifetime.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub ages: Ages,
    /// How many particles are alive, and how many columns each has.
    pub len: usize,
    pub columns: usize,
    /// How many vectors, from the front, may hold a dead one.
    pub vectors: usize,
}

impl Sweep {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, columns: &mut Columns, ages: &mut Register) {
        let (mut dead, mut end) = (0, self.vectors);
        while end > 0 {
            let start = end.saturating_sub(VECTORS.min(BLOCK / S::WIDTH));
            let table = columns.table().skip(start * S::WIDTH);
            self.ages.fill(simd, table, &mut ages.0[..(end - start) * S::WIDTH]);
            let ages = &Unaligned::all(&ages.0)[..end - start];
            let lifetimes = &Unaligned::all(table.column(LIFETIME))[..end - start];
            let mut masks = [0_u16; VECTORS];
            let (masks, mut any) = (&mut masks[..end - start], 0);
            for vector in 0..end - start {
                masks[vector] = simd.mask_bits(simd.less(lifetimes[vector].0, ages[vector].0)) as u16;
            }
            masks[end - start - 1] &= self.live_among::<S>(end - 1) as u16;
            masks.iter().for_each(|&mask| any |= mask);
            if any != 0 || dead > 0 {
                let (words, stride) = columns.table_mut();
                dead = close_up(simd, (&mut words[start * S::WIDTH..], stride), self.columns, masks, dead);
            }
            end = start;
        }
        columns.drop_front(dead);
    }

    /// The same on rayon's threads, which find the dead a range at a time, and then close up a few columns at a time.
    /// `masks` is working memory.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    pub fn run_in_parallel<S: Simd>(&self, simd: S, columns: &mut Columns, masks: &mut Vec<u16>, job: usize) {
        use rayon::prelude::*;

        let (table, vectors_a_job) = (columns.table(), job / S::WIDTH);
        masks.resize(table.stride / S::WIDTH, 0);
        masks[..self.vectors].par_chunks_mut(vectors_a_job).enumerate().for_each(|(piece, masks)| {
            simd.enter(
                #[inline(always)]
                || {
                    for (vector, mask) in (piece * vectors_a_job..).zip(masks) {
                        *mask = self.dead_among(simd, table, vector) as u16;
                    }
                },
            );
        });

        let (words, stride) = columns.table_mut();
        let share = self.columns.div_ceil(rayon::current_num_threads());
        let pieces = words.par_chunks_mut(share * stride).take(self.columns.div_ceil(share)).enumerate();
        let dead = pieces.map(|(piece, words)| {
            let columns = share.min(self.columns - piece * share);
            simd.enter(
                #[inline(always)]
                || close_up(simd, (words, stride), columns, &masks[..self.vectors], 0),
            )
        });
        let dead = dead.max().unwrap_or(0);
        columns.drop_front(dead);
    }

    /// One bit for each dead particle of a vector.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    fn dead_among<S: Simd>(&self, simd: S, table: ppart_ir::Table<'_>, vector: usize) -> u32 {
        let first = vector * S::WIDTH;
        let lifetime = simd.load(&table.column(LIFETIME)[first..]);
        simd.mask_bits(simd.less(lifetime, self.ages.at(simd, table, first))) & self.live_among::<S>(vector)
    }

    /// One bit for each lane of a vector that has a particle. The others count as survivors, so they stay put.
    #[inline(always)]
    fn live_among<S: Simd>(&self, vector: usize) -> u32 {
        ((1 << S::WIDTH) - 1) >> ((vector + 1) * S::WIDTH).saturating_sub(self.len)
    }
}

/// Moves the survivors among the first vectors of some columns towards the back. `masks` has each vector's dead lanes, and
/// `dead` lanes after them are free. Returns how many are free then.
#[inline(always)]
fn close_up<S: Simd>(
    simd: S,
    (words, stride): (&mut [u32], usize),
    columns: usize,
    masks: &[u16],
    mut dead: usize,
) -> usize {
    for (vector, &died) in masks.iter().enumerate().rev() {
        if died != 0 || dead > 0 {
            let order = simd.pack_order(((1 << S::WIDTH) - 1) & !u32::from(died));
            shift_columns(simd, &mut words[vector * S::WIDTH..], stride, columns, order, dead);
            dead += died.count_ones() as usize;
        }
    }
    dead
}
