//! A frame that a tool has read back from the GPU.

use crate::frame::{Channels, Instance, Particle};

/// The particles that are drawn, in order.
#[derive(Clone, Default)]
pub struct Fetched {
    pub(crate) particles: Vec<Particle>,
    pub(crate) instances: Vec<Instance>,
    velocities: Vec<[f32; 3]>,
    trails: Vec<[f32; 3]>,
    /// How many were left out as not finite.
    pub(crate) non_finite: usize,
}

impl Fetched {
    /// Adds a particle, given its id, life and lifetime. Its `sides` are any velocity, and then a trail of `points`.
    pub fn push(
        &mut self,
        (id, life, lifetime): (u64, f32, f32),
        instance: Instance,
        sides: &[[f32; 3]],
        points: usize,
    ) {
        if !instance.is_finite() {
            self.non_finite += 1;
            return;
        }
        let (velocity, trail) = sides.split_at(sides.len() - points);
        self.particles.push(Particle { id, life, lifetime, instance });
        self.instances.push(instance);
        self.velocities.extend(velocity);
        self.trails.extend(trail);
    }

    pub(crate) fn channels(&self) -> Channels<'_> {
        Channels { velocities: &self.velocities, trails: &self.trails }
    }
}
