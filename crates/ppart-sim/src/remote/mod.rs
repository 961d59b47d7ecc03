//! Emitters whose particles are on a GPU.
//!
//! Such an emitter is a full one with an empty pool. It schedules its births and ticks as any other does, and writes them
//! down as [`Orders`] in place of running its kernels. It never hears back, so it takes each particle to be alive until the
//! longest lifetime is up.

mod orders;
mod placement;
mod roll;

use std::{any::Any, ops::Range};

pub use orders::{Batch, Birthplace, Instant, Orders, Run};
pub(crate) use placement::Placement;
pub use placement::{CpuReason, Offer};

use self::roll::Roll;
use crate::{Behavior, Emitter, Instance, Particle};

/// What a GPU keeps for one emitter.
pub trait Resident: Any + Send + Sync {
    /// A copy with particles of its own.
    fn duplicate(&self) -> Box<dyn Resident>;
}

impl Clone for Box<dyn Resident> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// What an emitter on a GPU has in place of its pool.
#[derive(Clone)]
pub struct Remote {
    /// What the GPU has still to do.
    pub orders: Orders,
    /// Its particles, once it has had any.
    pub resident: Option<Box<dyn Resident>>,
    pub(crate) roll: Roll,
    /// The most particles that the GPU's buffers can hold.
    room: usize,
    pub(crate) is_shown: bool,
    /// The last frame, if a tool has read it back.
    pub(crate) fetched: Fetched,
}

/// A frame that has been read back from the GPU.
#[derive(Clone, Default)]
pub struct Fetched {
    /// Those that are drawn, in order.
    pub particles: Vec<Particle>,
    /// Their instances.
    pub instances: Vec<Instance>,
    /// Their velocities, if the look needs them.
    pub velocities: Vec<[f32; 3]>,
    /// Their trails, if it has any.
    pub trails: Vec<[f32; 3]>,
    /// How many were left out as not finite.
    pub non_finite: usize,
}

impl Fetched {
    /// Adds a particle, given its id, life and lifetime. Its `sides` are any velocity, and then a trail of `points`.
    pub fn push(&mut self, facts: (u64, f32, f32), instance: Instance, sides: &[[f32; 3]], points: usize) {
        if !instance.is_finite() {
            self.non_finite += 1;
            return;
        }
        let ((id, life, lifetime), (velocity, trail)) = (facts, sides.split_at(sides.len() - points));
        self.particles.push(Particle { id, life, lifetime, instance });
        self.instances.push(instance);
        self.velocities.extend(velocity);
        self.trails.extend(trail);
    }
}

impl Remote {
    fn new(room: usize) -> Self {
        let (orders, roll, fetched) = Default::default();
        Self { orders, resident: None, roll, room, is_shown: false, fetched }
    }

    /// The places of the particles that may be alive. Each birth takes the next place, counted from the first.
    pub fn places(&self) -> Range<u64> {
        self.roll.places()
    }

    /// The most particles that the GPU's buffers can hold.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Whether the last frame has anything to draw.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Lets the emitter answer for its last frame as one on the CPU does.
    pub fn set_fetched(&mut self, fetched: Fetched) {
        self.fetched = fetched;
    }

    pub(crate) fn len(&self) -> usize {
        self.roll.len()
    }

    pub(crate) fn hide(&mut self) {
        (self.is_shown, self.fetched) = (false, Fetched::default());
    }

    pub(crate) fn clear(&mut self) {
        self.roll.clear();
        self.orders.clear();
    }

    pub(crate) fn release(&mut self) {
        *self = Self::new(self.room);
    }
}

#[allow(missing_docs)]
impl Emitter {
    pub fn remote(&self) -> Option<&Remote> {
        self.remote.as_deref()
    }

    pub fn remote_mut(&mut self) -> Option<&mut Remote> {
        self.remote.as_deref_mut()
    }

    /// About the most places that it takes at its present rate.
    pub fn expected_places(&self) -> usize {
        let (memory, timing) = (self.behavior.memory(), &self.behavior.facts.timing);
        let most = if memory.is_finite() { self.flow().within(memory) } else { self.flow().peak(timing) };
        (most as usize).min(self.settings.max_particles as usize)
    }
}

impl Behavior {
    /// The columns that each particle takes on a GPU: the birth stage's, then the birth time in two halves, the id and the
    /// cycle, and in world space the pose at birth.
    pub fn remote_columns(&self) -> usize {
        self.stages.birth.outputs().len() + 4 + if self.leaves_particles_behind { 7 } else { 0 }
    }

    /// The same with its side vectors, which are in the same buffer.
    pub fn remote_words(&self) -> usize {
        self.remote_columns() + 3 * self.side_vectors()
    }

    /// How many vectors a renderer needs beside each instance: any velocity, and then any trail.
    pub fn side_vectors(&self) -> usize {
        self.stages.sides.as_ref().map_or(0, |sides| sides.stage.outputs().len() / 3)
    }
}
