//! Finds what happens to particles, works out where, and tells the game and the sub-emitters.

use std::ops::Range;

use glam::Vec3;
use ppart_asset::Cause;
use ppart_ir::{BLOCK, Io, Role, Roots};

use super::edit::{delay, is_removed};
use crate::{
    clock::{ParentParticle, first_tick_from},
    event::{Audience, Event, EventKind, Listeners, PendingEvent},
    feed::{Feeder, Inputs},
    path::EmitterPath,
    scratch::StepScratch,
    step::Context,
    store::{Extra, LIFETIME, Store},
};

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

    /// Reports the appearances and the `while_alive` firings of some particles after `since` and up to `until`, and their
    /// deaths too if asked.
    pub fn lives(mut self, particles: Range<usize>, since: f64, until: f64, with_deaths: bool) {
        let store = self.store;
        for index in particles.filter(|&index| !is_removed(store, index)) {
            let born = store.birth_time(index);
            let appears = born + f64::from(delay(self.inputs.behavior, store, index));
            let ends = (born + f64::from(store.number(LIFETIME, index))).max(appears);
            let dies = with_deaths && store.is_dead(index, until);
            if dies {
                self.note(index, ends, ends, Audience::Game(EventKind::Death));
            }
            for link in 0..self.listeners.links.len() {
                let once = Audience::Link { link, firing: 0 };
                match self.listeners.links[link].trigger().cause {
                    Cause::Birth if since < appears && appears <= until => {
                        self.note(index, appears, appears, once)
                    }
                    Cause::Death if dies => self.note(index, ends, ends, once),
                    Cause::Living(rate) => {
                        self.note_living(index, link, rate, appears, since..until.min(ends.next_down()))
                    }
                    _ => {}
                }
            }
        }
        self.flush();
    }

    /// Notes the firings of a `while_alive` trigger after the start of `clocks`, and up to its end.
    fn note_living(&mut self, index: usize, link: usize, rate: f64, appears: f64, clocks: Range<f64>) {
        let earliest =
            clocks.start.max(self.listeners.links[link].horizon() + self.inputs.timeline.head_start());
        let first = (((earliest - appears) * rate) as u64).saturating_sub(1);
        for firing in first.. {
            let clock = appears + firing as f64 / rate;
            if clock > clocks.end || rate == 0.0 || !self.listeners.links[link].has_room() {
                break;
            } else if clock > clocks.start {
                self.note(index, clock, clock, Audience::Link { link, firing });
            }
        }
    }

    /// Reports the collisions of the present tick, which began at `start`.
    pub fn collisions(mut self, mut particles: Range<usize>, start: f64) {
        let (store, behavior, tick) = (self.store, self.inputs.behavior, self.inputs.timeline.tick());
        let contacts = behavior.stages.column(Role::Contact);
        while let Some(index) = store.find(&mut particles, contacts, Role::STRUCK) {
            if store.is_dead(index, tick.clock) {
                continue;
            }
            let born = store.birth_time(index);
            let (clock, firing) =
                (start.max(born), tick.tick.abs_diff(first_tick_from(born, behavior.tick_rate())));
            self.note(index, clock, tick.clock, Audience::Game(EventKind::Collision));
            for link in 0..self.listeners.links.len() {
                if self.listeners.links[link].trigger().cause == Cause::Collision {
                    self.note(index, clock, tick.clock, Audience::Link { link, firing });
                }
            }
        }
        self.flush();
    }

    fn note(&mut self, index: usize, clock: f64, seen_at: f64, audience: Audience) {
        let time = clock - self.inputs.timeline.head_start();
        let is_wanted = match audience {
            // Nobody saw what happened while seeking or prewarming.
            Audience::Game(_) => self.inputs.settings.events && self.path.takes_time() && time >= 0.0,
            Audience::Link { link, .. } => self.listeners.links[link].claim(time),
        };
        self.scratch.pending.extend(is_wanted.then_some(PendingEvent { index, clock, seen_at, audience }));
        if self.scratch.pending.len() == BLOCK {
            self.flush();
        }
    }

    /// Runs the probe kernel for the pending events, and delivers them.
    fn flush(&mut self) {
        let Self { store, inputs, .. } = *self;
        let StepScratch { pending, registers, gathered, values, .. } = self.scratch;
        let Some((pass, kernel)) = inputs.behavior.probe().filter(|_| !pending.is_empty()) else {
            return pending.clear();
        };
        let (registers, columns) =
            (registers.at_least(inputs.behavior.registers), inputs.behavior.stages.birth.outputs().len());
        for (lane, event) in pending.iter().enumerate() {
            let moment = inputs.timeline.moment(event.seen_at, self.path.pose_on_clock(event.clock, values));
            Feeder { inputs, store, moment: &moment, at_birth: false }.fill_one(
                &pass.feeds,
                event.index,
                registers,
                lane,
            );
            for (column, register) in gathered.at_least(columns)[..columns].iter_mut().enumerate() {
                register.0[lane] = store.word(column, event.index);
            }
        }
        kernel.run(Io {
            lanes: pending.len(),
            stored: gathered.table(),
            registers,
            params: &inputs.settings.params,
        });

        let outputs = &registers[pass.stage.first_output()..];
        for (lane, PendingEvent { index, clock, audience, .. }) in pending.drain(..).enumerate() {
            let probed = |output: usize| f32::from_bits(outputs[output].0[lane]);
            let [position, velocity] =
                [0, 3].map(|first| Vec3::new(probed(first), probed(first + 1), probed(first + 2)));
            let (id, time) = (store.id(index), clock - inputs.timeline.head_start());
            match audience {
                _ if !position.is_finite() => {}
                Audience::Game(kind) => {
                    self.listeners.events.push(Event { kind, id, time, position, velocity })
                }
                Audience::Link { link, firing } => {
                    let cycle =
                        inputs.behavior.facts.timing.recycles.then(|| store.extra(Extra::Cycle, index));
                    let parent = ParentParticle { id, cycle, position, velocity };
                    self.listeners.links[link]
                        .fire(time, firing, parent, |export| probed(Roots::FIRST_EXPORT + export));
                }
            }
        }
    }
}
