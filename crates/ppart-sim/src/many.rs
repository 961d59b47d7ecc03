//! Takes many emitters through a frame, into one buffer.

use std::iter::Peekable;

use ppart_simd::{Row, Simd, Task};

use crate::{
    cpu::Batch,
    emitter::{Emitter, Step},
    error::{EmitterError, non_negative},
    frame::InstanceBuffer,
    particles::Particles,
    scratch::{Scratch, StepScratch, with_scratch},
};

/// Some emitters. It is `dyn` so that the simulation is compiled here, and not again in each caller.
pub(crate) type Emitters<'i, 'e> = &'i mut dyn Iterator<Item = &'e mut Emitter>;

/// Advances each emitter by `dt` seconds, and replaces the contents of `buffer` with their instances.
///
/// An emitter that has reached a limit is drawn as it is; the others advance, and the error is returned.
pub fn advance_all(
    emitters: Emitters<'_, '_>,
    dt: f64,
    buffer: &mut InstanceBuffer,
) -> Result<(), EmitterError> {
    struct AdvanceAll<'a>(f64, &'a mut InstanceBuffer);

    impl Pass for AdvanceAll<'_> {
        type Output = Result<(), EmitterError>;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> Self::Output {
            let Self(dt, buffer) = self;
            let mut batch = Batch::new(&mut scratch.draw, &mut scratch.gathered);
            let mut outcome = Ok(());
            for emitter in emitters {
                let step = plan_or_stay(emitter, dt, &mut outcome);
                emitter.take(simd, step, &[], &mut scratch.step);
                draw_own_if_needed(emitter, step, &mut scratch.step);
                match push_rows(emitter, buffer) {
                    Ok(()) => draw_shared(simd, emitter, &mut batch, buffer.rows()),
                    Err(error) => outcome = Err(error),
                }
            }
            if !batch.finish(simd, buffer.rows()) {
                buffer.hide_non_finite();
            }
            outcome
        }
    }
    non_negative("dt", dt)?;
    buffer.clear();
    run_pass(emitters, AdvanceAll(dt, buffer)).unwrap_or(Ok(()))
}

/// Plans a step of `dt`, or one of no length if the emitter refuses. Its error is left in `outcome`.
#[inline(always)]
pub(crate) fn plan_or_stay(emitter: &mut Emitter, dt: f64, outcome: &mut Result<(), EmitterError>) -> Step {
    emitter.plan_advance(dt).unwrap_or_else(|error| {
        *outcome = Err(error);
        emitter.plan(emitter.time(), false).unwrap_or(Step::None)
    })
}

/// Whether an emitter's particles are computed straight into the shared buffer, and not copied there from its own.
#[inline(always)]
pub(crate) fn is_drawn_directly(emitter: &Emitter) -> bool {
    matches!(emitter.particles, Particles::Cpu(_)) && emitter.state.is_drawn_as_computed()
}

/// Has an emitter that has taken `step` make its own frame, unless it is drawn directly.
#[inline(always)]
pub(crate) fn draw_own_if_needed(emitter: &mut Emitter, step: Step, scratch: &mut StepScratch) {
    if matches!(step, Step::Planned(_)) && !is_drawn_directly(emitter) {
        emitter.particles.draw(&emitter.state, scratch);
    }
}

/// Gives an emitter its rows of the buffer.
#[inline(always)]
pub(crate) fn push_rows(emitter: &Emitter, buffer: &mut InstanceBuffer) -> Result<(), EmitterError> {
    let store = emitter.particles.cpu().map(|cpu| cpu.store());
    let rows = store
        .filter(|_| is_drawn_directly(emitter))
        .map_or_else(|| emitter.instances().len(), |store| store.len());
    buffer.push(rows, store.map_or(0, |store| store.most_particles()))
}

/// Fills an emitter's rows, which come after those that `batch` has been given.
#[inline(always)]
pub(crate) fn draw_shared<'e, S: Simd>(
    simd: S,
    emitter: &'e mut Emitter,
    batch: &mut Batch<'_, 'e>,
    rows: &mut [Row],
) {
    let Emitter { state, particles, .. } = emitter;
    match particles {
        Particles::Cpu(cpu) => {
            if state.is_drawn_as_computed() {
                batch.draw(simd, state, cpu, rows)
            } else {
                batch.copy(simd, cpu.instances(), rows)
            }
        }
        Particles::Gpu(gpu) => batch.copy(simd, &gpu.fetched().instances, rows),
    }
}

/// Work on a series of emitters, compiled for each instruction set.
pub(crate) trait Pass {
    type Output;

    fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> Self::Output;
}

/// Runs a pass, unless there are no emitters.
pub(crate) fn run_pass<P: Pass>(emitters: Emitters<'_, '_>, pass: P) -> Option<P::Output> {
    struct Run<'a, 'i, 'e, P>(P, Queue<'i, 'e>, &'a mut Scratch);

    impl<P: Pass> Task for Run<'_, '_, '_, P> {
        type Output = P::Output;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> P::Output {
            let Self(pass, emitters, scratch) = self;
            pass.run(simd, emitters, scratch)
        }
    }
    let mut emitters = emitters.peekable();
    // Every instruction set gives the same bits, so the first emitter's serves for all.
    let isa = emitters.peek()?.behavior().isa;
    Some(with_scratch(|scratch| isa.dispatch(Run(pass, Queue(emitters), scratch))))
}

/// Hands out emitters, and starts loading the memory of each while the one before it is worked on.
pub(crate) struct Queue<'i, 'e>(Peekable<Emitters<'i, 'e>>);

impl<'e> Iterator for Queue<'_, 'e> {
    type Item = &'e mut Emitter;

    #[inline(always)]
    fn next(&mut self) -> Option<&'e mut Emitter> {
        let emitter = self.0.next()?;
        if let Some(Emitter { state, particles: Particles::Cpu(cpu), .. }) = self.0.peek() {
            cpu.prefetch(state);
        }
        Some(emitter)
    }
}
