//! Takes many emitters through a frame, into one buffer.

use std::iter::Peekable;

use ppart_simd::{Simd, Task};

use crate::{
    Emitter, EmitterError, InstanceBuffer,
    batch::Batch,
    error::non_negative,
    scratch::{Scratch, with_scratch},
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
                let time = emitter.time_or_error(dt, &mut outcome);
                emitter.step(simd, time, &mut scratch.step);
                buffer.push(emitter.rows(), emitter.rows_needed());
                batch.draw(simd, emitter, buffer.rows());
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

impl Emitter {
    /// The time after a step of `dt`, or the present time if the emitter refuses. Its error is left in `outcome`.
    #[inline(always)]
    pub(crate) fn time_or_error(&mut self, dt: f64, outcome: &mut Result<(), EmitterError>) -> f64 {
        self.time_after(dt).unwrap_or_else(|error| {
            *outcome = Err(error);
            self.time
        })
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
            self.0.run(simd, self.1, self.2)
        }
    }
    let mut emitters = emitters.peekable();
    // Every instruction set gives the same bits, so the first emitter's serves for all.
    let isa = emitters.peek()?.behavior.isa;
    Some(with_scratch(|scratch| isa.dispatch(Run(pass, Queue(emitters), scratch))))
}

/// Hands out emitters, and starts loading the memory of each while the one before it is worked on.
pub(crate) struct Queue<'i, 'e>(Peekable<Emitters<'i, 'e>>);

impl<'e> Iterator for Queue<'_, 'e> {
    type Item = &'e mut Emitter;

    #[inline(always)]
    fn next(&mut self) -> Option<&'e mut Emitter> {
        let emitter = self.0.next()?;
        if let Some(next) = self.0.peek() {
            next.prefetch();
        }
        Some(emitter)
    }
}
