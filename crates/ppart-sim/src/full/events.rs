//! Finds what happens to particles, works out where, and tells the game and the sub-emitters.

use std::ops::Range;

use glam::Vec3;
use ppart_asset::{Cause, Trigger};
use ppart_ir::{BLOCK, Io, ParticleFeed, Role, Roots, Timing};
use serde::{Deserialize, Serialize};

use super::{
    Raw,
    arrivals::{Arrival, Mail, Parent, Source},
    step::Stepper,
};
use crate::pool::LIFETIME;

/// Something that happened to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What it was.
    pub kind: EventKind,
    /// The particle's id.
    pub id: u64,
    /// The emitter's time then.
    pub time: f64,
    /// Where, in world space.
    pub position: Vec3,
    /// The particle's velocity in world space. For a collision, it is the one after the bounce.
    pub velocity: Vec3,
}

/// What can happen to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// It struck a collider.
    Collision,
    /// It expired, was killed or left the bounds.
    Death,
}

/// A trigger at work.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub trigger: Trigger,
    /// Which of its target's sources of births it is, and how many those are.
    source: (u64, u64),
    /// The most times that it fires for one particle in one cycle.
    firings: u64,
    /// Births before this time would be over by the end of the frame.
    pub horizon: f64,
    /// How many more births its target could take in this stretch.
    pub room: u64,
    pub outbox: Mail,
}

/// Ids leave room for this many cycles of a parent, and this many firings where there is no bound.
const MANY: u64 = 1 << 20;

impl Link {
    pub fn new(trigger: Trigger, source: (u64, u64), parent: &Timing) -> Self {
        let in_a_life =
            |rate: f64| ((f64::from(parent.lifetime_max + parent.delay_max) * rate) as u64).saturating_add(3);
        let firings = match trigger.cause {
            Cause::Birth | Cause::Death => 1,
            _ if parent.lifetime_max.is_infinite() => MANY * MANY,
            Cause::Collision => in_a_life(parent.tick_rate.into()),
            Cause::Living(rate) => in_a_life(rate),
        };
        Self { trigger, source, firings, horizon: f64::NEG_INFINITY, room: u64::MAX, outbox: Mail::default() }
    }

    /// A child's id follows from its parent's, so it is the same however the frame was reached.
    fn first_id(&self, parent: u64, firing: u64) -> u64 {
        let first =
            parent.wrapping_mul(self.firings).wrapping_add(firing).wrapping_mul(self.trigger.count.into());
        first.wrapping_mul(self.source.1).wrapping_add(self.source.0)
    }
}

/// An event whose place is still to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    index: usize,
    clock: f64,
    /// The clock to look at the particle for. A collision's place is known only at the end of its tick.
    seen_at: f64,
    audience: Audience,
}

#[derive(Clone, Copy)]
enum Audience {
    Game(EventKind),
    Link { link: usize, firing: u64 },
}

impl Stepper<'_> {
    /// Reports what happens to these particles after `since` and up to `until`, with or without their `deaths`.
    pub fn report(&mut self, particles: Range<usize>, since: f64, until: f64, deaths: bool) {
        if !self.emitter.behavior.facts.features.watched {
            return;
        }
        for index in particles {
            let (born, lifetime) =
                (self.emitter.birth_time(index), self.emitter.pool.number(LIFETIME, index));
            // The game has removed it.
            if lifetime == f32::NEG_INFINITY {
                continue;
            }
            let appears = born + f64::from(self.emitter.delay(index));
            let (ends, dies) =
                ((born + f64::from(lifetime)).max(appears), deaths && self.is_dead(index, until));
            if dies {
                self.note(index, ends, ends, Audience::Game(EventKind::Death));
            }
            for link in 0..self.full.role.links.len() {
                let once = Audience::Link { link, firing: 0 };
                match self.full.role.links[link].trigger.cause {
                    Cause::Birth if since < appears && appears <= until => {
                        self.note(index, appears, appears, once)
                    }
                    Cause::Death if dies => self.note(index, ends, ends, once),
                    Cause::Living(rate) => {
                        self.note_living(index, link, rate, appears, (since, until.min(ends.next_down())))
                    }
                    _ => {}
                }
            }
        }
        self.probe();
    }

    fn note_living(
        &mut self,
        index: usize,
        link: usize,
        rate: f64,
        appears: f64,
        (since, until): (f64, f64),
    ) {
        let earliest = since.max(self.full.role.links[link].horizon + self.emitter.head_start);
        let first = (((earliest - appears) * rate) as u64).saturating_sub(1);
        for firing in first.. {
            let clock = appears + firing as f64 / rate;
            if clock > until || rate == 0.0 || self.full.role.links[link].room == 0 {
                break;
            } else if clock > since {
                self.note(index, clock, clock, Audience::Link { link, firing });
            }
        }
    }

    /// Reports the collisions of a tick that began at `start`.
    pub fn report_collisions(&mut self, mut particles: Range<usize>, start: f64) {
        let tick = self.full.tick;
        while let Some(index) = self.find(&mut particles, Role::Contact, Role::STRUCK) {
            let born = self.emitter.birth_time(index);
            let (clock, firing) = (start.max(born), tick.tick.abs_diff(self.tick_at(born)));
            if self.is_dead(index, tick.clock) {
                continue;
            }
            self.note(index, clock, tick.clock, Audience::Game(EventKind::Collision));
            for link in 0..self.full.role.links.len() {
                if self.full.role.links[link].trigger.cause == Cause::Collision {
                    self.note(index, clock, tick.clock, Audience::Link { link, firing });
                }
            }
        }
        self.probe();
    }

    fn note(&mut self, index: usize, clock: f64, seen_at: f64, audience: Audience) {
        let time = clock - self.emitter.head_start;
        let is_wanted = match audience {
            // Nobody saw what happened while seeking or prewarming.
            Audience::Game(_) => {
                self.emitter.settings.events && self.course.end > self.course.start && time >= 0.0
            }
            Audience::Link { link, .. } => {
                let link = &mut self.full.role.links[link];
                let is_wanted = time >= link.horizon && link.room > 0;
                link.room = link.room.saturating_sub(if is_wanted { link.trigger.count.into() } else { 0 });
                is_wanted
            }
        };
        self.scratch.occurrences.extend(is_wanted.then_some(Occurrence { index, clock, seen_at, audience }));
        if self.scratch.occurrences.len() == BLOCK {
            self.probe();
        }
    }

    /// Runs the probe kernel for the noted occurrences, and delivers them.
    fn probe(&mut self) {
        if self.scratch.occurrences.is_empty() {
            return;
        }
        let (behavior, mut occurrences) =
            (self.emitter.behavior.clone(), std::mem::take(&mut self.scratch.occurrences));
        let (pass, kernel) = behavior.probe().expect("a watched program has a probe");
        let mut registers = std::mem::take(&mut self.scratch.births);
        let (inputs, columns) =
            (registers.at_least(behavior.registers), behavior.stages.birth.outputs().len());
        for (lane, &Occurrence { index, clock, seen_at, .. }) in occurrences.iter().enumerate() {
            let pose = self.pose(clock - self.emitter.head_start);
            let (emitter, moment) = (&*self.emitter, self.moment(seen_at, pose));
            for (feed, register) in pass.feeds.iter().zip(&mut *inputs) {
                register.0[lane] = match *feed {
                    ParticleFeed::Life => ((seen_at - emitter.birth_time(index)) as f32).to_bits(),
                    ParticleFeed::Origin(axis) => emitter.pose_word(axis as usize, index),
                    ParticleFeed::Rotation(part) => emitter.pose_word(3 + usize::from(part), index),
                    ParticleFeed::Frame(input) => emitter.input_at(&moment, input),
                    ParticleFeed::Uniform(uniform) => emitter.uniforms[uniform],
                };
            }
            for (column, register) in
                self.scratch.gathered.at_least(columns)[..columns].iter_mut().enumerate()
            {
                register.0[lane] = emitter.pool.get(column, index);
            }
        }
        let (lanes, stored) = (occurrences.len(), self.scratch.gathered.table());
        kernel.run(Io { lanes, stored, registers: inputs, params: &self.emitter.settings.params });
        let outputs = &inputs[pass.stage.first_output()..];
        for (lane, occurrence) in occurrences.drain(..).enumerate() {
            self.deliver(occurrence, |output| f32::from_bits(outputs[output].0[lane]));
        }
        (self.scratch.births, self.scratch.occurrences) = (registers, occurrences);
    }

    fn deliver(
        &mut self,
        Occurrence { index, clock, audience, .. }: Occurrence,
        probed: impl Fn(usize) -> f32,
    ) {
        let [position, velocity] =
            [0, 3].map(|first| Vec3::new(probed(first), probed(first + 1), probed(first + 2)));
        let (emitter, time) = (&*self.emitter, clock - self.emitter.head_start);
        let id = emitter.birth_number(index);
        match audience {
            _ if !position.is_finite() => {}
            Audience::Game(kind) => self.full.events.push(Event { kind, id, time, position, velocity }),
            Audience::Link { link, firing } => {
                let cycle = || emitter.pool.get(emitter.pool.raw_column(Raw::Cycle), index).into();
                let life = if emitter.behavior.facts.timing.recycles {
                    id.wrapping_mul(MANY - 1).wrapping_add(cycle())
                } else {
                    id
                };
                let link = &mut self.full.role.links[link];
                let (first_id, trigger, params) =
                    (link.first_id(life, firing), &link.trigger, &mut link.outbox.params);
                let first_param = params.len();
                params.extend(
                    trigger.params.iter().map(|&(slot, export)| (slot, probed(Roots::FIRST_EXPORT + export))),
                );
                let velocity = (velocity * trigger.inherit_velocity).into();
                let parent = Parent {
                    first_id,
                    position: position.into(),
                    velocity,
                    params: first_param..params.len(),
                };
                link.outbox.arrivals.push(Arrival {
                    time,
                    count: trigger.count,
                    source: Source::Parent(parent),
                });
            }
        }
    }
}
