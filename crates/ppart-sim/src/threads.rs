//! Shares a frame among rayon's threads. Each particle is computed as on one thread, so the bits are the same.
//!
//! Every emitter steps first. That settles where its instances go, and then they are drawn.

use ppart_ir::BLOCK;
use ppart_simd::{Row, Simd, Task};
use rayon::prelude::*;

use crate::{
    cpu::{Batch, CpuExecutor, Drawing},
    emitter::{AsEmitter, Step},
    error::{EmitterError, non_negative},
    frame::{InstanceBuffer, is_finite},
    many::{Emitters, Pass, Queue, draw_own_if_needed, draw_shared, plan_or_stay, push_rows, run_pass},
    particles::Particles,
    scratch::{Registers, Scratch, with_scratch},
    state::State,
};

/// Particles in one job: enough that handing it to a thread costs little beside it.
const JOB: usize = 16 * BLOCK;

/// An emitter with this many particles has its dead removed by several threads.
const SHARED_SWEEP: usize = 8 * JOB;

/// [`advance_all`](crate::advance_all) on rayon's threads.
pub fn par_advance_all<E: AsEmitter + Send>(
    emitters: &mut [E],
    dt: f64,
    buffer: &mut InstanceBuffer,
) -> Result<(), EmitterError> {
    non_negative("dt", dt)?;
    // One scope, so that a caller outside the pool wakes it once.
    rayon::scope(|_| {
        let group = emitters.len().div_ceil(8 * rayon::current_num_threads()).max(1);
        let outcomes = emitters
            .par_chunks_mut(group)
            .map(|group| step_group(&mut group.iter_mut().map(E::as_emitter_mut), dt));
        let mut outcome = outcomes.reduce(|| Ok(()), Result::and);

        buffer.clear();
        for emitter in &*emitters {
            outcome = outcome.and(push_rows(emitter.as_emitter(), buffer));
        }
        let (rows, ends) = buffer.rows_and_ends();
        if !draw_all(emitters, ends, rows) {
            buffer.hide_non_finite();
        }
        outcome
    })
}

fn step_group(emitters: Emitters<'_, '_>, dt: f64) -> Result<(), EmitterError> {
    struct StepGroup(f64);

    impl Pass for StepGroup {
        type Output = Result<(), EmitterError>;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> Self::Output {
            let mut outcome = Ok(());
            for emitter in emitters {
                let step = plan_or_stay(emitter, self.0, &mut outcome);
                match (step, &mut emitter.particles) {
                    (Step::Simple(time), Particles::Cpu(cpu)) if cpu.store().len() >= SHARED_SWEEP => {
                        cpu.step_simply_in_parallel(simd, &mut emitter.state, time, &mut scratch.step, JOB);
                    }
                    _ => emitter.take(simd, step, &[], &mut scratch.step),
                }
                draw_own_if_needed(emitter, step, &mut scratch.step);
            }
            outcome
        }
    }
    run_pass(emitters, StepGroup(dt)).unwrap_or(Ok(()))
}

/// Halves the work until it is a job's worth, or one emitter, and says whether every row is finite.
/// `ends` has where each emitter's rows end in the whole buffer.
fn draw_all<E: AsEmitter + Send>(emitters: &mut [E], ends: &[usize], rows: &mut [Row]) -> bool {
    let Some(&end) = ends.last() else { return true };
    if rows.len() > JOB && emitters.len() > 1 {
        let half = emitters.len() / 2;
        let (early, late) = emitters.split_at_mut(half);
        let (early_rows, late_rows) = rows.split_at_mut(rows.len() - (end - ends[half - 1]));
        let (early, late) = rayon::join(
            || draw_all(early, &ends[..half], early_rows),
            || draw_all(late, &ends[half..], late_rows),
        );
        return early && late;
    }
    let first = emitters[0].as_emitter_mut();
    if let Particles::Cpu(cpu) = &mut first.particles
        && rows.len() > JOB
        && first.state.is_drawn_as_computed()
    {
        return draw_in_pieces(&first.state, cpu, rows);
    }
    // An emitter for which the buffer could not grow has particles, and no rows for them.
    let starts = [end - rows.len()].into_iter().chain(ends.iter().copied());
    let mut with_rows = emitters.iter_mut().map(E::as_emitter_mut).zip(starts.zip(ends)).filter_map(
        |(emitter, (start, &end))| (start < end || emitter.particles.len() == 0).then_some(emitter),
    );
    draw_group(&mut with_rows, rows)
}

fn draw_group(emitters: Emitters<'_, '_>, rows: &mut [Row]) -> bool {
    struct DrawGroup<'a>(&'a mut [Row]);

    impl Pass for DrawGroup<'_> {
        type Output = bool;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> bool {
            let mut batch = Batch::new(&mut scratch.draw, &mut scratch.gathered);
            for emitter in emitters {
                draw_shared(simd, emitter, &mut batch, self.0);
            }
            batch.finish(simd, self.0)
        }
    }
    run_pass(emitters, DrawGroup(rows)).unwrap_or(true)
}

fn draw_in_pieces(state: &State, cpu: &mut CpuExecutor, rows: &mut [Row]) -> bool {
    struct Piece<'a> {
        drawing: &'a Drawing<'a>,
        first: usize,
        rows: &'a mut [Row],
        registers: &'a mut Registers,
    }

    impl Task for Piece<'_> {
        type Output = usize;

        /// Returns how many rows are not finite.
        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> usize {
            let Self { drawing, first, rows, registers } = self;
            if drawing.write_rows(simd, first..first + rows.len(), rows, registers) {
                0
            } else {
                rows.iter().filter(|row| !is_finite(row)).count()
            }
        }
    }
    cpu.clear_frame();
    let drawing = &cpu.drawing(state);
    let counts = rows.par_chunks_mut(JOB).enumerate().map(|(piece, rows)| {
        with_scratch(|scratch| {
            state.behavior.isa.dispatch(Piece {
                drawing,
                first: piece * JOB,
                rows,
                registers: &mut scratch.draw,
            })
        })
    });
    let non_finite = counts.sum();
    cpu.set_non_finite(non_finite);
    non_finite == 0
}
