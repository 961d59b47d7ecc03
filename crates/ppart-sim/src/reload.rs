//! Hands a playing emitter over to new code and settings, such as its file after an edit.
//!
//! Nothing is replayed. Each live particle keeps its id, its time and pose of birth, and every stored value that the edit
//! has left alone. The rest is computed again from those. Births go on from now.

use std::sync::Arc;

use ppart_asset::EmitterSettings;
use ppart_ir::{ChangedSettings, Role, Stages};

use crate::{
    behavior::Behavior,
    emitter::Emitter,
    particles::Particles,
    path::EmitterPath,
    scratch::StepScratch,
    state::State,
    step::{Context, Stepper},
};

/// What live particles need in order to run under new code.
pub(crate) struct Succession {
    /// The code that they have run under.
    pub old: Arc<Behavior>,
    /// For each column of the new birth stage, the old one to copy. The others are computed.
    pub columns: Vec<Option<usize>>,
    /// The old code carried no motion that the new can use. Each particle is flown from its birth to now in one step.
    pub flies_again: bool,
    /// It has no trail that the new can use, so each starts one where it is.
    pub starts_trails: bool,
}

impl Succession {
    fn new(old: &State, new: &State) -> Self {
        let (stages, before) = (&new.behavior.stages, &old.behavior.stages);
        let changed = ChangedSettings {
            params: new.settings.params != old.settings.params,
            seed: new.settings.seed != old.settings.seed,
            gravity: new.settings.gravity != old.settings.gravity,
            texels: new.behavior.facts.texels != old.behavior.facts.texels,
        };
        let mut columns = stages.columns_in(before, changed);
        // A trail keeps other numbers in each space.
        if new.behavior.facts.features.local != old.behavior.facts.features.local {
            let slots = (0..stages.roles.len()).filter(|&slot| stages.roles[slot] == Role::Trail);
            slots.for_each(|slot| columns[Stages::carried_column(slot)] = None);
        }
        Self {
            flies_again: stages.mover.is_some() && !stages.moves_as(before),
            starts_trails: stages.column(Role::Trail).is_some_and(|column| columns[column].is_none()),
            old: old.behavior.clone(),
            columns,
        }
    }
}

/// Makes `new` go on from where `old` has got to, and leaves `old` fit only to be dropped. `path` stands where the last frame
/// ended.
pub(crate) fn hand_over(
    new: &mut Emitter,
    old: &mut Emitter,
    path: EmitterPath<'_>,
    scratch: &mut StepScratch,
) {
    if !(old.has_started() && new.state.settings.active && can_keep_particles(new, old)) {
        new.state.births.take_requests_from(&mut old.state.births);
        new.state.stop_with(&old.state);
        // One that was about to take its first frame still is.
        if old.has_started() || !old.state.settings.active {
            join(new, &old.state, path, scratch);
        }
        return;
    }
    let (succession, state, before) =
        (Succession::new(&old.state, &new.state), &mut new.state, &mut old.state);
    let keeps_schedule = has_same_births(state, before);
    state.timeline.continue_from(&before.timeline);
    state.awaits_velocity = before.awaits_velocity;
    if keeps_schedule {
        std::mem::swap(&mut state.births, &mut before.births);
    } else {
        state.births.continue_from(&mut before.births, state.timeline.progress, state.timeline.head_start());
    }
    if let Some((listeners, earlier)) = state.listeners.as_mut().zip(before.listeners.as_mut()) {
        listeners.continue_from(earlier);
    }

    let [code, old_code] = [&state.behavior, &before.behavior];
    let has_same_ticks = old_code.is_ticked() && code.tick_rate() == old_code.tick_rate();
    let is_unchanged = keeps_schedule && code.program == old_code.program && code.facts == old_code.facts;
    if is_unchanged && state.settings == before.settings {
        state.uniforms = before.uniforms.clone();
        return std::mem::swap(&mut new.particles, &mut old.particles);
    }

    if !has_same_ticks {
        let clock = state.timeline.clock();
        Stepper::new(state, new.particles.executor(), &mut { path }, scratch).align_ticks(clock);
    }
    let path = state.own_path(path, &mut scratch.values);
    state.refresh_uniforms(path.end_pose(), &mut scratch.values);
    // What the edit itself ends is no death.
    let code = state.behavior.clone();
    let mut context = Context { listeners: None, ..Context::new(state, &path, usize::MAX, scratch) };
    match (&mut new.particles, &mut old.particles) {
        (Particles::Cpu(cpu), Particles::Cpu(old)) => {
            cpu.succeed(old, &succession, keeps_schedule, &mut context)
        }
        (Particles::Gpu(gpu), Particles::Gpu(old)) => gpu.succeed(old, succession, code, &mut context),
        _ => unreachable!("particles are kept only where they are"),
    }
    new.particles.draw(&new.state, scratch);
}

/// Starts an emitter at the time that `model` has reached, with the particles that its own schedule would have left alive.
/// Each is flown there in one step, and has triggered nothing on the way.
pub(crate) fn join(new: &mut Emitter, model: &State, path: EmitterPath<'_>, scratch: &mut StepScratch) {
    let state = &mut new.state;
    state.stop_with(model);
    if !state.settings.active || path.end() == 0.0 && !model.has_started() {
        return;
    }
    let (listeners, motion) = (state.listeners.take(), state.motion.clone());
    let horizon = (path.end() - state.behavior.memory()).max(-state.timeline.head_start());
    state.births.leap_to(horizon + state.timeline.head_start());
    let mut own_path = path;
    let mut stepper = Stepper::new(state, new.particles.executor(), &mut own_path, scratch);
    stepper.begin(horizon);
    stepper.leap_to(path.end());
    let is_over = stepper.finish();
    (state.listeners, state.motion) = (listeners, motion);
    state.timeline.phase = state.timeline.phase.next(is_over).after(model.timeline.phase);
    new.particles.draw(&new.state, scratch);
}

fn can_keep_particles(new: &Emitter, old: &Emitter) -> bool {
    let (state, before) = (&new.state, &old.state);
    let has_room = match (new.gpu(), old.gpu()) {
        (Some(gpu), Some(earlier)) => {
            gpu.site().simulator == earlier.site().simulator && earlier.places().count() <= gpu.site().room
        }
        (gpu, earlier) => gpu.is_none() && earlier.is_none(),
    };
    // Particles that never die would never make way for the new bursts.
    let is_outdated = state.behavior.facts.timing.lifetime_min.is_infinite()
        && state.settings.bursts != before.settings.bursts;
    has_room
        && !is_outdated
        && state.behavior.facts.two_d == before.behavior.facts.two_d
        && state.settings.start == before.settings.start
}

fn has_same_births(new: &State, old: &State) -> bool {
    fn timing(state: &State) -> impl PartialEq {
        let EmitterSettings { spawn_rate, max_particles, skip_when_full, looping, duration, end, .. } =
            state.settings;
        let span = state.behavior.facts.timing.span();
        (
            spawn_rate,
            max_particles,
            skip_when_full,
            looping,
            duration,
            end,
            &state.settings.bursts,
            span,
            state.births.id_step(),
        )
    }
    let has_same_ramp = match (new.births.ramp(), old.births.ramp()) {
        (Some(ramp), Some(earlier)) => ramp.is_like(earlier),
        (ramp, earlier) => ramp.is_none() && earlier.is_none(),
    };
    has_same_ramp && timing(new) == timing(old)
}
