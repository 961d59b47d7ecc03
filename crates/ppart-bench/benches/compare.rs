//! Lone profiles, for the book's performance page. `PPART_SIMD` caps the instruction set here too.

use std::env;

use divan::{Bencher, black_box, counter::ItemsCount};
use ppart::{Backend, Emitter, EmitterError, InstanceBuffer};
use ppart_bench::{DT, HandWritten, Workload};
use ppart_simd::Isa;

const PARTICLES: usize = 10_000;
/// Two seconds, by which every workload is in full flow.
const WARM_UP_FRAMES: usize = 120;

fn main() {
    divan::main();
}

fn isa() -> Isa {
    Isa::widest(env::var("PPART_SIMD").ok().and_then(|name| name.parse().ok()))
}

fn time_frames(bencher: Bencher, particles: usize, mut frame: impl FnMut()) {
    (0..WARM_UP_FRAMES).for_each(|_| frame());
    bencher.counter(ItemsCount::new(particles)).bench_local(frame);
}

/// A whole frame of 10,000 particles in one emitter.
#[divan::bench_group(sample_count = 200, sample_size = 20)]
mod frame {
    use super::*;

    fn ours(bencher: Bencher, workload: Workload, backend: Backend) {
        let mut emitter = workload.emitters(backend, PARTICLES, 1).remove(0);
        time_frames(bencher, PARTICLES, || black_box(&mut emitter).advance(DT).unwrap());
    }

    fn by_hand(bencher: Bencher, mut emitter: Box<dyn HandWritten>) {
        time_frames(bencher, PARTICLES, || _ = black_box(emitter.advance()));
    }

    #[divan::bench(args = Workload::ALL, sample_size = 1)]
    fn reference(bencher: Bencher, workload: Workload) {
        ours(bencher, workload, Backend::Reference);
    }

    #[divan::bench(args = Workload::ALL, min_time = 1)]
    fn vm(bencher: Bencher, workload: Workload) {
        ours(bencher, workload, Backend::Vm);
    }

    #[divan::bench(args = Workload::ALL, min_time = 1)]
    fn jit(bencher: Bencher, workload: Workload) {
        ours(bencher, workload, Backend::Jit);
    }

    #[divan::bench(args = Workload::ALL, min_time = 1)]
    fn straight_line(bencher: Bencher, workload: Workload) {
        by_hand(bencher, ppart_bench::straight_line::emitter(workload, PARTICLES, isa()));
    }

    #[divan::bench(args = Workload::ALL, sample_size = 5)]
    fn scalar(bencher: Bencher, workload: Workload) {
        by_hand(bencher, ppart_bench::scalar::emitter(workload, PARTICLES));
    }
}

/// The same for a profile with an attractor, a speed cap and a floor. Each frame is one tick.
#[divan::bench_group(sample_count = 200, sample_size = 20, min_time = 1)]
mod stepped {
    use super::*;

    #[divan::bench(args = [Backend::Vm, Backend::Jit])]
    fn ours(bencher: Bencher, backend: Backend) {
        let mut emitter = ppart_bench::stepped::ours(backend, PARTICLES);
        time_frames(bencher, PARTICLES, || black_box(&mut emitter).advance(DT).unwrap());
    }

    #[divan::bench]
    fn scalar(bencher: Bencher) {
        let mut emitter = ppart_bench::stepped::scalar(PARTICLES);
        time_frames(bencher, PARTICLES, || _ = black_box(emitter.advance()));
    }
}

/// Whole frames of other shapes, on `auto`.
#[divan::bench_group(sample_size = 1, min_time = 2)]
mod scene {
    use super::*;

    macro_rules! scenes {
        ($($name:ident: $particles:literal in $emitters:literal by $advance:path;)+) => {$(
            #[divan::bench(args = Workload::ALL)]
            fn $name(bencher: Bencher, workload: Workload) {
                let (mut emitters, mut buffer) = (workload.emitters(Backend::Auto, $particles, $emitters), InstanceBuffer::new());
                time_frames(bencher, $particles, || $advance(&mut emitters[..], DT, black_box(&mut buffer)).unwrap());
            }
        )+};
    }

    /// Moves and turns each emitter first.
    fn advance_moving(
        emitters: &mut [Emitter],
        dt: f64,
        buffer: &mut InstanceBuffer,
    ) -> Result<(), EmitterError> {
        let place = ppart_bench::place(emitters[0].time());
        emitters.iter_mut().try_for_each(|emitter| emitter.move_to(place))?;
        ppart::advance_all(emitters, dt, buffer)
    }

    scenes! {
        one_moving: 10_000 in 1 by advance_moving;
        emitters_1000_moving: 100_000 in 1000 by advance_moving;
        emitters_1000: 100_000 in 1000 by ppart::advance_all;
        emitters_5000: 100_000 in 5000 by ppart::advance_all;
        emitters_5000_threads: 100_000 in 5000 by ppart::par_advance_all;
        million: 1_000_000 in 1 by ppart::advance_all;
        million_threads: 1_000_000 in 1 by ppart::par_advance_all;
    }
}

/// From text to a profile that is ready to run.
mod compile {
    use super::*;

    #[divan::bench(args = Workload::ALL)]
    fn vm(workload: Workload) -> ppart::Profile {
        workload.profile(Backend::Vm)
    }

    #[divan::bench(args = Workload::ALL)]
    fn jit(workload: Workload) -> ppart::Profile {
        workload.profile(Backend::Jit)
    }
}

/// One expression at 10,240 points.
#[divan::bench_group(min_time = 0.5)]
mod expression {
    use ppart_bench::expressions::{self, Expression, POINTS};

    use super::*;

    macro_rules! evaluators {
        ($($name:ident($($isa:expr)?)),+) => {$(
            #[divan::bench(args = Expression::ALL)]
            fn $name(bencher: Bencher, expression: Expression) {
                let (inputs, mut results) = (expressions::inputs(), vec![0.0; POINTS]);
                let mut evaluate = expressions::$name(expression $(, $isa)?);
                bencher.counter(ItemsCount::new(POINTS)).bench_local(|| evaluate(black_box(&inputs), black_box(&mut results)));
            }
        )+};
    }

    evaluators!(reference(), vm(isa()), jit(isa()), fidget(), exmex(), fasteval());
}
