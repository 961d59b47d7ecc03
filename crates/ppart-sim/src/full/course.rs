//! Where an emitter is at each instant of a frame.

use std::array;

use glam::Vec3;
use ppart_asset::{Bounds, Part, quaternion};

use crate::motion::{Motion, Pose};

/// Half a turn about the Y axis, which swaps left and right.
const MIRROR: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

/// How far to either side of an instant a `position` is evaluated to find its velocity.
const NUDGE: f64 = 1.0 / 128.0;

/// The path of an emitter, or of its effect, through a frame.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub from: Pose,
    pub to: Pose,
    pub scale: [f32; 3],
    /// The times at the frame's two ends.
    pub start: f64,
    pub end: f64,
    pub mirrored: bool,
    /// The emitter's place in its effect, and the effect's params.
    pub part: Option<(&'a Part, &'a [f32])>,
}

impl Course<'_> {
    pub fn new(motion: &Motion, start: f64, end: f64) -> Self {
        Self {
            from: motion.from,
            to: motion.to,
            scale: motion.scale,
            start,
            end,
            mirrored: false,
            part: None,
        }
    }

    /// The pose of whatever the game moves. Before the frame, it is taken to have stood still.
    pub fn base(&self, time: f64) -> Pose {
        let mut pose = match self.from == self.to || time >= self.end {
            true => self.to,
            false => {
                self.from.towards(&self.to, ((time - self.start) / (self.end - self.start)).max(0.0) as f32)
            }
        };
        if self.mirrored {
            pose.rotation = quaternion::compose(pose.rotation, MIRROR);
        }
        pose
    }

    /// A pose that the emitter was put in, with any mirroring. An effect has mirrored its emitters already.
    pub fn as_shown(&self, pose: Pose) -> Pose {
        Self { from: pose, to: pose, mirrored: self.mirrored && self.part.is_none(), ..*self }.base(self.end)
    }

    /// The emitter's pose.
    pub fn pose(&self, time: f64, scratch: &mut Vec<u32>) -> Pose {
        let base = self.base(time);
        let Some((part, _)) = self.part else { return base };
        let offset = self.offset(&base, time, scratch);
        Pose {
            position: array::from_fn(|axis| base.position[axis] + offset[axis] + 0.0),
            rotation: quaternion::compose(base.rotation, part.rotation),
        }
    }

    /// The bounds that the emitter's block gives, where the effect ends up.
    pub fn bounds(&self) -> Option<Bounds> {
        let (origin, side) =
            (Vec3::from(self.base(self.end).position), if self.mirrored { -1.0 } else { 1.0 });
        let placed = |corner: Vec3| origin + corner.with_x(corner.x * side);
        self.part?.0.settings.bounds.map(|bounds| Bounds::new(placed(bounds.min), placed(bounds.max)))
    }

    /// Whether [`pose`](Self::pose) is the same all through the frame.
    pub fn is_still(&self) -> bool {
        self.from == self.to && !self.part.is_some_and(|(part, _)| part.position.follows_time())
    }

    pub fn velocity(&self, time: f64, scratch: &mut Vec<u32>) -> [f32; 3] {
        let (base, seconds) = (self.base(time), self.end - self.start);
        let [before, after] = [time - NUDGE, time + NUDGE].map(|time| self.offset(&base, time, scratch));
        array::from_fn(|axis| {
            let moved = f64::from(self.to.position[axis]) - f64::from(self.from.position[axis]);
            let carried = if seconds > 0.0 && time >= self.start { moved / seconds } else { 0.0 };
            (carried + f64::from(after[axis] - before[axis]) / (2.0 * NUDGE)) as f32
        })
    }

    /// From the effect to the emitter, in world space.
    fn offset(&self, base: &Pose, time: f64, scratch: &mut Vec<u32>) -> [f32; 3] {
        let Some((part, params)) = self.part else { return [0.0; 3] };
        let mut position = part.position.evaluate(params, time - part.settings.start, scratch);
        quaternion::rotate(base.rotation, self.scale.map(|scale| scale * position.next().unwrap_or(0.0)))
    }
}
