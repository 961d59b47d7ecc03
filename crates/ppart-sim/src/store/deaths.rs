//! When a store's particles die.

use std::ops::Range;

use ppart_ir::Register;
use ppart_simd::{Isa, Simd};

use super::{LIFETIME, Store, search, sweep::Sweep};
use crate::clock::first_where;

impl Store {
    #[inline]
    pub fn is_dead(&self, index: usize, clock: f64) -> bool {
        self.number(LIFETIME, index) < self.age(index, clock)
    }

    /// Gives a particle this lifetime, if that is shorter.
    pub fn cut_short(&mut self, index: usize, lifetime: f32) {
        self.set_number(LIFETIME, index, self.number(LIFETIME, index).min(lifetime));
        let dead_by = ((self.birth_time(index) + f64::from(lifetime.next_up())) as f32).next_up();
        self.cut_short = (self.cut_short.0.max(index as u32 + 1), self.cut_short.1.max(dead_by));
    }

    /// Whether any life has been cut short whose particle may still be here.
    #[inline]
    pub fn has_cut_short(&self) -> bool {
        self.cut_short.0 > 0
    }

    /// How many particles, from the front, include all that are dead at `clock`. With a `shortest_life`, those are only the ones
    /// that are older, or have been cut short.
    #[inline(always)]
    pub fn mortal(&self, clock: f64, shortest_life: Option<f32>) -> usize {
        /// Looking at this many particles costs less than searching among them.
        const FEW: usize = 48;

        let (mut low, mut high) = (self.len().min(self.cut_short.0 as usize), self.len());
        let Some(shortest_life) = shortest_life else { return high };
        // Births that were made late are a little out of order.
        let latest = clock - f64::from(shortest_life) + 1e-4;
        if low < high && self.birth_time(low) > latest {
            return low;
        }
        while high - low > FEW {
            let middle = low.midpoint(high);
            (low, high) = if self.birth_time(middle) <= latest { (middle + 1, high) } else { (low, middle) };
        }
        high
    }

    /// The first clock at which a particle is dead.
    pub fn death_clock(&self, index: usize) -> f64 {
        let lifetime = self.number(LIFETIME, index);
        let estimate = self.birth_time(index) + f64::from(lifetime).midpoint(lifetime.next_up().into());
        if estimate.is_finite() {
            first_where(estimate, |clock| self.is_dead(index, clock))
        } else {
            estimate
        }
    }

    /// The next of `particles` that is dead at `clock`. It leaves the range starting after that one.
    #[inline]
    pub fn find_dead(&self, isa: Isa, particles: &mut Range<usize>, clock: f64) -> Option<usize> {
        isa.dispatch(search::Dead { table: self.table(), ages: &self.ages_at(clock), particles })
    }

    /// Removes the particles that are dead at `clock`. With a `shortest_life`, it looks only at those that are older.
    /// `ages` is working memory.
    #[inline(always)]
    pub fn remove_dead<S: Simd>(
        &mut self,
        simd: S,
        clock: f64,
        shortest_life: Option<f32>,
        ages: &mut Register,
    ) {
        self.sweep(clock, shortest_life, S::WIDTH).run(simd, &mut self.columns, ages);
    }

    /// The same on rayon's threads, `job` particles at a time. `masks` is working memory.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    pub fn remove_dead_in_parallel<S: Simd>(
        &mut self,
        simd: S,
        clock: f64,
        shortest_life: Option<f32>,
        masks: &mut Vec<u16>,
        job: usize,
    ) {
        self.sweep(clock, shortest_life, S::WIDTH).run_in_parallel(simd, &mut self.columns, masks, job);
    }

    #[inline(always)]
    fn sweep(&mut self, clock: f64, shortest_life: Option<f32>, width: usize) -> Sweep {
        let vectors = self.mortal(clock, shortest_life).div_ceil(width);
        if clock >= self.cut_short.1.into() {
            self.cut_short.0 = 0;
        }
        Sweep { ages: self.ages_at(clock), len: self.len(), columns: self.layout.count(), vectors }
    }
}
