//! Asks for a large pool's memory before a frame needs it, since an allocation that fails ends the program.

use std::hint::black_box;

use ppart_asset::Sort;

use crate::{Emitter, EmitterError, Instance};

/// A program that cannot have this many bytes more is lost anyway.
const TRIFLE: u64 = 64 << 20;

impl EmitterError {
    /// Fails unless the allocator has this many bytes to give. They are handed back untouched.
    #[doc(hidden)]
    #[inline]
    pub fn require_memory(bytes: u64) -> Result<(), Self> {
        // The optimiser would take it that an allocation which nothing reads succeeds.
        let is_granted = |size| black_box(&mut Vec::<u8>::new()).try_reserve_exact(size).is_ok();
        match bytes <= TRIFLE || usize::try_from(bytes).is_ok_and(is_granted) {
            true => Ok(()),
            false => Err(Self::OutOfMemory { bytes }),
        }
    }
}

impl Emitter {
    /// About the memory that one particle takes. The pool has an eighth to spare, and each instance has its place in it.
    pub(crate) fn bytes_a_particle(&self) -> u64 {
        let stages = &self.behavior.stages;
        let words =
            self.pool.columns().max(stages.birth.outputs().len() + if self.full.is_some() { 4 } else { 1 });
        ((words * 9 / 8 + self.side_words() + 1) * size_of::<u32>() + size_of::<Instance>()) as u64
    }

    fn side_words(&self) -> usize {
        self.behavior.stages.sides.as_ref().map_or(0, |sides| sides.stage.outputs().len())
    }

    /// What it would have to allocate to hold this many particles, with a quarter over for what follows the pool's size.
    #[inline]
    pub(crate) fn bytes_to_hold(&self, particles: u32) -> u64 {
        if particles as usize <= self.pool.capacity() || self.remote.is_some() {
            return 0;
        }
        // Trails, and instances that are sorted, also pass through the thread's scratch space.
        let sorted = if self.settings.sort == Sort::Depth { 2 * size_of::<Instance>() } else { 0 };
        let scratch = (self.side_words() * size_of::<u32>() + sorted) as u64;
        u64::from(particles) * (self.bytes_a_particle() * 5 / 4 + scratch)
    }

    /// For a plain emitter, which makes its whole pool at its first frame.
    #[cold]
    pub(crate) fn check_memory(&self) -> Result<(), EmitterError> {
        EmitterError::require_memory(self.bytes_to_hold(self.schedule.budget))
    }
}
