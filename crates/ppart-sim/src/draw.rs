//! Turns live particles into instances.

use std::{mem, ops::Range};

use bytemuck::Zeroable;
use ppart_ir::{BLOCK, Column, Field, Io, Output, ParticleFeed, Register, Table};
use ppart_simd::{MAX_WIDTH, Row, Simd};

use crate::{Behavior, Emitter, Instance, deaths::ages, pool::Remembered, scratch::Registers};

static ZEROS: Register = Register([0; _]);

/// An emitter's instances.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drawn {
    /// The instances, and room after them for the rest of a vector.
    rows: Vec<Row>,
    len: usize,
    /// The pool indices, ascending, of particles that were left out because they are not finite.
    pub hidden: Vec<u32>,
}

impl Drawn {
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        bytemuck::cast_slice(&self.rows[..self.len])
    }

    /// Starts a frame of `len` particles, from an emitter that will not have more than `budget` at this rate.
    #[inline]
    pub fn begin(&mut self, len: usize, budget: usize) -> &mut [Row] {
        let padded = len.next_multiple_of(MAX_WIDTH);
        if self.rows.len() < padded {
            self.grow(padded.max(budget.next_multiple_of(MAX_WIDTH)));
        }
        self.len = len;
        self.hidden.clear();
        &mut self.rows[..padded]
    }

    #[cold]
    fn grow(&mut self, rows: usize) {
        self.rows = vec![Row::zeroed(); rows.max(self.rows.len() + self.rows.len() / 2)];
    }

    /// Leaves out the instances that are not finite.
    #[cold]
    pub fn hide_non_finite(&mut self) {
        self.hidden.reserve(self.rows.len());
        for index in 0..self.len {
            let row = self.rows[index];
            if bytemuck::cast::<Row, Instance>(row).is_finite() {
                self.rows[index - self.hidden.len()] = row;
            } else {
                self.hidden.push(index as u32);
            }
        }
        self.len -= self.hidden.len();
    }
}

impl Emitter {
    /// Whether any live particle has a rotation to apply.
    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.pool.remembered() == Remembered::Pose || !self.motion.shown.is_upright()
    }

    /// Draws every live particle, reading the pool in place.
    #[inline(always)]
    pub(crate) fn draw_alone<S: Simd>(&mut self, simd: S, registers: &mut Registers) {
        let mut drawn = mem::take(&mut self.drawn);
        let rows = drawn.begin(self.pool.len(), self.schedule.budget as usize);
        if !self.draw_range(simd, 0..self.pool.len(), rows, registers) {
            drawn.hide_non_finite();
        }
        self.drawn = drawn;
    }

    /// Draws some of the live particles into `rows`. Returns false if any may not be finite.
    #[inline(always)]
    pub(crate) fn draw_range<S: Simd>(
        &self,
        simd: S,
        range: Range<usize>,
        rows: &mut [Row],
        registers: &mut Registers,
    ) -> bool {
        let behavior = &*self.behavior;
        let registers = registers.at_least(behavior.registers);
        let turned = self.is_turned();
        let mut finite = true;
        for (first, rows) in range.clone().step_by(BLOCK).zip(rows.chunks_mut(BLOCK)) {
            let lanes = BLOCK.min(range.end - first);
            let stored = self.pool.table().skip(first);
            // No kernel writes to its inputs, so what all particles share is filled in once.
            if first == range.start {
                self.feed_shared(simd, registers, 0..lanes, turned);
            }
            self.feed_own(simd, stored, registers, 0..lanes);
            let columns =
                behavior.run(Io { lanes, stored, registers, params: &self.settings.params }, turned);
            finite &= write_instances(simd, &columns, 0..lanes, rows);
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
                ParticleFeed::Origin(axis) if remembered == Remembered::Nothing => {
                    pose.position[axis as usize].to_bits()
                }
                ParticleFeed::Origin(_) | ParticleFeed::Life => continue,
            };
            fill(simd, register, lanes.clone(), bits);
        }
        if turned && remembered != Remembered::Pose {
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
                    let (clock, [low, high]) = (self.clock(), self.pool.time_columns());
                    let times = stored
                        .column(low)
                        .chunks_exact(S::WIDTH)
                        .zip(stored.column(high).chunks_exact(S::WIDTH));
                    for (life, (low, high)) in vectors::<S>(register, lanes.clone()).zip(times) {
                        simd.store(life, ages(simd, clock, low, high));
                    }
                }
                ParticleFeed::Origin(axis) if remembered != Remembered::Nothing => {
                    copy(simd, register, lanes.clone(), stored.column(pose + axis as usize));
                }
                _ => {}
            }
        }
        if remembered == Remembered::Pose {
            for (part, register) in registers[stages.turn.rotation..][..4].iter_mut().enumerate() {
                copy(simd, register, lanes.clone(), stored.column(pose + 3 + part));
            }
        }
    }
}

/// The column of each drawn output.
pub(crate) type Columns<'a> = [&'a [u32]; Output::DRAWN];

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

/// Writes these lanes of `columns` to the first of `rows`. Returns false if any may not be finite.
#[inline(always)]
pub(crate) fn write_instances<S: Simd>(
    simd: S,
    columns: &Columns<'_>,
    lanes: Range<usize>,
    rows: &mut [Row],
) -> bool {
    let padded = lanes.len().next_multiple_of(S::WIDTH);
    let mut columns = *columns;
    for column in &mut columns {
        *column = &column[lanes.start..][..padded];
    }
    // A sum is finite only if its terms are. One that overflows merely sends the frame to the exact check.
    let (mut earlier_sums, mut sum) = (simd.splat(0), simd.splat(0));
    for (vector, rows) in rows[..padded].chunks_exact_mut(S::WIDTH).enumerate() {
        let mut words = [simd.splat(0); Output::DRAWN];
        for (word, column) in words.iter_mut().zip(columns) {
            *word = simd.load(&column[vector * S::WIDTH..]);
        }
        let [x, y, z, anchor_x, anchor_y, anchor_z, width, height, rotation, color, frame] = words;
        let (x, y, z) = (simd.add(anchor_x, x), simd.add(anchor_y, y), simd.add(anchor_z, z));
        earlier_sums = simd.add(earlier_sums, sum);
        sum = simd.add(simd.add(simd.add(x, y), simd.add(z, width)), simd.add(height, rotation));
        simd.transpose([x, y, z, width, height, rotation, color, frame], rows);
    }
    let all = (1 << S::WIDTH) - 1;
    let spare_lanes = all & !(all >> (padded - lanes.len()));
    finite_lanes(simd, earlier_sums) & (finite_lanes(simd, sum) | spare_lanes) == all
}

#[inline(always)]
fn finite_lanes<S: Simd>(simd: S, word: S::Word) -> u32 {
    simd.mask_bits(simd.equal(simd.sub(word, word), simd.splat(0)))
}

/// Whole vectors that cover these lanes of a register.
#[inline(always)]
fn vectors<S: Simd>(register: &mut Register, lanes: Range<usize>) -> std::slice::ChunksExactMut<'_, u32> {
    register.0[lanes.start..lanes.end + S::WIDTH - 1].chunks_exact_mut(S::WIDTH)
}

#[inline(always)]
fn fill<S: Simd>(simd: S, register: &mut Register, lanes: Range<usize>, bits: u32) {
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
