//! How the game moves an emitter in one frame, for the births that follow the distance.

use glam::Vec3;

use super::{EmitterPath, Pose};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Travel {
    /// In world space, without any way that its block's `position` takes it.
    pub velocity: [f64; 3],
    /// What turns that `position` into an offset in the world.
    pub frame: Pose,
    /// 1 for each axis that the emitter has.
    pub axes: Vec3,
}

impl Travel {
    pub const NONE: Self = Self { velocity: [0.0; 3], frame: Pose::IDENTITY, axes: Vec3::ONE };
}

impl EmitterPath<'_> {
    /// That of a prepared path, with the clock at its start. An effect that turns carries its emitters round, which counts.
    pub fn travel(&self, values: &mut Vec<u32>) -> (Travel, f64) {
        let local = self.local_position(self.end, values);
        let [first, frame] = [self.start, self.end].map(|time| self.base_pose(&self.base(time)));
        let [from, to] = [first, frame]
            .map(|pose| Vec3::from(pose.position).as_dvec3() + Vec3::from(pose.to_world(local)).as_dvec3());
        let velocity =
            if self.takes_time() { ((to - from) / (self.end - self.start)).into() } else { [0.0; 3] };
        let axes = Vec3::new(1.0, 1.0, if self.posing.two_d { 0.0 } else { 1.0 });
        (Travel { velocity, frame, axes }, self.start + self.head_start)
    }
}
