//! One playing copy of a profile: its state and its particles, put together.

use std::{slice, sync::Arc};

use glam::Vec3;
use ppart_asset::{Bounds, EmitterSettings, Param, ParamValue, Transform};
use ppart_simd::{Simd, Task};

use crate::{
    appearance::Appearance,
    behavior::Behavior,
    clock::{Pace, Phase, Schedule},
    cpu::{Change, CpuExecutor, Hooks, ParticleMut, SpawnHook, TickHook},
    error::{EmitterError, finite, non_negative},
    event::Event,
    forecast::{Forecast, Subject},
    frame::{Frame, Handle, Instance, Particle},
    gpu::{CpuReason, GpuExecutor, Offer, Placement},
    particles::Particles,
    path::EmitterPath,
    reload,
    scratch::{StepScratch, with_scratch},
    settings::{assign_param, check_bounds, check_params},
    state::State,
    stats::Stats,
    step::{Context, Ensemble, Executor, Member, StepPlan, Stepper, take_frame},
};

/// One emitter. `ppart::Emitter` documents what each call does.
#[derive(Clone)]
pub struct Emitter {
    pub(crate) state: State,
    pub(crate) particles: Particles,
    /// The last GPU that it was offered.
    placement: Option<Box<Placement>>,
}

/// An [`Emitter`], or a type that holds one.
pub trait AsEmitter {
    /// The emitter.
    fn as_emitter(&self) -> &Emitter;

    /// The emitter, to change.
    fn as_emitter_mut(&mut self) -> &mut Emitter;
}

impl AsEmitter for Emitter {
    fn as_emitter(&self) -> &Emitter {
        self
    }

    fn as_emitter_mut(&mut self) -> &mut Emitter {
        self
    }
}

impl<M: AsEmitter> Member for M {
    #[inline]
    fn parts(&mut self) -> (&mut State, &mut dyn Executor) {
        let Emitter { state, particles, .. } = self.as_emitter_mut();
        (state, particles.executor())
    }
}

/// A frame that an emitter on its own has agreed to take.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// It is inactive, or has refused.
    None,
    /// To this time, through `step::simple`.
    Simple(f64),
    Planned(StepPlan),
}

#[allow(missing_docs)]
impl Emitter {
    pub fn new(behavior: Arc<Behavior>, settings: EmitterSettings) -> Result<Self, EmitterError> {
        let state = State::new(behavior, settings)?;
        Ok(Self { particles: Particles::Cpu(CpuExecutor::new(&state)), state, placement: None })
    }

    // Taking frames.

    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let step = self.plan_advance(non_negative("dt", dt)?)?;
        self.take_and_draw(step);
        Ok(())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        // Adding zero turns -0 into 0.
        let time = non_negative("time", time)? + 0.0;
        self.state.check_time(time, true)?;
        let (step, before) = (self.plan(time, true)?, self.state.timeline.phase);
        self.restart_for(time);
        // The frame has no length, so nothing in it moves along a path or counts as an event.
        self.state.timeline.time = time;
        self.take_and_draw(step);
        self.state.timeline.phase = self.state.timeline.phase.after(before);
        Ok(())
    }

    /// Plans a step of `dt`, which must be valid, and notes its length.
    #[inline(always)]
    pub(crate) fn plan_advance(&mut self, dt: f64) -> Result<Step, EmitterError> {
        if !self.state.settings.active {
            return Ok(Step::None);
        }
        let dt = self.state.timeline.pace.apply(dt);
        let time = self.state.timeline.time + dt;
        self.state.check_time(time, false)?;
        let is_steady = self.state.is_simple && self.state.has_started();
        let step = if is_steady { Step::Simple(time) } else { self.plan(time, false)? };
        self.state.timeline.note_step(dt, self.state.settings.fixed_dt);
        Ok(step)
    }

    /// Plans a frame that ends at `time`, and starts from before the first birth if it `restarts`.
    #[inline(never)]
    pub(crate) fn plan(&mut self, time: f64, restarts: bool) -> Result<Step, EmitterError> {
        if !self.state.settings.active {
            return Ok(Step::None);
        }
        let Some(cpu) = self.particles.cpu_mut().filter(|_| self.state.is_simple) else {
            return StepPlan::new(slice::from_mut(self), Ensemble::ALONE, time, restarts).map(Step::Planned);
        };
        let schedule = self.state.births.schedule();
        if !schedule.is_silent() && (restarts || !self.state.has_started()) {
            // A slow emitter may have its first birth many frames from now, and those frames must not allocate.
            cpu.reserve_store(&self.state, schedule.budget as usize)?;
        }
        Ok(Step::Simple(time))
    }

    /// Takes the particles through a frame, and draws nothing.
    #[inline(always)]
    pub(crate) fn take<S: Simd>(&mut self, simd: S, step: Step, scratch: &mut StepScratch) {
        match (step, &mut self.particles) {
            (Step::Simple(time), Particles::Cpu(cpu)) => {
                cpu.step_simply(simd, &mut self.state, time, scratch)
            }
            (Step::Planned(plan), _) => self.take_planned(&plan, scratch),
            (Step::None | Step::Simple(_), _) => {}
        }
    }

    #[inline(never)]
    fn take_planned(&mut self, plan: &StepPlan, scratch: &mut StepScratch) {
        if !self.state.has_started() {
            self.state.motion.start(self.state.settings.inherit_velocity != 0.0);
        }
        let path = EmitterPath::new(&self.state.motion, self.state.timeline.time..plan.end());
        let is_over = take_frame(slice::from_mut(self), Ensemble::ALONE, plan, path, scratch);
        self.enter_phase(self.state.timeline.phase.next(is_over));
    }

    fn take_and_draw(&mut self, step: Step) {
        struct Take<'a>(&'a mut Emitter, Step, &'a mut StepScratch);

        impl Task for Take<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                let Self(emitter, step, scratch) = self;
                emitter.take(simd, step, scratch);
            }
        }

        if !matches!(step, Step::None) {
            with_scratch(|scratch| {
                self.state.behavior.isa.dispatch(Take(self, step, &mut scratch.step));
                self.particles.draw(&self.state, &mut scratch.step);
            });
        }
    }

    /// Sets the phase after a frame. One that has just finished gives up its memory.
    pub(crate) fn enter_phase(&mut self, phase: Phase) {
        self.state.timeline.phase = phase;
        if phase == Phase::JustFinished {
            self.release();
        }
    }

    fn release(&mut self) {
        self.particles.release();
        self.state.births.release();
        self.state.listeners.iter_mut().for_each(|listeners| listeners.release());
    }

    // Starting and ending.

    pub fn restart(&mut self) {
        self.state.restart();
        self.particles.clear();
        self.schedule_changed();
    }

    /// The same before a jump to `time`, which leaves a stop or a fade that it lands after.
    pub(crate) fn restart_for(&mut self, time: f64) {
        self.state.restart_for(time);
        self.particles.clear();
        self.schedule_changed();
    }

    pub fn set_active(&mut self, active: bool) {
        if active != self.state.settings.active {
            self.state.settings.active = active;
            self.restart();
            self.release();
        }
    }

    pub fn stop(&mut self) {
        self.state.is_simple = false;
        let last = if self.has_started() { self.state.timeline.clock() } else { f64::NEG_INFINITY };
        self.state.births.stop_at(last);
    }

    pub fn clear(&mut self) {
        self.state.awaits_velocity = false;
        self.state.births.clear_queue();
        self.particles.clear();
    }

    pub fn pace(&self) -> Pace {
        self.state.timeline.pace
    }

    pub fn pace_mut(&mut self) -> &mut Pace {
        &mut self.state.timeline.pace
    }

    pub fn set_fixed_dt(&mut self, dt: Option<f32>) -> Result<(), EmitterError> {
        non_negative("fixed_dt", dt.unwrap_or(0.0).into())?;
        self.state.settings.fixed_dt = dt;
        self.state.timeline.dt = dt.unwrap_or(self.state.timeline.dt);
        Ok(())
    }

    // Births.

    pub fn burst(&mut self, count: u32) {
        if self.state.settings.active {
            self.state.burst(count);
        }
    }

    pub fn set_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.set_emission(spawn_rate, self.state.births.emission_scale())
    }

    pub fn set_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.set_emission(self.state.settings.spawn_rate, scale)
    }

    /// Fails just when `set_emission_scale` would, and changes no particle.
    pub fn check_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.accept_emission(self.state.settings.spawn_rate, scale).map(drop)
    }

    pub(crate) fn check_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.accept_emission(spawn_rate, self.state.births.emission_scale()).map(drop)
    }

    /// The schedule for a rate and a scale, once there is sure to be room for its particles.
    fn accept_emission(&mut self, spawn_rate: f32, scale: f32) -> Result<Schedule, EmitterError> {
        let (schedule, executor) = (self.state.schedule_for(spawn_rate, scale)?, self.particles.executor());
        let (needed, room) =
            (schedule.budget.min(self.state.settings.max_particles) as usize, executor.room());
        if needed > room {
            return Err(EmitterError::TooLargeForGpu { needed, room });
        } else if self.state.has_started() {
            StepPlan::reserve_if_large(&self.state, executor, needed)?;
        }
        Ok(schedule)
    }

    fn set_emission(&mut self, spawn_rate: f32, scale: f32) -> Result<(), EmitterError> {
        if (spawn_rate, scale) != (self.state.settings.spawn_rate, self.state.births.emission_scale()) {
            let schedule = self.accept_emission(spawn_rate, scale)?;
            self.state.set_emission(spawn_rate, scale, schedule);
            self.schedule_changed();
        }
        Ok(())
    }

    fn schedule_changed(&mut self) {
        if let Some(cpu) = self.particles.cpu_mut() {
            cpu.store_mut().set_schedule(*self.state.births.schedule());
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.state.settings.seed = seed;
        self.discard_prepared_births();
    }

    fn discard_prepared_births(&mut self) {
        if let Some(cpu) = self.particles.cpu_mut() {
            cpu.store_mut().discard_prepared();
        }
    }

    // Params.

    pub fn set_params(&mut self, values: &[f32]) -> Result<(), EmitterError> {
        check_params(0, values)?;
        let params = &mut self.state.settings.params;
        params.clear();
        params.extend_from_slice(values);
        params.extend(Param::defaults(&self.state.behavior.facts.params).skip(values.len()));
        self.params_changed();
        Ok(())
    }

    pub fn set_param(&mut self, index: usize, value: f32) -> Result<(), EmitterError> {
        check_params(index, &[value])?;
        let params = &mut self.state.settings.params;
        params.resize(params.len().max(index + 1), 0.0);
        params[index] = value;
        self.params_changed();
        Ok(())
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        assign_param(&self.state.behavior.facts.params, &mut self.state.settings.params, name, value)?;
        self.params_changed();
        Ok(())
    }

    fn params_changed(&mut self) {
        self.state.uniforms.invalidate();
        if self.state.behavior.births_read_params {
            self.discard_prepared_births();
        }
    }

    // Place and appearance.

    pub fn move_to(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.state.motion.move_to(transform)
    }

    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.state.motion.teleport(transform)
    }

    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), EmitterError> {
        if !self.state.motion.can_shift(offset) {
            return Err(EmitterError::BadTransform);
        }
        self.state.shift_origin(offset);
        self.particles.executor().shift_origin(offset);
        Ok(())
    }

    pub fn set_bounds(&mut self, bounds: Bounds) -> Result<(), EmitterError> {
        check_bounds(&bounds)?;
        *self.state.settings.bounds.as_mut().ok_or(EmitterError::NotEnabled { setting: "bounds" })? = bounds;
        self.state.has_own_bounds = true;
        Ok(())
    }

    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        finite("tint", &tint)?;
        self.state.settings.tint = tint;
        self.state.is_simple &= tint == [1.0; 4];
        Ok(())
    }

    pub fn change_appearance<R>(&mut self, change: impl FnOnce(&mut Appearance) -> R) -> R {
        let result = change(&mut self.state.appearance);
        self.state.is_simple &= self.state.appearance.is_neutral();
        result
    }

    // Single particles.

    fn hooks_mut(&mut self) -> Result<&mut Hooks, EmitterError> {
        self.particles
            .cpu_mut()
            .and_then(CpuExecutor::hooks_mut)
            .ok_or(EmitterError::NotEnabled { setting: "editable" })
    }

    pub fn set_spawn_hook(&mut self, hook: SpawnHook) -> Result<(), EmitterError> {
        self.hooks_mut().map(|hooks| hooks.spawn = Some(hook))
    }

    pub fn set_tick_hook(&mut self, hook: TickHook) -> Result<(), EmitterError> {
        self.hooks_mut().map(|hooks| hooks.tick = Some(hook))
    }

    pub fn remove_hooks(&mut self) {
        _ = self.hooks_mut().map(std::mem::take);
    }

    pub fn add(&mut self, edit: &mut dyn FnMut(&mut ParticleMut<'_>)) -> Result<Handle, EmitterError> {
        self.hooks_mut()?;
        if !self.state.settings.active {
            return Err(EmitterError::NotEnabled { setting: "active" });
        } else if !self.state.has_started() {
            let step = self.plan(self.time(), false)?;
            self.take_and_draw(step);
        }
        let (max_particles, state) = (self.state.settings.max_particles, &mut self.state);
        let cpu = self.particles.cpu_mut().filter(|cpu| cpu.len() < max_particles as usize);
        let cpu = cpu.ok_or(EmitterError::PoolFull { max_particles })?;
        state.timeline.phase = Phase::Playing;
        let (id, clock) = (state.births.take_id(), state.timeline.clock());
        let path = EmitterPath::new(&state.motion, state.timeline.time..state.timeline.time);
        with_scratch(|scratch| {
            if cpu.len() == 0 {
                Stepper::new(state, cpu, path, &mut scratch.step).jump_to_tick(clock);
            }
            let path = state.own_path(path, &mut scratch.step.values);
            cpu.add(&mut Context::new(state, &path, max_particles as usize, &mut scratch.step), id, edit);
        });
        Ok(Handle::from_id(id))
    }

    pub fn handles(&self, tag: Option<u32>) -> impl Iterator<Item = Handle> {
        self.particles.cpu().into_iter().flat_map(move |cpu| cpu.handles(tag))
    }

    pub fn edit(&mut self, handle: Handle) -> Option<ParticleMut<'_>> {
        self.particles.cpu_mut()?.edit(&self.state, handle)
    }

    pub fn changes(&self, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        self.particles.cpu().into_iter().flat_map(move |cpu| cpu.changes(&self.state, world_per_pixel))
    }

    // Reloading.

    /// Takes over all that the game has set on `old`, apart from its settings.
    pub fn take_over_from(&mut self, old: &Self) -> Result<(), EmitterError> {
        self.set_emission_scale(old.state.births.emission_scale())?;
        let state = &mut self.state;
        state.timeline.pace = old.state.timeline.pace;
        state.timeline.dt = old.state.timeline.dt;
        state.timeline.shift = old.state.timeline.shift;
        state.motion.continue_from(&old.state.motion);
        state.appearance = old.state.appearance;
        state.is_simple &= old.state.is_simple;
        state.has_own_bounds = old.state.has_own_bounds;
        if state.has_own_bounds && state.settings.bounds.is_some() {
            state.settings.bounds = old.state.settings.bounds.or(state.settings.bounds);
        }
        if let Ok(hooks) = self.hooks_mut() {
            *hooks = old.particles.cpu().and_then(CpuExecutor::hooks).cloned().unwrap_or_default();
        }
        if let Some(placement) = &old.placement {
            self.consider(placement.offer());
        }
        self.place();
        Ok(())
    }

    /// Takes over the settings that the game has changed on `old`, an emitter of an effect that it found as `pristine`. Where
    /// the file has changed one too, the file counts.
    pub fn take_settings_from(&mut self, old: &Self, pristine: &Self) -> Result<(), EmitterError> {
        let (set, found) = (old.settings(), pristine.settings());
        if self.settings().spawn_rate == found.spawn_rate {
            self.set_spawn_rate(set.spawn_rate)?;
        }
        if self.settings().params == found.params
            && self.behavior().facts.params == old.behavior().facts.params
        {
            self.state.settings.params.clone_from(&set.params);
        }
        fn carry<T: PartialEq + Copy>(own: &mut T, set: T, found: T) {
            *own = if *own == found { set } else { *own };
        }
        let own = &mut self.state.settings;
        carry(&mut own.active, set.active, found.active);
        carry(&mut own.seed, set.seed, found.seed);
        carry(&mut own.fixed_dt, set.fixed_dt, found.fixed_dt);
        carry(&mut own.tint, set.tint, found.tint);
        // These have been moved to where the effect is.
        carry(&mut own.bounds, set.bounds, found.bounds);
        carry(&mut own.bounds_margin, set.bounds_margin, found.bounds_margin);
        Ok(())
    }

    /// Goes on from where `old` has got to, with its live particles. `old` is then fit only to be dropped.
    pub fn succeed(&mut self, old: &mut Self) {
        let path = EmitterPath::new(&old.state.motion, old.time()..old.time()).before_moving();
        with_scratch(|scratch| reload::hand_over(self, old, path, &mut scratch.step));
    }

    /// Starts at `time` as if it had been playing, and stopped when `model` was.
    pub fn join(&mut self, model: &Self, time: f64) {
        let path = EmitterPath::new(&self.state.motion, time..time);
        with_scratch(|scratch| reload::join(self, &model.state, path, &mut scratch.step));
    }

    // The GPU.

    /// Notes an offer, and says whether [`place`](Self::place) would then move the emitter.
    pub fn consider(&mut self, offer: Offer) -> bool {
        let placement = self.placement.insert(Box::new(Placement::new(offer, &self.state)));
        placement.room() != self.particles.gpu().map(GpuExecutor::room)
    }

    /// Puts an emitter that has not started where the last offer says.
    pub fn place(&mut self) {
        if let Some(room) = self.placement.as_deref().and_then(Placement::room) {
            self.state.is_simple = false;
            self.particles = Particles::Gpu(Box::new(GpuExecutor::new(room)));
        } else if self.particles.cpu().is_none() {
            self.particles = Particles::Cpu(CpuExecutor::new(&self.state));
        }
    }

    /// What would keep it off a GPU of any size.
    pub fn needs_cpu(&self) -> Option<CpuReason> {
        Placement::needs_cpu(&self.state)
    }

    /// Why it is on the CPU, if it was to run on the GPU.
    pub fn cpu_reason(&self) -> Option<CpuReason> {
        self.placement.as_ref()?.refusal()
    }

    pub fn gpu(&self) -> Option<&GpuExecutor> {
        self.particles.gpu()
    }

    pub fn gpu_mut(&mut self) -> Option<&mut GpuExecutor> {
        self.particles.gpu_mut()
    }

    /// About the most places that it takes on a GPU at its present rate.
    pub fn expected_places(&self) -> usize {
        let State { behavior, settings, role, .. } = &self.state;
        let most = if behavior.memory().is_finite() {
            role.flow.within(behavior.memory())
        } else {
            role.flow.peak(&behavior.facts.timing)
        };
        (most as usize).min(settings.max_particles as usize)
    }

    // Reading.

    pub fn frame(&self) -> Frame<'_> {
        self.particles.frame(&self.state)
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.particles.instances()
    }

    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let computed = self.particles.cpu().into_iter().flat_map(|cpu| cpu.particles(&self.state));
        computed.chain(self.gpu().into_iter().flat_map(|gpu| gpu.fetched().particles.iter().copied()))
    }

    pub fn events(&self) -> &[Event] {
        self.state.listeners.as_ref().map_or(&[], |listeners| &listeners.events)
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live: self.particles.len(),
            non_finite: self.particles.non_finite(),
            births: self.state.births.total(),
            skipped_births: self.state.births.skipped(),
        }
    }

    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        self.forecast_subject().forecast(world_per_pixel)
    }

    pub(crate) fn forecast_subject(&self) -> Subject<'_> {
        let columns = self.particles.cpu().map_or(0, |cpu| cpu.store().column_count());
        Subject { state: &self.state, bytes_a_particle: CpuExecutor::bytes_a_particle(&self.state, columns) }
    }

    pub fn behavior(&self) -> &Arc<Behavior> {
        &self.state.behavior
    }

    pub fn settings(&self) -> &EmitterSettings {
        &self.state.settings
    }

    pub fn appearance(&self) -> &Appearance {
        &self.state.appearance
    }

    pub fn transform(&self) -> Transform {
        self.state.motion.transform()
    }

    pub fn time(&self) -> f64 {
        self.state.timeline.time
    }

    pub fn has_started(&self) -> bool {
        self.state.has_started()
    }

    pub fn is_finished(&self) -> bool {
        self.state.timeline.phase.is_finished()
    }

    pub fn just_finished(&self) -> bool {
        self.state.timeline.phase == Phase::JustFinished
    }
}
