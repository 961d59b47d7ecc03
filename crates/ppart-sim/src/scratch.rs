//! Working memory that all of a thread's emitters share, so that it stays in cache and none owns any.

use std::cell::Cell;

use bytemuck::Zeroable;
use ppart_ir::{Posture, Register, Table};

use crate::{cpu::WorldScratch, event::PendingEvent, frame::Unsorted, step::Ledger, store::Newborn};

#[derive(Default)]
pub(crate) struct Scratch {
    /// For the draw kernels.
    pub draw: Registers,
    /// For the stored columns of small emitters that share a block.
    pub gathered: Registers,
    pub step: StepScratch,
}

/// What stepping uses. It is apart from the rest, which a half-filled shared block may be holding.
#[derive(Default)]
pub(crate) struct StepScratch {
    /// For any kernel.
    pub registers: Registers,
    /// For the scalar evaluator, which computes uniforms and an effect's formulas.
    pub values: Vec<u32>,
    /// For the stored columns of the particles that have `pending` events.
    pub gathered: Registers,
    /// Births that wait for a block to fill.
    pub newborns: Vec<Newborn>,
    /// One that covers their poses.
    pub posture: Option<Posture>,
    /// For each birth in the present slice of an emitter with triggers, the clock when it was made.
    pub dues: Vec<f64>,
    /// The clocks at the deaths that an executor has found, while a pool may be full.
    pub deaths: Vec<f64>,
    pub ledger: Ledger,
    pub world: WorldScratch,
    pub pending: Vec<PendingEvent>,
    /// For putting a frame's channels and instances in order.
    pub sides: Vec<[f32; 3]>,
    pub rows: Unsorted,
    pub order: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Registers(Vec<Register>);

impl Registers {
    #[inline]
    pub fn at_least(&mut self, count: usize) -> &mut [Register] {
        if self.0.len() < count {
            self.grow(count);
        }
        &mut self.0
    }

    /// One register for a passing use.
    #[inline]
    pub fn one(&mut self) -> &mut Register {
        &mut self.at_least(1)[0]
    }

    /// The registers as stored columns.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        Table { words: bytemuck::cast_slice(&self.0), stride: size_of::<Register>() / size_of::<u32>() }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.0.resize(count, Register::zeroed());
    }
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Lends out this thread's scratch. A nested call gets a fresh one.
#[inline]
pub(crate) fn with_scratch<R>(work: impl FnOnce(&mut Scratch) -> R) -> R {
    let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    // This fails only while the thread is ending, and then there is nothing to keep it for.
    let _ = SCRATCH.try_with(|slot| slot.set(Some(scratch)));
    result
}
