//! Counts the particles that may still be alive, knowing only when each was born.

use std::{collections::VecDeque, ops::Range};

/// Births at even intervals, which are zero in a burst.
#[derive(Clone, Copy, Debug)]
struct Cohort {
    clock: f64,
    interval: f64,
    count: u64,
    retired: u64,
}

/// The births that may still be alive, oldest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Cohorts {
    cohorts: VecDeque<Cohort>,
    places: Range<u64>,
}

impl Cohorts {
    pub fn places(&self) -> Range<u64> {
        self.places.clone()
    }

    pub fn len(&self) -> usize {
        (self.places.end - self.places.start) as usize
    }

    /// Adds births from `clock` on. A steady stream stays one cohort, so that it never needs more memory.
    pub fn add(&mut self, clock: f64, interval: f64, count: u64) {
        self.places.end += count;
        let leads_here = |last: &Cohort| {
            last.interval == interval && (last.clock + last.count as f64 * interval - clock).abs() < 1e-6
        };
        match self.cohorts.back_mut() {
            Some(last) if leads_here(last) => last.count += count,
            _ => self.cohorts.push_back(Cohort { clock, interval, count, retired: 0 }),
        }
    }

    /// Drops those that were born before `horizon`.
    pub fn retire(&mut self, horizon: f64) {
        while let Some(first) = self.cohorts.front_mut().filter(|first| first.clock < horizon) {
            // The cast saturates, so a burst goes all at once.
            let gone =
                (((horizon - first.clock) / first.interval).ceil() as u64).clamp(first.retired, first.count);
            self.places.start += gone - std::mem::replace(&mut first.retired, gone);
            if gone < first.count {
                break;
            }
            self.cohorts.pop_front();
        }
    }

    pub fn clear(&mut self) {
        self.cohorts.clear();
        self.places.start = self.places.end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_retires_one_by_one_and_a_burst_all_at_once() {
        let mut cohorts = Cohorts::default();
        cohorts.add(0.0, 0.25, 2);
        cohorts.add(0.5, 0.25, 2);
        cohorts.add(1.0, 0.0, 10);
        assert_eq!((cohorts.cohorts.len(), cohorts.places()), (2, 0..14));
        let after = [0.3, 1.0, 1.01].map(|horizon| {
            cohorts.retire(horizon);
            cohorts.places()
        });
        assert_eq!(after, [2..14, 4..14, 14..14]);
    }
}
