//! Decides how a frame is to be taken, and refuses one that is too much work or needs memory that cannot be had.

use ppart_asset::EffectPlan;

use super::executor::{Executor, Member};
use crate::{clock::Arrival, error::EmitterError, path::InEffect, state::State};

/// The most ticks or stretches in one call: an hour at 60 a second.
const MAX_SLICES: f64 = 216_000.0;

/// The most that all the particles together may be ticked in one call.
const MAX_WORK: f64 = 2e9;

/// A tick of more operations than this counts as several.
const OPERATIONS_A_TICK: f64 = 500.0;

/// An emitter, and each of its triggers, costs as much as this many particles even while it has none.
const UPKEEP: f64 = 20.0;

/// The shortest stretch, in seconds.
const STRETCH: f64 = 0.25;

/// The stretch for a fixed pool that overflows, since its room depends on when it is counted.
const POOL_STRETCH: f64 = 1.0 / 30.0;

/// Such a pool depends on all its past. This many seconds of that are replayed.
const POOL_LOOKBACK: f64 = 60.0;

/// A frame that needs fewer bytes than this allocates them as it goes. A program that cannot have them is lost anyway.
const SMALL_ALLOCATION: u64 = 64 << 20;

/// How some emitters that play together are related.
#[derive(Clone, Copy)]
pub(crate) struct Ensemble<'a> {
    /// Their effect and its params, unless there is one emitter on its own.
    effect: Option<(&'a EffectPlan, &'a [f32])>,
}

impl<'a> Ensemble<'a> {
    pub const ALONE: Self = Self { effect: None };

    pub fn of_effect(plan: &'a EffectPlan, params: &'a [f32]) -> Self {
        Self { effect: Some((plan, params)) }
    }

    /// Their indices, each before any that it triggers.
    pub fn order(&self) -> &'a [usize] {
        self.effect.map_or(&[0], |(plan, _)| &plan.step_order)
    }

    /// The most particles alive in all of them together.
    pub fn max_particles(&self) -> Option<u32> {
        self.effect?.0.max_particles
    }

    /// The most particles alive in one of them.
    pub fn room_of(&self, state: &State) -> u32 {
        state.settings.max_particles.min(self.max_particles().unwrap_or(u32::MAX))
    }

    pub fn place_of(&self, index: usize) -> Option<InEffect<'a>> {
        self.effect.map(|(plan, params)| InEffect { part: &plan.parts[index], params })
    }
}

/// How a frame is to be taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepPlan {
    /// The time at its end.
    end: f64,
    /// Whether it starts again from before the first birth, as a seek does.
    restarts: bool,
    /// The time of the first birth that any prewarmed emitter makes.
    earliest: f64,
    stretch: f64,
    extra_lookback: f64,
}

/// What one emitter is estimated to need for a frame.
struct Needs {
    /// Seconds to replay, and the slices in each of those.
    seconds: f64,
    slices_a_second: f64,
    /// Ticks of single particles.
    work: f64,
    /// The most particles that it holds, and the most arrivals in one stretch.
    particles: usize,
    arrivals: usize,
}

impl StepPlan {
    /// Plans a frame that ends at the time `end`, and allocates ahead if it needs much memory.
    pub fn new(
        members: &mut [impl Member],
        ensemble: Ensemble<'_>,
        end: f64,
        restarts: bool,
    ) -> Result<Self, EmitterError> {
        let mut plan = Self { end, restarts, earliest: 0.0, stretch: STRETCH, extra_lookback: 0.0 };
        let (mut overflows, mut total, is_alone) = (false, 0.0, members.len() == 1);
        for (state, _) in active(members) {
            let timing = &state.behavior.facts.timing;
            let (peak, never_dies) = (state.role.flow.peak(timing), timing.lifetime_min.is_infinite());
            plan.earliest = plan.earliest.min(-state.timeline.head_start());
            plan.stretch = plan.stretch.max(if never_dies && is_alone {
                f64::INFINITY
            } else {
                f64::from(timing.span()) / 4.0
            });
            overflows |= peak > state.settings.max_particles.into();
            total += peak;
        }
        if overflows || ensemble.max_particles().is_some_and(|most| total > most.into()) {
            plan.stretch = POOL_STRETCH;
            plan.extra_lookback = POOL_LOOKBACK;
        }

        let (mut work, mut bytes) = (0.0, 0_u64);
        for (state, particles) in active(members) {
            let needs = plan.needs(state, particles, ensemble);
            work += needs.work;
            // An ordinary frame is never refused for its work.
            if needs.seconds > 1.0 && (needs.seconds * needs.slices_a_second > MAX_SLICES || work > MAX_WORK)
            {
                return Err(EmitterError::TooMuchToReplay { seconds: needs.seconds });
            }
            let growth = particles.bytes_to_hold(state, needs.particles);
            // Each arrival is in an outbox, and then in a queue.
            let queued = if growth > 0 { needs.arrivals.saturating_mul(2 * size_of::<Arrival>()) } else { 0 };
            bytes = bytes.saturating_add(growth).saturating_add(queued as u64);
        }
        if bytes > SMALL_ALLOCATION && !plan.reserve(members, ensemble) {
            return Err(EmitterError::OutOfMemory { bytes });
        }
        Ok(plan)
    }

    /// Allocates ahead if an emitter needs much more memory to hold `count` particles.
    pub fn reserve_if_large(
        state: &State,
        particles: &mut dyn Executor,
        count: usize,
    ) -> Result<(), EmitterError> {
        let bytes = particles.bytes_to_hold(state, count);
        let is_refused = bytes > SMALL_ALLOCATION && !particles.try_reserve(state, count);
        if is_refused { Err(EmitterError::OutOfMemory { bytes }) } else { Ok(()) }
    }

    pub fn end(&self) -> f64 {
        self.end
    }

    /// The time at the end of the stretch that starts at `time`.
    pub fn stretch_from(&self, time: f64) -> f64 {
        self.end.min(time + self.stretch)
    }

    /// Births before this time do not matter to an emitter.
    pub fn horizon(&self, state: &State) -> f64 {
        (self.end - state.role.lookback - self.extra_lookback).max(self.earliest)
    }

    fn needs(&self, state: &State, particles: &dyn Executor, ensemble: Ensemble<'_>) -> Needs {
        let State { behavior, settings, timeline, role, .. } = state;
        let (timing, room) = (&behavior.facts.timing, f64::from(ensemble.room_of(state)));
        let reached =
            if self.restarts { f64::NEG_INFINITY } else { timeline.progress - timeline.head_start() };
        let last = settings.end.map_or(self.end, |end| self.end.min(end + settings.start));
        let seconds = last - reached.max(self.horizon(state));
        let slices_a_second =
            self.stretch.recip().max(if behavior.is_ticked() { behavior.tick_rate() } else { 0.0 });

        let alive = role.flow.within(seconds.min(behavior.memory()))
            + if self.restarts { 0.0 } else { particles.len() as f64 };
        let weight = (behavior.tick_operations as f64 / OPERATIONS_A_TICK).max(1.0);
        let links = state.listeners.as_ref().map_or(0, |listeners| listeners.links.len());
        let work =
            seconds.max(0.0) * slices_a_second * (alive.min(room) * weight + UPKEEP * (1 + links) as f64);

        let piles_up = seconds > 1.0 && timing.lifetime_min.is_infinite() && !behavior.may_die_young();
        let is_over = !self.restarts && (state.births.has_ended() || timeline.phase.is_finished());
        let held = if is_over { 0.0 } else { role.flow.peak(timing).max(if piles_up { alive } else { 0.0 }) };
        let arrivals = if behavior.facts.features.triggered && !is_over {
            role.flow.within(self.stretch).min(room * state.births.id_step() as f64)
        } else {
            0.0
        };
        Needs {
            seconds,
            slices_a_second,
            work,
            particles: held.min(room) as usize,
            arrivals: arrivals as usize,
        }
    }

    /// Allocates what each emitter is estimated to need, and says whether it could be had.
    #[cold]
    fn reserve(&self, members: &mut [impl Member], ensemble: Ensemble<'_>) -> bool {
        let mut arrivals_from_each = vec![0; members.len()];
        for (member, from_each) in members.iter_mut().zip(&mut arrivals_from_each) {
            let (state, particles) = member.parts();
            let needs = self.needs(state, particles, ensemble);
            if !state.settings.active || particles.bytes_to_hold(state, needs.particles) == 0 {
                continue;
            } else if !particles.try_reserve(state, needs.particles)
                || needs.arrivals > 0 && !state.births.queue().try_reserve(needs.arrivals)
            {
                return false;
            }
            *from_each = needs.arrivals / state.births.id_step() as usize;
        }
        let mut links = active(members).flat_map(|(state, _)| state.links());
        links.all(|link| {
            let arrivals = arrivals_from_each.get(link.trigger().target).copied().unwrap_or(0);
            link.outbox().try_reserve(arrivals)
        })
    }
}

fn active(members: &mut [impl Member]) -> impl Iterator<Item = (&mut State, &mut dyn Executor)> {
    members.iter_mut().map(Member::parts).filter(|(state, _)| state.settings.active)
}
