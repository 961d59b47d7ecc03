//! The limit: each workload's whole frame written out by hand, and compiled by rustc for the VM's instruction set.
//!
//! One loop goes from birth numbers to instances with nothing stored between. It gives the VM's very bits, but knows
//! its profile and params when it is compiled, and cannot move, change its rate or look for NaNs.

mod effects;

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, pod_read_unaligned};
use effects::{Effect, Fountain, Torch, Vortex};
use ppart::Instance;
use ppart_ir::math::{Bits, Float, Lanes, Pair};
use ppart_simd::{Divisor, Isa, MAX_WIDTH, Row, Simd, Task};

use crate::{DT, HandWritten, Workload};

/// Room after the last particle for four vectors.
const PADDING: usize = 4 * MAX_WIDTH;
const NUMBER: usize = 0;
const LIFETIME: usize = 1;

/// An emitter of about this many particles.
pub fn emitter(workload: Workload, particles: usize, isa: Isa) -> Box<dyn HandWritten> {
    match workload {
        Workload::Fountain => Box::new(Emitter::<Fountain, 6>::new(workload, particles, isa)),
        Workload::Torch => Box::new(Emitter::<Torch, 4>::new(workload, particles, isa)),
        Workload::Vortex => Box::new(Emitter::<Vortex, 8>::new(workload, particles, isa)),
    }
}

/// The live particles are lanes `start..end` of `N` columns.
struct Emitter<E, const N: usize> {
    effect: PhantomData<E>,
    isa: Isa,
    rate: Divisor,
    shortest_lifetime: f64,
    time: f64,
    births: u32,
    columns: [Vec<u32>; N],
    start: usize,
    end: usize,
    rows: Vec<Row>,
}

impl<E: Effect<N>, const N: usize> HandWritten for Emitter<E, N> {
    fn advance(&mut self) -> &[Instance] {
        self.time += DT;
        self.isa.dispatch(&mut *self);
        cast_slice(&self.rows[..self.end - self.start])
    }
}

impl<E: Effect<N>, const N: usize> Task for &mut Emitter<E, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.remove_dead(simd);
        self.add_births(simd);
        // Four vectors at a time measured faster than one or two.
        self.draw(simd, Pair(Pair(simd)));
    }
}

impl<E: Effect<N>, const N: usize> Emitter<E, N> {
    fn new(workload: Workload, particles: usize, isa: Isa) -> Self {
        let capacity = particles * 8 / 5 + 2 * PADDING;
        Self {
            effect: PhantomData,
            isa,
            rate: Divisor::new(workload.rate(particles)),
            shortest_lifetime: workload.lifetimes()[0].into(),
            time: 0.0,
            births: 0,
            columns: std::array::from_fn(|_| vec![0; capacity]),
            start: 0,
            end: 0,
            rows: vec![Row::zeroed(); capacity],
        }
    }

    #[inline(always)]
    fn remove_dead<S: Simd>(&mut self, simd: S) {
        let last_mortal = (self.time - self.shortest_lifetime) * self.rate.get();
        let mortal = self.columns[NUMBER][self.start..self.end]
            .partition_point(|&number| f64::from(number) <= last_mortal);
        let (all, mut dead) = ((1 << S::WIDTH) - 1, 0);
        for first in (self.start..self.start + mortal).step_by(S::WIDTH).rev() {
            let age = ages(simd, simd.load(&self.columns[NUMBER][first..]), self.time, self.rate);
            let died = simd.mask_bits(simd.less(simd.load(&self.columns[LIFETIME][first..]), age));
            let order = simd.pack_order(all & !died);
            for column in &mut self.columns {
                let survivors = simd.reorder(simd.load(&column[first..]), order);
                simd.store(&mut column[first + dead..], survivors);
            }
            dead += died.count_ones() as usize;
        }
        self.start += dead;
    }

    #[inline(always)]
    fn add_births<S: Simd>(&mut self, simd: S) {
        let mut due = (self.time * self.rate.get()) as u32;
        while f64::from(due) / self.rate.get() <= self.time {
            due += 1;
        }
        let count = (due - self.births) as usize;
        if self.end + count + PADDING > self.rows.len() {
            self.columns.iter_mut().for_each(|column| column.copy_within(self.start..self.end, 0));
            (self.start, self.end) = (0, self.end - self.start);
        }
        let lanes = simd.load(&std::array::from_fn::<_, MAX_WIDTH, _>(|lane| lane as u32));
        for first in (0..count).step_by(S::WIDTH) {
            let born = E::birth(Bits::new(simd, lanes) + (self.births + first as u32));
            for (column, value) in self.columns.iter_mut().zip(born) {
                simd.store(&mut column[self.end + first..], value.word());
            }
        }
        (self.end, self.births) = (self.end + count, due);
    }

    /// `lanes` is a few of `simd`'s vectors side by side.
    #[inline(always)]
    fn draw<S: Simd, L: Lanes<Word: Pod>>(&mut self, simd: S, lanes: L) {
        let (width, zero) = (size_of::<L::Word>() / size_of::<u32>(), simd.splat(0));
        let padded = (self.end - self.start).next_multiple_of(width);
        let columns = self.columns.each_ref().map(|column| &column[self.start..][..padded]);
        for (turn, rows) in self.rows[..padded].chunks_exact_mut(width).enumerate() {
            let mut stored = [Float::new(lanes, lanes.splat(0)); N];
            for (value, column) in stored.iter_mut().zip(columns) {
                *value = Float::new(lanes, pod_read_unaligned(cast_slice(&column[turn * width..][..width])));
            }
            let mut life = [stored[NUMBER].word()];
            for vector in cast_slice_mut::<_, S::Word>(&mut life) {
                *vector = ages(simd, *vector, self.time, self.rate);
            }
            let life = Float::new(lanes, life[0]);
            let ([x, y, z], color) = E::particle(life, life / stored[LIFETIME], stored);
            // The emitter's position, which also turns -0 into 0.
            let words =
                [(x + 0.0).word(), (y + 0.0).word(), (z + 0.0).word(), stored[2].word(), color.word()];
            let (vectors, count) = (cast_slice::<_, S::Word>(&words), width / S::WIDTH);
            for part in 0..count {
                let [x, y, z, size, color] = std::array::from_fn(|word| vectors[word * count + part]);
                simd.transpose([x, y, z, size, size, zero, color, zero], &mut rows[part * S::WIDTH..]);
            }
        }
    }
}

#[inline(always)]
fn ages<S: Simd>(simd: S, numbers: S::Word, time: f64, rate: Divisor) -> S::Word {
    simd.narrow(simd.wide_sub(simd.wide_splat(time), simd.wide_div_by(simd.signed_to_wide(numbers), rate)))
}
