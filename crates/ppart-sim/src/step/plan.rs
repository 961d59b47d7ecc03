//! Decides how a frame is to be taken, and refuses one that is too much work or needs memory that cannot be had.

use ppart_asset::{
    EffectPlan,
    replay::{Load, Progress, Replay},
};

use super::executor::{Executor, Member};
use crate::{clock::Arrival, error::EmitterError, path::InEffect, state::State};

/// A frame that needs fewer bytes than this allocates them as it goes. A program that cannot have them is lost anyway.
const SMALL_ALLOCATION: u64 = 64 << 20;

/// Emitters with fewer particles than this need too little memory to look into it in every frame.
const FEW_PARTICLES: f64 = 4096.0;

/// How some emitters that play together are related.
#[derive(Clone, Copy)]
pub(crate) struct Ensemble<'a> {
    /// Their effect and its params, unless there is one emitter on its own.
    effect: Option<(&'a EffectPlan, &'a [f32])>,
}

impl<'a> Ensemble<'a> {
    pub const ALONE: Self = Self { effect: None };

    #[inline]
    pub fn of_effect(plan: &'a EffectPlan, params: &'a [f32]) -> Self {
        Self { effect: Some((plan, params)) }
    }

    /// Their indices, each before any that it triggers.
    #[inline]
    pub fn order(&self) -> &'a [usize] {
        self.effect.map_or(&[0], |(plan, _)| &plan.step_order)
    }

    /// The most particles alive in all of them together.
    #[inline]
    pub fn max_particles(&self) -> Option<u32> {
        self.effect?.0.max_particles
    }

    /// The most particles alive in one of them.
    #[inline]
    pub fn room_of(&self, state: &State) -> u32 {
        state.settings.max_particles.min(self.max_particles().unwrap_or(u32::MAX))
    }

    #[inline]
    pub fn place_of(&self, index: usize) -> Option<InEffect<'a>> {
        self.effect.map(|(plan, params)| InEffect { part: &plan.parts[index], params })
    }
}

/// How a frame is to be taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepPlan {
    replay: Replay,
    /// Whether it starts again from before the first birth, as a seek does.
    restarts: bool,
    /// The longest step that is ordinary too, if this one is: one short stretch, with no pool and no great need of memory, for
    /// emitters that have all started.
    ordinary: Option<f64>,
}

/// The memory that one emitter is estimated to need for a frame.
struct Needs {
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
        let replay = Replay::new(end, ensemble.max_particles(), members.len(), loads(members, end, restarts));
        let replay = replay.with_whole_past(loads(members, end, restarts));
        let longest_step = |(state, particles): (&mut State, &mut dyn Executor)| {
            let (peak, load) =
                (state.role.flow.peak(&state.behavior.facts.timing), load(state, particles, end, restarts));
            let longest = replay.longest_ordinary_step(&load);
            let is_ordinary = !state.settings.skip_when_full
                && state.has_started()
                && end - load.progress?.time < longest
                && (peak < FEW_PARTICLES || particles.bytes_to_hold(state, peak as usize) == 0);
            is_ordinary.then_some(longest)
        };
        let ordinary =
            active(members).map(longest_step).try_fold(f64::INFINITY, |least, own| Some(least.min(own?)));
        if ordinary.is_some() && !restarts && ensemble.max_particles().is_none() {
            return Ok(Self { replay, restarts, ordinary });
        }
        let is_from_start = restarts || active(members).all(|(state, _)| !state.has_started());
        replay
            .admit(is_from_start, loads(members, end, restarts))
            .map_err(|excess| EmitterError::TooMuchToReplay { seconds: excess.seconds })?;

        let (plan, mut bytes) = (Self { replay, restarts, ordinary: None }, 0_u64);
        for (state, particles) in active(members) {
            let needs = plan.needs(state, particles, ensemble);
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

    #[inline]
    pub fn is_ordinary(&self) -> bool {
        self.ordinary.is_some()
    }

    /// The plan for the frame after this one, if both are ordinary. Nothing may have been done to the emitters in between.
    #[inline]
    pub fn followed_by(&self, end: f64) -> Option<Self> {
        (end - self.end() < self.ordinary?).then(|| Self { replay: self.replay.ending_at(end), ..*self })
    }

    #[inline]
    pub fn end(&self) -> f64 {
        self.replay.end()
    }

    /// The time at the end of the stretch that starts at `time`.
    pub fn stretch_from(&self, time: f64) -> f64 {
        self.end().min(time + self.replay.stretch())
    }

    /// Births before this time do not matter to an emitter.
    #[inline]
    pub fn horizon(&self, state: &State) -> f64 {
        self.replay.horizon(state.role.lookback)
    }

    fn needs(&self, state: &State, particles: &dyn Executor, ensemble: Ensemble<'_>) -> Needs {
        let State { behavior, timeline, role, .. } = state;
        if !self.restarts && (state.births.has_ended() || timeline.phase.is_finished()) {
            return Needs { particles: 0, arrivals: 0 };
        }
        let (timing, room) = (&behavior.facts.timing, f64::from(ensemble.room_of(state)));
        let mut held = role.flow.peak(timing);
        if timing.lifetime_min.is_infinite() && !behavior.may_die_young() {
            let demand = self.replay.demand(&load(state, particles, self.end(), self.restarts));
            held = held.max(if demand.seconds > 1.0 { demand.alive } else { 0.0 });
        }
        let arrivals = if behavior.facts.features.triggered {
            role.flow.within(self.replay.stretch()).min(room * state.births.id_step() as f64)
        } else {
            0.0
        };
        Needs { particles: held.min(room) as usize, arrivals: arrivals as usize }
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

fn loads(members: &mut [impl Member], end: f64, restarts: bool) -> impl Iterator<Item = Load<'_>> {
    active(members).map(move |(state, particles)| load(state, particles, end, restarts))
}

/// What an emitter brings to a frame that ends at the time `end`.
#[inline]
fn load<'a>(state: &'a State, particles: &dyn Executor, end: f64, restarts: bool) -> Load<'a> {
    let State { behavior, settings, timeline, births, role, listeners, .. } = state;
    // The game may have added particles before the first frame.
    let is_fresh = restarts || !state.has_started() && particles.len() == 0;
    let time = if births.has_ended() { end } else { timeline.progress - timeline.head_start() };
    Load {
        settings,
        facts: &behavior.facts,
        flow: role.flow,
        tick_operations: behavior.tick_operations,
        triggers: listeners.as_ref().map_or(0, |listeners| listeners.links.len()),
        lookback: role.lookback,
        head_start: timeline.longest_head_start(),
        upkeep: particles.upkeep(),
        progress: (!is_fresh).then(|| Progress { time, particles: particles.len() }),
    }
}
