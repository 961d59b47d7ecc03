//! Takes emitters through a stretch in which a fixed pool may be full.
//!
//! A birth is made only if the pool has room at that very instant. So the births of all the emitters are taken in the order of
//! their times, each after the deaths that come before it. That gives the same particles however time is cut into steps.

use std::{cmp::Reverse, collections::BinaryHeap};

use ppart_asset::Cause;

use super::{
    executor::Member,
    frame::{Stage, deliver},
};

/// Working memory.
#[derive(Default)]
pub(crate) struct Ledger {
    /// The deaths in the present slice that have not been reached yet. Their particles have left the stores already.
    deaths: BinaryHeap<Reverse<Death>>,
    /// How many particles each emitter has alive at the instant that has been reached.
    alive: Vec<usize>,
    /// The most births that each can have in a stretch.
    births: Vec<f64>,
    /// The time of the next birth in each that has one in the present slice, with its index.
    upcoming: Vec<(f64, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Death {
    /// Its time, as [`sortable`] gives it.
    time: i64,
    emitter: usize,
}

/// Turns the bits of an `f64` into an integer that sorts in the same order, or back.
fn sortable(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Death {
    fn time(self) -> f64 {
        f64::from_bits(sortable(self.time) as u64)
    }
}

impl Ledger {
    /// Whether a birth could find a pool full between two times.
    pub(super) fn may_fill<M: Member>(&mut self, stage: &mut Stage<'_, M>, from: f64, to: f64) -> bool {
        self.births.clear();
        self.births.resize(stage.members.len(), 0.0);
        let mut total = 0.0;
        for &index in stage.ensemble.order() {
            let (state, particles) = stage.members[index].parts();
            if !state.settings.active {
                continue;
            }
            let own = state.births.most_until(to + state.timeline.head_start(), state.timeline.head_start());
            let most = particles.len() as f64 + own as f64 + self.births[index];
            total += most;
            if most > state.settings.max_particles.into() {
                return true;
            }
            let ticks = (to - from) * state.behavior.tick_rate() + 2.0;
            let lives = if state.behavior.facts.timing.recycles { ticks } else { 1.0 };
            for trigger in state.links().iter().map(|link| link.trigger()) {
                let firings = match trigger.cause {
                    Cause::Birth | Cause::Death => lives,
                    Cause::Collision => ticks,
                    Cause::Living(rate) => (to - from) * rate + lives + 1.0,
                };
                // An effect's emitter that is stepped on its own has no targets.
                if let Some(births) = self.births.get_mut(trigger.target) {
                    *births += most * firings * f64::from(trigger.count);
                }
            }
        }
        stage.ensemble.max_particles().is_some_and(|room| total > room.into())
    }

    /// Takes every emitter to `time`, in slices that end wherever any of them ticks or ends.
    pub(super) fn run_to<M: Member>(&mut self, stage: &mut Stage<'_, M>, time: f64) {
        let order = stage.ensemble.order();
        loop {
            let cuts = order.iter().filter_map(|&index| Some(stage.stepper(index)?.next_cut(time)));
            let cut = cuts.fold(time, f64::min);
            self.alive.clear();
            self.alive.extend(stage.members.iter_mut().map(|member| member.parts().1.len()));
            for &index in order {
                stage.aim_links(index, true);
                stage.stepper(index).iter_mut().for_each(|stepper| stepper.open_slice(cut));
                self.settle(stage, index);
            }
            while self.take_next_births(stage, cut) {}
            self.deaths.clear();
            let mut is_done = cut >= time;
            for &index in order {
                is_done &= stage.stepper(index).is_none_or(|mut stepper| stepper.close_slice(cut, time));
                deliver(stage.members, index);
            }
            if is_done {
                break;
            }
        }
    }

    /// Notes the deaths that an emitter has just found, and delivers the births that it has caused.
    fn settle<M: Member>(&mut self, stage: &mut Stage<'_, M>, index: usize) {
        let timeline = &stage.members[index].parts().0.timeline;
        self.deaths.extend(stage.scratch.deaths.drain(..).map(|clock| {
            Reverse(Death {
                time: sortable((timeline.first_time_at(clock) + 0.0).to_bits() as i64),
                emitter: index,
            })
        }));
        deliver(stage.members, index);
    }

    /// Makes or skips the earliest births up to the time `cut`, and says whether there were any.
    fn take_next_births<M: Member>(&mut self, stage: &mut Stage<'_, M>, cut: f64) -> bool {
        self.upcoming.clear();
        for &index in stage.ensemble.order() {
            self.upcoming.extend(stage.members[index].parts().0.next_birth_by(cut).map(|time| (time, index)));
        }
        let Some(time) = self.upcoming.iter().map(|&(time, _)| time).reduce(f64::min) else { return false };
        while let Some(&Reverse(death)) = self.deaths.peek().filter(|Reverse(death)| death.time() <= time) {
            self.alive[death.emitter] -= 1;
            self.deaths.pop();
        }
        // At one instant, bursts go first and sub-emitters last. Among streams the one with the fewest particles goes first,
        // so that none is starved.
        let turn = |index: &usize| {
            let state = stage.members[*index].parts().0;
            let is_steady = state.births.is_steady_next(state.timeline.head_start());
            if state.behavior.facts.features.triggered {
                usize::MAX
            } else {
                usize::from(is_steady) * (1 + self.alive[*index])
            }
        };
        let tied = self.upcoming.iter().filter(|&&(own, _)| own == time).map(|&(_, index)| index);
        let Some(index) = tied.min_by_key(turn) else { return false };
        let others = self.upcoming.iter().filter(|&&(_, other)| other != index);
        let second = others.map(|&(time, _)| time).fold(f64::INFINITY, f64::min);

        let (state, shared) = (stage.members[index].parts().0, stage.ensemble.max_particles());
        let shared_room =
            shared.map_or(usize::MAX, |most| (most as usize).saturating_sub(self.alive.iter().sum()));
        let room = shared_room.min((state.settings.max_particles as usize).saturating_sub(self.alive[index]));
        let before = if room == 0 {
            self.deaths.peek().map_or(f64::INFINITY, |Reverse(death)| death.time())
        } else if shared.is_some() && !state.links().is_empty() {
            // Its children may come before its next birth.
            time
        } else {
            second
        };
        self.alive[index] +=
            stage.stepper(index).map_or(0, |mut stepper| stepper.take_births(cut, before, room));
        self.settle(stage, index);
        true
    }
}
