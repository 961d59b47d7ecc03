//! Where particles are seen from.

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec4};
use ppart_asset::Lighting;

use crate::lights::Lights;

/// Where particles are seen from. It turns sprites to face the viewer, and says how large a pixel is.
///
/// The triangles are in world space, so the game still draws them with its own matrices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The screen's axes in the world, and the opposite of the direction that it looks in.
    pub(crate) right: Vec3A,
    pub(crate) up: Vec3A,
    back: Vec3A,
    /// Where it is, if it has perspective.
    eye: Option<Vec3A>,
    /// Its dot product with a point is how much of the world one pixel takes there. That is negative behind the eye.
    pixel_plane: Vec4,
    pub(crate) pixel_scale: f32,
    pub(crate) lighting: Lights,
}

impl Camera {
    /// A camera with the game's own matrices, whose picture is `height` pixels high.
    ///
    /// The view has +X to the right and +Y up. The projection may have either handedness and any range of depth, but an
    /// orthographic one's depth must grow with distance.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4, height: f32) -> Self {
        let [right, up, depth] = [0, 1, 2].map(|axis| Vec3A::from_vec4(view_from_world.row(axis)));
        let has_perspective = clip_from_view.z_axis.w != 0.0;
        let ahead = if has_perspective { clip_from_view.z_axis.w } else { clip_from_view.z_axis.z };
        let focal = up.length() * clip_from_view.y_axis.y.abs() * height / 2.0;
        Self {
            right: right.normalize_or_zero(),
            up: up.normalize_or_zero(),
            back: depth.normalize_or_zero() * -ahead.signum(),
            eye: has_perspective.then(|| Vec3A::from_vec4(view_from_world.inverse_or_zero().w_axis)),
            pixel_plane: (clip_from_view * view_from_world).row(3)
                / if focal > 0.0 { focal } else { f32::NAN },
            pixel_scale: 1.0,
            lighting: Lights::new(Lighting::default()),
        }
    }

    /// The camera of a 2D game, which shows `zoom` pixels for each unit of the world. It looks along -Z.
    pub fn flat(zoom: f32) -> Self {
        Self::new(Mat4::IDENTITY, Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)), 2.0 * zoom)
    }

    /// Sets how many of the picture's pixels make one pixel of a 3D particle's size, such as a window's scale factor.
    /// In 2D, one pixel of size is always one unit of the world.
    #[must_use]
    pub fn pixel_scale(self, pixel_scale: f32) -> Self {
        Self { pixel_scale, ..self }
    }

    /// Sets the light on particles with `lit = true`, which is otherwise that of `ppartc render`.
    #[must_use]
    pub fn lighting(self, lighting: Lighting) -> Self {
        Self { lighting: Lights::new(lighting), ..self }
    }

    /// The direction that it looks in. Pass it to `set_view` for emitters that have a `sort`.
    pub fn direction(&self) -> Vec3 {
        (-self.back).into()
    }

    pub(crate) fn is_usable(&self) -> bool {
        let has_volume = self.right.cross(self.up).dot(self.back).abs() > 1e-6;
        let has_pixels = self.pixel_plane.is_finite() && self.pixel_plane != Vec4::ZERO;
        has_volume && has_pixels && self.pixel_scale > 0.0 && self.pixel_scale.is_finite()
    }

    /// How much of the world one pixel takes at a point. It is not above 0 behind the eye.
    #[inline]
    pub(crate) fn pixel_at(&self, point: Vec3A) -> f32 {
        Vec3A::from_vec4(self.pixel_plane).dot(point) + self.pixel_plane.w
    }

    /// The unit direction from a point to the viewer.
    #[inline]
    pub(crate) fn toward_eye(&self, point: Vec3A) -> Vec3A {
        self.eye.map_or(self.back, |eye| (eye - point).normalize_or(self.back))
    }

    /// The unit direction in which something at `point` crosses the screen, unless it does not.
    pub(crate) fn heading(&self, point: Vec3A, velocity: Vec3A) -> Option<Vec2> {
        // A stopped particle's velocity is tiny, and its square would be 0.
        let (velocity, ray) = (velocity / velocity.abs().max_element(), self.toward_eye(point));
        let on_screen = velocity - ray * (velocity.dot(self.back) / ray.dot(self.back));
        Vec2::new(on_screen.dot(self.right), on_screen.dot(self.up)).try_normalize()
    }
}
