//! Turns one emitter's frame into triangles: its trails, then its particles, then their cores.

mod mesh;
mod pass;
mod quad;
mod strip;
mod tessellate;
mod trail;

use glam::Vec3A;
use ppart_asset::{Blend, Dimension, Outline, SizeUnit};
use ppart_sim::{Frame, Instance};

use self::{pass::Pass, tessellate::Patch, trail::Curve};
use crate::{Camera, Images, TriangleError, buffers::Buffers, color::Ink};

/// How far light reaches round a flat particle, which is lit as a ball of smoke.
const SMOKE_WRAP: f32 = 0.5;

/// Working memory that is kept from frame to frame.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    curve: Curve,
    patch: Patch,
}

/// One frame as one camera sees it.
///
/// The frame may have been put together by hand, so a number that is not finite, or a channel that is too short, is passed over.
pub(crate) struct Layer<'a> {
    frame: Frame<'a>,
    images: &'a Images,
    camera: &'a Camera,
}

impl<'a> Layer<'a> {
    pub fn new(frame: Frame<'a>, images: &'a Images, camera: &'a Camera) -> Self {
        Self { frame, images, camera }
    }

    pub fn write(
        &self,
        buffers: &mut Buffers,
        Scratch { curve, patch }: &mut Scratch,
    ) -> Result<(), TriangleError> {
        let (style, look) = (&self.frame.style, self.frame.style.look);
        if self.frame.instances.is_empty() {
            return Ok(());
        }
        if style.points {
            let mut pass = Pass::new(self, buffers, self.images.shape(Outline::Square), look.blend);
            self.each_shown(&mut pass, |pass, index| self.point(pass, index));
            return Ok(());
        }
        let texture = self.images.texture(look)?;
        if look.ribbon {
            self.ribbon(&mut Pass::new(self, buffers, texture, look.blend).painting_in(self, patch));
            return Ok(());
        }
        if !self.frame.channels.trails.is_empty() {
            // A trail has to fade, and has a round head whatever its shape.
            let blend = if look.blend == Blend::Opaque { Blend::Alpha } else { look.blend };
            let shape = if look.shape == Outline::Soft { Outline::Soft } else { Outline::Circle };
            let mut pass = Pass::new(self, buffers, self.images.shape(shape), blend);
            self.each_shown(&mut pass, |pass, index| self.trail(pass, index, curve));
        }
        let mut pass = Pass::new(self, buffers, texture, look.blend).painting_in(self, patch);
        if let Some(mesh) = &look.mesh {
            self.meshes(&mut pass, mesh);
            return Ok(());
        }
        self.each_shown(&mut pass, |pass, index| self.quad(pass, index, None));
        if let Some(color) = look.core {
            let mut pass = Pass::new(self, buffers, self.images.shape(look.shape), Blend::Alpha);
            self.each_shown(&mut pass, |pass, index| self.quad(pass, index, Some(color.into())));
        }
        Ok(())
    }

    /// Calls `write` for each instance that may show, until the buffers are full.
    fn each_shown(&self, pass: &mut Pass<'_>, mut write: impl FnMut(&mut Pass<'_>, usize)) {
        let needs_no_area = self.frame.style.points || self.frame.style.look.mesh.is_some();
        let least_alpha = if pass.is_opaque() && self.frame.style.look.paint.is_none() { 128 } else { 1 };
        for (index, instance) in self.frame.instances.iter().enumerate() {
            if pass.is_full() {
                return;
            }
            let has_area = needs_no_area || (instance.width != 0.0 && instance.height != 0.0);
            if has_area && instance.color[3] >= least_alpha && !self.is_clipped_away(instance) {
                write(pass, index);
            }
        }
    }

    #[inline]
    fn is_flat(&self) -> bool {
        self.frame.style.dimension == Dimension::Two
    }

    #[inline]
    fn is_clipped_away(&self, instance: &Instance) -> bool {
        let (position, clip) =
            (Vec3A::from(instance.position), self.frame.style.clip.filter(|_| !self.is_flat()));
        clip.is_some_and(|clip| (position.cmplt(clip.min.into()) | position.cmpgt(clip.max.into())).any())
    }

    /// A point of the frame in the world. A 2D frame's all have a z of 0, and are drawn at their emitter's.
    #[inline]
    fn lifted(&self, point: [f32; 3]) -> Vec3A {
        Vec3A::from(point) + Vec3A::Z * self.frame.style.z
    }

    #[inline]
    fn position(&self, index: usize) -> Vec3A {
        self.lifted(self.frame.instances[index].position)
    }

    #[inline]
    fn ink(&self, index: usize) -> Ink {
        Ink::new(&self.frame, index)
    }

    /// How much of the world one unit of a particle's size takes at a point.
    #[inline]
    fn unit_at(&self, point: Vec3A) -> f32 {
        if self.is_flat() || self.frame.style.look.size_unit == SizeUnit::World {
            return 1.0;
        }
        self.camera.pixel_scale * self.camera.pixel_at(point).abs()
    }

    /// The normal of something flat that faces the viewer from a point.
    #[inline]
    fn facing_at(&self, point: Vec3A) -> Vec3A {
        if self.is_flat() { Vec3A::Z } else { self.camera.toward_eye(point) }
    }

    /// The side of a surface that the viewer sees from a point, as a unit normal.
    fn front(&self, point: Vec3A, normal: Vec3A) -> Vec3A {
        let toward = self.facing_at(point);
        normal.normalize_or(toward) * if normal.dot(toward) < 0.0 { -1.0 } else { 1.0 }
    }
}
