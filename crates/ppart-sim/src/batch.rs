//! Draws emitters one after another, and small ones together. Interpreting an instruction costs the same for
//! 20 lanes as for 256.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ppart_ir::{BLOCK, Io};
use ppart_simd::{Row, Simd, prefetch};

use crate::{Emitter, buffer::is_finite, draw::copy, scratch::Registers, write::write_instances};

/// An emitter with more particles than this gains less from sharing than it loses by being copied.
const MAX_SHARING: usize = BLOCK / 2;

/// Emitters of one profile whose particles lie side by side in a block, waiting for it to fill.
///
/// Each call is given the rows of all the emitters so far. Rows that are not finite stay in place, and are counted.
pub(crate) struct Batch<'s, 'e> {
    members: ArrayVec<&'e mut Emitter, 64>,
    lanes: usize,
    turned: bool,
    written: usize,
    all_finite: bool,
    registers: &'s mut Registers,
    gathered: &'s mut Registers,
}

impl<'s, 'e> Batch<'s, 'e> {
    pub fn new(registers: &'s mut Registers, gathered: &'s mut Registers) -> Self {
        Self {
            members: ArrayVec::new(),
            lanes: 0,
            turned: false,
            written: 0,
            all_finite: true,
            registers,
            gathered,
        }
    }

    /// Draws the next emitter, now or later.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, emitter: &'e mut Emitter, rows: &mut [Row]) {
        if emitter.full.is_some() {
            return self.copy_own(simd, emitter, rows);
        }
        emitter.clear_instances();
        let (len, turned) = (emitter.pool.len(), emitter.is_turned());
        if len == 0 {
            return;
        }
        let shares = len <= MAX_SHARING && emitter.behavior.can_share_block;
        if let Some(member) = self.members.last() {
            let alike = Arc::ptr_eq(&member.behavior, &emitter.behavior) && turned == self.turned;
            if !(shares && alike && self.lanes + len <= BLOCK && !self.members.is_full()) {
                self.flush(simd, rows);
            }
        }
        if !shares {
            let finite = emitter.draw(simd, 0, &mut rows[self.written..][..len], self.registers);
            self.members.push(emitter);
            return self.release(finite, len, rows);
        }

        let lanes = self.lanes..self.lanes + len;
        prefetch(&rows[self.written..][lanes.clone()]);
        let (behavior, stored) = (&*emitter.behavior, emitter.pool.table());
        let registers = self.registers.at_least(behavior.registers);
        emitter.feed_shared(simd, registers, lanes.clone(), turned);
        emitter.feed_own(simd, stored, registers, lanes.clone());
        let columns = behavior.stages.birth.outputs().len();
        for (column, register) in self.gathered.at_least(columns)[..columns].iter_mut().enumerate() {
            copy(simd, register, lanes.clone(), stored.column(column));
        }
        (self.lanes, self.turned) = (lanes.end, turned);
        self.members.push(emitter);
    }

    /// A full emitter has drawn itself as it stepped.
    #[inline(always)]
    fn copy_own<S: Simd>(&mut self, simd: S, emitter: &Emitter, rows: &mut [Row]) {
        self.flush(simd, rows);
        let own: &[crate::Instance] = emitter.instances();
        bytemuck::cast_slice_mut(&mut rows[self.written..][..own.len()]).copy_from_slice(own);
        self.written += own.len();
    }

    /// Draws the emitters that are still waiting, and says whether every row is finite.
    #[inline(always)]
    pub fn finish<S: Simd>(mut self, simd: S, rows: &mut [Row]) -> bool {
        self.flush(simd, rows);
        self.all_finite
    }

    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, rows: &mut [Row]) {
        let Some(member) = self.members.first() else { return };
        let stored = self.gathered.table();
        let io = Io { lanes: self.lanes, stored, registers: self.registers.at_least(0), params: &[] };
        let columns = member.behavior.run(io, self.turned);
        let finite = write_instances(simd, &columns, self.lanes, &mut &mut rows[self.written..]);
        self.release(finite, self.lanes, rows);
    }

    /// Lets the members go, now that their `count` rows are written.
    #[inline]
    fn release(&mut self, finite: bool, count: usize, rows: &[Row]) {
        if !finite {
            self.all_finite = false;
            let mut rows = rows[self.written..].iter();
            for emitter in &mut self.members {
                emitter.non_finite =
                    rows.by_ref().take(emitter.pool.len()).filter(|row| !is_finite(row)).count();
            }
        }
        self.members.clear();
        (self.written, self.lanes) = (self.written + count, 0);
    }
}
