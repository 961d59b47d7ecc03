//! How old each particle is.

use ppart_ir::{Role, Table};
use ppart_simd::Simd;

use crate::{
    Emitter,
    full::Raw,
    pool::{LIFETIME, Remembered},
    schedule::BirthTimes,
};

/// Works out ages a vector at a time. Birth times follow from birth numbers, so particles store them only while
/// some were born at an earlier rate. Both ways give the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Ages {
    clock: f64,
    /// The pool's column of birth numbers. Any stored times are in the next two.
    numbers: usize,
    schedule: Option<BirthTimes>,
}

impl Emitter {
    #[inline(always)]
    pub(crate) fn ages_at(&self, clock: f64) -> Ages {
        let from_numbers = self.pool.remembered() == Remembered::Nothing;
        let schedule = from_numbers.then(|| self.schedule.birth_times(self.next_number));
        Ages { clock, numbers: self.pool.number_column(), schedule }
    }

    /// The birth number of the live particle at `index`. A plain emitter's pool has only its low half.
    #[inline]
    pub(crate) fn birth_number(&self, index: usize) -> u64 {
        let low_half = self.pool.table().column(self.pool.number_column())[index];
        if self.pool.has_raw_columns() {
            return u64::from(self.pool.get(self.pool.raw_column(Raw::IdHigh), index)) << 32
                | u64::from(low_half);
        }
        self.next_number - u64::from((self.next_number as u32).wrapping_sub(low_half))
    }

    /// The birth time of the live particle at `index`.
    #[inline]
    pub(crate) fn birth_time(&self, index: usize) -> f64 {
        if self.pool.remembered() == Remembered::Nothing {
            return self.schedule.birth_time(self.birth_number(index));
        }
        let [low, high] = self.pool.time_columns().map(|column| self.pool.table().column(column)[index]);
        f64::from_bits(u64::from(high) << 32 | u64::from(low))
    }

    /// How long the live particle at `index` is hidden after its birth.
    #[inline]
    pub(crate) fn delay(&self, index: usize) -> f32 {
        self.behavior.delay_column.map_or(0.0, |column| self.pool.number(column, index))
    }

    /// How long it lives after that.
    pub(crate) fn lifetime(&self, index: usize) -> f32 {
        self.pool.number(self.behavior.stages.column(Role::Lifetime).unwrap_or(LIFETIME), index)
    }

    /// Makes the pool store at least `wanted`, and fills the new columns in for the live particles.
    pub(crate) fn remember(&mut self, wanted: Remembered) {
        let had_times = self.pool.remembered() != Remembered::Nothing;
        self.pool.remember(wanted, &self.motion.shown);
        if !had_times {
            for index in 0..self.pool.len() {
                self.pool.set_birth_time(index, self.schedule.birth_time(self.birth_number(index)));
            }
        }
    }

    /// Gives up the columns that no live particle needs any more.
    #[inline]
    pub(crate) fn forget_what_is_past(&mut self) {
        if self.pool.remembered() == Remembered::Nothing {
            return;
        }
        let mut needed = Remembered::Nothing;
        if !self.pool.is_empty() {
            needed = self.motion.needed_since(self.birth_time(0));
            if !self.schedule.covers(self.birth_number(0)) {
                needed = needed.max(Remembered::Time);
            }
        }
        self.pool.forget_beyond(needed);
    }
}

impl Ages {
    /// The ages of the vector of particles from lane `first` of `pool` on.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, pool: Table<'_>, first: usize) -> S::Word {
        let lanes = &pool.words[self.numbers * pool.stride + first..];
        let born = match &self.schedule {
            Some(schedule) => schedule.of(simd, simd.load(lanes)),
            None => simd.join(simd.load(&lanes[pool.stride..]), simd.load(&lanes[2 * pool.stride..])),
        };
        simd.narrow(simd.wide_sub(simd.wide_splat(self.clock), born))
    }
}
