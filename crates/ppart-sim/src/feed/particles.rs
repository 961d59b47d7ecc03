//! The inputs of the kernels that run over live particles.

use std::ops::Range;

use ppart_ir::{ParticleFeed, Register, Table};
use ppart_simd::Simd;

use super::frame::Inputs;
use crate::{
    clock::Moment,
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
    pub moment: &'a Moment,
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

    /// Fills these `lanes` of one register for each feed, for the particles in the first lanes of `stored`.
    ///
    /// What all particles share goes into `shared_lanes` instead. No kernel writes to its inputs, so a caller that runs
    /// one kernel over block after block need fill those only for the first.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        feeds: &[ParticleFeed],
        stored: Table<'_>,
        registers: &mut [Register],
        lanes: Range<usize>,
        shared_lanes: Range<usize>,
    ) {
        for (&feed, register) in feeds.iter().zip(registers) {
            match self.source(feed) {
                Source::Age => {
                    let ages = self.store.ages_at(self.moment.clock);
                    for (vector, life) in vectors::<S>(register, lanes.clone()).enumerate() {
                        simd.store(life, ages.at(simd, stored, vector * S::WIDTH));
                    }
                }
                Source::Column(column) => copy_column(simd, register, lanes.clone(), stored.column(column)),
                Source::Shared(bits) => {
                    for vector in vectors::<S>(register, shared_lanes.clone()) {
                        simd.store(vector, simd.splat(bits));
                    }
                }
            }
        }
    }

    /// Fills one lane of those registers, for the particle at `index`.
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
