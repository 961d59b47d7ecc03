//! Shares a frame among rayon's threads. Each particle is computed as on one thread, so the bits are the same.
//!
//! Every emitter steps first. That settles where its instances go, and then they are drawn.

use ppart_ir::BLOCK;
use ppart_simd::{Row, Simd, Task};
use rayon::prelude::*;

use crate::{
    Emitter, EmitterError, InstanceBuffer,
    batch::Batch,
    buffer::is_finite,
    deaths::close_up,
    error::non_negative,
    many::{Emitters, Pass, Queue, run_pass},
    scratch::{Scratch, with_scratch},
};

/// Particles in one job: enough that handing it to a thread costs little beside it.
const JOB: usize = 16 * BLOCK;

/// [`advance_all`](crate::advance_all) on rayon's threads. `state` finds the emitter inside each of `emitters`.
pub fn par_advance_all<E: Send>(
    emitters: &mut [E],
    state: fn(&mut E) -> &mut Emitter,
    dt: f64,
    buffer: &mut InstanceBuffer,
) -> Result<(), EmitterError> {
    non_negative("dt", dt)?;
    // One scope, so that a caller outside the pool wakes it once.
    rayon::scope(|_| {
        let group = emitters.len().div_ceil(8 * rayon::current_num_threads()).max(1);
        let outcomes =
            emitters.par_chunks_mut(group).map(|group| step_group(&mut group.iter_mut().map(state), dt));
        let outcome = outcomes.reduce(|| Ok(()), Result::and);

        buffer.clear();
        emitters.iter_mut().map(state).for_each(|emitter| buffer.push(emitter.rows(), emitter.rows_needed()));
        let (rows, ends) = buffer.rows_and_ends();
        if !draw_all(emitters, state, ends, rows) {
            buffer.hide_non_finite();
        }
        outcome
    })
}

/// Halves the work until it is a job's worth, or one emitter. `ends` has where each emitter's rows end in the buffer.
fn draw_all<E: Send>(
    emitters: &mut [E],
    state: fn(&mut E) -> &mut Emitter,
    ends: &[usize],
    rows: &mut [Row],
) -> bool {
    match emitters {
        _ if rows.len() <= JOB => draw_group(&mut emitters.iter_mut().map(state), rows),
        [only] => match state(only) {
            emitter if emitter.full.is_some() => draw_group(&mut std::iter::once(emitter), rows),
            emitter => draw_in_pieces(emitter, rows),
        },
        _ => {
            let half = emitters.len() / 2;
            let (early, late) = emitters.split_at_mut(half);
            let (early_rows, late_rows) =
                rows.split_at_mut(rows.len() - (ends[ends.len() - 1] - ends[half - 1]));
            let finite = rayon::join(
                || draw_all(early, state, &ends[..half], early_rows),
                || draw_all(late, state, &ends[half..], late_rows),
            );
            finite.0 && finite.1
        }
    }
}

fn step_group(emitters: Emitters<'_, '_>, dt: f64) -> Result<(), EmitterError> {
    struct Step(f64);

    impl Pass for Step {
        type Output = Result<(), EmitterError>;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> Self::Output {
            let mut outcome = Ok(());
            for emitter in emitters {
                let time = emitter.time_or_error(self.0, &mut outcome);
                if let Some(step) = emitter.begin_step(time, &mut scratch.step) {
                    if emitter.pool.len() < 8 * JOB {
                        emitter.remove_dead(simd);
                    } else {
                        remove_dead_in_pieces(simd, emitter);
                    }
                    emitter.end_step(simd, step, &mut scratch.step);
                }
            }
            outcome
        }
    }
    run_pass(emitters, Step(dt)).unwrap_or(Ok(()))
}

/// Finds the dead a range at a time, then closes up over them a few columns at a time.
#[inline(always)]
fn remove_dead_in_pieces<S: Simd>(simd: S, emitter: &mut Emitter) {
    let (deaths, columns, vectors) = (
        emitter.deaths(emitter.clock()),
        emitter.pool.columns(),
        emitter.mortal_vectors(emitter.clock(), S::WIDTH),
    );
    let (pool, masks, job) = (emitter.pool.table(), &mut emitter.death_masks, JOB / S::WIDTH);
    masks.resize(pool.stride / S::WIDTH, 0);
    masks[..vectors].par_chunks_mut(job).enumerate().for_each(|(piece, masks)| {
        simd.enter(
            #[inline(always)]
            || {
                for (vector, mask) in (piece * job..).zip(masks) {
                    *mask = deaths.among(simd, pool, vector) as u16;
                }
            },
        );
    });

    let (words, stride) = emitter.pool.table_mut();
    let share = columns.div_ceil(rayon::current_num_threads());
    let pieces = words.par_chunks_mut(share * stride).take(columns.div_ceil(share)).enumerate();
    let dead = pieces.map(|(piece, words)| {
        let columns = share.min(columns - piece * share);
        simd.enter(
            #[inline(always)]
            || close_up(simd, (words, stride), columns, vectors, |_, vector| masks[vector].into()),
        )
    });
    let dead = dead.max().unwrap_or(0);
    emitter.pool.drop_front(dead);
}

fn draw_group(emitters: Emitters<'_, '_>, rows: &mut [Row]) -> bool {
    struct Draw<'a>(&'a mut [Row]);

    impl Pass for Draw<'_> {
        type Output = bool;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S, emitters: Queue<'_, '_>, scratch: &mut Scratch) -> bool {
            let mut batch = Batch::new(&mut scratch.draw, &mut scratch.gathered);
            for emitter in emitters {
                batch.draw(simd, emitter, self.0);
            }
            batch.finish(simd, self.0)
        }
    }
    run_pass(emitters, Draw(rows)).unwrap_or(true)
}

fn draw_in_pieces(emitter: &mut Emitter, rows: &mut [Row]) -> bool {
    struct Piece<'a>(&'a Emitter, usize, &'a mut [Row], &'a mut Scratch);

    impl Task for Piece<'_> {
        type Output = usize;

        /// Returns how many rows are not finite.
        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> usize {
            let Self(emitter, start, rows, scratch) = self;
            if emitter.draw(simd, start, rows, &mut scratch.draw) {
                0
            } else {
                rows.iter().filter(|row| !is_finite(row)).count()
            }
        }
    }
    emitter.clear_instances();
    let pieces = rows.par_chunks_mut(JOB).enumerate();
    let counts = pieces.map(|(piece, rows)| {
        with_scratch(|scratch| emitter.behavior.isa.dispatch(Piece(emitter, piece * JOB, rows, scratch)))
    });
    emitter.non_finite = counts.sum();
    emitter.non_finite == 0
}
