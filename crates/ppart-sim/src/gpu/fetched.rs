//! A frame that a tool has read back from the GPU.

use crate::{
    behavior::Behavior,
    frame::{Channels, Instance, Particle},
};

/// The particles that are drawn, in order.
#[derive(Clone, Default)]
pub struct Fetched {
    pub(crate) particles: Vec<Particle>,
    pub(crate) instances: Vec<Instance>,
    velocities: Vec<[f32; 3]>,
    extras: Vec<f32>,
    trails: Vec<[f32; 3]>,
    /// How many were left out as not finite.
    pub(crate) non_finite: usize,
}

impl Fetched {
    /// Adds a particle, given its id, life and lifetime. Its `sides` are those of this profile.
    pub fn push(
        &mut self,
        (id, life, lifetime): (u64, f32, f32),
        instance: Instance,
        sides: &[[f32; 3]],
        behavior: &Behavior,
    ) {
        if !instance.is_finite() {
            self.non_finite += 1;
            return;
        }
        let (velocity, rest) = sides.split_at(behavior.channel_vectors[0]);
        let (extras, trail) = rest.split_at(behavior.channel_vectors[1]);
        self.particles.push(Particle { id, life, lifetime, instance });
        self.instances.push(instance);
        self.velocities.extend(velocity);
        self.extras.extend(extras.as_flattened());
        self.trails.extend(trail);
    }

    pub(crate) fn channels(&self) -> Channels<'_> {
        Channels { velocities: &self.velocities, extras: &self.extras, trails: &self.trails, along: &[] }
    }
}
