//! Where an emitter is at each instant of a frame.

mod legs;
mod motion;
mod place;
mod pose;
mod sample;
mod travel;

use std::{array, ops::Range};

use glam::Vec3;
use ppart_asset::{Bounds, Part, Stretch, quaternion};
use ppart_ir::Posture;

pub(crate) use self::{
    legs::Waypoint,
    motion::{Motion, Placed},
    place::Place,
    pose::{Pose, Posing},
    travel::Travel,
};
use crate::world::World;

/// An emitter's block in its effect, and the effect's params as they are now.
#[derive(Clone, Copy)]
pub(crate) struct InEffect<'a> {
    pub part: &'a Part,
    pub params: &'a [f32],
}

/// How much of an emitter's pose changes within a frame.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    Still,
    /// Only the position.
    Straight,
    Free,
}

impl Course {
    #[inline]
    fn between(from: &Place, to: &Place) -> Self {
        match (from.is_turned_as(to), from.position == to.position) {
            (true, true) => Self::Still,
            (true, false) => Self::Straight,
            // The two may differ in no more than a zero's sign.
            (false, _) => {
                if from == to {
                    Self::Still
                } else {
                    Self::Free
                }
            }
        }
    }
}

/// The path of an emitter through one frame: what the game moves, and then the emitter's place in any effect.
///
/// `values` is working memory for an effect's formulas.
#[derive(Clone, Copy)]
pub(crate) struct EmitterPath<'a> {
    from: Place,
    to: Place,
    /// How much changes between those.
    base_course: Course,
    velocity: [f64; 3],
    /// How often it has been teleported before the frame.
    pub teleports: u32,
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
    /// Its block's `position` follows the time.
    moves_by_itself: bool,
    /// Its rotation or its scale does.
    turns_by_itself: bool,
    /// What the game has lent for this frame.
    pub world: World<'a>,
    /// These two hold once it is [prepared](Self::prepare).
    course: Course,
    at_end: Placed,
    /// It has these where it stands for many frames. It is then asked about an instant only through its [`leg`](Self::leg).
    waypoints: &'a [Waypoint],
    lead: f64,
}

impl<'a> EmitterPath<'a> {
    /// The path of whatever the game moves, over these times.
    #[inline(always)]
    pub fn new(motion: &Motion, times: Range<f64>) -> Self {
        Self {
            from: *motion.from(),
            to: *motion.to(),
            base_course: Course::between(motion.from(), motion.to()),
            velocity: motion.velocity_over(times.end - times.start),
            teleports: motion.teleports(),
            start: times.start,
            end: times.end,
            arrival: times.end,
            head_start: 0.0,
            posing: Posing::default(),
            mirrored: false,
            in_effect: None,
            moves_by_itself: false,
            turns_by_itself: false,
            world: None,
            course: Course::Free,
            at_end: Placed::NOWHERE,
            waypoints: &[],
            lead: 0.0,
        }
    }

    /// A path for `step::simple`, measured on the clock. It interpolates a birth at the very end of the frame as it
    /// does any other, which can round differently in the last bit. Users' snapshots hold those bits.
    #[inline(always)]
    pub fn on_clock(motion: &Motion, posing: Posing, clocks: Range<f64>) -> Self {
        let arrival = if clocks.is_empty() { f64::NEG_INFINITY } else { f64::INFINITY };
        let path = Self { arrival, posing, ..Self::new(motion, clocks) };
        let at_end = Placed { pose: posing.alone(motion.to()), ..path.at_end };
        Self { course: path.base_course, at_end, ..path }
    }

    /// The path of one emitter of the effect that this is the path of.
    #[inline]
    pub fn in_effect(self, in_effect: Option<InEffect<'a>>) -> Self {
        Self { in_effect, ..self }
    }

    /// The same in place.
    #[inline]
    pub fn set_in_effect(&mut self, in_effect: Option<InEffect<'a>>) {
        self.in_effect = in_effect;
    }

    /// Gets ready for many questions from an emitter whose clock has this head start. `placed` is where its effect last put
    /// it, if that had the same params.
    #[inline]
    pub fn prepare(
        &mut self,
        posing: Posing,
        mirrored: bool,
        head_start: f64,
        placed: Option<&Placed>,
        values: &mut Vec<u32>,
    ) {
        (self.posing, self.mirrored, self.head_start) = (posing, mirrored, head_start);
        self.moves_by_itself = self.in_effect.is_some_and(|place| place.part.position.follows_time());
        self.turns_by_itself = self
            .in_effect
            .is_some_and(|place| place.part.turn.as_ref().is_some_and(|turn| turn.follows_time()));
        self.course = if self.turns_by_itself {
            Course::Free
        } else if self.moves_by_itself && self.base_course == Course::Still {
            Course::Straight
        } else {
            self.base_course
        };
        let holds = |&(by, mirrored): &(Place, bool)| {
            by.position == self.to.position && by.is_turned_as(&self.to) && mirrored == self.mirrored
        };
        match (self.in_effect, placed) {
            (Some(_), Some(placed))
                if !(self.moves_by_itself || self.turns_by_itself)
                    && placed.by.as_ref().is_some_and(holds) =>
            {
                self.at_end = *placed
            }
            (Some(in_effect), _) => self.at_end = self.place_at(in_effect, &self.to, self.end, values),
            // An effect's emitter that is stepped on its own stays where it was put.
            (None, Some(placed)) => (self.at_end, self.course) = (*placed, Course::Still),
            (None, None) => self.at_end.pose = self.as_shown(self.posing.alone(&self.to)),
        }
    }

    /// Whether the emitter stands where it stood all through its last frame.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.is_still() && self.at_end.has_rested
    }

    /// Where a prepared path ends.
    #[inline]
    pub fn at_end(&self) -> &Placed {
        &self.at_end
    }

    #[inline]
    pub fn end_pose(&self) -> &Pose {
        &self.at_end.pose
    }

    /// A posture that covers every pose on a prepared path.
    #[inline]
    pub fn posture(&self) -> Posture {
        if self.course == Course::Free { Posture::Stretched } else { self.end_pose().posture() }
    }

    /// The time at the end of the frame.
    #[inline]
    pub fn end(&self) -> f64 {
        self.end
    }

    /// Whether the frame has any length. That of a seek has none.
    #[inline]
    pub fn takes_time(&self) -> bool {
        self.end > self.start
    }

    /// Whether it starts at time 0, and goes somewhere.
    #[inline]
    pub fn is_first_move(&self) -> bool {
        self.start == 0.0 && self.takes_time() && self.from.position != self.to.position
    }

    /// The path that stands at the start of this one.
    pub fn before_moving(self) -> Self {
        Self { to: self.from, base_course: Course::Still, ..self }
    }

    /// Whether a prepared path has one pose all through the frame.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.course == Course::Still
    }

    #[inline]
    pub fn is_in_effect(&self) -> bool {
        self.in_effect.is_some()
    }

    /// Where whatever the game moves is at the start of the frame.
    #[inline]
    pub fn departure(&self) -> [f32; 3] {
        self.from.position
    }

    /// The place of whatever the game moves, before any mirroring. Before the frame, it is taken to have stood still.
    #[inline(always)]
    pub fn base(&self, time: f64) -> Place {
        if self.base_course == Course::Still || time >= self.arrival {
            self.to
        } else {
            self.from.towards(&self.to, ((time - self.start) / (self.end - self.start)).max(0.0) as f32)
        }
    }

    /// Such a place as a pose that only places things: an effect's emitters are at offsets in it.
    #[inline]
    pub fn base_pose(&self, &Place { position, rotation, scale }: &Place) -> Pose {
        let pose = Pose::unscaled(position, if self.mirrored { Pose::mirror(rotation) } else { rotation });
        pose.scaled(scale)
    }

    /// A pose that the emitter was put in, with any mirroring. An effect has mirrored its emitters' poses already.
    #[inline]
    pub fn as_shown(&self, pose: Pose) -> Pose {
        if self.mirrored && self.in_effect.is_none() { pose.mirrored() } else { pose }
    }

    /// The emitter's pose at a time on a prepared path.
    #[inline(always)]
    pub fn pose(&self, time: f64, values: &mut Vec<u32>) -> Pose {
        if self.is_still() || time == self.end && time >= self.arrival {
            return self.at_end.pose;
        } else if let Some(in_effect) =
            self.in_effect.filter(|place| place.part.turn.is_some() && self.course == Course::Free)
        {
            return self.place_at(in_effect, &self.base(time), time, values).pose;
        }
        self.pose_given(time, self.moves_by_itself || self.course == Course::Free, || {
            self.local_position(time, values)
        })
    }

    /// The same on a path that is not still, and where a block's `turn` plays no part. `local` gives its block's `position` then, and is asked only if the offset `varies`.
    #[inline(always)]
    fn pose_given(&self, time: f64, varies: bool, local: impl FnOnce() -> [f32; 3]) -> Pose {
        let base = self.base(time);
        match (self.course, self.in_effect) {
            (Course::Free, None) => self.as_shown(self.posing.alone(&base)),
            (Course::Free, Some(InEffect { part, .. })) => {
                self.place_part(part, &base, local(), (part.rotation, part.stretch)).pose
            }
            (_, None) => self.at_end.pose.at(base.position),
            (_, Some(_)) => {
                let offset =
                    if varies { self.base_pose(&base).to_world(local()) } else { self.at_end.offset };
                self.at_end.pose.at(array::from_fn(|axis| base.position[axis] + offset[axis] + 0.0))
            }
        }
    }

    /// Where an effect in `place` puts its emitter at a time.
    fn place_at(
        &self,
        InEffect { part, params }: InEffect<'_>,
        place: &Place,
        time: f64,
        values: &mut Vec<u32>,
    ) -> Placed {
        self.place_part(
            part,
            place,
            self.local_position(time, values),
            part.turn_at(params, time - part.settings.start, values),
        )
    }

    /// The same, given its block's `position`, its rotation and its stretch then.
    fn place_part(
        &self,
        part: &Part,
        place: &Place,
        local: [f32; 3],
        (rotation, own): ([f32; 4], Stretch),
    ) -> Placed {
        let base = self.base_pose(place);
        let (offset, outer) = (base.to_world(local), base.stretch());
        let position = array::from_fn(|axis| base.position[axis] + offset[axis] + 0.0);
        let mut pose = Pose::unscaled(position, quaternion::compose(base.rotation, rotation));
        if self.posing.two_d || outer != Stretch::NONE || own != Stretch::NONE {
            let stretch = match self.posing.follows_scale {
                _ if outer == Stretch::NONE && own == Stretch::NONE => Stretch::NONE,
                true => own.within(rotation, &outer),
                false => own.within(quaternion::UPRIGHT, &outer),
            };
            let sprites =
                if part.carries_sprites { (pose.rotation, stretch) } else { (base.rotation, outer) };
            pose = self.posing.stretched(pose, stretch, sprites);
        }
        // A 2D pose can tell from its rotation that it is mirrored.
        let flips = self.mirrored && !(self.posing.two_d && self.posing.follows_scale);
        Placed {
            pose: if flips { pose.flipped() } else { pose },
            offset,
            by: Some((*place, self.mirrored)),
            has_rested: false,
        }
    }

    /// The emitter's pose at a reading of its clock.
    #[inline]
    pub fn pose_on_clock(&self, clock: f64, values: &mut Vec<u32>) -> Pose {
        self.pose(clock - self.head_start, values)
    }

    /// The bounds that the emitter's block gives and their margin, where the effect ends the frame and at its scale.
    #[inline]
    pub fn bounds(&self) -> Option<(Bounds, Vec3)> {
        let settings = &self.in_effect?.part.settings;
        let Bounds { min, max } = settings.bounds?;
        let mut scale = Vec3::from(self.to.scale);
        scale.x *= if self.mirrored { -1.0 } else { 1.0 };
        if self.posing.two_d {
            scale.z = 1.0;
        }
        let placed =
            |corner: Vec3| Vec3::from(self.to.position) + (corner * scale).clamp(Vec3::MIN, Vec3::MAX);
        Some((Bounds::new(placed(min), placed(max)), settings.bounds_margin * scale.abs()))
    }

    /// Its block's `position` at a time.
    fn local_position(&self, time: f64, values: &mut Vec<u32>) -> [f32; 3] {
        let Some(InEffect { part, params }) = self.in_effect else { return [0.0; 3] };
        let mut position = part.position.evaluate(params, time - part.settings.start, values);
        array::from_fn(|_| position.next().unwrap_or(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prepared(mut path: EmitterPath<'_>, head_start: f64) -> EmitterPath<'_> {
        path.prepare(Posing::default(), false, head_start, None, &mut Vec::new());
        path
    }

    fn moving_right() -> EmitterPath<'static> {
        let mut motion = Motion::STILL;
        motion.end_at(Motion::place_of(Vec3::new(8.0, 0.0, 0.0).into()).unwrap());
        prepared(EmitterPath::new(&motion, 1.0..3.0), 10.0)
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
        assert!(prepared(EmitterPath::new(&motion, 0.0..1.0), 0.0).is_still());
    }
}
