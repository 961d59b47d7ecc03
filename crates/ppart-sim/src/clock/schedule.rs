//! When each particle is born.

use ppart_asset::{replay::MAX_BIRTHS, steady_room};
use ppart_simd::{Divisor, Simd};

use crate::error::{EmitterError, non_negative};

/// The latest time on any emitter, about 317 years. An `f64` is still good to two microseconds there.
pub(crate) const MAX_TIME: f64 = 1e10;

/// Births at a steady rate, from one particle on.
///
/// A birth's time comes from its number and never from a running sum, so no sequence of steps can drift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    rate: Divisor,
    /// The clock when this rate began.
    since: f64,
    /// The first birth at this rate.
    first: u64,
    /// The part of an interval between `since` and that birth.
    wait: f64,
    /// The most particles that this rate keeps alive, plus two. Perro's formulas call it `B`.
    pub budget: u32,
}

impl Schedule {
    /// A pool that `skips` births when it is full takes any rate.
    pub fn new(
        spawn_rate: f32,
        lifetime_max: f32,
        max_particles: u32,
        skips: bool,
    ) -> Result<Self, EmitterError> {
        non_negative("spawn_rate", spawn_rate.into())?;
        let needed = steady_room(spawn_rate, lifetime_max);
        if needed > f64::from(max_particles) && !skips && spawn_rate > 0.0 {
            return Err(EmitterError::TooManyParticles {
                spawn_rate,
                lifetime_max,
                needed: needed as f32,
                max_particles,
            });
        }
        Ok(Self { rate: Divisor::new(spawn_rate), since: 0.0, first: 0, wait: 0.0, budget: needed as u32 })
    }

    /// The same rate, from the very beginning.
    pub fn restarted(self) -> Self {
        Self { since: 0.0, first: 0, wait: 0.0, ..self }
    }

    /// This rate, taking over from `earlier` at `clock` with birth `next` still to come.
    pub fn continuing(self, earlier: &Self, clock: f64, next: u64) -> Self {
        let wait =
            (next - earlier.first) as f64 + earlier.wait - (clock - earlier.since) * earlier.rate.get();
        Self { since: clock, first: next, wait: wait.clamp(0.0, 1.0), ..self }
    }

    /// The same with another rate, and its budget as it was.
    pub fn at_rate(self, rate: f32) -> Self {
        Self { rate: Divisor::new(rate), ..self }
    }

    /// The clock when this rate began.
    pub fn since(&self) -> f64 {
        self.since
    }

    /// The number of the first birth at this rate.
    pub fn first(&self) -> u64 {
        self.first
    }

    #[inline]
    pub fn is_silent(&self) -> bool {
        self.rate.get() == 0.0
    }

    /// Seconds from one birth to the next.
    pub fn interval(&self) -> f64 {
        self.rate.get().recip()
    }

    /// The latest emitter time that this schedule can reach.
    pub fn limit(&self) -> f64 {
        (self.since + MAX_BIRTHS / self.rate.get().abs()).min(MAX_TIME)
    }

    /// When particle `number` is born. The schedule must not be silent.
    #[inline]
    pub fn birth_time(&self, number: u64) -> f64 {
        self.since + ((number - self.first) as i64 as f64 + self.wait) / self.rate.get()
    }

    /// Whether particle `number` was or will be born at this rate.
    #[inline]
    pub fn covers(&self, number: u64) -> bool {
        number >= self.first
    }

    /// [`birth_time`](Self::birth_time) for vectors of the particles around `next`.
    #[inline(always)]
    pub fn birth_times(&self, next: u64) -> BirthTimes {
        BirthTimes { schedule: *self, next: next as u32, births_before: (next - self.first) as i64 as f64 }
    }

    /// The first particle that is born after `clock`. The schedule must not be silent.
    #[inline]
    pub fn first_after(&self, clock: f64) -> u64 {
        let estimate = (clock - self.since) * self.rate.get() - self.wait + 1.0;
        let mut number = self.first + estimate.max(0.0) as i64 as u64;
        // The estimate can round the other way from `birth_time`, which has the last word.
        while self.birth_time(number) <= clock {
            number += 1;
        }
        while number > self.first && self.birth_time(number - 1) > clock {
            number -= 1;
        }
        number
    }
}

/// A schedule, and a birth number to count from: vectors hold only the low halves of the others.
#[derive(Clone, Copy)]
pub(crate) struct BirthTimes {
    schedule: Schedule,
    next: u32,
    births_before: f64,
}

impl BirthTimes {
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, numbers: S::Word) -> S::Wide {
        let Schedule { rate, since, wait, .. } = self.schedule;
        let offsets = simd.signed_to_wide(simd.int_add(numbers, simd.splat(self.next.wrapping_neg())));
        let births = simd.wide_add(offsets, simd.wide_splat(self.births_before));
        // Adding zero changes nothing, and these are zero until the rate has been changed.
        if since.to_bits() | wait.to_bits() == 0 {
            return simd.wide_div_by(births, rate);
        }
        simd.wide_add(
            simd.wide_splat(since),
            simd.wide_div_by(simd.wide_add(births, simd.wide_splat(wait)), rate),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_birth_is_due_exactly_from_its_own_time() {
        let schedule = Schedule::new(37.3, 1.0, 99, false).unwrap();
        for number in [0, 1, 373, 1 << 36] {
            let time = schedule.birth_time(number);
            assert_eq!(
                [time.next_down(), time].map(|clock| schedule.first_after(clock)),
                [number, number + 1]
            );
        }
    }
}
