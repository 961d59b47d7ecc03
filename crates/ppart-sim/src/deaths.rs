//! Removes dead particles before anything is computed for them.

use ppart_ir::Table;
use ppart_simd::Simd;

use crate::{Emitter, pool::LIFETIME};

impl Emitter {
    /// Closes up the pool over the particles that have outlived their lifetime.
    ///
    /// Only those older than the shortest lifetime can be dead, and they are at the front. So the walk goes from
    /// the youngest of them to the oldest, and survivors move towards the back: the young stay where they are.
    #[inline(always)]
    pub(crate) fn remove_dead<S: Simd>(&mut self, simd: S) {
        let (len, columns, ages) = (self.pool.len(), self.pool.columns(), self.ages());
        let vectors = self.mortal_vectors(S::WIDTH);
        let (words, stride) = self.pool.table_mut();
        let all = (1 << S::WIDTH) - 1;

        let mut dead = 0;
        for first in (0..vectors).rev().map(|vector| vector * S::WIDTH) {
            let age = ages.at(simd, Table { words, stride }, first);
            let lifetime = simd.load(&words[LIFETIME * stride + first..]);
            // Lanes past the live ones count as survivors, which leaves them as they are.
            let live = all >> (first + S::WIDTH).saturating_sub(len);
            let died = simd.mask_bits(simd.less(lifetime, age)) & live;
            if died == 0 && dead == 0 {
                continue;
            }
            let order = simd.pack_order(all & !died);
            for column in 0..columns {
                let lanes = &mut words[column * stride + first..][..dead + S::WIDTH];
                let survivors = simd.reorder(simd.load(lanes), order);
                simd.store(&mut lanes[dead..], survivors);
            }
            dead += died.count_ones() as usize;
        }
        self.pool.drop_front(dead);
    }

    /// How many vectors, from the front, may hold a particle that is older than the shortest lifetime.
    #[inline(always)]
    fn mortal_vectors(&self, width: usize) -> usize {
        /// Looking at this many vectors costs less than searching among them.
        const FEW: usize = 4;

        let latest = self.clock() - f64::from(self.behavior.lifetimes.min);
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
