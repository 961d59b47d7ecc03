//! Draws small emitters together. Interpreting an instruction costs the same for 20 lanes as for 256.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ppart_ir::{BLOCK, Io, Register, Table};
use ppart_simd::Simd;

use crate::{
    Emitter,
    draw::{copy, write_instances},
    scratch::Registers,
};

/// An emitter with more particles than this gains less from sharing than it loses by being copied.
const MAX_SHARING: usize = BLOCK / 2;

/// Emitters of one profile whose particles lie side by side in a block, waiting for it to fill.
pub(crate) struct Batch<'s, 'e> {
    members: ArrayVec<&'e mut Emitter, 64>,
    lanes: usize,
    turned: bool,
    registers: &'s mut Registers,
    gathered: &'s mut Registers,
}

impl<'s, 'e> Batch<'s, 'e> {
    pub fn new(registers: &'s mut Registers, gathered: &'s mut Registers) -> Self {
        Self { members: ArrayVec::new(), lanes: 0, turned: false, registers, gathered }
    }

    /// Draws an emitter, now or at the next [`flush`](Self::flush).
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, emitter: &'e mut Emitter) {
        let (len, turned) = (emitter.pool.len(), emitter.is_turned());
        if len == 0 {
            emitter.drawn.begin(0, 0);
            return;
        }
        let shares = len <= MAX_SHARING && emitter.behavior.can_share_block;
        if let Some(member) = self.members.last() {
            let alike = Arc::ptr_eq(&member.behavior, &emitter.behavior) && turned == self.turned;
            if !(shares && alike && self.lanes + len <= BLOCK && !self.members.is_full()) {
                self.flush(simd);
            }
        }
        if !shares {
            return emitter.draw_alone(simd, self.registers);
        }

        let lanes = self.lanes..self.lanes + len;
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

    /// Draws the emitters that are waiting.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S) {
        let Some(member) = self.members.first() else { return };
        let words = bytemuck::cast_slice(self.gathered.at_least(0));
        let stored = Table { words, stride: size_of::<Register>() / size_of::<u32>() };
        let io = Io { lanes: self.lanes, stored, registers: self.registers.at_least(0), params: &[] };
        let columns = member.behavior.run(io, self.turned);

        let mut first = 0;
        for emitter in &mut self.members {
            let len = emitter.pool.len();
            let rows = emitter.drawn.begin(len, emitter.schedule.budget as usize);
            if !write_instances(simd, &columns, first..first + len, rows) {
                emitter.drawn.hide_non_finite();
            }
            first += len;
        }
        self.members.clear();
        self.lanes = 0;
    }
}
