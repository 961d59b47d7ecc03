//! An emitter's path through a step, and what its live particles must remember of it.
//!
//! The arithmetic is on plain arrays: glam's own takes a different order on each instruction set.

use std::array;

use glam::{Quat, Vec3};

use ppart_asset::{
    Transform,
    quaternion::{dot, normalized},
};

use crate::{EmitterError, pool::Remembered};

/// A position and a unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

impl Pose {
    const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    pub fn is_upright(&self) -> bool {
        self.rotation[..3] == [0.0; 3]
    }

    /// Its seven numbers, in the order of the pool's columns.
    pub fn words(&self) -> [u32; 7] {
        let ([x, y, z], [i, j, k, w]) = (self.position, self.rotation);
        [x, y, z, i, j, k, w].map(f32::to_bits)
    }

    /// What particles must remember so that some can have this pose and some `other`.
    pub fn needed_beside(&self, other: &Self) -> Remembered {
        match (self.rotation != other.rotation, self.position != other.position) {
            (true, _) => Remembered::Rotation,
            (_, true) => Remembered::Position,
            _ => Remembered::Nothing,
        }
    }

    /// The pose a fraction `weight` of the way to `to`.
    pub fn towards(&self, to: &Self, weight: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let mut rotation = self.rotation;
        if rotation != to.rotation {
            let shorter_way = if dot(rotation, to.rotation) < 0.0 { -1.0 } else { 1.0 };
            rotation =
                normalized(array::from_fn(|part| mix(rotation[part], to.rotation[part] * shorter_way)));
        }
        Self { position: array::from_fn(|axis| mix(self.position[axis], to.position[axis])), rotation }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// Where the emitter was at the last frame. Particles that remember no pose of their own have this one.
    pub shown: Pose,
    /// Where the coming step's path starts: `shown`, unless the emitter was teleported.
    pub from: Pose,
    /// Where it ends.
    pub to: Pose,
    pub scale: [f32; 3],
    /// `from` or `to` may differ from `shown`.
    pub pending: bool,
    /// The clock at the end of the last step that moved the emitter, and of the last that turned it.
    moved_at: f64,
    turned_at: f64,
}

impl Motion {
    pub const STILL: Self = Self {
        shown: Pose::IDENTITY,
        from: Pose::IDENTITY,
        to: Pose::IDENTITY,
        scale: [1.0; 3],
        pending: false,
        moved_at: f64::NEG_INFINITY,
        turned_at: f64::NEG_INFINITY,
    };

    pub fn transform(&self) -> Transform {
        Transform::new(self.to.position.into(), Quat::from_array(self.to.rotation))
            .with_scale(Vec3::from(self.scale))
    }

    pub fn move_to(&mut self, transform: Transform) -> Result<(), EmitterError> {
        let rotation = normalized(transform.rotation.to_array());
        if !(transform.position.is_finite()
            && transform.scale.is_finite()
            && Quat::from_array(rotation).is_finite())
        {
            return Err(EmitterError::BadTransform);
        }
        // Adding zero turns -0 into 0. A sum with this position then hides the sign of a zero offset,
        // which is all that differs between skipping the turn stage and running it upright.
        self.to = Pose { position: transform.position.to_array().map(|part| part + 0.0), rotation };
        self.scale = transform.scale.to_array();
        self.pending = self.from != self.shown || self.to != self.shown;
        Ok(())
    }

    /// Makes the coming step start where it ends.
    pub fn skip_path(&mut self) {
        self.from = self.to;
    }

    /// Puts the emitter at the end of its path.
    pub fn settle(&mut self) {
        (self.shown, self.from, self.pending) = (self.to, self.to, false);
    }

    /// Notes a move in the step that ends at `clock`, and says what particles must remember because of it.
    pub fn depart(&mut self, clock: f64) -> Remembered {
        if self.from.rotation != self.shown.rotation || self.to.rotation != self.shown.rotation {
            self.turned_at = clock;
        }
        self.moved_at = clock;
        self.needed_since(clock)
    }

    /// What a particle that was born at `birth` must remember.
    pub fn needed_since(&self, birth: f64) -> Remembered {
        match (birth <= self.turned_at, birth <= self.moved_at) {
            (true, _) => Remembered::Rotation,
            (_, true) => Remembered::Position,
            _ => Remembered::Nothing,
        }
    }

    /// Puts the emitter at the end of its path, with no past.
    pub fn start(&mut self) {
        *self = Self { to: self.to, scale: self.scale, ..Self::STILL };
        self.settle();
    }
}
