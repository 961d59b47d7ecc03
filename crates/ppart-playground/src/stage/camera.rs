//! The camera. It starts from the view of `ppartc render`, orbits in perspective in 3D, and looks straight on in 2D.

use ppart::{
    Dimension,
    glam::{Mat4, Quat, UVec2, Vec2, Vec3},
    gpu,
};
use ppart_raster::Framing;
use serde::Deserialize;

/// From top to bottom, in radians.
const FIELD_OF_VIEW: f32 = 0.5;
/// The framing is orthographic, and perspective makes what is near larger.
const PERSPECTIVE_MARGIN: f32 = 1.1;
/// How far a 2D layer's z may be from 0.
const FLAT_DEPTH: f32 = 1e6;

/// How the user has moved the camera from its [`Fit`].
#[derive(Deserialize)]
pub struct Orbit {
    /// About +Y, and then down from the horizon, in radians.
    yaw: f32,
    pitch: f32,
    zoom: f32,
    /// Across the view with y up, in halves of the fitted view's height.
    pan: [f32; 2],
}

/// Where the particles go, from which the view is worked out for any size.
pub struct Fit {
    framing: Framing,
    dimension: Dimension,
    /// The mean of the particles' positions. It gives the depth to orbit about.
    mean: Vec3,
    last: Option<(Vec2, Aim)>,
}

#[derive(Clone, Copy)]
struct Aim {
    target: Vec3,
    /// Half of the height that shows at the target, in world units.
    reach: f32,
    /// CSS pixels for each pixel of a particle's size.
    pixel_scale: f32,
}

impl Default for Fit {
    fn default() -> Self {
        Self::new(Framing::new(Dimension::Three), Dimension::Three, Vec3::ZERO)
    }
}

impl Fit {
    pub fn new(framing: Framing, dimension: Dimension, mean: Vec3) -> Self {
        Self { framing, dimension, mean, last: None }
    }

    pub fn is_empty(&self) -> bool {
        self.framing.is_empty()
    }

    fn aim(&mut self, size: Vec2) -> Aim {
        if let Some((_, aim)) = self.last.filter(|&(known, _)| known == size) {
            return aim;
        }
        let fitted = self.framing.camera(size.x as u32, size.y as u32);
        let [view_from_world, clip_from_view] = fitted.matrices(1.0);
        let middle = -clip_from_view.w_axis.truncate().truncate()
            / Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y);
        let in_view = middle.extend(view_from_world.transform_point3(self.mean).z);
        let target = view_from_world.transpose().transform_point3(in_view);
        let margin = if self.dimension == Dimension::Two { 1.0 } else { PERSPECTIVE_MARGIN };
        let aim = Aim {
            target: if target.is_finite() { target } else { Vec3::ZERO },
            reach: (f64::from(size.y) / 2.0 / fitted.zoom()).clamp(1e-4, 1e7) as f32 * margin,
            pixel_scale: fitted.pixel_scale() as f32,
        };
        self.last = Some((size, aim));
        aim
    }
}

pub struct Camera {
    pub is_flat: bool,
    /// In CSS pixels.
    pub size: Vec2,
    /// Half of the height that the fitted view shows, in world units.
    pub fitted_reach: f32,
    rotation: Quat,
    aim: Aim,
}

impl Camera {
    pub fn new(fit: &mut Fit, size: Vec2, orbit: &Orbit) -> Self {
        let size = size.max(Vec2::ONE);
        let is_flat = fit.dimension == Dimension::Two;
        let fitted = fit.aim(size);
        let rotation = match is_flat {
            true => Quat::IDENTITY,
            false => Quat::from_rotation_y(orbit.yaw) * Quat::from_rotation_x(-orbit.pitch),
        };
        let aim = Aim {
            target: fitted.target + rotation * (Vec2::from(orbit.pan) * fitted.reach).extend(0.0),
            reach: fitted.reach / orbit.zoom,
            // In 2D a unit is one of the game's pixels, so sizes in pixels follow the zoom.
            pixel_scale: fitted.pixel_scale * if is_flat { orbit.zoom } else { 1.0 },
        };
        Self { is_flat, size, fitted_reach: fitted.reach, rotation, aim }
    }

    pub fn direction(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// CSS pixels for each pixel of a particle's size.
    pub fn pixel_scale(&self) -> f32 {
        self.aim.pixel_scale
    }

    /// From the camera to its target.
    fn distance(&self) -> f32 {
        self.aim.reach / (FIELD_OF_VIEW / 2.0).tan()
    }

    /// Nothing that is nearer than this is drawn.
    pub fn near(&self) -> f32 {
        self.distance() / 100.0
    }

    /// How far ahead of the camera a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        self.distance() + (point - self.aim.target).dot(self.direction())
    }

    /// CSS pixels for each unit of the world at a depth.
    pub fn zoom_at(&self, depth: f32) -> f32 {
        let at_target = self.size.y / 2.0 / self.aim.reach;
        if self.is_flat { at_target } else { at_target * self.distance() / depth.max(self.near()) }
    }

    /// For a picture of this many pixels.
    pub fn for_renderer(&self, pixels: UVec2) -> gpu::Camera {
        let (aspect, up) = (self.size.x / self.size.y, self.aim.reach);
        let position = self.aim.target - self.direction() * if self.is_flat { 0.0 } else { self.distance() };
        let clip_from_view = match self.is_flat {
            true => Mat4::orthographic_rh(-up * aspect, up * aspect, -up, up, -FLAT_DEPTH, FLAT_DEPTH),
            false => Mat4::perspective_infinite_rh(FIELD_OF_VIEW, aspect, self.near()),
        };
        gpu::Camera::new(
            Mat4::from_rotation_translation(self.rotation, position).inverse(),
            clip_from_view,
            pixels,
        )
        .pixel_scale(self.aim.pixel_scale * pixels.y as f32 / self.size.y)
    }
}
