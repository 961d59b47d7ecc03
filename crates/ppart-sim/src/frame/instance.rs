//! One particle of a frame.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One particle as a renderer wants it: 32 bytes with no padding, ready for `bytemuck::cast_slice`.
///
/// Every number in it is finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Instance {
    /// Where the sprite's anchor is, in world space. In 2D, y points up and z is 0.
    pub position: [f32; 3],
    /// In the profile's `size_unit`: screen pixels, unless it says otherwise.
    pub width: f32,
    /// In the profile's `size_unit`: screen pixels, unless it says otherwise.
    pub height: f32,
    /// The sprite's angle in radians, counter-clockwise.
    pub rotation: f32,
    /// sRGB red, green, blue and alpha, not premultiplied.
    pub color: [u8; 4],
    /// The sprite's cell in its sheet.
    pub frame: u32,
}

impl Instance {
    pub(crate) fn is_finite(&self) -> bool {
        self.position.iter().chain([&self.width, &self.height, &self.rotation]).all(|part| part.is_finite())
    }
}

/// One particle as a tool or a test wants it: its [`Instance`], and the facts that a renderer does without.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Particle {
    /// Its birth number, counted from 0 since the emitter started. In a sub-emitter, it follows from its parent's.
    pub id: u64,
    /// Seconds since it appeared.
    pub life: f32,
    /// Seconds from then to its death. It is infinite for `forever`.
    pub lifetime: f32,
    /// What is drawn.
    #[serde(flatten)]
    pub instance: Instance,
}

impl Particle {
    /// Its centre, in world space.
    pub fn position(&self) -> Vec3 {
        self.instance.position.into()
    }
}

/// Names one particle of one emitter for as long as it lives, through any recycling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handle(u64);

impl Handle {
    /// The handle of the particle with this [`id`](Particle::id).
    pub fn from_id(id: u64) -> Self {
        Self(id)
    }

    /// The particle's [`id`](Particle::id).
    pub fn id(self) -> u64 {
        self.0
    }
}
