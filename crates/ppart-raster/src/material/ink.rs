//! What a particle brings to each of its pixels.

use std::array;

use ppart::{
    Frame,
    glam::{FloatExt, Vec3, Vec4},
};
use ppart_ir::Paint;

#[derive(Clone, Copy)]
pub struct Ink {
    /// It is not premultiplied.
    pub color: Vec4,
    pub emissive: Vec3,
    pub intensity: f32,
    pub frame: usize,
    pub frame_blend: f32,
    pub handed: [f32; Paint::MAX_HANDED],
}

impl Ink {
    pub fn of(frame: &Frame<'_>, index: usize) -> Self {
        let (instance, extras) = (&frame.instances[index], frame.extras(index));
        Self {
            color: Vec4::from(instance.color.map(f32::from)) / 255.0,
            emissive: extras.emissive,
            intensity: extras.intensity,
            frame: instance.frame as usize,
            frame_blend: extras.frame_blend,
            handed: array::from_fn(|index| extras.paint.get(index).copied().unwrap_or(0.0)),
        }
    }

    /// The ink of the particle's core, which has this colour.
    pub fn core(self, color: [f32; 4]) -> Self {
        Self { color: Vec4::from(color) * Vec4::ONE.with_w(self.color.w), emissive: Vec3::ZERO, ..self }
    }

    /// Part of the way along a ribbon to its next point. It keeps its own cell.
    #[inline]
    pub fn towards(&self, next: &Self, share: f32) -> Self {
        Self {
            color: self.color.lerp(next.color, share),
            emissive: self.emissive.lerp(next.emissive, share),
            intensity: self.intensity.lerp(next.intensity, share),
            handed: array::from_fn(|index| self.handed[index].lerp(next.handed[index], share)),
            ..*self
        }
    }
}
