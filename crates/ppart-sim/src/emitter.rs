//! One playing copy of a profile, and the calls that change it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Behavior, EmitterError, EmitterSettings, Instance, Particle, Transform,
    advance::advance_to,
    buffer::OwnBuffer,
    error::non_negative,
    motion::Motion,
    pool::{LIFETIME, Pool, Remembered},
    schedule::Schedule,
    settings::check_params,
};

/// What `prev_*` look back by until the emitter has taken a step.
const FIRST_DT: f32 = 1.0 / 60.0;

/// Counts that describe an emitter's last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Particles alive, drawn or not.
    pub live: usize,
    /// Live particles left out of the instances because their position, size or angle is not finite.
    pub non_finite: usize,
    /// Births since the emitter started, with those that a seek or a long step passed over.
    pub births: u64,
    /// How many of those were skipped because `max_particles` were alive.
    pub skipped_births: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// No frame has been computed yet. Whatever changes now holds from the very start.
    Ready,
    Playing,
    JustFinished,
    Finished,
}

/// The state of one emitter. `ppart::Emitter` documents what each call does.
#[derive(Clone)]
pub struct Emitter {
    pub(crate) behavior: Arc<Behavior>,
    pub(crate) settings: EmitterSettings,
    pub(crate) phase: Phase,
    pub(crate) time: f64,
    pub(crate) time_limit: f64,
    /// How far the clock is ahead of the time, because of prewarming.
    pub(crate) head_start: f64,
    pub(crate) dt: f32,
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
        settings.check()?;
        let lifetime_max = behavior.lifetimes.max;
        let schedule = Schedule::new(settings.spawn_rate, lifetime_max, settings.max_particles)?;
        Ok(Self {
            phase: Phase::Ready,
            time: 0.0,
            time_limit: schedule.limit(),
            head_start: if settings.looping && settings.prewarm { lifetime_max.into() } else { 0.0 },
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
        })
    }

    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let time = self.time_after(non_negative("dt", dt)?)?;
        advance_to(self, time);
        Ok(())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        let limit = self.schedule.restarted().limit();
        if non_negative("time", time)? > limit {
            return Err(EmitterError::TooLate { time, limit });
        }
        let had_finished = self.is_finished();
        self.restart();
        advance_to(self, time + 0.0);
        if had_finished && self.is_finished() {
            self.phase = Phase::Finished;
        }
        Ok(())
    }

    pub fn restart(&mut self) {
        self.set_schedule(self.schedule.restarted());
        (self.phase, self.time, self.next_number, self.skipped_births) = (Phase::Ready, 0.0, 0, 0);
        self.pool.clear();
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
        if spawn_rate == self.settings.spawn_rate {
            return Ok(());
        }
        let schedule = Schedule::new(spawn_rate, self.behavior.lifetimes.max, self.settings.max_particles)?;
        self.settings.spawn_rate = spawn_rate;
        if self.phase == Phase::Ready {
            self.set_schedule(schedule);
            return Ok(());
        }
        self.remember(Remembered::Time);
        self.set_schedule(schedule.continuing(&self.schedule, self.clock(), self.next_number));
        // A one-shot that has made its last birth does not start again.
        if self.settings.looping || self.next_birth != f64::INFINITY {
            self.next_birth = self.upcoming_birth();
        }
        Ok(())
    }

    fn set_schedule(&mut self, schedule: Schedule) {
        (self.schedule, self.time_limit) = (schedule, schedule.limit());
        self.pool.discard_prepared();
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.settings.seed = seed;
        self.pool.discard_prepared();
    }

    pub fn set_params(&mut self, params: &[f32]) -> Result<(), EmitterError> {
        check_params(0, params)?;
        self.settings.params.clear();
        self.settings.params.extend_from_slice(params);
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
        matches!(self.phase, Phase::JustFinished | Phase::Finished)
    }

    pub fn just_finished(&self) -> bool {
        self.phase == Phase::JustFinished
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.own.as_ref().map_or(&[], |own| own.instances())
    }

    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let mut hidden = self.own.iter().flat_map(|own| &own.hidden).peekable();
        let shown = (0..self.pool.len()).filter(move |&index| hidden.next_if_eq(&&(index as u32)).is_none());
        shown.zip(self.instances()).map(|(index, &instance)| Particle {
            id: self.birth_number(index),
            life: (self.clock() - self.birth_time(index)) as f32,
            lifetime: f32::from_bits(self.pool.table().column(LIFETIME)[index]),
            instance,
        })
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live: self.pool.len(),
            non_finite: self.non_finite,
            births: self.next_number,
            skipped_births: self.skipped_births,
        }
    }

    /// The time that births are scheduled on.
    #[inline]
    pub(crate) fn clock(&self) -> f64 {
        self.time + self.head_start
    }

    /// The most instances that it can have without allocating. An idle emitter needs none.
    #[inline]
    pub(crate) fn rows_needed(&self) -> usize {
        self.pool.capacity().min(self.schedule.budget as usize)
    }

    /// Frees the memory of an emitter that has no live particles.
    pub(crate) fn release(&mut self) {
        self.pool.release();
        (self.own, self.non_finite) = (None, 0);
        #[cfg(feature = "rayon")]
        drop(std::mem::take(&mut self.death_masks));
    }

    #[inline]
    pub(crate) fn clear_instances(&mut self) {
        self.non_finite = 0;
        if let Some(own) = &mut self.own {
            own.begin(0, 0);
        }
    }
}
