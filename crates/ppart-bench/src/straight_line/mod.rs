//! The limit: each workload's whole frame written out by hand, and compiled by rustc for the VM's instruction set.
//!
//! One loop goes from birth numbers to instances with nothing stored between. It gives the VM's very bits, but knows
//! its profile and params when it is compiled, and cannot move, change its rate or look for NaNs.

mod effects;

use std::marker::PhantomData;

use bytemuck::Zeroable;
use effects::{Effect, Fountain, Torch, Vortex};
use ppart::Instance;
use ppart_ir::math::{Bits, Float, Lanes, Pair};
use ppart_simd::{Isa, MAX_WIDTH, Row, Simd, Task};

use crate::{DT, HandWritten, Workload};

/// Room after the last particle for two vectors.
const PADDING: usize = 2 * MAX_WIDTH;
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
    rate: f64,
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
        bytemuck::cast_slice(&self.rows[..self.end - self.start])
    }
}

impl<E: Effect<N>, const N: usize> Task for &mut Emitter<E, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.remove_dead(simd);
        self.add_births(simd);
        self.draw(simd);
    }
}

impl<E: Effect<N>, const N: usize> Emitter<E, N> {
    fn new(workload: Workload, particles: usize, isa: Isa) -> Self {
        let capacity = particles * 8 / 5 + 2 * PADDING;
        Self {
            effect: PhantomData,
            isa,
            rate: workload.rate(particles).into(),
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
        let last_mortal = (self.time - self.shortest_lifetime) * self.rate;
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
        let mut due = (self.time * self.rate) as u32;
        while f64::from(due) / self.rate <= self.time {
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

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S) {
        let (pair, zero) = (Pair(simd), simd.splat(0));
        let padded = (self.end - self.start).next_multiple_of(2 * S::WIDTH);
        let columns = self.columns.each_ref().map(|column| &column[self.start..][..padded]);
        for (turn, rows) in self.rows[..padded].chunks_exact_mut(2 * S::WIDTH).enumerate() {
            let mut stored = [Float::new(pair, pair.splat(0)); N];
            for (value, column) in stored.iter_mut().zip(columns) {
                let lanes = &column[turn * 2 * S::WIDTH..][..2 * S::WIDTH];
                *value = Float::new(pair, [simd.load(lanes), simd.load(&lanes[S::WIDTH..])]);
            }
            let ([first, second], size) = (stored[NUMBER].word(), stored[2].word());
            let life = Float::new(
                pair,
                [ages(simd, first, self.time, self.rate), ages(simd, second, self.time, self.rate)],
            );
            let ([x, y, z], color) = E::particle(life, life / stored[LIFETIME], stored);
            // The emitter's position, which also turns -0 into 0.
            let [x, y, z, color] = [(x + 0.0).word(), (y + 0.0).word(), (z + 0.0).word(), color.word()];
            for half in 0..2 {
                let words = [x[half], y[half], z[half], size[half], size[half], zero, color[half], zero];
                simd.transpose(words, &mut rows[half * S::WIDTH..]);
            }
        }
    }
}

#[inline(always)]
fn ages<S: Simd>(simd: S, numbers: S::Word, time: f64, rate: f64) -> S::Word {
    simd.narrow(
        simd.wide_sub(
            simd.wide_splat(time),
            simd.wide_div(simd.signed_to_wide(numbers), simd.wide_splat(rate)),
        ),
    )
}
