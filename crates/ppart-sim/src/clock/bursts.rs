//! When a burst happens. Each time comes from its number and never from a running sum, so none can drift.

use ppart_asset::{Burst, EmitterSettings};

/// More times than any clock reaches.
const ENDLESS: u64 = 1 << 60;

/// The times of one scheduled burst and its repeats.
#[derive(Clone, Copy, Debug)]
pub(super) struct BurstTimes {
    burst: Burst,
    /// How many times it happens in one `duration`, or in all.
    times: u64,
    /// The `duration` after which it starts again, if it does.
    cycle: Option<f64>,
    /// The number of the next time.
    next: u64,
    /// The clock then, or infinity.
    upcoming: f64,
}

impl BurstTimes {
    pub fn new(burst: Burst, settings: &EmitterSettings) -> Self {
        let times = if burst.repeat == Burst::FOREVER { ENDLESS } else { u64::from(burst.repeat) + 1 };
        let unlimited = Self { burst, times, cycle: None, next: 0, upcoming: burst.at };
        // A time that is meant to equal the duration may round to just below it.
        let times =
            settings.duration.map_or(times, |duration| unlimited.first_after(duration * (1.0 - 1e-12)));
        let mut limited = Self { times, cycle: settings.duration.filter(|_| settings.looping), ..unlimited };
        limited.restart();
        limited
    }

    pub fn restart(&mut self) {
        self.go_to(0);
    }

    fn go_to(&mut self, next: u64) {
        (self.next, self.upcoming) = (next, self.clock(next));
    }

    /// How many particles each time brings.
    pub fn count(&self, emission_scale: f32) -> u32 {
        (f64::from(self.burst.count) * f64::from(emission_scale)).round() as u32
    }

    /// Changes that count for the times after `clock`.
    pub fn set_count(&mut self, count: u32, clock: f64) {
        if self.burst.count == 0 {
            self.take_until(clock);
        }
        self.burst.count = count;
    }

    /// The clock at the next time, or infinity if there is none or it has no particles.
    #[inline]
    pub fn upcoming(&self) -> f64 {
        if self.burst.count == 0 { f64::INFINITY } else { self.upcoming }
    }

    pub fn take_one(&mut self) {
        self.go_to(self.next + 1);
    }

    /// Passes over every time up to `clock`, and returns how many those are.
    pub fn take_until(&mut self, clock: f64) -> u64 {
        let first = self.next;
        self.go_to(self.first_after(clock));
        self.next - first
    }

    fn clock(&self, number: u64) -> f64 {
        let within = |time: u64| self.burst.at + time as f64 * self.burst.every;
        match self.cycle {
            Some(cycle) if self.times > 0 && number < ENDLESS => {
                (number / self.times) as f64 * cycle + within(number % self.times)
            }
            _ if number < self.times => within(number),
            _ => f64::INFINITY,
        }
    }

    fn first_after(&self, clock: f64) -> u64 {
        if self.upcoming > clock {
            return self.next;
        }
        let (mut low, mut high) = (self.next, ENDLESS);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.clock(middle) <= clock { (middle + 1, high) } else { (low, middle) };
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_looping_emitter_repeats_the_times_that_fall_within_its_duration() {
        let settings = EmitterSettings::default().duration(1.0);
        let mut times = BurstTimes::new(Burst::new(5).at(0.25).repeating(9, 0.5), &settings);
        assert_eq!((times.take_until(1.0), times.upcoming()), (2, 1.25));
        assert_eq!((times.take_until(1e6), times.upcoming()), (1_999_998, 1e6 + 0.25));
    }
}
