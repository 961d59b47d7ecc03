//! Takes an emitter through a frame.

use std::ops::Range;

use ppart_ir::evaluate;
use ppart_simd::{Simd, Task};

use crate::{
    Emitter, EmitterError,
    buffer::is_finite,
    full::Moment,
    playback::Phase,
    scratch::{Scratch, StepScratch, with_scratch},
};

/// Takes one emitter to `time`, and draws it into its own buffer.
pub(crate) fn advance_to(emitter: &mut Emitter, time: f64) {
    struct AdvanceTo<'a>(&'a mut Emitter, f64, &'a mut Scratch);

    impl Task for AdvanceTo<'_> {
        type Output = ();

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) {
            let Self(emitter, time, scratch) = self;
            emitter.step(simd, time, &mut scratch.step);
            if emitter.full.is_some() {
                return;
            } else if emitter.pool.capacity() == 0 {
                return emitter.clear_instances();
            }
            let mut own = emitter.own.take().unwrap_or_default();
            let rows = own.begin(emitter.pool.len(), emitter.rows_needed());
            if !emitter.draw(simd, 0, rows, &mut scratch.draw) {
                own.choose(|_, row| is_finite(row));
            }
            emitter.non_finite = emitter.pool.len() - own.instances().len();
            emitter.own = Some(own);
        }
    }

    with_scratch(|scratch| emitter.behavior.isa.dispatch(AdvanceTo(emitter, time, scratch)));
}

impl Emitter {
    /// The time after a valid step of `dt`, which becomes the last step.
    #[inline]
    pub(crate) fn time_after(&mut self, dt: f64) -> Result<f64, EmitterError> {
        if !self.settings.active {
            return Ok(self.time);
        }
        let dt = self.pace.apply(dt);
        let time = self.time + dt;
        self.check_time(time, false)?;
        if self.full.is_some() {
            self.route(time, false)?;
        } else if self.phase == Phase::Ready {
            self.check_memory()?;
        }
        self.note_step(dt);
        Ok(time)
    }

    /// Refuses a time that the clock cannot reach, from where it is or after it `restarts`.
    #[inline]
    pub(crate) fn check_time(&self, time: f64, restarts: bool) -> Result<(), EmitterError> {
        let limit = if restarts { self.schedule.restarted().limit() } else { self.time_limit };
        if time > limit { Err(EmitterError::TooLate { time, limit }) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn note_step(&mut self, dt: f64) {
        // A paused game steps by zero, and its particles must not shift when `prev_*` catch up with them.
        if dt > 0.0 {
            self.dt = self.settings.fixed_dt.unwrap_or(dt as f32);
        }
    }

    /// Brings the pool to `time`.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(&mut self, simd: S, time: f64, scratch: &mut StepScratch) {
        if let Some(step) = self.begin_step(time, scratch) {
            self.remove_dead(simd);
            self.end_step(simd, step, scratch);
        }
    }

    /// The part of a step before the deaths. Returns the step's span on the clock, unless there is no more to do.
    #[inline(always)]
    pub(crate) fn begin_step(&mut self, time: f64, scratch: &mut StepScratch) -> Option<Range<f64>> {
        if self.full.is_some() {
            self.step_full(time, scratch);
            return None;
        }
        if self.phase != Phase::Playing && !self.start(time) {
            return None;
        }
        let before = self.clock();
        self.time = time;
        if self.uniforms_are_stale {
            self.evaluate_uniforms(&self.plain_moment(), &mut scratch.frame_values);
        }
        if self.is_laying_trail() {
            let wanted = self.motion.depart(self.clock());
            self.remember(wanted);
        }
        Some(before..self.clock())
    }

    /// The part of a step after the deaths, which go first to make room.
    #[inline(always)]
    pub(crate) fn end_step<S: Simd>(&mut self, simd: S, step: Range<f64>, scratch: &mut StepScratch) {
        if self.next_birth <= step.end {
            let oldest_newborn = step.end - self.next_birth;
            self.add_births(step, &mut scratch.births);
            if oldest_newborn > f64::from(self.behavior.facts.timing.lifetime_min) {
                self.remove_dead(simd);
            }
        }
        if self.motion.pending {
            self.motion.settle();
        }
        self.forget_what_is_past();
        if self.pool.is_empty() && self.next_birth == f64::INFINITY {
            self.fall_idle();
        }
    }

    /// Whether this step's births each need a pose of their own.
    #[inline]
    pub(crate) fn is_laying_trail(&self) -> bool {
        self.motion.pending && self.behavior.leaves_particles_behind
    }

    /// Handles the phases other than `Playing`, and says whether the step has work to do.
    #[cold]
    fn start(&mut self, time: f64) -> bool {
        match self.phase {
            // `advance_all` steps even an emitter that it has refused.
            Phase::Ready if self.settings.active && self.check_memory().is_ok() => {
                self.motion.start();
                self.next_birth = self.upcoming_birth();
                if self.next_birth.is_finite() {
                    self.pool.reserve(self.schedule.budget as usize, 0);
                }
                self.phase = Phase::Playing;
                return true;
            }
            Phase::JustFinished => self.phase = Phase::Finished,
            _ => {}
        }
        self.time = time;
        false
    }

    /// Nothing is alive and nothing is to come, so the memory can go.
    #[cold]
    fn fall_idle(&mut self) {
        self.release();
        if !self.settings.looping {
            self.phase = Phase::JustFinished;
        }
    }

    pub(crate) fn evaluate_uniforms(&mut self, moment: &Moment, values: &mut Vec<u32>) {
        let stages = &self.behavior.stages;
        values.resize(stages.frame.size().max(values.len()), 0);
        evaluate(&stages.frame, |input| self.input_at(moment, input), &self.settings.params, values);
        self.uniforms.clear();
        self.uniforms.extend(stages.uniforms.iter().map(|value| values[value.index()]));
        self.uniforms_are_stale = self.behavior.uniforms_follow_frame;
    }
}
