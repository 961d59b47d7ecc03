//! The short way through a frame, for an emitter on its own that has only a steady stream of closed-form particles.
//!
//! Such a frame is one slice with at most one run, so it needs no plan. A game may have thousands of these emitters with a
//! few dozen particles each, and the bookkeeping of the general way would then cost more than the particles. Both ways
//! work on the same state, so an emitter takes the general one from the first call that needs it.

use std::ops::Range;

use ppart_simd::Simd;

use super::executor::Context;
use crate::{
    clock::{Phase, Run},
    path::{EmitterPath, Waypoint},
    scratch::StepScratch,
    state::State,
    store::Store,
};

/// The part of a frame before the deaths. Returns the frame's span on the clock.
#[inline(always)]
pub(crate) fn begin(
    state: &mut State,
    store: &mut Store,
    time: f64,
    scratch: &mut StepScratch,
) -> Range<f64> {
    if state.timeline.phase == Phase::Ready {
        state.motion.arrive();
        store.set_pose(&state.pose(), state.timeline.clock());
    }
    let before = state.timeline.clock();
    state.timeline.time = time;
    let clock = state.timeline.clock();
    state.timeline.progress = clock;
    if state.uniforms.is_stale() {
        state.refresh_uniforms(&state.pose(), &mut scratch.values);
    }
    if state.motion.has_moved() && state.behavior.births_read_pose {
        store.discard_prepared();
    }
    before..clock
}

/// The part after the deaths, which go first to make room. `spawn` is the executor's.
///
/// Says whether the emitter has run out of particles and of births at its present rate.
#[inline(always)]
pub(crate) fn end<S: Simd>(
    simd: S,
    state: &mut State,
    store: &mut Store,
    clocks: Range<f64>,
    waypoints: &[Waypoint],
    scratch: &mut StepScratch,
    spawn: impl FnOnce(&mut Store, &mut Context<'_>, Run),
) -> bool {
    let (clock, first_birth) = (clocks.end, state.births.next_steady());
    if first_birth <= clock {
        add_births(state, store, clocks, waypoints, scratch, spawn);
        let shortest_life = state.behavior.facts.timing.lifetime_min;
        if clock - first_birth > f64::from(shortest_life) {
            store.remove_dead(simd, clock, Some(shortest_life), scratch.registers.one());
        }
    }
    if state.motion.has_moved() {
        state.motion.arrive();
        store.set_pose(&state.pose(), clock);
    }
    store.drop_unneeded_columns();
    let is_idle = store.is_empty() && state.births.next_steady() == f64::INFINITY;
    state.timeline.phase = state.timeline.phase.next(is_idle && !state.settings.looping);
    is_idle
}

#[inline(always)]
fn add_births(
    state: &mut State,
    store: &mut Store,
    clocks: Range<f64>,
    waypoints: &[Waypoint],
    scratch: &mut StepScratch,
    spawn: impl FnOnce(&mut Store, &mut Context<'_>, Run),
) {
    let (clock, limit) = (clocks.end, state.settings.max_particles as usize);
    // A long step passes over those that would be dead by its end.
    let horizon = clock - state.behavior.memory();
    if state.births.next_steady() < horizon {
        state.births.pass_over(horizon, 0.0);
    }
    if let Some(run) = state.births.steady_run(clock, limit.saturating_sub(store.len()))
        && (state.motion.has_moved() || !store.try_admit(run.first_id, run.count as usize))
    {
        let path = EmitterPath::on_clock(&state.motion, state.behavior.posing, clocks)
            .by_way_of(waypoints, state.timeline.head_start());
        spawn(store, &mut Context::new(state, &path, limit, scratch), run);
    }
    if state.births.next_steady() <= clock {
        state.births.skip(clock, 0.0);
    }
}
