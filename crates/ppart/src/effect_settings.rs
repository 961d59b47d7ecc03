//! What an effect's file says about its emitters, before any of them plays.

use glam::{Quat, Vec3};
use ppart_asset::Part;

use crate::{Effect, EmitterSettings, Param, Transform};

impl Effect {
    /// Each emitter's settings as its block gives them, in the order of [`names`](Self::names).
    ///
    /// The effect's params have their defaults, and bounds are relative to the effect's origin.
    pub fn settings(&self) -> impl ExactSizeIterator<Item = &EmitterSettings> {
        self.parts().map(|part| &part.settings)
    }

    /// Where each emitter is at time 0, relative to the effect's origin, in the order of [`names`](Self::names).
    ///
    /// The effect's params have their defaults.
    pub fn transforms(&self) -> impl ExactSizeIterator<Item = Transform> {
        let params: Vec<f32> = Param::defaults(self.params()).collect();
        self.parts().map(move |part| {
            let position: Vec<f32> = part.position.evaluate(&params, 0.0, &mut Vec::new()).collect();
            Transform::new(Vec3::from_slice(&position), Quat::from_array(part.rotation))
                .with_scale(part.stretch.scale.into())
        })
    }

    /// The most particles alive in all its emitters together, if the top of its file sets `max_particles`.
    pub fn max_particles(&self) -> Option<u32> {
        self.0.plan.max_particles
    }

    fn parts(&self) -> impl ExactSizeIterator<Item = &Part> {
        self.0.draw_order.iter().map(|&index| &self.0.plan.parts[index])
    }
}
