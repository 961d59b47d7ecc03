//! Removes dead particles before anything is computed for them.

use ppart_ir::Table;
use ppart_simd::Simd;

use crate::{Emitter, ages::Ages, pool::LIFETIME};

/// Tells which particles have outlived their lifetime.
#[derive(Clone, Copy)]
pub(crate) struct Deaths {
    ages: Ages,
    len: usize,
}

impl Deaths {
    /// One bit for each dead particle of a vector. Lanes past the live ones count as survivors, so they stay put.
    #[inline(always)]
    pub fn among<S: Simd>(&self, simd: S, pool: Table<'_>, vector: usize) -> u32 {
        let first = vector * S::WIDTH;
        let lifetime = simd.load(&pool.column(LIFETIME)[first..]);
        let live = ((1 << S::WIDTH) - 1) >> (first + S::WIDTH).saturating_sub(self.len);
        simd.mask_bits(simd.less(lifetime, self.ages.at(simd, pool, first))) & live
    }
}

/// Moves the survivors among the first `vectors` of some columns towards the back, and returns how many died.
/// `deaths` gives a vector's dead lanes, and is called before that vector is changed.
#[inline(always)]
pub(crate) fn close_up<S: Simd>(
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

impl Emitter {
    #[inline(always)]
    pub(crate) fn deaths(&self, clock: f64) -> Deaths {
        Deaths { ages: self.ages_at(clock), len: self.pool.len() }
    }

    /// Closes up the pool over the dead.
    ///
    /// Only those older than the shortest lifetime can be dead, and they are at the front. So the walk goes from
    /// the youngest of them to the oldest, and survivors move towards the back: the young stay where they are.
    #[inline(always)]
    pub(crate) fn remove_dead<S: Simd>(&mut self, simd: S) {
        self.remove_dead_among(simd, self.clock(), self.mortal_vectors(self.clock(), S::WIDTH));
    }

    /// Closes up the pool over those in its first `vectors` that are dead at `clock`.
    #[inline(always)]
    pub(crate) fn remove_dead_among<S: Simd>(&mut self, simd: S, clock: f64, vectors: usize) {
        let (deaths, columns) = (self.deaths(clock), self.pool.columns());
        let dead = close_up(
            simd,
            self.pool.table_mut(),
            columns,
            vectors,
            #[inline(always)]
            |pool, vector| deaths.among(simd, pool, vector),
        );
        self.pool.drop_front(dead);
    }

    /// How many vectors, from the front, may hold a particle that is older than the shortest lifetime.
    #[inline(always)]
    pub(crate) fn mortal_vectors(&self, clock: f64, width: usize) -> usize {
        /// Looking at this many vectors costs less than searching among them.
        const FEW: usize = 4;

        let latest = clock - f64::from(self.behavior.facts.timing.lifetime_min);
        let (mut low, mut high) = (0, self.pool.len().div_ceil(width));
        while high - low > FEW {
            let middle = low.midpoint(high);
            if self.birth_time(middle * width) <= latest {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        high
    }
}
