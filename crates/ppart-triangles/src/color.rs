//! From a particle's colour, its glow and the scene's light to the colour of a vertex.

use glam::{Vec3, Vec4};
use ppart_asset::{Blend, Lighting};
use ppart_sim::{Instance, ParticleExtras};

/// The most that a colour's part can be, where 1 is white. The other renderers have the same limit.
pub(crate) const BRIGHTEST: f32 = 32.0;

/// What a particle brings to each of its vertices.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    /// In sRGB, not premultiplied.
    pub color: Vec3,
    pub alpha: f32,
    emissive: Vec3,
    intensity: f32,
}

impl Ink {
    #[inline]
    pub fn new(instance: &Instance, extras: &ParticleExtras<'_>) -> Self {
        let color = Vec4::from(instance.color.map(f32::from)) / 255.0;
        Self {
            color: color.truncate(),
            alpha: color.w,
            emissive: extras.emissive,
            intensity: extras.intensity,
        }
    }

    /// The ink of the particle's core, which has this colour.
    pub fn core(self, color: Vec4) -> Self {
        Self { color: color.truncate(), alpha: self.alpha * color.w, emissive: Vec3::ZERO, ..self }
    }

    #[inline]
    pub fn faded(self, factor: f32) -> Self {
        Self { alpha: self.alpha * factor, ..self }
    }

    /// The same under the light that falls on a surface with this unit normal.
    ///
    /// `wrap` is how far light reaches round the surface: 0 for a solid, and more for a ball of smoke.
    pub fn lit(self, lighting: &Lighting, point: Vec3, normal: Vec3, wrap: f32) -> Self {
        let facing = |toward_light: Vec3| ((normal.dot(toward_light) + wrap) / (1.0 + wrap)).max(0.0);
        let suns = lighting.directional.iter().map(|sun| sun.color * facing(sun.direction));
        let lamps = lighting.points.iter().filter(|lamp| lamp.range > 0.0).map(|lamp| {
            let offset = lamp.position - point;
            let share = offset.length_squared() / (lamp.range * lamp.range);
            let window = (1.0 - share * share).max(0.0).powi(2);
            // Smoke drifts through lamps, so it is taken to be at least half a unit from each.
            lamp.color * facing(offset.normalize_or(normal)) * window / offset.length_squared().max(0.25)
        });
        let light = lighting.ambient + suns.chain(lamps).sum::<Vec3>();
        Self { color: self.color * light.max(Vec3::ZERO).powf(1.0 / 2.2), ..self }
    }

    /// The colour of a vertex that is drawn with this blend mode.
    #[inline]
    pub fn premultiplied(self, blend: Blend, is_linear: bool) -> Vec4 {
        let brightest = if matches!(blend, Blend::Screen | Blend::Multiply) { 1.0 } else { BRIGHTEST };
        let color = ((self.color + self.emissive) * self.intensity).clamp(Vec3::ZERO, Vec3::splat(1e30));
        let color = held_to(color, brightest);
        let alpha = self.alpha.clamp(0.0, 1.0);
        (if is_linear { color.map(to_linear) } else { color } * alpha).extend(alpha)
    }
}

/// The same hue and saturation, with no part above `brightest`.
#[inline]
pub(crate) fn held_to(color: Vec3, brightest: f32) -> Vec3 {
    color * (brightest / color.max_element().max(brightest))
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
