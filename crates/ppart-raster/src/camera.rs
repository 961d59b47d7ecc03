//! Maps the world to a picture.

use std::f64::consts::FRAC_PI_2;

use ppart::{
    Dimension, SizeUnit,
    glam::{DMat3, DMat4, DVec2, DVec3, Mat4, UVec2, Vec3},
};

use crate::geometry::Bounds;

/// The 3D view looks down a little and from one side, so that all three axes show.
const PITCH: f64 = 0.42;
const YAW: f64 = -0.52;

/// Where a 3D effect is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Angle {
    /// From a little above and to one side.
    #[default]
    Oblique,
    /// Along -Z.
    Front,
    /// Along -X.
    Side,
    /// Down, with -Z at the top of the picture.
    Top,
    /// Along -Z, tipped down by `pitch` and then turned about +Y by `yaw`, in radians.
    #[allow(missing_docs)]
    Orbit { yaw: f64, pitch: f64 },
}

/// A view that is given, and not fitted to the particles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    /// The point of the world that is in the middle of the picture.
    pub target: Vec3,
    /// See [`Camera::zoom`].
    pub zoom: f64,
    /// See [`Camera::pixel_scale`]. Without one it is the zoom in 2D, and 1 in 3D.
    pub pixel_scale: Option<f64>,
}

impl Aim {
    /// At the world's origin.
    pub fn at_zoom(zoom: f64) -> Self {
        Self { target: Vec3::ZERO, zoom, pixel_scale: None }
    }
}

/// Which way a camera faces.
#[derive(Clone, Copy, Debug)]
pub struct View(DMat3);

impl View {
    pub fn new(dimension: Dimension, angle: Angle) -> Self {
        let quarter_turn = |turn: DMat3| DMat3::from_cols_array(&turn.to_cols_array().map(f64::round));
        Self(match (dimension, angle) {
            (Dimension::Two, _) | (_, Angle::Front) => DMat3::IDENTITY,
            (_, Angle::Oblique) => DMat3::from_rotation_x(PITCH) * DMat3::from_rotation_y(YAW),
            (_, Angle::Orbit { yaw, pitch }) => DMat3::from_rotation_x(pitch) * DMat3::from_rotation_y(-yaw),
            (_, Angle::Side) => quarter_turn(DMat3::from_rotation_y(-FRAC_PI_2)),
            (_, Angle::Top) => quarter_turn(DMat3::from_rotation_x(FRAC_PI_2)),
        })
    }

    /// The unit direction in the world of a direction in the picture.
    pub fn unflatten(&self, direction: DVec2) -> Vec3 {
        (self.0.row(0) * direction.x - self.0.row(1) * direction.y).as_vec3()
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

    /// Its view and its projection, for a GPU. A depth of 0 is `reach` in front of the world's origin, and 1 as far behind.
    pub fn matrices(&self, reach: f64) -> [Mat4; 2] {
        let (middle, half) = (self.center * DVec2::new(1.0, -1.0), self.size.as_dvec2() / 2.0 / self.zoom);
        let (min, max) = (middle - half, middle + half);
        [DMat4::from_mat3(self.view.0), DMat4::orthographic_rh(min.x, max.x, min.y, max.y, -reach, reach)]
            .map(|matrix| matrix.as_mat4())
    }

    /// The same view with this many times the pixels each way.
    pub(crate) fn finer(self, factor: u32) -> Self {
        let by = f64::from(factor);
        Self { zoom: self.zoom * by, pixel_scale: self.pixel_scale * by, size: self.size * factor, ..self }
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
