//! Draws emitters one after another into a shared buffer, and small ones together. Interpreting an instruction costs the
//! same for 20 lanes as for 256.

use arrayvec::ArrayVec;
use ppart_ir::{BLOCK, Io, Posture, RECORD_SLACK};
use ppart_simd::{Row, Simd, prefetch};

use super::{executor::CpuExecutor, write::write_records};
use crate::{
    behavior::Behavior,
    feed::copy_column,
    frame::{Instance, is_finite},
    scratch::Registers,
    state::State,
};

/// An emitter with more particles than this gains less from sharing a block than it loses by being copied.
const MAX_SHARING: usize = BLOCK / 2;

/// Emitters of one profile whose particles lie side by side in a block, waiting for it to fill.
///
/// Each call is given the rows of all the emitters so far. Rows that are not finite stay in place, and are counted.
pub(crate) struct Batch<'s, 'e> {
    members: ArrayVec<&'e mut CpuExecutor, 64>,
    /// The members' profile, unless there are none.
    behavior: Option<&'e Behavior>,
    lanes: usize,
    posture: Posture,
    /// How many rows come before those of the members.
    written: usize,
    all_finite: bool,
    registers: &'s mut Registers,
    gathered: &'s mut Registers,
}

impl<'s, 'e> Batch<'s, 'e> {
    pub fn new(registers: &'s mut Registers, gathered: &'s mut Registers) -> Self {
        Self {
            members: ArrayVec::new(),
            behavior: None,
            lanes: 0,
            posture: Posture::Upright,
            written: 0,
            all_finite: true,
            registers,
            gathered,
        }
    }

    /// Draws the next emitter, now or later. Its state must be `is_drawn_as_computed`.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        state: &'e State,
        particles: &'e mut CpuExecutor,
        rows: &mut [Row],
    ) {
        particles.clear_frame();
        let (behavior, len, posture) =
            (&*state.behavior, particles.store().len(), particles.store().posture());
        if len == 0 {
            return;
        }
        let shares = len <= MAX_SHARING && behavior.can_share_block;
        let is_alike =
            self.behavior.is_some_and(|waiting| std::ptr::eq(waiting, behavior)) && posture == self.posture;
        if !(shares && is_alike && self.lanes + len <= BLOCK && !self.members.is_full()) {
            self.flush(simd, rows);
        }
        let drawing = particles.drawing(state);
        if !shares {
            let finite = drawing.write_rows(simd, 0..len, &mut rows[self.written..], self.registers);
            self.members.push(particles);
            return self.release(finite, len, rows);
        }

        let lanes = self.lanes..self.lanes + len;
        prefetch(&rows[self.written..][lanes.clone()]);
        let registers = self.registers.at_least(behavior.kernels.registers);
        drawing.feeder().fill(simd, &behavior.kernels.draw(posture).routine.feeds, registers, lanes.clone());
        let (stored, columns) = (particles.store().table(), behavior.stages.birth.outputs().len());
        for (column, register) in self.gathered.at_least(columns)[..columns].iter_mut().enumerate() {
            copy_column(simd, register, lanes.clone(), stored.column(column));
        }
        self.behavior = Some(behavior);
        self.lanes = lanes.end;
        self.posture = posture;
        self.members.push(particles);
    }

    /// Copies the instances of the next emitter, which has drawn them into its own buffer.
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, instances: &[Instance], rows: &mut [Row]) {
        self.flush(simd, rows);
        bytemuck::cast_slice_mut(&mut rows[self.written..][..instances.len()]).copy_from_slice(instances);
        self.written += instances.len();
    }

    /// Draws the emitters that are still waiting, and says whether every row is finite.
    #[inline(always)]
    pub fn finish<S: Simd>(mut self, simd: S, rows: &mut [Row]) -> bool {
        self.flush(simd, rows);
        self.all_finite
    }

    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, rows: &mut [Row]) {
        let Some(behavior) = self.behavior.take() else { return };
        let (draw, lanes) = (behavior.kernels.draw(self.posture), self.lanes);
        let (stored, registers) = (self.gathered.table(), self.registers.at_least(0));
        draw.routine.kernel.run(Io { lanes, stored, registers, feeds: &[], shared: &[], params: &[] });
        let finite = match rows.get_mut(self.written..self.written + lanes + RECORD_SLACK) {
            Some(rows) => write_records(
                simd,
                draw,
                registers,
                lanes,
                [bytemuck::cast_slice_mut(rows), &mut [], &mut [], &mut []],
            ),
            // The rows that follow are another thread's.
            None => {
                let mut aside = [Row([0; _]); BLOCK + RECORD_SLACK];
                let finite = write_records(
                    simd,
                    draw,
                    registers,
                    lanes,
                    [bytemuck::cast_slice_mut(&mut aside), &mut [], &mut [], &mut []],
                );
                rows[self.written..][..lanes].copy_from_slice(&aside[..lanes]);
                finite
            }
        };
        self.release(finite, self.lanes, rows);
    }

    /// Lets the members go, now that their `count` rows are written.
    #[inline]
    fn release(&mut self, finite: bool, count: usize, rows: &[Row]) {
        if !finite {
            self.all_finite = false;
            let mut rows = rows[self.written..].iter();
            for particles in &mut self.members {
                particles.set_non_finite(
                    rows.by_ref().take(particles.store().len()).filter(|row| !is_finite(row)).count(),
                );
            }
        }
        self.members.clear();
        self.written += count;
        self.lanes = 0;
    }
}
