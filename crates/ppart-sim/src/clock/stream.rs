//! The steady births: which is next, and where they end.

use std::ops::Range;

use ppart_asset::EmitterSettings;

use super::schedule::Schedule;

/// For how long steady births go on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Length {
    Endless,
    /// Until there have been as many as the schedule's budget.
    OneBudget,
    Seconds(f64),
}

#[derive(Clone, Debug)]
pub(super) struct Stream {
    schedule: Schedule,
    length: Length,
    next_number: u64,
    /// The clock at that birth, or infinity if it will never happen.
    next_clock: f64,
    /// The number of the first birth that never happens.
    end_number: u64,
    /// The latest time that the schedule can reach.
    time_limit: f64,
}

impl Stream {
    pub fn new(schedule: Schedule, settings: &EmitterSettings) -> Self {
        let length = match settings.duration {
            _ if settings.looping => Length::Endless,
            Some(seconds) => Length::Seconds(seconds),
            None => Length::OneBudget,
        };
        let mut stream =
            Self { schedule, length, next_number: 0, next_clock: 0.0, end_number: 0, time_limit: 0.0 };
        stream.set_schedule(schedule);
        stream
    }

    #[inline]
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    #[inline]
    pub fn next_clock(&self) -> f64 {
        self.next_clock
    }

    #[inline]
    pub fn time_limit(&self) -> f64 {
        self.time_limit
    }

    pub fn has_made_births(&self) -> bool {
        self.next_number > 0
    }

    pub fn restart(&mut self) {
        self.next_number = 0;
        self.set_schedule(self.schedule.restarted());
    }

    /// Replaces the schedule as if it had held from the start.
    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.schedule = schedule;
        self.time_limit = schedule.limit();
        self.end_number = match self.length {
            _ if schedule.is_silent() => 0,
            Length::Endless => u64::MAX,
            Length::OneBudget => schedule.budget.into(),
            Length::Seconds(seconds) => schedule.first_after(seconds.min(self.time_limit).next_down()),
        };
        self.find_next_clock();
    }

    /// Changes to the rate of `schedule` at `clock`. Later births continue from the part of an interval that has passed.
    pub fn change_rate(&mut self, schedule: Schedule, clock: f64) {
        let is_spent = self.length == Length::OneBudget && self.next_clock == f64::INFINITY;
        self.set_schedule(schedule.continuing(&self.schedule, clock, self.next_number));
        if is_spent {
            self.next_clock = f64::INFINITY;
        }
    }

    /// Takes the numbers of the births up to `clock`, or of the first `most` of them.
    #[inline]
    pub fn take(&mut self, clock: f64, most: u64) -> Range<u64> {
        let first = self.next_number;
        if self.next_clock > clock {
            return first..first;
        }
        let due = self.schedule.first_after(clock).min(self.end_number).saturating_sub(first);
        self.next_number += due.min(most);
        self.find_next_clock();
        first..self.next_number
    }

    #[inline]
    fn find_next_clock(&mut self) {
        let is_left = self.next_number < self.end_number;
        self.next_clock = if is_left { self.schedule.birth_time(self.next_number) } else { f64::INFINITY };
    }
}
