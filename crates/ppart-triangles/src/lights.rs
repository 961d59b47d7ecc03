//! The light that falls on one vertex.

use glam::{Vec3, Vec3A};
use ppart_asset::{Lighting, PointLight};

/// A scene's lights, with the lamps that shine put first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lights {
    lighting: Lighting,
    lamps: usize,
}

impl Lights {
    pub fn new(mut lighting: Lighting) -> Self {
        let shines = |lamp: &PointLight| lamp.range > 0.0 && lamp.color != Vec3::ZERO;
        lighting.points.sort_unstable_by_key(|lamp| !shines(lamp));
        Self { lighting, lamps: lighting.points.partition_point(shines) }
    }

    /// The factor on the sRGB colour of a surface with this unit normal.
    ///
    /// `wrap` is how far light reaches round the surface: 0 for a solid, and more for a ball of smoke.
    #[inline]
    pub fn on(&self, point: Vec3A, normal: Vec3A, wrap: f32) -> Vec3A {
        let facing = |toward_light: Vec3A| ((normal.dot(toward_light) + wrap) / (1.0 + wrap)).max(0.0);
        let mut light = Vec3A::from(self.lighting.ambient);
        for sun in &self.lighting.directional {
            light += Vec3A::from(sun.color) * facing(sun.direction.into());
        }
        for lamp in &self.lighting.points[..self.lamps] {
            let offset = Vec3A::from(lamp.position) - point;
            let share = offset.length_squared() / (lamp.range * lamp.range);
            let window = (1.0 - share * share).max(0.0).powi(2);
            // Smoke drifts through lamps, so it is taken to be at least half a unit from each.
            let strength = facing(offset.normalize_or(normal)) * window / offset.length_squared().max(0.25);
            light += Vec3A::from(lamp.color) * strength;
        }
        light.max(Vec3A::ZERO).powf(1.0 / 2.2)
    }
}
