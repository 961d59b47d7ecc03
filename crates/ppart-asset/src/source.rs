//! The points that particles are born from, where the game supplies them.

use glam::{Vec2, Vec3};

use crate::EmitterSettings;

/// What a newborn particle reads as `source_position`, `source_normal`, `source_color` and `source_uv`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourcePoint {
    /// In the emitter's frame.
    pub position: Vec3,
    /// It should have a length of 1.
    pub normal: Vec3,
    /// Red, green, blue and alpha in 0..1, as a profile writes a colour.
    pub color: [f32; 4],
    /// Each part in 0..1, from an image's bottom left.
    pub uv: Vec2,
}

/// A white point at the origin, which faces +z.
impl Default for SourcePoint {
    fn default() -> Self {
        Self { position: Vec3::ZERO, normal: Vec3::Z, color: [1.0; 4], uv: Vec2::splat(0.5) }
    }
}

impl From<Vec3> for SourcePoint {
    fn from(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }
}

impl SourcePoint {
    /// The most points that an emitter takes.
    pub const MAX: usize = 65_536;

    /// Kernels read the points as params past those that a game can set. This slot has their count, and they follow it.
    #[doc(hidden)]
    pub const COUNT_SLOT: usize = EmitterSettings::MAX_PARAMS;

    /// Its numbers, in the order of its fields.
    #[doc(hidden)]
    pub fn numbers(&self) -> [f32; 12] {
        let Self { position: p, normal: n, color: [r, g, b, a], uv } = *self;
        [p.x, p.y, p.z, n.x, n.y, n.z, r, g, b, a, uv.x, uv.y]
    }
}
