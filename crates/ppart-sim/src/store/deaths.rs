//! Finds the dead, and closes the columns up over them.
//!
//! Usually only the oldest can be dead, and they are at the front. So the walk goes from the youngest of those to the
//! oldest, and survivors move towards the back: the young stay where they are.

use ppart_ir::Table;
use ppart_simd::Simd;

use super::{ages::Ages, columns::Columns, layout::LIFETIME};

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
    pub fn run<S: Simd>(&self, simd: S, columns: &mut Columns) {
        let dead = close_up(
            simd,
            columns.table_mut(),
            self.columns,
            self.vectors,
            #[inline(always)]
            |table, vector| self.dead_among(simd, table, vector),
        );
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
                || close_up(simd, (words, stride), columns, self.vectors, |_, vector| masks[vector].into()),
            )
        });
        let dead = dead.max().unwrap_or(0);
        columns.drop_front(dead);
    }

    /// One bit for each dead particle of a vector. Lanes past the live ones count as survivors, so they stay put.
    #[inline(always)]
    fn dead_among<S: Simd>(&self, simd: S, table: Table<'_>, vector: usize) -> u32 {
        let first = vector * S::WIDTH;
        let lifetime = simd.load(&table.column(LIFETIME)[first..]);
        let live = ((1 << S::WIDTH) - 1) >> (first + S::WIDTH).saturating_sub(self.len);
        simd.mask_bits(simd.less(lifetime, self.ages.at(simd, table, first))) & live
    }
}

/// Moves the survivors among the first `vectors` of some columns towards the back, and returns how many died.
/// `deaths` gives a vector's dead lanes, and is called before that vector is changed.
#[inline(always)]
fn close_up<S: Simd>(
    simd: S,
    (words, stride): (&mut [u32], usize),
    columns: usize,
    vectors: usize,
    deaths: impl Fn(Table<'_>, usize) -> u32,
) -> usize {
    let mut dead = 0;
    for vector in (0..vectors).rev() {
        let died = deaths(Table { words, stride }, vector);
        if died == 0 && dead == 0 {
            continue;
        }
        let order = simd.pack_order(((1 << S::WIDTH) - 1) & !died);
        for column in 0..columns {
            let lanes = &mut words[column * stride + vector * S::WIDTH..][..dead + S::WIDTH];
            let survivors = simd.reorder(simd.load(lanes), order);
            simd.store(&mut lanes[dead..], survivors);
        }
        dead += died.count_ones() as usize;
    }
    dead
}
