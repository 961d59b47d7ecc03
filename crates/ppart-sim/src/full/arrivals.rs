//! Merges the steady stream, the bursts and what other emitters cause into one series of births, oldest first.

use std::ops::Range;

use super::{Newborn, step::Stepper};
use crate::motion::Pose;

/// Some births at one moment that the emitter did not schedule.
#[derive(Clone, Debug)]
pub(super) struct Arrival {
    /// The effect's time, which is the same for all its emitters.
    pub time: f64,
    pub count: u32,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// The game asked for a burst while the emitter was here.
    Game(Pose),
    Parent(Parent),
}

impl Arrival {
    fn parent(&self) -> Option<&Parent> {
        if let Source::Parent(parent) = &self.source { Some(parent) } else { None }
    }
}

/// What a particle hands to its children.
#[derive(Clone, Debug)]
pub(super) struct Parent {
    pub first_id: u64,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    /// Which of [`Mail::params`].
    pub params: Range<usize>,
}

/// Arrivals on their way to an emitter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mail {
    pub(super) arrivals: Vec<Arrival>,
    /// Slots and their values.
    pub(super) params: Vec<(u16, f32)>,
    /// How many arrivals have been dealt with.
    taken: usize,
}

impl Mail {
    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.params.clear();
        self.taken = 0;
    }

    /// Drops all but the game's bursts that are still to come, such as one that is made before the first frame.
    pub(super) fn keep_what_waits(&mut self) {
        self.arrivals.drain(..std::mem::take(&mut self.taken));
        self.arrivals.retain(|arrival| arrival.parent().is_none());
        self.params.clear();
    }

    /// Moves everything in `other` to here.
    pub(super) fn collect(&mut self, other: &mut Self) {
        let shift = self.params.len();
        self.params.append(&mut other.params);
        self.arrivals.extend(other.arrivals.drain(..).map(|mut arrival| {
            if let Source::Parent(Parent { params, .. }) = &mut arrival.source {
                *params = params.start + shift..params.end + shift;
            }
            arrival
        }));
    }

    /// Puts them in an order that does not depend on how time was cut into steps.
    pub(super) fn sort(&mut self) {
        let id = |arrival: &Arrival| arrival.parent().map(|parent| parent.first_id);
        self.arrivals.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(id(a).cmp(&id(b))));
    }
}

impl Stepper<'_> {
    /// The clock at the next birth of any kind, or infinity.
    pub(super) fn upcoming(&self) -> f64 {
        self.next_steady().min(self.next_burst().0).min(self.next_arrival())
    }

    fn next_steady(&self) -> f64 {
        if self.full.stopped { f64::INFINITY } else { self.emitter.next_birth }
    }

    fn next_burst(&self) -> (f64, usize) {
        let bursts =
            self.full.timetables.iter().filter(|_| !self.full.stopped).map(|timetable| timetable.upcoming());
        bursts.zip(0..).fold((f64::INFINITY, 0), |first, other| if other.0 < first.0 { other } else { first })
    }

    fn next_arrival(&self) -> f64 {
        let Some(arrival) = self.full.inbox.arrivals.get(self.full.inbox.taken) else { return f64::INFINITY };
        // Another emitter's clock may round to just past this one's.
        let latest = if arrival.parent().is_some() { self.goal } else { f64::INFINITY };
        (arrival.time + self.emitter.head_start).min(latest)
    }

    /// Adds the particles that are born up to `clock`, as far as there is room.
    pub(super) fn admit(&mut self, clock: f64) {
        loop {
            let (steady, (burst, timetable), arrival) =
                (self.next_steady(), self.next_burst(), self.next_arrival());
            if steady.min(burst).min(arrival) > clock {
                break;
            } else if self.room() == 0 {
                let skipped = self.pass_over(clock);
                self.emitter.skipped_births = self.emitter.skipped_births.saturating_add(skipped);
            } else if burst <= steady.min(arrival) {
                self.full.timetables[timetable].take_one();
                self.admit_own(
                    burst,
                    self.full.timetables[timetable].count(self.emitter.emission_scale),
                    None,
                );
            } else if arrival <= steady {
                self.full.inbox.taken += 1;
                self.admit_arrival(arrival, self.full.inbox.arrivals[self.full.inbox.taken - 1].clone());
            } else {
                self.admit_steady(clock.min(burst.min(arrival).next_down()));
            }
        }
        self.flush_newborns(None);
    }

    pub(super) fn room(&self) -> usize {
        self.limit.saturating_sub(self.emitter.alive() + self.scratch.newborns.len())
    }

    fn admit_steady(&mut self, clock: f64) {
        let (schedule, first) = (self.emitter.schedule, self.emitter.next_number);
        let due = schedule.first_after(clock).min(self.emitter.last_number());
        let count = (due - first).min(self.room() as u64);
        if self.emitter.remote.is_some() {
            self.record_steady(first, count);
        } else if self.course.is_still() {
            let model = self.newborn(clock, None);
            let sources = self.full.role.sources;
            self.queue_all((0..count as u32).map(u64::from).map(|index| Newborn {
                id: model.id.wrapping_add(index * sources),
                clock: schedule.birth_time(first + index),
                ..model
            }));
            self.full.own_births += count;
        } else {
            for number in first..first + count {
                let newborn = self.newborn(schedule.birth_time(number), None);
                self.queue_all([newborn]);
                self.full.own_births += 1;
            }
        }
        self.emitter.next_number += count;
        self.emitter.next_birth = self.emitter.upcoming_birth();
    }

    /// A burst of the emitter's own, at `placed` or else where it is then.
    fn admit_own(&mut self, clock: f64, count: u32, placed: Option<Pose>) {
        let first = self.newborn(clock, placed);
        self.admit_group(first, count);
        self.full.own_births = self.full.own_births.saturating_add(count.into());
    }

    fn admit_arrival(&mut self, clock: f64, Arrival { count, source, .. }: Arrival) {
        let parent = match source {
            Source::Game(pose) => return self.admit_own(clock, count, Some(self.course.as_shown(pose))),
            Source::Parent(parent) => parent,
        };
        self.full.caused_births = self.full.caused_births.saturating_add(count.into());
        if clock >= 0.0 || self.emitter.settings.start == 0.0 {
            let first = self.newborn(clock, None);
            let params = (parent.params.start, parent.params.end);
            self.admit_group(
                Newborn {
                    id: parent.first_id,
                    site: parent.position,
                    velocity: parent.velocity,
                    params,
                    ..first
                },
                count,
            );
        }
    }

    fn admit_group(&mut self, first: Newborn, count: u32) {
        let admitted = count.min(self.room().try_into().unwrap_or(u32::MAX));
        self.emitter.skipped_births = self.emitter.skipped_births.saturating_add((count - admitted).into());
        if self.emitter.remote.is_some() {
            return self.record_run([Newborn { burst: Some((0, count)), ..first }; 2], admitted, 0.0);
        }
        let sources = self.full.role.sources;
        self.queue_all((0..admitted).map(|index| Newborn {
            id: first.id.wrapping_add(u64::from(index) * sources),
            burst: Some((index, count)),
            ..first
        }));
    }

    /// Counts the births up to `clock` as made without making them, so that later ones have the same ids.
    pub(super) fn pass_over(&mut self, clock: f64) -> u64 {
        let (mut own, mut caused) = (0_u64, 0_u64);
        if self.next_steady() <= clock {
            let due = self
                .emitter
                .schedule
                .first_after(clock)
                .min(self.emitter.last_number())
                .max(self.emitter.next_number);
            own = due - std::mem::replace(&mut self.emitter.next_number, due);
            self.emitter.next_birth = self.emitter.upcoming_birth();
        }
        for timetable in self.full.timetables.iter_mut().filter(|_| !self.full.stopped) {
            let each = timetable.count(self.emitter.emission_scale).into();
            own = own.saturating_add(timetable.take_until(clock).saturating_mul(each));
        }
        while self.next_arrival() <= clock {
            let arrival = &self.full.inbox.arrivals[self.full.inbox.taken];
            let total = if arrival.parent().is_some() { &mut caused } else { &mut own };
            *total = total.saturating_add(arrival.count.into());
            self.full.inbox.taken += 1;
        }
        self.full.own_births = self.full.own_births.wrapping_add(own) & u64::MAX >> 1;
        self.full.caused_births = self.full.caused_births.saturating_add(caused);
        own.saturating_add(caused)
    }
}
