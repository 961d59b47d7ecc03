//! The steady births: which is next, and where they end.

use std::ops::Range;

use ppart_asset::EmitterSettings;

use super::{ramp::Ramp, schedule::Schedule};

/// For how long steady births go on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Length {
    Endless,
    /// Until there have been as many as the schedule's budget.
    OneBudget,
    Seconds(f64),
}

/// A ramp, and how far the stream has got along it.
#[derive(Debug, educe::Educe)]
#[educe(Clone)]
struct Spans {
    ramp: Ramp,
    /// The clock at the end of the schedule's span, and at the end of the last span.
    end: f64,
    last: f64,
}

#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(super) struct Stream {
    schedule: Schedule,
    length: Length,
    next_number: u64,
    /// The clock at that birth, or infinity if it will never happen. With a ramp it may be that of the span's end, where no birth is.
    next_clock: f64,
    /// The number of the first birth that never happens.
    end_number: u64,
    /// The latest time that the schedule can reach.
    time_limit: f64,
    spans: Option<Box<Spans>>,
}

impl Stream {
    pub fn new(schedule: Schedule, settings: &EmitterSettings) -> Self {
        let length = match settings.duration {
            _ if settings.looping => Length::Endless,
            Some(seconds) => Length::Seconds(seconds),
            None => Length::OneBudget,
        };
        let mut stream = Self {
            schedule,
            length,
            next_number: 0,
            next_clock: 0.0,
            end_number: 0,
            time_limit: 0.0,
            spans: None,
        };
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

    #[inline]
    pub fn ramp(&self) -> Option<&Ramp> {
        self.spans.as_deref().map(|spans| &spans.ramp)
    }

    /// Makes a stream that has not started follow a ramp. One that has no length of its own then lasts for `span` seconds.
    pub fn follow(&mut self, ramp: Ramp, span: f64) {
        let last = match self.length {
            Length::Endless => f64::INFINITY,
            Length::OneBudget => span,
            Length::Seconds(seconds) => seconds,
        };
        self.spans = Some(Box::new(Spans { ramp, end: 0.0, last }));
        (self.end_number, self.time_limit) = (u64::MAX, super::MAX_TIME);
        self.restart();
    }

    /// Changes any ramp. If `change` says that its rate is then another, that holds from `clock` on.
    #[inline]
    pub fn steer(&mut self, clock: f64, change: impl FnOnce(&mut Ramp) -> bool) {
        if let Some(spans) = &mut self.spans
            && change(&mut spans.ramp)
        {
            spans.end = spans.end.min(clock.max(self.schedule.since()));
            self.find_next_clock();
        }
    }

    /// Takes any ramp on to `clock`, without counting the births on the way.
    pub fn leap_to(&mut self, clock: f64) {
        if let Some(spans) = self.spans.as_mut().filter(|spans| spans.ramp.has_formula() && clock > spans.end)
        {
            self.schedule =
                self.schedule.at_rate(0.0).continuing(&self.schedule, spans.end, self.next_number);
            spans.end = clock;
            self.find_next_clock();
        }
    }

    /// The most births that it could make up to `clock`.
    pub fn most_until(&self, clock: f64) -> u64 {
        if self.next_clock > clock {
            0
        } else if self.spans.is_some() {
            u32::MAX.into()
        } else {
            self.schedule.first_after(clock).min(self.end_number).saturating_sub(self.next_number)
        }
    }

    pub fn has_made_births(&self) -> bool {
        self.next_number > 0
    }

    pub fn restart(&mut self) {
        self.next_number = 0;
        if let Some(spans) = &mut self.spans {
            spans.ramp.restart();
            (spans.end, self.schedule) = (0.0, self.schedule.restarted().at_rate(0.0));
            return self.find_next_clock();
        }
        self.set_schedule(self.schedule.restarted());
    }

    /// For a stream with a ramp, which takes no more than the budget of a schedule.
    pub fn set_budget(&mut self, budget: u32) {
        self.schedule.budget = budget;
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

    /// Takes the numbers of the births up to `clock`, or of the first `most` of them. It takes none past the end of a ramp's span.
    #[inline]
    pub fn take(&mut self, clock: f64, most: u64) -> Range<u64> {
        let first = self.next_number;
        if self.next_clock > clock {
            return first..first;
        }
        let Some(clock) = self.within_span(clock) else { return first..first };
        let due = self.schedule.first_after(clock).min(self.end_number).saturating_sub(first);
        self.next_number += due.min(most);
        self.find_next_clock();
        first..self.next_number
    }

    /// Goes on to the first span of any ramp that has a birth by `clock`, and returns how far up to that clock the span reaches.
    #[inline]
    fn within_span(&mut self, clock: f64) -> Option<f64> {
        if self.spans.is_none() { Some(clock) } else { self.find_span(clock) }
    }

    #[inline(never)]
    fn find_span(&mut self, clock: f64) -> Option<f64> {
        while self.next_clock <= clock {
            let spans = self.spans.as_deref_mut()?;
            if self.next_clock < spans.end {
                return Some(clock.min(spans.end.next_down()));
            }
            let start = spans.end;
            let (rate, end) =
                if start < spans.last { spans.ramp.span_from(start) } else { (0.0, f64::INFINITY) };
            self.schedule = self.schedule.at_rate(rate).continuing(&self.schedule, start, self.next_number);
            spans.end = if start < spans.last { end.min(spans.last) } else { end };
            self.find_next_clock();
        }
        None
    }

    #[inline]
    fn find_next_clock(&mut self) {
        if let Some(spans) = &self.spans {
            let birth = if self.schedule.is_silent() {
                f64::INFINITY
            } else {
                self.schedule.birth_time(self.next_number)
            };
            self.next_clock = birth.min(spans.end);
            return;
        }
        let is_left = self.next_number < self.end_number;
        self.next_clock = if is_left { self.schedule.birth_time(self.next_number) } else { f64::INFINITY };
    }
}
