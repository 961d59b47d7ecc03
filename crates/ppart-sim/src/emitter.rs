//! One playing copy of a profile, and the calls that change it.

use std::sync::Arc;

use ppart_asset::{EmitterSettings, Flow, Param, ParamValue, Transform};

use crate::{
    Behavior, EmitterError, Instance, Particle, Stats,
    advance::advance_to,
    buffer::OwnBuffer,
    error::non_negative,
    full::Full,
    motion::Motion,
    playback::{Pace, Phase},
    pool::{Pool, Remembered},
    remote::{Placement, Remote},
    schedule::Schedule,
    settings::{self, assign_param, check_params},
};

/// What `prev_*` look back by until the emitter has taken a step.
const FIRST_DT: f32 = 1.0 / 60.0;

/// The state of one emitter. `ppart::Emitter` documents what each call does.
#[derive(Clone)]
pub struct Emitter {
    pub(crate) behavior: Arc<Behavior>,
    pub(crate) settings: EmitterSettings,
    pub(crate) phase: Phase,
    pub(crate) time: f64,
    pub(crate) time_limit: f64,
    /// How far the clock is ahead of the time, because of prewarming, less any `start`.
    pub(crate) head_start: f64,
    pub(crate) dt: f32,
    /// How its time follows the game's.
    pub pace: Pace,
    pub(crate) emission_scale: f32,
    pub(crate) full: Option<Box<Full>>,
    pub(crate) placement: Option<Box<Placement>>,
    pub(crate) remote: Option<Box<Remote>>,
    pub(crate) schedule: Schedule,
    pub(crate) next_number: u64,
    /// When that particle is born, or infinity if it never will be.
    pub(crate) next_birth: f64,
    pub(crate) skipped_births: u64,
    pub(crate) motion: Motion,
    pub(crate) uniforms: Vec<u32>,
    pub(crate) uniforms_are_stale: bool,
    pub(crate) pool: Pool,
    /// Boxed, because emitters that are drawn into a shared buffer never have one.
    pub(crate) own: Option<Box<OwnBuffer>>,
    pub(crate) non_finite: usize,
    /// Where the threads that find a large emitter's dead leave word for those that remove them.
    #[cfg(feature = "rayon")]
    pub(crate) death_masks: Vec<u16>,
}

#[allow(missing_docs)]
impl Emitter {
    pub fn new(behavior: Arc<Behavior>, settings: EmitterSettings) -> Result<Self, EmitterError> {
        settings::check(&settings)?;
        let (timing, max_particles) = (behavior.facts.timing, settings.max_particles);
        let schedule =
            Schedule::new(settings.spawn_rate, timing.span(), max_particles, settings.skip_when_full)?;
        let needed = Flow::scheduled(&settings, &timing).peak(&timing);
        if !settings.bursts.is_empty() && !settings.skip_when_full && needed > max_particles.into() {
            return Err(EmitterError::BadSetting {
                reason: "the bursts need more than max_particles; raise that, or set skip_when_full",
            });
        }
        let mut emitter = Self {
            phase: Phase::Ready,
            time: 0.0,
            time_limit: schedule.limit(),
            head_start: 0.0,
            pace: Pace::default(),
            emission_scale: 1.0,
            full: None,
            placement: None,
            remote: None,
            dt: settings.fixed_dt.unwrap_or(FIRST_DT),
            schedule,
            next_number: 0,
            next_birth: f64::INFINITY,
            skipped_births: 0,
            motion: Motion::STILL,
            uniforms: Vec::new(),
            uniforms_are_stale: true,
            pool: Pool::new(behavior.stages.birth.outputs().len()),
            own: None,
            non_finite: 0,
            #[cfg(feature = "rayon")]
            death_masks: Vec::new(),
            behavior,
            settings,
        };
        emitter.fill_in_defaults();
        emitter.set_head_start(0.0);
        if emitter.needs_full() {
            emitter.full_mut();
        }
        Ok(emitter)
    }

    /// Prewarming covers a particle's own life, and `aftermath` seconds more for its sub-emitters.
    pub(crate) fn set_head_start(&mut self, aftermath: f64) {
        let (settings, timing) = (&self.settings, &self.behavior.facts.timing);
        let prewarm = f64::from(timing.span()) + f64::from(timing.delay_max) + aftermath;
        self.head_start = if settings.looping && settings.prewarm { prewarm } else { 0.0 } - settings.start;
    }

    fn fill_in_defaults(&mut self) {
        let params = &mut self.settings.params;
        params.extend(Param::defaults(&self.behavior.facts.params).skip(params.len()));
    }

    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let time = self.time_after(non_negative("dt", dt)?)?;
        advance_to(self, time);
        Ok(())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        self.check_time(non_negative("time", time)?, true)?;
        if self.full.is_some() {
            self.route(time, true)?;
        } else if self.settings.active {
            self.check_memory()?;
        }
        let before = self.phase;
        self.restart();
        // The frame has no length, so nothing in it counts as an event.
        self.time = time + 0.0;
        advance_to(self, self.time);
        self.phase = self.phase.after(before);
        Ok(())
    }

    pub fn restart(&mut self) {
        self.set_schedule(self.schedule.restarted());
        (self.phase, self.time, self.next_number, self.skipped_births) = (Phase::Ready, 0.0, 0, 0);
        self.full.iter_mut().for_each(|full| full.restart());
        self.remove_particles();
        self.clear_instances();
    }

    pub fn set_active(&mut self, active: bool) {
        if active != self.settings.active {
            self.settings.active = active;
            self.restart();
            self.release();
        }
    }

    pub fn set_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.set_emission(spawn_rate, self.emission_scale)
    }

    pub fn set_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.set_emission(self.settings.spawn_rate, non_negative("the emission scale", scale.into())? as f32)
    }

    pub fn check_emission_scale(&self, scale: f32) -> Result<(), EmitterError> {
        self.schedule_for(self.settings.spawn_rate, non_negative("the emission scale", scale.into())? as f32)
            .map(drop)
    }

    pub(crate) fn check_spawn_rate(&self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.schedule_for(spawn_rate, self.emission_scale).map(drop)
    }

    fn schedule_for(&self, spawn_rate: f32, scale: f32) -> Result<Schedule, EmitterError> {
        let (settings, rate) =
            (&self.settings, non_negative("spawn_rate", spawn_rate.into())? as f32 * scale);
        let schedule = Schedule::new(
            rate,
            self.behavior.facts.timing.span(),
            settings.max_particles,
            settings.skip_when_full,
        )?;
        let needed = schedule.budget.min(settings.max_particles);
        if self.has_started() {
            EmitterError::require_memory(self.bytes_to_hold(needed))?;
        }
        let needed = needed as usize;
        match self.remote.as_ref().map(|remote| remote.room()) {
            Some(room) if needed > room => Err(EmitterError::TooLargeForGpu { needed, room }),
            _ => Ok(schedule),
        }
    }

    fn set_emission(&mut self, spawn_rate: f32, scale: f32) -> Result<(), EmitterError> {
        if (spawn_rate, scale) == (self.settings.spawn_rate, self.emission_scale) {
            return Ok(());
        }
        let schedule = self.schedule_for(spawn_rate, scale)?;
        (self.settings.spawn_rate, self.emission_scale) = (spawn_rate, scale);
        if let Some(full) = self.full.as_mut().filter(|_| !self.behavior.facts.features.triggered) {
            full.role.flow =
                Flow::scheduled(&self.settings, &self.behavior.facts.timing).scaled(scale.into());
        }
        if self.phase == Phase::Ready || self.clock() < 0.0 && self.next_number == 0 {
            self.set_schedule(schedule);
            self.next_birth = self.upcoming_birth();
            return Ok(());
        }
        self.remember(Remembered::Time);
        self.set_schedule(schedule.continuing(&self.schedule, self.clock(), self.next_number));
        // A one-shot that has spent its budget does not start again.
        if self.settings.looping || self.settings.duration.is_some() || self.next_birth != f64::INFINITY {
            self.next_birth = self.upcoming_birth();
        }
        Ok(())
    }

    fn set_schedule(&mut self, schedule: Schedule) {
        (self.schedule, self.time_limit) = (schedule, schedule.limit());
        self.pool.discard_prepared();
    }

    pub fn set_fixed_dt(&mut self, dt: Option<f32>) -> Result<(), EmitterError> {
        non_negative("fixed_dt", dt.unwrap_or(0.0).into())?;
        (self.settings.fixed_dt, self.dt) = (dt, dt.unwrap_or(self.dt));
        Ok(())
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.settings.seed = seed;
        self.pool.discard_prepared();
    }

    pub fn set_params(&mut self, params: &[f32]) -> Result<(), EmitterError> {
        check_params(0, params)?;
        self.settings.params.clear();
        self.settings.params.extend_from_slice(params);
        self.fill_in_defaults();
        self.params_changed();
        Ok(())
    }

    pub fn set_param(&mut self, index: usize, value: f32) -> Result<(), EmitterError> {
        check_params(index, &[value])?;
        let params = &mut self.settings.params;
        params.resize(params.len().max(index + 1), 0.0);
        params[index] = value;
        self.params_changed();
        Ok(())
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        assign_param(&self.behavior.facts.params, &mut self.settings.params, name, value)
            .map(|()| self.params_changed())
    }

    fn params_changed(&mut self) {
        self.uniforms_are_stale = true;
        if self.behavior.births_read_params {
            self.pool.discard_prepared();
        }
    }

    pub fn move_to(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.motion.move_to(transform)
    }

    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.motion.move_to(transform)?;
        self.motion.skip_path();
        Ok(())
    }

    pub fn transform(&self) -> Transform {
        self.motion.transform()
    }

    pub fn settings(&self) -> &EmitterSettings {
        &self.settings
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn is_finished(&self) -> bool {
        self.phase.is_finished()
    }

    pub fn has_started(&self) -> bool {
        self.phase != Phase::Ready
    }

    pub fn just_finished(&self) -> bool {
        self.phase == Phase::JustFinished
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        match (&self.own, &self.remote) {
            (Some(own), _) => own.instances(),
            (None, Some(remote)) => &remote.fetched.instances,
            (None, None) => &[],
        }
    }

    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let own =
            self.own.iter().flat_map(|own| own.indices().zip(own.instances())).map(|(index, &instance)| {
                Particle {
                    id: self.birth_number(index),
                    life: (self.clock() - self.birth_time(index)) as f32 - self.delay(index),
                    lifetime: self.lifetime(index),
                    instance,
                }
            });
        own.chain(self.remote.iter().flat_map(|remote| remote.fetched.particles.iter().copied()))
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live: self.alive(),
            non_finite: self.remote.as_ref().map_or(self.non_finite, |remote| remote.fetched.non_finite),
            births: self.full.as_ref().map_or(self.next_number, |full| full.births()),
            skipped_births: self.skipped_births,
        }
    }

    /// How many particles are alive, or on a GPU may be.
    #[inline]
    pub(crate) fn alive(&self) -> usize {
        self.remote.as_ref().map_or(self.pool.len(), |remote| remote.len())
    }

    pub(crate) fn remove_particles(&mut self) {
        self.pool.clear();
        self.remote.iter_mut().for_each(|remote| remote.clear());
    }

    /// The compiled profile that it plays.
    pub fn behavior(&self) -> &Arc<Behavior> {
        &self.behavior
    }

    /// The time that births are scheduled on.
    #[inline]
    pub(crate) fn clock(&self) -> f64 {
        self.time + self.head_start
    }

    /// How many rows of a shared buffer it takes, once it has stepped.
    #[inline]
    pub(crate) fn rows(&self) -> usize {
        if self.full.is_some() { self.instances().len() } else { self.pool.len() }
    }

    /// The most instances that it can have without allocating. An idle emitter needs none.
    #[inline]
    pub(crate) fn rows_needed(&self) -> usize {
        self.pool.capacity().min(if self.full.is_some() { usize::MAX } else { self.schedule.budget as usize })
    }

    /// Frees the memory of an emitter that has no live particles.
    pub(crate) fn release(&mut self) {
        self.pool.release();
        self.remote.iter_mut().for_each(|remote| remote.release());
        (self.own, self.non_finite) = (None, 0);
        self.full.iter_mut().for_each(|full| full.release());
        #[cfg(feature = "rayon")]
        drop(std::mem::take(&mut self.death_masks));
    }

    #[inline]
    pub(crate) fn clear_instances(&mut self) {
        self.non_finite = 0;
        if let Some(full) = &mut self.full {
            full.clear_sides();
            self.remote.iter_mut().for_each(|remote| remote.hide());
        }
        if let Some(own) = &mut self.own {
            own.begin(0, 0);
        }
    }
}
