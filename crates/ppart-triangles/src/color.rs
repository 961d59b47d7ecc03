//! From a particle's colour, its glow and the scene's light to the colour of a vertex.

use glam::{Vec3A, Vec4};
use ppart_asset::Blend;
use ppart_sim::Frame;

use crate::lights::Lights;

/// The most that a colour's part can be with this blend mode, where 1 is white. The other renderers have the same limits.
#[inline]
pub(crate) fn brightest(blend: Blend) -> f32 {
    if matches!(blend, Blend::Screen | Blend::Multiply) { 1.0 } else { 32.0 }
}

/// What a particle brings to each of its vertices.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    /// In sRGB, not premultiplied.
    pub color: Vec3A,
    pub alpha: f32,
    emissive: Vec3A,
    intensity: f32,
}

impl Ink {
    #[inline(always)]
    pub fn new(frame: &Frame<'_>, index: usize) -> Self {
        let (look, [red, green, blue, alpha]) = (frame.style.look, frame.instances[index].color);
        let color = Vec4::new(red.into(), green.into(), blue.into(), alpha.into()) * (1.0 / 255.0);
        let own = (look.extras.emissive || look.extras.intensity).then(|| frame.extras(index));
        Self {
            color: Vec3A::from_vec4(color),
            alpha: color.w,
            emissive: own.map_or(look.emissive.into(), |own| own.emissive.into()),
            intensity: own.map_or(look.intensity, |own| own.intensity),
        }
    }

    /// The ink of the particle's core, which has this colour.
    pub fn core(self, color: Vec4) -> Self {
        Self { color: Vec3A::from_vec4(color), alpha: self.alpha * color.w, emissive: Vec3A::ZERO, ..self }
    }

    #[inline]
    pub fn faded(self, factor: f32) -> Self {
        Self { alpha: self.alpha * factor, ..self }
    }

    /// The same under the light that falls on a surface with this unit normal; see [`Lights::on`].
    pub fn lit(self, lights: &Lights, point: Vec3A, normal: Vec3A, wrap: f32) -> Self {
        Self { color: self.color * lights.on(point, normal, wrap), ..self }
    }

    /// The colour of a vertex that is drawn with this blend mode.
    #[inline(always)]
    pub fn premultiplied(self, blend: Blend, is_linear: bool) -> Vec4 {
        let color = ((self.color + self.emissive) * self.intensity).clamp(Vec3A::ZERO, Vec3A::splat(1e30));
        let color = held_to(color, brightest(blend));
        let alpha = self.alpha.clamp(0.0, 1.0);
        (if is_linear { color.map(to_linear) } else { color } * alpha).extend(alpha)
    }
}

/// The same hue and saturation, with no part above `brightest`.
#[inline]
pub(crate) fn held_to(color: Vec3A, brightest: f32) -> Vec3A {
    if color.cmpgt(Vec3A::splat(brightest)).any() { color * (brightest / color.max_element()) } else { color }
}

pub(crate) fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub(crate) fn to_byte(part: f32) -> u8 {
    (part * 255.0 + 0.5) as u8
}
