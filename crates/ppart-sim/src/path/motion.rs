//! Where the game has put an emitter or an effect.

use glam::{Quat, Vec3};
use ppart_asset::{Transform, quaternion::normalized};

use super::pose::Pose;
use crate::error::EmitterError;

/// The two ends of the coming frame's path.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    from: Pose,
    to: Pose,
    scale: [f32; 3],
    has_moved: bool,
}

impl Motion {
    pub const STILL: Self =
        Self { from: Pose::IDENTITY, to: Pose::IDENTITY, scale: [1.0; 3], has_moved: false };

    /// The pose at the last frame, unless there has been a teleport since.
    #[inline]
    pub fn from(&self) -> Pose {
        self.from
    }

    /// Where it was last put.
    #[inline]
    pub fn to(&self) -> Pose {
        self.to
    }

    #[inline]
    pub fn scale(&self) -> &[f32; 3] {
        &self.scale
    }

    /// Whether it has been put in another pose since the last frame.
    #[inline]
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn transform(&self) -> Transform {
        Transform::new(self.to.position.into(), Quat::from_array(self.to.rotation))
            .with_scale(Vec3::from(self.scale))
    }

    /// Ends the coming frame's path at `transform`.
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
        self.place(Pose { position: transform.position.to_array().map(|part| part + 0.0), rotation });
        self.scale = transform.scale.to_array();
        Ok(())
    }

    /// Starts and ends the coming frame's path at `transform`.
    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.move_to(transform)?;
        self.from = self.to;
        Ok(())
    }

    /// Ends the coming frame's path at a pose that is known to be valid.
    pub fn place(&mut self, pose: Pose) {
        self.has_moved |= pose != self.to;
        self.to = pose;
    }

    pub fn set_scale(&mut self, scale: [f32; 3]) {
        self.scale = scale;
    }

    /// Goes to the end of the path, as a frame does.
    #[inline]
    pub fn arrive(&mut self) {
        self.from = self.to;
        self.has_moved = false;
    }
}
