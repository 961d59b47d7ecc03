//! Finds what happens to particles, works out where, and tells the game and the sub-emitters.

use std::ops::Range;

use glam::Vec3;
use ppart_asset::Cause;
use ppart_ir::{BLOCK, Io, Role, Roots};

use super::{
    edit::{delay, is_removed},
    world,
};
use crate::{
    behavior::Behavior,
    clock::{Moment, ParentParticle, first_tick_from},
    event::{Audience, Event, EventKind, Listeners, PendingEvent},
    feed::{Feeder, Inputs},
    path::EmitterPath,
    scratch::StepScratch,
    step::Context,
    store::{Extra, LIFETIME, Store},
};

/// When a particle strikes a collider on its way to `tick`, if it does. It is after the tick's start, and after its birth.
pub(super) fn strike_clock(
    behavior: &Behavior,
    store: &Store,
    index: usize,
    tick: &Moment<'_>,
) -> Option<f64> {
    let back = Some(store.number(behavior.impact_column?, index)).filter(|back| back.is_finite())?;
    let start = store.birth_time(index).max((tick.tick - 1) as f64 / behavior.tick_rate());
    Some((tick.clock - f64::from(back)).max(start.next_up()).min(tick.clock))
}

/// Collects events a block at a time, since a kernel works out where each happened.
pub(super) struct Reporter<'a> {
    store: &'a Store,
    inputs: Inputs<'a>,
    path: &'a EmitterPath<'a>,
    listeners: &'a mut Listeners,
    scratch: &'a mut StepScratch,
}

impl<'a> Reporter<'a> {
    /// There is none if nobody listens.
    #[inline]
    pub fn new(store: &'a Store, context: &'a mut Context<'_>) -> Option<Self> {
        let listeners = context.listeners.as_deref_mut()?;
        Some(Self { store, inputs: context.inputs, path: context.path, listeners, scratch: context.scratch })
    }

    /// Reports all that happens to some particles after `since` and up to `until`. Returns false if it has seen that
    /// none dies.
    pub fn lives(mut self, particles: Range<usize>, since: f64, until: f64) -> bool {
        let (store, behavior, tick) = (self.store, self.inputs.behavior, &self.inputs.timeline.tick());
        let (contacts, mut unseen) = (behavior.impact_column.and(behavior.contact_column), particles.clone());
        // Nothing is known of a newborn until it is made.
        let known_from = |this: &Self, index: usize| {
            let made = this.scratch.dues.get(index - particles.start).copied();
            made.unwrap_or(f64::NEG_INFINITY).max(since.next_up())
        };
        while let Some(index) = store.find(behavior.isa, &mut unseen, contacts, Role::STRUCK) {
            let is_now = |&clock: &f64| since < clock && clock <= until && !store.is_dead(index, clock);
            if let Some(clock) = strike_clock(behavior, store, index, tick).filter(is_now) {
                self.note_collision(index, clock, known_from(&self, index));
            }
        }
        let has_cause =
            |wanted: fn(Cause) -> bool| self.listeners.links.iter().any(|link| wanted(link.trigger().cause));
        let mut may_die = true;
        let may_appear =
            since == f64::NEG_INFINITY || behavior.delay_column.is_some() || behavior.facts.timing.recycles;
        if has_cause(|cause| matches!(cause, Cause::Living(_)))
            || may_appear && has_cause(|cause| cause == Cause::Birth)
        {
            for index in particles.clone().filter(|&index| !is_removed(store, index)) {
                self.note_life(index, since..until, known_from(&self, index), store.is_dead(index, until));
            }
        } else if self.inputs.settings.events || has_cause(|cause| cause == Cause::Death) {
            let mut unseen =
                particles.start..particles.end.min(store.mortal(until, behavior.shortest_life()));
            may_die = false;
            while let Some(index) = store.find_dead(behavior.isa, &mut unseen, until) {
                may_die = true;
                if !is_removed(store, index) {
                    self.note_life(index, since..until, known_from(&self, index), true);
                }
            }
        }
        self.flush();
        may_die
    }

    /// Reports only the appearances and the first `while_alive` firings of particles that are made just after `clock`.
    pub fn appearances(mut self, newborns: Range<usize>, clock: f64) {
        for index in newborns.filter(|&index| !is_removed(self.store, index)) {
            self.note_life(index, f64::NEG_INFINITY..clock, clock.next_up(), false);
        }
        self.flush();
    }

    /// Reports the collisions of the present tick at its `start`, for a program from a version 1 file, which cannot tell
    /// their times.
    pub fn untimed_collisions(mut self, mut particles: Range<usize>, start: f64) {
        let (store, behavior) = (self.store, self.inputs.behavior);
        let contacts = behavior.contact_column;
        while let Some(index) = store.find(behavior.isa, &mut particles, contacts, Role::STRUCK) {
            if !store.is_dead(index, self.inputs.timeline.tick().clock) {
                self.note_collision(index, start.max(store.birth_time(index)), start.next_up());
            }
        }
        self.flush();
    }

    /// Notes all but the collisions of one particle, after the start of `clocks` and up to its end.
    fn note_life(&mut self, index: usize, clocks: Range<f64>, known_from: f64, dies: bool) {
        let (store, born) = (self.store, self.store.birth_time(index));
        let appears = born + f64::from(delay(self.inputs.behavior, store, index));
        let ends = (born + f64::from(store.number(LIFETIME, index))).max(appears);
        // A life that the game has cut to less than its age ends now, and not in the past.
        let ends = if self.inputs.behavior.facts.features.editable && ends < clocks.start - 1e-4 {
            clocks.start
        } else {
            ends
        };
        let at = |clock: f64, audience| PendingEvent {
            index,
            clock,
            due: clock.max(known_from),
            is_collision: false,
            audience,
        };
        let death = |audience| PendingEvent {
            due: store.death_clock(index).max(born).max(known_from),
            ..at(ends, audience)
        };
        if dies {
            self.note(at(ends, Audience::Game));
        }
        for link in 0..self.listeners.links.len() {
            let firing = |firing| Audience::Link { link, firing };
            match self.listeners.links[link].trigger().cause {
                Cause::Birth if clocks.start < appears && appears <= clocks.end => {
                    self.note(at(appears, firing(0)))
                }
                Cause::Death if dies => self.note(death(firing(0))),
                Cause::Living(rate) if rate > 0.0 => {
                    let horizon = self.listeners.links[link].horizon() + self.inputs.timeline.head_start();
                    let first = (((clocks.start.max(horizon) - appears) * rate) as u64).saturating_sub(1);
                    for (number, clock) in (first..).map(|number| (number, appears + number as f64 / rate)) {
                        if clock > clocks.end || clock >= ends || !self.listeners.links[link].has_room() {
                            break;
                        } else if clock > clocks.start {
                            self.note(at(clock, firing(number)));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn note_collision(&mut self, index: usize, clock: f64, known_from: f64) {
        let first_tick = first_tick_from(self.store.birth_time(index), self.inputs.behavior.tick_rate());
        let firing = self.inputs.timeline.tick().tick.abs_diff(first_tick);
        let event = |audience| PendingEvent {
            index,
            clock,
            due: clock.max(known_from),
            is_collision: true,
            audience,
        };
        self.note(event(Audience::Game));
        for link in 0..self.listeners.links.len() {
            if self.listeners.links[link].trigger().cause == Cause::Collision {
                self.note(event(Audience::Link { link, firing }));
            }
        }
    }

    #[inline]
    fn note(&mut self, event: PendingEvent) {
        let time = event.clock - self.inputs.timeline.head_start();
        let is_wanted = match event.audience {
            // Nobody saw what happened while seeking or prewarming.
            Audience::Game => self.inputs.settings.events && self.path.takes_time() && time >= 0.0,
            Audience::Link { link, .. } => self.listeners.links[link].claim(time),
        };
        if is_wanted {
            self.scratch.pending.push(event);
        }
        if self.scratch.pending.len() == BLOCK {
            self.flush();
        }
    }

    /// Runs the probe kernel for the pending events, and delivers them.
    fn flush(&mut self) {
        let Self { store, inputs, .. } = *self;
        let StepScratch { pending, registers, gathered, values, .. } = self.scratch;
        if pending.is_empty() {
            return;
        }
        let kernels = &inputs.behavior.kernels;
        let Some(probe) = kernels.probe(store.posture().max(self.path.posture())) else {
            return pending.clear();
        };
        let registers = registers.at_least(kernels.registers);
        let columns = gathered.at_least(inputs.behavior.stages.birth.outputs().len());
        for (lane, event) in pending.iter().enumerate() {
            let is_untimed = event.is_collision && inputs.behavior.impact_column.is_none();
            let seen_at = if is_untimed { inputs.timeline.tick().clock } else { event.clock };
            let pose = self.path.leg(event.due, values).pose_on_clock(event.clock, values);
            let moment = inputs.timeline.moment(seen_at, &pose);
            Feeder { inputs, store, moment: &moment, at_birth: false }.fill_one(
                &probe.feeds,
                event.index,
                registers,
                lane,
            );
        }
        for &column in &probe.reads {
            let words = store.table().column(column);
            columns[column].0.iter_mut().zip(&*pending).for_each(|(lane, event)| *lane = words[event.index]);
        }
        probe.kernel.run(Io {
            lanes: pending.len(),
            stored: gathered.table(),
            registers,
            feeds: &[],
            shared: &[],
            params: inputs.params,
        });

        let outputs = &registers[probe.outputs.clone()];
        let impact = inputs.behavior.impact_column.map(|_| outputs.len() - Roots::IMPACT_PROBES);
        for (lane, PendingEvent { index, clock, due, is_collision, audience }) in
            pending.drain(..).enumerate()
        {
            let probed = |output: usize| f32::from_bits(outputs[output].0[lane]);
            let vector = |first: usize| Vec3::new(probed(first), probed(first + 1), probed(first + 2));
            // At a death by a collision, rounding would decide which side of the bounce the path is read on.
            let dies_of_it = || {
                let is_death = match audience {
                    Audience::Game => true,
                    Audience::Link { link, .. } => self.listeners.links[link].trigger().cause == Cause::Death,
                };
                let rounding = 4.0 * f64::from(f32::EPSILON) * (clock - store.birth_time(index)).max(1.0);
                is_death
                    && strike_clock(inputs.behavior, store, index, &inputs.timeline.tick())
                        .is_some_and(|strike| (strike - clock).abs() <= rounding)
            };
            let rebound = impact.filter(|_| is_collision || dies_of_it()).map(|first| first + 6);
            let (position, velocity, impact) =
                (vector(0), vector(rebound.unwrap_or(3)), impact.filter(|_| is_collision));
            let (id, time) = (store.id(index), clock - inputs.timeline.head_start());
            match audience {
                _ if !position.is_finite() => {}
                Audience::Game => self.listeners.events.push(Event {
                    kind: if is_collision { EventKind::Collision } else { EventKind::Death },
                    id,
                    time,
                    position,
                    velocity,
                    velocity_before: impact.map_or(velocity, |first| vector(first + 3)),
                    normal: impact.map_or(Vec3::ZERO, vector),
                    collider: impact.map(|first| probed(first + 9) as u32),
                    surface: impact
                        .and(inputs.behavior.world_columns.as_ref())
                        .and_then(|columns| world::struck_surface(store, columns, index)),
                }),
                Audience::Link { link, firing } => {
                    let cycle =
                        inputs.behavior.facts.timing.recycles.then(|| store.extra(Extra::Cycle, index));
                    let parent = ParentParticle {
                        id,
                        cycle,
                        position,
                        velocity,
                        time,
                        due: inputs.timeline.first_time_at(due),
                    };
                    self.listeners.links[link]
                        .fire(firing, parent, |export| probed(Roots::FIRST_EXPORT + export));
                }
            }
        }
    }
}
