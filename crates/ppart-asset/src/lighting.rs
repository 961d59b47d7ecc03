//! The light that falls on particles with `lit = true`.

use glam::Vec3;

/// Light from far away, such as the sun's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DirectionalLight {
    /// The unit direction towards it.
    pub direction: Vec3,
    /// How bright it makes a white surface that faces it, in linear red, green and blue.
    pub color: Vec3,
}

/// Light from one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointLight {
    /// In world space.
    pub position: Vec3,
    /// The same as a directional light's, at a distance of 1. It falls with the square of the distance.
    pub color: Vec3,
    /// The distance at which it has faded out.
    pub range: f32,
}

/// A scene's lights. A light that is black counts for nothing, and none casts a shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// What reaches every surface, in linear red, green and blue.
    pub ambient: Vec3,
    /// The suns and moons.
    pub directional: [DirectionalLight; 2],
    /// The lamps and fires.
    pub points: [PointLight; 16],
}

impl Lighting {
    /// Ambient light alone.
    pub fn ambient(ambient: Vec3) -> Self {
        Self { ambient, directional: Default::default(), points: Default::default() }
    }
}

impl Default for Lighting {
    /// That of the previews: a white sun above, in front and to the left, which makes a surface that faces it as bright as an
    /// unlit one.
    fn default() -> Self {
        let mut lighting = Self::ambient(Vec3::splat(0.15));
        lighting.directional[0] =
            DirectionalLight { direction: Vec3::new(-0.36, 0.8, 0.48), color: Vec3::splat(0.85) };
        lighting
    }
}
