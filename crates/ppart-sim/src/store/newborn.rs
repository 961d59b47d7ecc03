//! Everything about one birth.

use crate::{
    clock::{Births, Source},
    path::{EmitterPath, Pose},
};

/// A particle's place in its burst.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InBurst {
    pub index: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Newborn {
    pub id: u64,
    pub clock: f64,
    /// The emitter's pose.
    pub pose: Pose,
    /// Where the particle is born: at the emitter, or at its parent.
    pub site: [f32; 3],
    /// The velocity that it inherits.
    pub velocity: [f32; 3],
    pub burst: Option<InBurst>,
    /// The start and the end of the queued params that its parent chose.
    pub params: (usize, usize),
    /// The index of the particle that it is the next cycle of.
    pub reborn: Option<usize>,
}

impl Newborn {
    /// A birth at the emitter, which inherits this `share` of its velocity. `values` is working memory.
    #[inline]
    pub fn on_path(id: u64, clock: f64, path: &EmitterPath<'_>, share: f32, values: &mut Vec<u32>) -> Self {
        let pose = path.pose_on_clock(clock, values);
        let velocity = if share == 0.0 {
            [0.0; 3]
        } else {
            path.velocity_on_clock(clock, values).map(|part| part * share)
        };
        Self { id, clock, pose, site: pose.position, velocity, burst: None, params: (0, 0), reborn: None }
    }

    /// The same birth, placed where whoever asked for it was.
    pub fn asked_by(self, source: Option<&Source>, births: &Births, path: &EmitterPath<'_>) -> Self {
        match source {
            None => self,
            Some(&Source::Game(index)) => {
                let pose = births.queued_poses()[index];
                Self { pose: path.as_shown(pose), site: pose.position, ..self }
            }
            Some(Source::Parent { position, velocity, params, .. }) => {
                Self { site: *position, velocity: *velocity, params: (params.start, params.end), ..self }
            }
        }
    }

    /// The pose that a particle in world space keeps.
    #[inline]
    pub fn birthplace(&self) -> Pose {
        self.pose.at(self.site)
    }
}
