//! Where the game has put an emitter or an effect.

use std::array;

use glam::{Quat, Vec3};
use ppart_asset::{Transform, quaternion::normalized};

use super::{EmitterPath, place::Place, pose::Pose};
use crate::error::EmitterError;

/// Where an effect has put one of its emitters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub pose: Pose,
    /// From the effect to the emitter, in world space.
    pub offset: [f32; 3],
    /// The effect's place and the mirroring that these follow from, unless the origin has been moved since.
    pub by: Option<(Place, bool)>,
    /// The emitter has stood here through a whole frame, so all that follows from its place is up to date.
    pub has_rested: bool,
}

impl Placed {
    pub const NOWHERE: Self = Self { pose: Pose::IDENTITY, offset: [0.0; 3], by: None, has_rested: false };
}

/// The two ends of the coming frame's path.
#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Motion {
    from: Place,
    to: Place,
    /// How fast it moved in the last frame that took any time.
    velocity: [f32; 3],
    /// Where its effect has put it, if it is in one.
    in_effect: Option<Box<Placed>>,
    has_moved: bool,
    was_teleported: bool,
    /// How many teleports have taken it somewhere else since it started.
    teleports: u32,
}

impl Motion {
    pub const STILL: Self = Self {
        from: Place::IDENTITY,
        to: Place::IDENTITY,
        velocity: [0.0; 3],
        in_effect: None,
        has_moved: false,
        was_teleported: false,
        teleports: 0,
    };

    /// That of a frame from one place to another.
    #[inline]
    pub fn between(from: Place, to: Place) -> Self {
        Self { from, to, in_effect: None, ..Self::STILL }
    }

    /// The place at the last frame, unless there has been a teleport since.
    #[inline]
    pub fn from(&self) -> &Place {
        &self.from
    }

    /// Where it was last put.
    #[inline]
    pub fn to(&self) -> &Place {
        &self.to
    }

    #[inline]
    pub fn pose_in_effect(&self) -> Option<&Pose> {
        self.in_effect().map(|placed| &placed.pose)
    }

    #[inline]
    pub fn in_effect(&self) -> Option<&Placed> {
        self.in_effect.as_deref()
    }

    /// Whether it has been put in another place since the last frame.
    #[inline]
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    /// Its velocity in a coming frame of this many seconds. One of no length has that of the frame before.
    #[inline]
    pub fn velocity_over(&self, seconds: f64) -> [f64; 3] {
        if seconds > 0.0 && self.to.position == self.from.position {
            return [0.0; 3];
        }
        array::from_fn(|axis| match seconds > 0.0 {
            true => (f64::from(self.to.position[axis]) - f64::from(self.from.position[axis])) / seconds,
            false => self.velocity[axis].into(),
        })
    }

    #[inline]
    pub fn teleports(&self) -> u32 {
        self.teleports
    }

    pub fn transform(&self) -> Transform {
        Transform::new(self.to.position.into(), Quat::from_array(self.to.rotation))
            .with_scale(Vec3::from(self.to.scale))
    }

    /// The place that a transform stands for, if it is valid.
    #[inline]
    pub fn place_of(transform: Transform) -> Result<Place, EmitterError> {
        let rotation = normalized(transform.rotation.to_array());
        if !(transform.position.is_finite()
            && transform.scale.is_finite()
            && Quat::from_array(rotation).is_finite())
        {
            return Err(EmitterError::BadTransform);
        }
        // Adding zero turns -0 into 0. A sum with this position then hides the sign of a zero offset,
        // which is all that differs between skipping the turn stage and running it upright.
        let [position, scale] = [transform.position, transform.scale].map(|parts| (parts + 0.0).to_array());
        Ok(Place { position, rotation, scale })
    }

    /// Starts and ends the coming frame's path at `transform`.
    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.end_at(Self::place_of(transform)?);
        self.teleports = self.teleports.wrapping_add((self.from.position != self.to.position).into());
        self.from = self.to;
        self.was_teleported = true;
        Ok(())
    }

    /// Ends the coming frame's path at `place`.
    #[inline]
    pub fn end_at(&mut self, place: Place) {
        self.has_moved |= place != self.to;
        self.to = place;
    }

    /// Puts an emitter where its effect has it.
    pub fn place_in_effect(&mut self, placed: &Placed) {
        let pose = &placed.pose;
        self.end_at(Place { position: pose.position, rotation: pose.rotation, scale: pose.stretch().scale });
        **self.in_effect.get_or_insert_with(|| Box::new(*placed)) = *placed;
    }

    /// Notes whether an effect's emitter has stood still through the frame that it has just taken.
    #[inline]
    pub fn set_rested(&mut self, has_rested: bool) {
        self.in_effect.iter_mut().for_each(|placed| placed.has_rested = has_rested);
    }

    /// Takes the path of `old` over. It stays in an effect or on its own, as it is.
    pub fn continue_from(&mut self, old: &Self) {
        let in_effect = self.in_effect.take().map(|own| old.in_effect.clone().unwrap_or(own));
        *self = Self { in_effect, ..*old };
        self.forget_placing();
    }

    /// Notes that where its effect has it must be worked out again.
    pub fn forget_placing(&mut self) {
        self.in_effect.iter_mut().for_each(|placed| (placed.by, placed.has_rested) = (None, false));
    }

    /// Whether both ends of the path would still be finite after a [`shift`](Self::shift).
    pub fn can_shift(&self, offset: Vec3) -> bool {
        [&self.from, &self.to].iter().all(|end| (Vec3::from(end.position) + offset).is_finite())
    }

    /// Moves the whole path.
    pub fn shift(&mut self, offset: Vec3) {
        self.forget_placing();
        let positions = [&mut self.from.position, &mut self.to.position].into_iter();
        for position in positions.chain(self.in_effect.iter_mut().map(|placed| &mut placed.pose.position)) {
            *position = (Vec3::from(*position) + offset).into();
        }
    }

    /// Gets ready for the first frame, which has nowhere to come from. The exception is for particles that need a velocity
    /// to inherit, where the game has said with a teleport where the path starts.
    pub fn start(&mut self, inherits: bool) {
        self.velocity = [0.0; 3];
        self.teleports = 0;
        if !(inherits && self.was_teleported) {
            self.arrive();
        }
    }

    /// Goes to the end of a frame's path, which is its own or its effect's.
    #[inline]
    pub fn follow(&mut self, path: &EmitterPath<'_>) {
        self.velocity = path.velocity.map(|part| part as f32);
        self.arrive();
    }

    /// The same where nothing inherits its velocity.
    #[inline]
    pub fn arrive(&mut self) {
        self.from = self.to;
        self.has_moved = false;
        self.was_teleported = false;
    }
}
