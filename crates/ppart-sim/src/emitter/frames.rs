//! Takes an emitter that is on its own through frames.

use std::slice;

use ppart_simd::{Simd, Task};

use super::Emitter;
use crate::{
    backlog::Backlog,
    error::{EmitterError, non_negative},
    particles::Particles,
    path::EmitterPath,
    scratch::{StepScratch, with_scratch},
    step::{Ensemble, StepPlan, take_frame},
};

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
    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let step = self.plan_advance(non_negative("dt", dt)?)?;
        self.take_and_draw(step);
        Ok(())
    }

    pub fn advance_unseen(&mut self, dt: f64) -> Result<(), EmitterError> {
        let paced = self.pace().apply(non_negative("dt", dt)?);
        if self.backlog.as_mut().is_some_and(|backlog| backlog.add(paced)) {
            self.state.timeline.note_step(paced, self.state.settings.fixed_dt);
            return Ok(());
        }
        let (has_moved, step) = (self.state.motion.has_moved(), self.plan_advance(dt)?);
        self.take_frame(step, false);
        if !has_moved && self.state.settings.active {
            self.backlog = Backlog::open([&*self].into_iter(), self.time(), self.state.timeline.phase);
        }
        Ok(())
    }

    pub fn reveal(&mut self) {
        self.catch_up();
        if self.particles.can_go_unseen() && self.instances().is_empty() {
            with_scratch(|scratch| self.particles.draw(&self.state, &mut scratch.step));
        }
    }

    /// Takes any steps that have been put off. Whatever changes the particles' future must call it first.
    #[inline]
    pub fn catch_up(&mut self) {
        if self.backlog.take_if(|backlog| backlog.dt == 0.0).is_none() && self.backlog.is_some() {
            // If this is refused then so is the next step, which reports it.
            _ = self.take_backlog();
        }
    }

    #[cold]
    fn take_backlog(&mut self) -> Result<(), EmitterError> {
        self.plan_advance(0.0).map(|step| self.take_frame(step, false))
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        self.catch_up();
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
        let time = self.time() + dt;
        self.state.check_time(time, false)?;
        let is_steady = self.state.is_simple && self.state.has_started();
        let step = if is_steady { Step::Simple(time) } else { self.plan(time, false)? };
        self.state.timeline.note_step(dt, self.state.settings.fixed_dt);
        self.backlog = None;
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
        let is_over = take_frame(slice::from_mut(self), Ensemble::ALONE, plan, path, scratch, |_, _| {});
        self.state.timeline.phase = self.state.timeline.phase.next(is_over);
        if self.just_finished() {
            self.release();
        }
    }

    pub(super) fn take_and_draw(&mut self, step: Step) {
        self.take_frame(step, true);
    }

    fn take_frame(&mut self, step: Step, is_seen: bool) {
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
                self.particles.draw_if(is_seen, &self.state, &mut scratch.step);
            });
        }
    }

    /// Removes every particle, and frees their memory.
    pub(super) fn release(&mut self) {
        self.particles.release();
        self.state.births.release();
    }
}
