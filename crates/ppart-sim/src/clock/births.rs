//! Merges the steady stream, the bursts and what others ask for into one series of runs, oldest first.

use glam::Vec3;
use ppart_asset::EmitterSettings;

use super::{
    bursts::BurstTimes,
    queue::{Arrival, BirthQueue, Source},
    ramp::Ramp,
    schedule::Schedule,
    stream::Stream,
};
use crate::path::Pose;

/// Births that follow one another, with ids that are [`Births::id_step`] apart.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub first_id: u64,
    /// How many there are. It is never zero.
    pub count: u32,
    pub kind: RunKind,
}

#[derive(Clone, Debug)]
pub(crate) enum RunKind {
    /// Steady births, from this number in the schedule on.
    Steady { first_number: u64 },
    /// Births at one instant.
    Burst {
        clock: f64,
        /// The clock when they are made. See [`Arrival::due`].
        due: f64,
        /// How many were asked for. The run has fewer if the emitter is full.
        size: u32,
        /// Who asked, unless the emitter scheduled them itself.
        source: Option<Source>,
    },
}

/// Every birth of one emitter that is still to come, and the counts of those that have been.
///
/// Where a method takes `head_start`, it is that of the emitter's clock. It places the queued births, whose times are their
/// effect's.
#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Births {
    stream: Stream,
    bursts: Box<[BurstTimes]>,
    /// Made when it is first needed.
    queue: Option<Box<BirthQueue>>,
    emission_scale: f32,
    /// It schedules no births of its own after this clock, but takes those that others ask for.
    last_clock: f64,
    /// It takes no more births of any kind.
    has_ended: bool,
    /// The emitter has a `start`, before which it drops the births that others cause.
    starts_late: bool,
    id_step: u64,
    /// Births that it scheduled or the game asked for. This count numbers them.
    own: u64,
    /// Births that other emitters caused.
    caused: u64,
    skipped: u64,
}

impl Births {
    pub fn new(schedule: Schedule, settings: &EmitterSettings) -> Self {
        Self {
            stream: Stream::new(schedule, settings),
            bursts: settings.bursts.iter().map(|&burst| BurstTimes::new(burst, settings)).collect(),
            queue: None,
            emission_scale: 1.0,
            last_clock: f64::INFINITY,
            has_ended: false,
            starts_late: settings.start != 0.0,
            id_step: 1,
            own: 0,
            caused: 0,
            skipped: 0,
        }
    }

    /// Goes back to before the first birth, at the present rate.
    pub fn restart(&mut self) {
        self.stream.restart();
        self.bursts.iter_mut().for_each(BurstTimes::restart);
        self.clear_queue();
        self.last_clock = f64::INFINITY;
        self.has_ended = false;
        self.own = 0;
        self.caused = 0;
        self.skipped = 0;
    }

    #[inline]
    pub fn schedule(&self) -> &Schedule {
        self.stream.schedule()
    }

    /// The latest time that the emitter can reach without restarting.
    #[inline]
    pub fn time_limit(&self) -> f64 {
        self.stream.time_limit()
    }

    pub fn emission_scale(&self) -> f32 {
        self.emission_scale
    }

    /// What its steady rate follows, if that is more than a number.
    #[inline]
    pub fn ramp(&self) -> Option<&Ramp> {
        self.stream.ramp()
    }

    /// See [`Stream::follow`].
    pub fn follow(&mut self, ramp: Ramp, span: f64) {
        self.stream.follow(ramp, span);
    }

    /// See [`Stream::steer`].
    #[inline]
    pub fn steer(&mut self, clock: f64, change: impl FnOnce(&mut Ramp) -> bool) {
        self.stream.steer(clock, change);
    }

    /// See [`Stream::leap_to`].
    pub fn leap_to(&mut self, clock: f64) {
        self.stream.leap_to(clock);
    }

    /// Changes the count of one of its bursts for the times after `clock`.
    pub fn set_burst_count(&mut self, index: usize, count: u32, clock: f64) {
        self.bursts[index].set_count(count, clock);
    }

    /// Changes the steady rate, and the factor on each scheduled burst. `clock` is `None` before the first frame.
    pub fn set_emission(&mut self, spawn_rate: f32, schedule: Schedule, scale: f32, clock: Option<f64>) {
        self.emission_scale = scale;
        if self.ramp().is_some() {
            self.stream.set_budget(schedule.budget);
            return self.steer(clock.unwrap_or(0.0), |ramp| {
                (ramp.steady, ramp.scale) = (ramp.steady.map(|_| spawn_rate), scale);
                true
            });
        }
        match clock.filter(|&clock| clock >= 0.0 || self.stream.has_made_births()) {
            Some(clock) => self.stream.change_rate(schedule, clock),
            None => self.stream.set_schedule(schedule),
        }
    }

    /// How many sources of births take turns in the emitter's ids. Its own births are the first.
    #[inline]
    pub fn id_step(&self) -> u64 {
        self.id_step
    }

    pub fn set_id_step(&mut self, sources: u64) {
        self.id_step = sources;
    }

    /// The id of its next own birth.
    #[inline]
    pub fn next_id(&self) -> u64 {
        self.own.wrapping_mul(self.id_step)
    }

    /// Takes an id for a particle that the game adds.
    pub fn take_id(&mut self) -> u64 {
        let id = self.next_id();
        self.own += 1;
        id
    }

    /// Births of every kind so far, with those that were passed over.
    pub fn total(&self) -> u64 {
        self.own.saturating_add(self.caused)
    }

    /// How many of those found the emitter full.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Ends the steady births and the scheduled bursts after a clock.
    pub fn stop_at(&mut self, clock: f64) {
        self.last_clock = self.last_clock.min(clock);
    }

    /// The clock that it was stopped at, or infinity.
    pub fn last_clock(&self) -> f64 {
        self.last_clock
    }

    /// Ends births of every kind.
    pub fn end(&mut self) {
        self.has_ended = true;
        self.clear_queue();
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.has_ended || self.last_clock < f64::INFINITY
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Takes the place of `old`, which had another schedule, at the clock that it has reached.
    pub fn continue_from(&mut self, old: &mut Self, clock: f64, head_start: f64) {
        self.last_clock = old.last_clock;
        self.leap_to(clock);
        self.pass_over(clock, head_start);
        // Later ids must not be those of live particles.
        self.own = self.own.max(old.next_id().div_ceil(self.id_step));
        (self.caused, self.skipped) = (old.caused, old.skipped);
        self.take_requests_from(old);
    }

    /// Takes over the births that `old` has been asked for and has not made yet.
    pub fn take_requests_from(&mut self, old: &mut Self) {
        self.queue = old.queue.take();
    }

    /// How many births it would make up to a clock if it had room.
    pub fn most_until(&self, clock: f64, head_start: f64) -> u64 {
        let until = clock.min(self.last_clock);
        let bursts = self.bursts.iter().map(|&(mut burst)| {
            burst.take_until(until).saturating_mul(burst.count(self.emission_scale).into())
        });
        let waiting = self.queue.iter().flat_map(|queue| queue.waiting());
        let asked =
            waiting.filter(|arrival| arrival.due + head_start <= clock).map(|arrival| arrival.count.into());
        bursts.chain(asked).fold(self.stream.most_until(until), u64::saturating_add)
    }

    /// Queues the game's own burst, at the emitter's `time` and `pose`.
    pub fn request(&mut self, time: f64, count: u32, pose: Pose) {
        if !self.has_ended() {
            self.queue().request(time, count, pose);
        }
    }

    /// The poses that the game's queued bursts were asked for in.
    pub fn queued_poses(&self) -> &[Pose] {
        self.queue.as_deref().map_or(&[], BirthQueue::poses)
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.queue.iter_mut().for_each(|queue| queue.shift(offset));
    }

    /// The births that others have asked for.
    pub fn queue(&mut self) -> &mut BirthQueue {
        self.queue.get_or_insert_default()
    }

    /// The params that parents have chosen for the queued births.
    #[inline]
    pub fn queued_params(&self) -> &[(u16, f32)] {
        self.queue.as_deref().map_or(&[], BirthQueue::params)
    }

    /// Call it before taking the runs of a stretch.
    #[inline]
    pub fn sort_queue(&mut self) {
        self.queue.iter_mut().for_each(|queue| queue.sort());
    }

    /// Call it after the runs of a stretch have been spawned.
    #[inline]
    pub fn drop_spent_arrivals(&mut self) {
        let has_ended = self.has_ended();
        self.queue.iter_mut().for_each(|queue| if has_ended { queue.clear() } else { queue.drop_spent() });
    }

    pub fn clear_queue(&mut self) {
        for queue in self.queue.iter_mut() {
            queue.clear();
            queue.first_requests.clear();
        }
    }

    /// Drops the queued births, and gives up their memory.
    pub fn release(&mut self) -> Option<Box<BirthQueue>> {
        self.clear_queue();
        self.queue.take()
    }

    /// Takes the memory that another has given up, unless it has its own.
    pub fn reuse(&mut self, queue: Option<Box<BirthQueue>>) {
        self.queue = self.queue.take().or(queue);
    }

    /// The clock at the next birth of any kind, or infinity.
    #[inline]
    pub fn upcoming(&self, head_start: f64) -> f64 {
        self.next_steady().min(self.next_burst().0).min(self.next_arrival(head_start))
    }

    /// Whether that birth is a steady one.
    pub fn is_steady_next(&self, head_start: f64) -> bool {
        self.next_steady() < self.next_burst().0.min(self.next_arrival(head_start))
    }

    /// The clock at the next steady birth, or infinity.
    #[inline]
    pub fn next_steady(&self) -> f64 {
        self.unless_stopped(self.stream.next_clock())
    }

    #[inline]
    fn unless_stopped(&self, clock: f64) -> f64 {
        if self.has_ended || clock > self.last_clock { f64::INFINITY } else { clock }
    }

    /// The clock at the next scheduled burst, and which of the bursts that is.
    #[inline]
    fn next_burst(&self) -> (f64, usize) {
        let clocks = self.bursts.iter().map(|burst| self.unless_stopped(burst.upcoming()));
        clocks.zip(0..).fold((f64::INFINITY, 0), |first, other| if other.0 < first.0 { other } else { first })
    }

    #[inline]
    fn next_arrival(&self, head_start: f64) -> f64 {
        self.queue
            .as_deref()
            .and_then(BirthQueue::peek)
            .map_or(f64::INFINITY, |arrival| arrival.due + head_start)
    }

    /// Takes the next run of births up to the clock `until`, of at most `room`. Those that find no room are skipped.
    pub fn next_run(&mut self, until: f64, room: usize, head_start: f64) -> Option<Run> {
        loop {
            let (steady, arrival) = (self.next_steady(), self.next_arrival(head_start));
            let (burst, which) = self.next_burst();
            let run = if steady.min(burst).min(arrival) > until {
                return None;
            } else if room == 0 {
                self.skip(until, head_start);
                None
            } else if burst <= steady.min(arrival) {
                self.bursts[which].take_one();
                self.burst_run([burst; 2], self.bursts[which].count(self.emission_scale), None, room)
            } else if arrival <= steady {
                let Arrival { time, count, source, .. } = self.queue().take()?;
                self.burst_run([time + head_start, arrival], count, Some(source), room)
            } else {
                self.steady_run(until.min(burst.min(arrival).next_down()).min(self.last_clock), room)
            };
            if run.is_some() {
                return run;
            }
        }
    }

    /// Takes the steady births up to the clock `until`, or the first `room` of them.
    #[inline]
    pub fn steady_run(&mut self, until: f64, room: usize) -> Option<Run> {
        let (first_id, numbers) = (self.next_id(), self.stream.take(until, room as u64));
        let count = (numbers.end - numbers.start) as u32;
        self.own += u64::from(count);
        (count > 0).then_some(Run { first_id, count, kind: RunKind::Steady { first_number: numbers.start } })
    }

    fn burst_run(
        &mut self,
        [clock, due]: [f64; 2],
        size: u32,
        source: Option<Source>,
        room: usize,
    ) -> Option<Run> {
        let first_id = if let Some(Source::Parent { first_id, .. }) = source {
            self.caused = self.caused.saturating_add(size.into());
            if clock < 0.0 && self.starts_late {
                return None;
            }
            first_id
        } else {
            let first_id = self.next_id();
            self.own = self.own.saturating_add(size.into());
            first_id
        };
        let count = size.min(room.try_into().unwrap_or(u32::MAX));
        self.skipped = self.skipped.saturating_add((size - count).into());
        (count > 0).then_some(Run { first_id, count, kind: RunKind::Burst { clock, due, size, source } })
    }

    /// Passes over the births up to the clock `until` because the emitter is full.
    pub fn skip(&mut self, until: f64, head_start: f64) {
        let passed = self.pass_over(until, head_start);
        self.skipped = self.skipped.saturating_add(passed);
    }

    /// Counts the births up to the clock `until` as made without making them, so that later ones keep their ids.
    /// Returns how many they are.
    pub fn pass_over(&mut self, until: f64, head_start: f64) -> u64 {
        let (mut own, mut caused) = (0_u64, 0_u64);
        if !self.has_ended {
            let until = until.min(self.last_clock);
            while self.stream.next_clock() <= until {
                let numbers = self.stream.take(until, u64::MAX);
                own += numbers.end - numbers.start;
            }
            for burst in &mut self.bursts {
                let each = burst.count(self.emission_scale).into();
                own = own.saturating_add(burst.take_until(until).saturating_mul(each));
            }
        }
        while self.next_arrival(head_start) <= until
            && let Some(arrival) = self.queue().take()
        {
            let total = if arrival.first_child().is_some() { &mut caused } else { &mut own };
            *total = total.saturating_add(arrival.count.into());
        }
        // The top bit stays clear, so that later births can be added without overflowing.
        self.own = self.own.wrapping_add(own) & u64::MAX >> 1;
        self.caused = self.caused.saturating_add(caused);
        own.saturating_add(caused)
    }
}

#[cfg(test)]
mod tests {
    use ppart_asset::Burst;

    use super::*;

    fn schedule(rate: f32) -> Schedule {
        Schedule::new(rate, 1.0, 1000, false).unwrap()
    }

    /// Four steady births a second, and a burst of three at 0.5 s.
    fn births() -> Births {
        Births::new(schedule(4.0), &EmitterSettings::default().bursts([Burst::new(3).at(0.5)]))
    }

    /// Each run up to `until`, as its first id, its count and whether it is steady.
    fn runs(births: &mut Births, until: f64, mut room: usize) -> Vec<(u64, u32, bool)> {
        let next = || {
            let run = births.next_run(until, room, 0.0)?;
            room -= run.count as usize;
            Some((run.first_id, run.count, matches!(run.kind, RunKind::Steady { .. })))
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn runs_come_oldest_first_and_a_burst_goes_before_a_steady_birth_at_its_instant() {
        let mut births = births();
        births.request(0.9, 2, Pose::IDENTITY);
        assert_eq!(
            runs(&mut births, 1.0, 99),
            [(0, 2, true), (2, 3, false), (5, 2, true), (7, 2, false), (9, 1, true)]
        );
        assert_eq!((births.total(), births.upcoming(0.0)), (10, 1.25));
    }

    #[test]
    fn births_that_are_skipped_or_passed_over_keep_the_ids_of_later_ones() {
        let (mut full, mut sought) = (births(), births());
        assert_eq!(runs(&mut full, 1.0, 3), [(0, 2, true), (2, 1, false)]);
        assert_eq!(sought.pass_over(1.0, 0.0), 8);
        assert_eq!((full.skipped(), sought.skipped()), (5, 0));
        assert_eq!([full, sought].map(|mut births| runs(&mut births, 1.25, 99)), [[(8, 1, true)]; 2]);
    }

    #[test]
    fn a_new_rate_continues_from_the_part_of_an_interval_that_has_passed() {
        let mut births = births();
        runs(&mut births, 0.125, 99);
        births.set_emission(2.0, schedule(2.0), 1.0, Some(0.125));
        assert_eq!(births.next_steady(), 0.375);
    }

    #[test]
    fn a_spent_one_shot_does_not_start_again() {
        let mut births = Births::new(schedule(4.0), &EmitterSettings::default().looping(false));
        assert_eq!(runs(&mut births, 9.0, 99), [(0, 6, true)]);
        births.set_emission(40.0, schedule(40.0), 1.0, Some(9.0));
        assert_eq!(births.next_steady(), f64::INFINITY);
    }

    #[test]
    fn a_stopped_emitter_takes_requests_and_an_ended_one_does_not() {
        let mut births = births();
        births.stop_at(f64::NEG_INFINITY);
        births.request(0.1, 2, Pose::IDENTITY);
        assert_eq!(runs(&mut births, 1.0, 99), [(0, 2, false)]);
        births.end();
        births.request(1.0, 2, Pose::IDENTITY);
        assert_eq!(births.upcoming(0.0), f64::INFINITY);
    }
}
