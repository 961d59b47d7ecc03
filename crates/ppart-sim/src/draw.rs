//! Runs the particle kernel over an emitter's live particles.

use std::ops::Range;

use ppart_ir::{BLOCK, Column, Field, Io, ParticleFeed, Register, Table};
use ppart_simd::{Row, Simd, Stream, prefetch};

use crate::{
    Behavior, Emitter,
    pool::Remembered,
    scratch::Registers,
    write::{Columns, Sink, ZEROS, write_instances},
};

/// A larger emitter's instances (over 8 MiB) would leave the cache before a renderer read them, so they bypass it.
const CACHED_PARTICLES: usize = 1 << 18;

impl Emitter {
    /// Whether any live particle has a rotation to apply.
    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.pool.remembered() == Remembered::Rotation || !self.motion.shown.is_upright()
    }

    /// Starts loading a small emitter's memory, which is too scattered for the CPU to foresee.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        if (1..=BLOCK).contains(&self.pool.len()) {
            self.pool.prefetch(0..self.pool.len());
            prefetch(&self.uniforms);
        }
    }

    /// Draws the live particles from index `start` on, one for each of `rows`, reading the pool in place.
    /// Returns false if any may not be finite.
    #[inline(always)]
    pub(crate) fn draw<S: Simd>(
        &self,
        simd: S,
        start: usize,
        rows: &mut [Row],
        registers: &mut Registers,
    ) -> bool {
        let particles = start..start + rows.len();
        if self.pool.len() > CACHED_PARTICLES {
            self.draw_to(simd, particles, &mut Stream::new(rows), registers)
        } else {
            self.draw_to(simd, particles, &mut &mut *rows, registers)
        }
    }

    #[inline(always)]
    fn draw_to<S: Simd, K: Sink>(
        &self,
        simd: S,
        particles: Range<usize>,
        sink: &mut K,
        registers: &mut Registers,
    ) -> bool {
        let behavior = &*self.behavior;
        let registers = registers.at_least(behavior.registers);
        let turned = self.is_turned();
        // No kernel writes to its inputs, so what all particles share is filled in once.
        self.feed_shared(simd, registers, 0..particles.len().min(BLOCK), turned);
        let mut finite = true;
        for block in self.pool.blocks(particles.clone()) {
            let (first, lanes) = (block.start, block.len());
            if K::IS_FAR {
                self.pool.prefetch(first + lanes..particles.end.min(first + 2 * BLOCK));
            }
            let stored = self.pool.table().skip(first);
            self.feed_own(simd, stored, registers, 0..lanes);
            let columns =
                behavior.run(Io { lanes, stored, registers, params: &self.settings.params }, turned);
            finite &= write_instances(simd, &columns, lanes, sink);
        }
        finite
    }

    /// Fills these lanes of the input registers whose value is the same for every particle.
    #[inline(always)]
    pub(crate) fn feed_shared<S: Simd>(
        &self,
        simd: S,
        registers: &mut [Register],
        lanes: Range<usize>,
        turned: bool,
    ) {
        let (stages, pose, remembered) = (&self.behavior.stages, &self.motion.shown, self.pool.remembered());
        for (feed, register) in stages.particle_feeds.iter().zip(&mut *registers) {
            let bits = match *feed {
                ParticleFeed::Uniform(index) => self.uniforms[index],
                ParticleFeed::Frame(input) => self.frame_input(input),
                ParticleFeed::Origin(axis) if remembered < Remembered::Position => {
                    pose.position[axis as usize].to_bits()
                }
                ParticleFeed::Rotation(part) if remembered < Remembered::Rotation => {
                    pose.rotation[usize::from(part)].to_bits()
                }
                ParticleFeed::Origin(_) | ParticleFeed::Rotation(_) | ParticleFeed::Life => continue,
            };
            fill(simd, register, lanes.clone(), bits);
        }
        if turned && remembered != Remembered::Rotation {
            for (part, register) in pose.rotation.iter().zip(&mut registers[stages.turn.rotation..]) {
                fill(simd, register, lanes.clone(), part.to_bits());
            }
        }
    }

    /// Fills these lanes of the other input registers, from the first lanes of `stored`.
    #[inline(always)]
    pub(crate) fn feed_own<S: Simd>(
        &self,
        simd: S,
        stored: Table<'_>,
        registers: &mut [Register],
        lanes: Range<usize>,
    ) {
        let (stages, remembered) = (&self.behavior.stages, self.pool.remembered());
        let pose = self.pool.pose_columns().start;
        for (feed, register) in stages.particle_feeds.iter().zip(&mut *registers) {
            match *feed {
                ParticleFeed::Life => {
                    let ages = self.ages_at(self.clock());
                    for (vector, life) in vectors::<S>(register, lanes.clone()).enumerate() {
                        simd.store(life, ages.at(simd, stored, vector * S::WIDTH));
                    }
                }
                ParticleFeed::Origin(axis) if remembered >= Remembered::Position => {
                    copy(simd, register, lanes.clone(), stored.column(pose + axis as usize));
                }
                ParticleFeed::Rotation(part) if remembered == Remembered::Rotation => {
                    copy(simd, register, lanes.clone(), stored.column(pose + 3 + usize::from(part)));
                }
                _ => {}
            }
        }
        if remembered == Remembered::Rotation {
            for (part, register) in registers[stages.turn.rotation..][..4].iter_mut().enumerate() {
                copy(simd, register, lanes.clone(), stored.column(pose + 3 + part));
            }
        }
    }
}

impl Behavior {
    /// Runs the particle kernel, and the turn kernel if asked.
    #[inline]
    pub(crate) fn run<'a>(&self, io: Io<'a>, turned: bool) -> Columns<'a> {
        let Io { lanes, stored, registers, params } = io;
        self.particle.run(Io { lanes, stored, registers, params });
        if turned {
            self.turn.run(Io { lanes, stored, registers, params });
        }
        let mut columns: Columns<'a> = [&ZEROS.0; _];
        for (column, field) in columns.iter_mut().zip(&self.stages.fields) {
            match *field {
                Field::Zero => {}
                Field::In(Column::Stored(index)) => *column = stored.column(index as usize),
                Field::In(Column::Register(index)) => *column = &registers[index as usize].0,
            }
        }
        if turned {
            for (column, register) in
                columns[..3].iter_mut().zip(&registers[self.stages.turn.stage.first_output()..])
            {
                *column = &register.0;
            }
        }
        columns
    }
}

/// Whole vectors that cover these lanes of a register.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(
    register: &mut Register,
    lanes: Range<usize>,
) -> std::slice::ChunksExactMut<'_, u32> {
    register.0[lanes.start..lanes.end + S::WIDTH - 1].chunks_exact_mut(S::WIDTH)
}

#[inline(always)]
pub(crate) fn fill<S: Simd>(simd: S, register: &mut Register, lanes: Range<usize>, bits: u32) {
    for vector in vectors::<S>(register, lanes) {
        simd.store(vector, simd.splat(bits));
    }
}

/// Copies the first lanes of `column` to these lanes of a register.
#[inline(always)]
pub(crate) fn copy<S: Simd>(simd: S, register: &mut Register, lanes: Range<usize>, column: &[u32]) {
    for (to, from) in vectors::<S>(register, lanes).zip(column.chunks_exact(S::WIDTH)) {
        simd.store(to, simd.load(from));
    }
}
