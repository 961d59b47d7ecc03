//! Takes emitters through a frame.

use ppart_ir::{FrameInput, evaluate};
use ppart_simd::{Simd, Task};

use crate::{
    Emitter, EmitterError,
    batch::Batch,
    deaths::remove_dead,
    emitter::Phase,
    error::non_negative,
    scratch::{Scratch, StepScratch, with_scratch},
};

/// Advances each emitter by `dt` seconds. Small neighbours with one profile share each run of its kernel.
///
/// An emitter that has reached its time limit stays as it is; the others advance, and the error is returned.
/// The iterator is `dyn` so that the simulation is compiled here, not again in each caller.
pub fn advance_all(emitters: &mut dyn Iterator<Item = &mut Emitter>, dt: f64) -> Result<(), EmitterError> {
    non_negative("dt", dt)?;
    let mut emitters = emitters.peekable();
    let Some(first) = emitters.peek() else { return Ok(()) };
    // Every instruction set gives the same bits, so the first emitter's serves for all.
    let isa = first.behavior.isa;
    with_scratch(|scratch| isa.dispatch(AdvanceAll { emitters, dt, scratch }))
}

struct AdvanceAll<'s, I> {
    emitters: I,
    dt: f64,
    scratch: &'s mut Scratch,
}

impl<'e, I: Iterator<Item = &'e mut Emitter>> Task for AdvanceAll<'_, I> {
    type Output = Result<(), EmitterError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Scratch { draw, gathered, step } = self.scratch;
        let mut batch = Batch::new(draw, gathered);
        let mut outcome = Ok(());
        for emitter in self.emitters {
            match emitter.time_after(self.dt) {
                Ok(time) => {
                    emitter.step(simd, time, step);
                    batch.draw(simd, emitter);
                }
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        batch.flush(simd);
        outcome
    }
}

/// Takes one emitter to `time`.
pub(crate) fn advance_to(emitter: &mut Emitter, time: f64) {
    struct AdvanceTo<'a>(&'a mut Emitter, f64, &'a mut Scratch);

    impl Task for AdvanceTo<'_> {
        type Output = ();

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) {
            let Self(emitter, time, scratch) = self;
            emitter.step(simd, time, &mut scratch.step);
            emitter.draw_alone(simd, &mut scratch.draw);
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
        let time = self.time + dt;
        if time > self.time_limit {
            return Err(EmitterError::TooLate { time, limit: self.time_limit });
        }
        // A paused game steps by zero, and its particles must not shift when `prev_*` catch up with them.
        if dt > 0.0 {
            self.dt = self.settings.fixed_dt.unwrap_or(dt as f32);
        }
        Ok(time)
    }

    /// Brings the pool to `time`.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(&mut self, simd: S, time: f64, scratch: &mut StepScratch) {
        if self.phase != Phase::Playing && !self.start(time) {
            return;
        }
        let before = self.clock();
        self.time = time;
        let clock = self.clock();
        if self.uniforms_are_stale {
            self.evaluate_uniforms(&mut scratch.frame_values);
        }
        if self.is_laying_trail() {
            self.motion.depart(&mut self.pool, clock);
        }

        // The dead go first, to make room. After a long step some of the newborn are dead too.
        let shortest = self.behavior.lifetimes.min;
        loop {
            remove_dead(simd, &mut self.pool, clock, shortest);
            let first_birth = self.next_birth;
            if first_birth > clock {
                break;
            }
            self.add_births(before..clock, &mut scratch.births);
            if clock - first_birth <= f64::from(shortest) {
                break;
            }
        }

        self.motion.arrive(&mut self.pool);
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
            Phase::Ready if self.settings.active => {
                self.motion.settle();
                self.next_birth = self.upcoming_birth();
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

    fn evaluate_uniforms(&mut self, values: &mut Vec<u32>) {
        let stages = &self.behavior.stages;
        values.resize(stages.frame.size().max(values.len()), 0);
        evaluate(&stages.frame, |input| self.frame_input(input), &self.settings.params, values);
        self.uniforms.clear();
        self.uniforms.extend(stages.uniforms.iter().map(|value| values[value.index()]));
        self.uniforms_are_stale = self.behavior.uniforms_follow_frame;
    }

    #[inline]
    pub(crate) fn frame_input(&self, input: FrameInput) -> u32 {
        f32::to_bits(match input {
            FrameInput::Time => self.time as f32,
            FrameInput::Dt => self.dt,
            FrameInput::Position(axis) => self.motion.to.position[axis as usize],
            FrameInput::Scale(axis) => self.motion.scale[axis as usize],
        })
    }
}
