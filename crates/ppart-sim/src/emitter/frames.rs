//! Takes an emitter that is on its own through frames.

use std::slice;

use ppart_simd::{Simd, Task};

use super::Emitter;
use crate::{
    error::{EmitterError, non_negative},
    particles::Particles,
    path::{EmitterPath, Waypoint},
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
        let is_added = self.backlog.add(self.pace().apply(non_negative("dt", dt)?), &self.state.motion);
        if is_added && self.backlog.can_wait() {
            return Ok(());
        }
        let has_moved = self.state.motion.has_moved();
        if is_added {
            self.take_backlog()?;
        } else {
            let step = self.plan_advance(dt)?;
            self.take_frame(step, &[], false);
        }
        if self.state.settings.active {
            let mut backlog = std::mem::take(&mut self.backlog);
            backlog.open([&*self].into_iter(), self.time(), self.state.timeline.phase, has_moved);
            self.backlog = backlog;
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
        if self.backlog.is_open() {
            // Only a want of memory can refuse it, and then the next step reports that.
            _ = self.take_backlog();
        }
    }

    #[cold]
    fn take_backlog(&mut self) -> Result<(), EmitterError> {
        let Some(long) = self.backlog.take(&mut self.state.motion) else { return Ok(()) };
        let step = self.plan_step(long.time, long.last_dt);
        let outcome = step.map(|step| self.take_frame(step, &long.waypoints, false));
        self.backlog.give_back(long, &mut self.state.motion);
        outcome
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
        self.catch_up();
        let dt = self.state.timeline.pace.apply(dt);
        self.plan_step(self.state.timeline.time + dt, dt)
    }

    /// The same for a step to `time`, of which the last `dt` is one of the game's frames.
    #[inline(always)]
    fn plan_step(&mut self, time: f64, dt: f64) -> Result<Step, EmitterError> {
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
    pub(crate) fn take<S: Simd>(
        &mut self,
        simd: S,
        step: Step,
        waypoints: &[Waypoint],
        scratch: &mut StepScratch,
    ) {
        match (step, &mut self.particles) {
            (Step::Simple(time), Particles::Cpu(cpu)) => {
                cpu.step_simply(simd, &mut self.state, time, waypoints, scratch)
            }
            (Step::Planned(plan), _) => self.take_planned(&plan, waypoints, scratch),
            (Step::None | Step::Simple(_), _) => {}
        }
    }

    #[inline(never)]
    fn take_planned(&mut self, plan: &StepPlan, waypoints: &[Waypoint], scratch: &mut StepScratch) {
        if !self.state.has_started() {
            self.state.motion.start(self.state.settings.inherit_velocity != 0.0);
        }
        let path = EmitterPath::new(&self.state.motion, self.state.timeline.time..plan.end())
            .by_way_of(waypoints, 0.0);
        let is_over = take_frame(slice::from_mut(self), Ensemble::ALONE, plan, path, scratch, |_, _| {});
        self.state.timeline.phase = self.state.timeline.phase.next(is_over);
        if self.just_finished() {
            self.release();
        }
    }

    pub(super) fn take_and_draw(&mut self, step: Step) {
        self.take_frame(step, &[], true);
    }

    fn take_frame(&mut self, step: Step, waypoints: &[Waypoint], is_seen: bool) {
        struct Take<'a>(&'a mut Emitter, Step, &'a [Waypoint], &'a mut StepScratch);

        impl Task for Take<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                let Self(emitter, step, waypoints, scratch) = self;
                emitter.take(simd, step, waypoints, scratch);
            }
        }

        if !matches!(step, Step::None) {
            with_scratch(|scratch| {
                self.state.behavior.isa.dispatch(Take(self, step, waypoints, &mut scratch.step));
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
