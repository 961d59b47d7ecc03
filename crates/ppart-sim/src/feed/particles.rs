//! The inputs of the kernels that run over live particles.

use std::ops::Range;

use arrayvec::ArrayVec;
use ppart_ir::{Feed, Io, Kernel, MAX_FEEDS, MAX_SHARED, ParticleFeed, Register, Table};
use ppart_simd::Simd;

use super::frame::Inputs;
use crate::{
    clock::Moment,
    kernels::Routine,
    store::{PoseWord, Store},
};

/// Where the values of one input come from.
enum Source {
    /// Each particle's age.
    Age,
    Column(usize),
    /// The same bits for every particle.
    Shared(u32),
}

/// Gives a store's particles their inputs at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Feeder<'a> {
    pub inputs: Inputs<'a>,
    pub store: &'a Store,
    pub moment: &'a Moment<'a>,
    /// Every particle reads an age of zero, as it does at the very start of its first tick.
    pub at_birth: bool,
}

impl Feeder<'_> {
    #[inline(always)]
    fn source(&self, feed: ParticleFeed) -> Source {
        match feed {
            ParticleFeed::Life if self.at_birth => Source::Shared(0),
            ParticleFeed::Life => Source::Age,
            ParticleFeed::Pose(part) => match self.store.pose_word(part) {
                PoseWord::InColumn(column) => Source::Column(column),
                PoseWord::Shared(bits) => Source::Shared(bits),
            },
            ParticleFeed::Frame(input) => Source::Shared(self.inputs.frame(self.moment, input)),
            ParticleFeed::Uniform(index) => Source::Shared(self.inputs.uniforms[index]),
        }
    }

    /// Feeds a kernel at most a block of particles, and has `call` run it.
    #[inline(always)]
    pub fn run<S: Simd, R>(
        &self,
        simd: S,
        routine: &Routine,
        particles: Range<usize>,
        registers: &mut [Register],
        call: impl FnOnce(&dyn Kernel, Io<'_>) -> R,
    ) -> R {
        let (stored, lanes) = (self.store.table().skip(particles.start), particles.len());
        let (mut feeds, mut shared) =
            (ArrayVec::<Feed<'_>, MAX_FEEDS>::new(), ArrayVec::<u32, MAX_SHARED>::new());
        for (index, &feed) in routine.feeds.iter().enumerate() {
            match feed {
                ParticleFeed::Pose(part) => feeds.push(match self.store.pose_word(part) {
                    PoseWord::InColumn(column) => Feed::Lanes(stored.column(column)),
                    PoseWord::Shared(bits) => Feed::Shared(bits),
                }),
                ParticleFeed::Frame(input) => shared.push(self.inputs.frame(self.moment, input)),
                ParticleFeed::Uniform(index) => shared.push(self.inputs.uniforms[index]),
                ParticleFeed::Life if self.at_birth => registers[index].0[..lanes].fill(0),
                ParticleFeed::Life => self.fill_ages(simd, stored, &mut registers[index], 0..lanes),
            }
        }
        let params = self.inputs.params;
        call(&*routine.kernel, Io { lanes, stored, registers, feeds: &feeds, shared: &shared, params })
    }

    /// Fills these `lanes` of one register for each feed, for the store's first particles.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        feeds: &[ParticleFeed],
        registers: &mut [Register],
        lanes: Range<usize>,
    ) {
        let stored = self.store.table();
        for (&feed, register) in feeds.iter().zip(registers) {
            match self.source(feed) {
                Source::Age => self.fill_ages(simd, stored, register, lanes.clone()),
                Source::Column(column) => copy_column(simd, register, lanes.clone(), stored.column(column)),
                Source::Shared(bits) => {
                    for vector in vectors::<S>(register, lanes.clone()) {
                        simd.store(vector, simd.splat(bits));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn fill_ages<S: Simd>(&self, simd: S, stored: Table<'_>, register: &mut Register, lanes: Range<usize>) {
        let ages = &mut register.0[lanes.start..lanes.end + S::WIDTH - 1];
        self.store.ages_at(self.moment.clock).fill(simd, stored, ages);
    }

    /// Fills one lane of those registers, for the particle at `index`.
    #[inline]
    pub fn fill_one(&self, feeds: &[ParticleFeed], index: usize, registers: &mut [Register], lane: usize) {
        for (&feed, register) in feeds.iter().zip(registers) {
            register.0[lane] = match self.source(feed) {
                Source::Age => self.store.age(index, self.moment.clock).to_bits(),
                Source::Column(column) => self.store.word(column, index),
                Source::Shared(bits) => bits,
            };
        }
    }
}

/// Whole vectors that cover these lanes of a register.
#[inline(always)]
fn vectors<S: Simd>(register: &mut Register, lanes: Range<usize>) -> std::slice::ChunksExactMut<'_, u32> {
    register.0[lanes.start..lanes.end + S::WIDTH - 1].chunks_exact_mut(S::WIDTH)
}

/// Copies the first lanes of `column` to these lanes of a register.
#[inline(always)]
pub(crate) fn copy_column<S: Simd>(simd: S, register: &mut Register, lanes: Range<usize>, column: &[u32]) {
    for (to, from) in vectors::<S>(register, lanes).zip(column.chunks_exact(S::WIDTH)) {
        simd.store(to, simd.load(from));
    }
}
