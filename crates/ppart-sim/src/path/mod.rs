//! Where an emitter is at each instant of a frame.

mod motion;
mod place;
mod pose;

use std::{array, ops::Range};

use glam::Vec3;
use ppart_asset::{Bounds, Part, Stretch, quaternion};

use self::place::Place;
pub(crate) use self::{
    motion::Motion,
    pose::{Pose, Posing, Turned},
};

/// How far to either side of an instant a `position` formula is evaluated to find its velocity.
const NUDGE: f64 = 1.0 / 128.0;

/// An emitter's block in its effect, and the effect's params as they are now.
#[derive(Clone, Copy)]
pub(crate) struct InEffect<'a> {
    pub part: &'a Part,
    pub params: &'a [f32],
}

/// The path of an emitter through one frame: what the game moves, and then the emitter's place in any effect.
///
/// `values` is working memory for an effect's formulas.
#[derive(Clone, Copy)]
pub(crate) struct EmitterPath<'a> {
    from: Place,
    to: Place,
    velocity: [f64; 3],
    /// The times at the frame's two ends.
    start: f64,
    end: f64,
    /// From this time on, the place is `to` itself and is not interpolated.
    arrival: f64,
    /// How far the clock that births are asked about is ahead of those times.
    head_start: f64,
    posing: Posing,
    mirrored: bool,
    in_effect: Option<InEffect<'a>>,
    /// The emitter's pose, if it is known to be the same all through the frame.
    still_pose: Option<Pose>,
}

impl<'a> EmitterPath<'a> {
    /// The path of whatever the game moves, over these times.
    #[inline]
    pub fn new(motion: &Motion, times: Range<f64>) -> Self {
        Self {
            from: *motion.from(),
            to: *motion.to(),
            velocity: motion.velocity_over(times.end - times.start),
            start: times.start,
            end: times.end,
            arrival: times.end,
            head_start: 0.0,
            posing: Posing::default(),
            mirrored: false,
            in_effect: None,
            still_pose: motion.pose_in_effect().copied(),
        }
    }

    /// A path for `step::simple`, measured on the clock. It interpolates a birth at the very end of the frame as it
    /// does any other, which can round differently in the last bit. Users' snapshots hold those bits.
    #[inline]
    pub fn on_clock(motion: &Motion, posing: Posing, clocks: Range<f64>) -> Self {
        let arrival = if clocks.is_empty() { f64::NEG_INFINITY } else { f64::INFINITY };
        let still_pose = (motion.from() == motion.to()).then(|| posing.alone(motion.to()));
        Self { arrival, posing, still_pose, ..Self::new(motion, clocks) }
    }

    /// The path of one emitter of the effect that this is the path of.
    pub fn in_effect(self, in_effect: Option<InEffect<'a>>) -> Self {
        Self { in_effect, ..self }
    }

    /// The same path as one emitter takes it.
    pub fn posed(self, posing: Posing, mirrored: bool) -> Self {
        Self { posing, mirrored, ..self }
    }

    /// Gets ready for many questions from an emitter whose clock has this head start.
    pub fn prepared(self, head_start: f64, values: &mut Vec<u32>) -> Self {
        let moves_by_itself = self.in_effect.is_some_and(|place| place.part.position.follows_time());
        let is_still = self.still_pose.is_some() || self.from == self.to && !moves_by_itself;
        let still_pose = is_still.then(|| self.pose(self.end, values));
        Self { head_start, still_pose, ..self }
    }

    /// The time at the end of the frame.
    pub fn end(&self) -> f64 {
        self.end
    }

    /// Whether the frame has any length. That of a seek has none.
    pub fn takes_time(&self) -> bool {
        self.end > self.start
    }

    /// Whether it starts at time 0, and goes somewhere.
    pub fn is_first_move(&self) -> bool {
        self.start == 0.0 && self.takes_time() && self.from.position != self.to.position
    }

    /// The path that stands at the start of this one.
    pub fn before_moving(self) -> Self {
        Self { to: self.from, ..self }
    }

    /// Whether a prepared path has one pose all through the frame.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.still_pose.is_some()
    }

    pub fn is_in_effect(&self) -> bool {
        self.in_effect.is_some()
    }

    /// Where whatever the game moves is at the start of the frame.
    pub fn departure(&self) -> [f32; 3] {
        self.from.position
    }

    /// The place of whatever the game moves, before any mirroring. Before the frame, it is taken to have stood still.
    #[inline]
    pub fn base(&self, time: f64) -> Place {
        if self.from == self.to || time >= self.arrival {
            self.to
        } else {
            self.from.towards(&self.to, ((time - self.start) / (self.end - self.start)).max(0.0) as f32)
        }
    }

    /// The same as a pose that only places things: an effect's emitters are at offsets in it.
    pub fn base_pose(&self, time: f64) -> Pose {
        let Place { position, rotation, scale } = self.base(time);
        let pose = Pose::unscaled(position, if self.mirrored { Pose::mirror(rotation) } else { rotation });
        Posing::default().stretched(pose, scale.into(), (rotation, Stretch::NONE))
    }

    /// A pose that the emitter was put in, with any mirroring. An effect has mirrored its emitters' poses already.
    #[inline]
    pub fn as_shown(&self, pose: Pose) -> Pose {
        if self.mirrored && self.in_effect.is_none() { pose.mirrored() } else { pose }
    }

    /// The emitter's pose at a time.
    #[inline]
    pub fn pose(&self, time: f64, values: &mut Vec<u32>) -> Pose {
        match (self.still_pose, self.in_effect) {
            (Some(pose), _) => pose,
            (None, None) => self.as_shown(self.posing.alone(&self.base(time))),
            (None, Some(InEffect { part, .. })) => self.pose_of(part, time, values),
        }
    }

    fn pose_of(&self, part: &Part, time: f64, values: &mut Vec<u32>) -> Pose {
        let base = self.base_pose(time);
        let (offset, outer) = (self.offset(&base, time, values), base.stretch());
        let position = array::from_fn(|axis| base.position[axis] + offset[axis] + 0.0);
        let mut pose = Pose::unscaled(position, quaternion::compose(base.rotation, part.rotation));
        if self.posing.two_d || outer != Stretch::NONE || part.stretch != Stretch::NONE {
            let stretch = match self.posing.follows_scale {
                true => part.stretch.within(part.rotation, &outer),
                false => part.stretch.within(quaternion::UPRIGHT, &outer),
            };
            let sprites =
                if part.carries_sprites { (pose.rotation, stretch) } else { (base.rotation, outer) };
            pose = self.posing.stretched(pose, stretch, sprites);
        }
        // A 2D pose can tell from its rotation that it is mirrored.
        if self.mirrored && !(self.posing.two_d && self.posing.follows_scale) { pose.flipped() } else { pose }
    }

    /// The emitter's pose at a reading of its clock.
    #[inline]
    pub fn pose_on_clock(&self, clock: f64, values: &mut Vec<u32>) -> Pose {
        self.pose(clock - self.head_start, values)
    }

    /// The emitter's velocity at a reading of its clock.
    pub fn velocity_on_clock(&self, clock: f64, values: &mut Vec<u32>) -> [f32; 3] {
        let time = clock - self.head_start;
        let base = self.base_pose(time);
        // Prewarming and seeking go back to before the frame.
        let is_in_frame = clock >= self.start + self.head_start;
        let [before, after] = [time - NUDGE, time + NUDGE].map(|time| self.offset(&base, time, values));
        array::from_fn(|axis| {
            let carried = if is_in_frame { self.velocity[axis] } else { 0.0 };
            (carried + f64::from(after[axis] - before[axis]) / (2.0 * NUDGE)) as f32
        })
    }

    /// The bounds that the emitter's block gives and their margin, where the effect ends the frame and at its scale.
    pub fn bounds(&self) -> Option<(Bounds, Vec3)> {
        let settings = &self.in_effect?.part.settings;
        let mut scale = Vec3::from(self.to.scale);
        scale.x *= if self.mirrored { -1.0 } else { 1.0 };
        if self.posing.two_d {
            scale.z = 1.0;
        }
        let placed =
            |corner: Vec3| Vec3::from(self.to.position) + (corner * scale).clamp(Vec3::MIN, Vec3::MAX);
        let bounds = settings.bounds.map(|bounds| Bounds::new(placed(bounds.min), placed(bounds.max)))?;
        Some((bounds, settings.bounds_margin * scale.abs()))
    }

    /// From the effect to the emitter, in world space.
    fn offset(&self, base: &Pose, time: f64, values: &mut Vec<u32>) -> [f32; 3] {
        let Some(InEffect { part, params }) = self.in_effect else { return [0.0; 3] };
        let mut position = part.position.evaluate(params, time - part.settings.start, values);
        base.to_world(array::from_fn(|_| position.next().unwrap_or(0.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moving_right() -> EmitterPath<'static> {
        let mut motion = Motion::STILL;
        motion.move_to(Vec3::new(8.0, 0.0, 0.0).into()).unwrap();
        EmitterPath::new(&motion, 1.0..3.0).prepared(10.0, &mut Vec::new())
    }

    #[test]
    fn a_move_is_spread_over_the_frame() {
        let (path, values) = (moving_right(), &mut Vec::new());
        let places = [0.0, 1.5, 3.0, 9.0].map(|time| path.pose(time, values).position[0]);
        assert_eq!(places, [0.0, 2.0, 8.0, 8.0]);
        assert_eq!(path.pose_on_clock(12.0, values).position[0], 4.0);
    }

    #[test]
    fn before_the_frame_the_emitter_stood_still() {
        let (path, values) = (moving_right(), &mut Vec::new());
        assert_eq!([10.5, 12.0].map(|clock| path.velocity_on_clock(clock, values)[0]), [0.0, 4.0]);
    }

    #[test]
    fn a_teleport_has_no_path() {
        let mut motion = Motion::STILL;
        motion.teleport(Vec3::ONE.into()).unwrap();
        assert!(motion.has_moved());
        assert!(EmitterPath::new(&motion, 0.0..1.0).prepared(0.0, &mut Vec::new()).is_still());
    }
}
