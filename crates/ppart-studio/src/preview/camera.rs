//! The viewport's camera: it orbits in 3D, and looks straight on in 2D.

use ppart::{
    Bounds,
    glam::{Mat4, Quat, Vec2, Vec3},
};

const FIELD_OF_VIEW: f32 = 0.6;

/// Places on the screen are in points from the middle of the view, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub is_flat: bool,
    pub target: Vec3,
    /// Half of the height that shows at the target, in world units.
    pub reach: f32,
    /// The view's size in points.
    pub size: Vec2,
    yaw: f32,
    pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            is_flat: false,
            target: Vec3::ZERO,
            reach: 2.0,
            size: Vec2::splat(600.0),
            yaw: 0.52,
            pitch: 0.3,
        }
    }
}

impl Camera {
    fn rotation(&self) -> Quat {
        if self.is_flat {
            Quat::IDENTITY
        } else {
            Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
        }
    }

    /// The same side for a picture that is drawn on the CPU.
    pub fn angle(&self) -> ppart_raster::Angle {
        ppart_raster::Angle::Orbit { yaw: self.yaw.into(), pitch: self.pitch.into() }
    }

    /// What it shows at its target from top to bottom, for such a picture of this height. The effect is at `origin`.
    pub fn aim(&self, height: u16, origin: Vec3) -> ppart_raster::Aim {
        let pixel_scale = f64::from(height) / f64::from(self.size.y);
        let zoom = pixel_scale / f64::from(self.world_per_point());
        ppart_raster::Aim {
            target: self.target - origin,
            zoom,
            pixel_scale: (!self.is_flat).then_some(pixel_scale),
        }
    }

    pub fn direction(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    fn distance(&self) -> f32 {
        self.reach / (FIELD_OF_VIEW / 2.0).tan()
    }

    /// At the target.
    pub fn world_per_point(&self) -> f32 {
        2.0 * self.reach / self.size.y
    }

    pub fn view_from_world(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation(), self.target - self.direction() * self.distance())
            .inverse()
    }

    pub fn clip_from_view(&self) -> Mat4 {
        let (aspect, up) = (self.size.x / self.size.y, self.reach);
        if self.is_flat {
            Mat4::orthographic_rh(-up * aspect, up * aspect, -up, up, 0.0, 2.0 * self.distance())
        } else {
            Mat4::perspective_infinite_rh(FIELD_OF_VIEW, aspect, self.near())
        }
    }

    fn near(&self) -> f32 {
        self.distance() / 100.0
    }

    fn depth(&self, point: Vec3) -> f32 {
        self.distance() + if self.is_flat { 0.0 } else { (point - self.target).dot(self.direction()) }
    }

    /// Where a point shows, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let (depth, across) =
            (self.depth(point), (self.rotation().inverse() * (point - self.target)).truncate());
        Some(across * self.distance() / depth / self.world_per_point())
            .filter(|place| depth > 0.0 && place.is_finite())
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let cut = |end: Vec3, other: Vec3| {
            let (short, spare) = (self.near() - self.depth(end), self.depth(other) - self.near());
            let end = if short <= 0.0 {
                end
            } else {
                (spare > 0.0).then(|| end.lerp(other, short / (short + spare)))?
            };
            self.project(end)
        };
        Some([cut(from, to)?, cut(to, from)?])
    }

    /// The move in the world that takes a point this far across the screen.
    pub fn across(&self, point: Vec3, points: Vec2) -> Vec3 {
        self.rotation() * (points * self.world_per_point() * self.depth(point) / self.distance()).extend(0.0)
    }

    pub fn orbit(&mut self, points: Vec2) {
        self.yaw -= points.x * 0.008;
        self.pitch = (self.pitch - points.y * 0.008).clamp(-1.55, 1.55);
    }

    pub fn pan(&mut self, points: Vec2) {
        self.target -= self.across(self.target, points);
    }

    /// In 2D, what is under the pointer stays there.
    pub fn zoom(&mut self, factor: f32, pointer: Vec2) {
        let before = self.across(self.target, pointer);
        self.reach = (self.reach / factor).clamp(1e-3, 1e6);
        if self.is_flat {
            self.target += before - self.across(self.target, pointer);
        }
    }

    /// Shows a box that is around `origin`, and the origin too.
    pub fn fit(&mut self, is_flat: bool, bounds: Option<Bounds>, origin: Vec3) {
        let usual = Vec3::splat(if is_flat { 100.0 } else { 1.0 });
        let is_useful =
            |bounds: &Bounds| (1e-3..1e6).contains(&bounds.min.abs().max(bounds.max.abs()).max_element());
        let (min, max) = bounds.filter(is_useful).map_or((-usual, usual), |bounds| (bounds.min, bounds.max));
        let (min, max) = (min.min(Vec3::ZERO), max.max(Vec3::ZERO));
        let half = (max - min) / 2.0;
        let width = if is_flat { half.x } else { half.x.max(half.z) };
        self.is_flat = is_flat;
        self.target = origin + (min + half) * Vec3::new(1.0, 1.0, if is_flat { 0.0 } else { 1.0 });
        self.reach =
            (half.y.max(width * self.size.y / self.size.x) * if is_flat { 1.15 } else { 1.35 }).max(1e-3);
    }
}
