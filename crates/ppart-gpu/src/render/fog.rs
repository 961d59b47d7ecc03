//! The haze between a camera and its 3D particles.

use glam::{Vec3, Vec4};

/// It tints particles that blend by alpha or are opaque, and fades the others out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Linear red, green and blue, and how much of a particle the thickest fog hides.
    pub color: Vec4,
    /// How it thickens with the distance from the camera.
    pub falloff: Falloff,
}

/// How much of a particle fog hides at a distance `d`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Falloff {
    /// None at the first distance, and all at the second.
    Linear(f32, f32),
    /// `1 - exp(-density * d)`.
    Exponential(f32),
    /// `1 - exp(-(density * d)²)`.
    ExponentialSquared(f32),
    /// Exponential, with densities for red, green and blue: first of the light that it takes, and then of the light that it adds.
    Atmospheric(Vec3, Vec3),
}

impl Falloff {
    /// Its number in the shader, and the two vectors that go with that.
    pub(super) fn parts(self) -> (u32, [Vec3; 2]) {
        match self {
            Self::Linear(start, end) => (1, [start, end].map(Vec3::splat)),
            Self::Exponential(density) => (2, [Vec3::splat(density); 2]),
            Self::Atmospheric(extinction, inscattering) => (2, [extinction, inscattering]),
            Self::ExponentialSquared(density) => (3, [Vec3::splat(density); 2]),
        }
    }
}
