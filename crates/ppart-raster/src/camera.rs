//! Maps the world to a picture.

use ppart::{
    Dimension, SizeUnit,
    glam::{DMat3, DVec2, DVec3, UVec2, Vec3},
};

use crate::geometry::Bounds;

/// The 3D view looks down a little and from one side, so that all three axes show.
const PITCH: f64 = 0.42;
const YAW: f64 = -0.52;

/// Which way a camera faces.
#[derive(Clone, Copy, Debug)]
pub struct View(DMat3);

impl View {
    pub fn new(dimension: Dimension) -> Self {
        Self(match dimension {
            Dimension::Two => DMat3::IDENTITY,
            Dimension::Three => DMat3::from_rotation_x(PITCH) * DMat3::from_rotation_y(YAW),
        })
    }

    pub fn direction(&self) -> Vec3 {
        -self.0.row(2).as_vec3()
    }

    /// A point or direction as the camera sees it: still in world units, but with y pointing down.
    pub fn flatten(&self, point: impl Into<Vec3>) -> DVec2 {
        self.flatten_precise(point.into().as_dvec3())
    }

    pub fn flatten_precise(&self, point: DVec3) -> DVec2 {
        (self.0 * point).truncate() * DVec2::new(1.0, -1.0)
    }
}

/// An orthographic view, in a picture whose y points down.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub(crate) view: View,
    /// The flattened point in the middle of the picture.
    pub(crate) center: DVec2,
    pub(crate) zoom: f64,
    pub(crate) pixel_scale: f64,
    pub(crate) size: UVec2,
}

impl Camera {
    /// Pixels of the picture for each unit of the world.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// Pixels of the picture for each pixel of a size that is given in `pixels`.
    pub fn pixel_scale(&self) -> f64 {
        self.pixel_scale
    }

    /// Where a point of the world is, in pixels from the picture's top left corner.
    pub fn project(&self, point: impl Into<Vec3>) -> DVec2 {
        self.place(self.view.flatten(point))
    }

    /// Where a flattened point is in the picture.
    pub(crate) fn place(&self, flattened: DVec2) -> DVec2 {
        self.size.as_dvec2() / 2.0 + (flattened - self.center) * self.zoom
    }

    pub(crate) fn scale(&self, unit: SizeUnit) -> f64 {
        if unit == SizeUnit::World { self.zoom } else { self.pixel_scale }
    }

    pub(crate) fn whole_picture(&self) -> Bounds {
        Bounds { min: DVec2::ZERO, max: self.size.as_dvec2() }
    }
}
