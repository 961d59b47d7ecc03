//! Working memory that all of a thread's emitters share, so that it stays in cache and none owns any.

use std::cell::Cell;

use bytemuck::Zeroable;
use ppart_ir::{Register, Table};

use crate::{
    Instance,
    full::{Newborn, Occurrence},
};

#[derive(Default)]
pub(crate) struct Scratch {
    /// For the particle and turn kernels.
    pub draw: Registers,
    /// For the stored columns of small emitters that share a block.
    pub gathered: Registers,
    pub step: StepScratch,
}

/// What births, uniforms and full emitters use. It is apart from the rest, which a half-filled batch may be holding.
#[derive(Default)]
pub(crate) struct StepScratch {
    pub births: Registers,
    pub frame_values: Vec<u32>,
    pub gathered: Registers,
    pub newborns: Vec<Newborn>,
    pub occurrences: Vec<Occurrence>,
    /// Each particle's velocity and trail, in the pool's order.
    pub sides: Vec<[f32; 3]>,
    /// Each instance after its depth, its id and its index in the pool.
    pub depths: Vec<(f32, u64, u32, Instance)>,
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
