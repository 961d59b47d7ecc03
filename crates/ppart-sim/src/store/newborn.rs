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

impl InBurst {
    /// Both numbers in one word. It is 0 for a steady birth, and for a burst too large to fit.
    pub fn pack(burst: Option<Self>) -> u32 {
        burst.filter(|burst| burst.size <= 0xffff).map_or(0, |burst| burst.index << 16 | burst.size)
    }

    pub fn unpack(word: u32) -> Option<Self> {
        (word != 0).then_some(Self { index: word >> 16, size: word & 0xffff })
    }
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
    /// Tells the strips of a ribbon apart: 0 for a steady birth, odd for a burst, and even for a parent.
    pub strip: u32,
    /// The start and the end of the queued params that its parent chose.
    pub params: (usize, usize),
    /// How often it has been recycled.
    pub cycle: u32,
    /// The index of the particle that it is the next cycle of.
    pub reborn: Option<usize>,
}

/// A newborn as the columns are filled from it. Steady births in one place share all but their ids and their clocks.
#[derive(Clone, Copy)]
pub(crate) struct Birth<'a> {
    pub id: u64,
    pub clock: f64,
    pub rest: &'a Newborn,
}

impl Newborn {
    /// A birth at the emitter, which inherits this `share` of its velocity. `values` is working memory.
    #[inline]
    pub fn on_path(id: u64, clock: f64, path: &EmitterPath<'_>, share: f32, values: &mut Vec<u32>) -> Self {
        let velocity = if share == 0.0 {
            [0.0; 3]
        } else {
            path.velocity_on_clock(clock, values).map(|part| part * share)
        };
        Self::new(id, clock, path.pose_on_clock(clock, values), velocity)
    }

    /// A steady birth at an emitter in this pose.
    #[inline]
    pub fn new(id: u64, clock: f64, pose: Pose, velocity: [f32; 3]) -> Self {
        Self {
            id,
            clock,
            pose,
            site: pose.position,
            velocity,
            burst: None,
            strip: 0,
            params: (0, 0),
            cycle: 0,
            reborn: None,
        }
    }

    #[inline]
    pub fn birth(&self) -> Birth<'_> {
        Birth { id: self.id, clock: self.clock, rest: self }
    }

    /// The same birth as the first of a burst, placed where whoever asked for it was.
    #[inline]
    pub fn asked_by(self, source: Option<&Source>, births: &Births, path: &EmitterPath<'_>) -> Self {
        let of_burst = Self { strip: (self.id as u32) << 1 | 1, ..self };
        match source {
            None => of_burst,
            Some(&Source::Game(index)) => {
                let pose = births.queued_poses()[index];
                Self { pose: path.as_shown(pose), site: pose.position, ..of_burst }
            }
            Some(Source::Parent { family, position, velocity, params, .. }) => {
                let strip = family.wrapping_add(1) << 1;
                Self {
                    site: *position,
                    velocity: *velocity,
                    params: (params.start, params.end),
                    strip,
                    ..self
                }
            }
        }
    }

    /// The pose that a particle in world space keeps.
    #[inline]
    pub fn birthplace(&self) -> Pose {
        self.pose.at(self.site)
    }
}
