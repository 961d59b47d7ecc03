//! Writes the pieces of a layer that share an image and a blend mode.

use glam::{Vec2, Vec3A, Vec4};
use ppart_asset::{Blend, Bounds, Outline};
use ppart_sim::Frame;

use super::{
    Layer,
    tessellate::{Patch, Tessellator},
};
use crate::{
    Batch, Vertex,
    buffers::{Buffers, Material},
    clip::{self, Polygon},
    color::Ink,
    images::Texture,
};

/// A vertex that has yet to be given a cell of the image.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3A,
    /// From 0 at the bottom left of the particle to 1 at its top right.
    pub uv: Vec2,
    /// From [`Pass::color`].
    pub color: Vec4,
    /// On a ribbon, how far it is from its own point to the next, from 0 to 1.
    pub onward: f32,
}

impl Corner {
    #[inline]
    pub fn new(position: Vec3A, uv: Vec2, color: Vec4) -> Self {
        Self { position, uv, color, onward: 0.0 }
    }
}

pub(super) struct Pass<'a> {
    frame: &'a Frame<'a>,
    buffers: &'a mut Buffers,
    texture: Texture<'a>,
    /// Only a look with `paint` has these.
    painter: Option<(Tessellator<'a>, &'a mut Patch)>,
    material: Material,
    /// The box that a 2D emitter is cut off at.
    scissor: Option<Bounds>,
    is_linear: bool,
}

impl<'a> Pass<'a> {
    pub fn new(layer: &'a Layer<'a>, buffers: &'a mut Buffers, texture: Texture<'a>, blend: Blend) -> Self {
        let writes_depth = blend == Blend::Opaque && !layer.is_flat();
        Self {
            frame: &layer.frame,
            buffers,
            material: Material { image: texture.image.clone(), blend, writes_depth },
            texture,
            painter: None,
            scissor: layer.frame.style.clip.filter(|_| layer.is_flat()),
            is_linear: layer.images.is_linear(),
        }
    }

    /// Makes it apply any `paint` that its texture has. `patch` is working memory.
    pub fn painting_in(self, layer: &'a Layer<'a>, patch: &'a mut Patch) -> Self {
        Self {
            painter: self.texture.painting.map(|painting| (Tessellator::new(layer, painting), patch)),
            ..self
        }
    }

    pub fn is_full(&self) -> bool {
        self.buffers.has_overflowed
    }

    pub fn mark_full(&mut self) {
        self.buffers.has_overflowed = true;
    }

    pub fn is_opaque(&self) -> bool {
        self.material.blend == Blend::Opaque
    }

    /// Whether it draws a built-in shape, and no image or `paint`.
    pub fn is_plain(&self) -> bool {
        !self.texture.is_sheet() && self.painter.is_none()
    }

    /// The least half size that is drawn, in pixels. A shape that could fall between the pixels' centres is drawn wider, and as much
    /// fainter. An opaque one cannot be fainter.
    #[inline]
    pub fn thinnest(&self) -> f32 {
        match self.texture.shape {
            _ if self.is_opaque() => 0.0,
            Outline::Soft => 1.0,
            _ => 0.5,
        }
    }

    #[inline]
    pub fn color(&self, ink: Ink) -> Vec4 {
        self.shade()(ink)
    }

    /// [`color`](Self::color) as a function that can be called while a piece is being written.
    #[inline]
    pub fn shade(&self) -> impl Fn(Ink) -> Vec4 + use<> {
        let (blend, is_linear) = (self.material.blend, self.is_linear);
        move |ink| ink.premultiplied(blend, is_linear)
    }

    /// Writes some triangles of the instance at `index`, with the cell or the two cells that it shows.
    #[inline(always)]
    pub fn piece(&mut self, index: usize, corners: usize, indices: &[u32], corner: impl Fn(usize) -> Corner) {
        if self.painter.is_some() {
            self.write_painted(index, indices, &corner);
        } else if self.frame.style.look.extras.frame_blend && self.texture.is_sheet() {
            self.write_two_cells(index, corners, indices, &corner);
        } else {
            self.write_cell(self.frame.instances[index].frame as usize, corners, indices, corner);
        }
    }

    #[inline(never)]
    fn write_two_cells(
        &mut self,
        index: usize,
        corners: usize,
        indices: &[u32],
        corner: &dyn Fn(usize) -> Corner,
    ) {
        let (frame, share) =
            (self.frame.instances[index].frame as usize, self.frame.extras(index).frame_blend);
        let share = if self.is_opaque() { share.round() } else { share };
        // The second cell hides some of the first, which is drawn stronger to make up for that.
        let hidden = if self.material.blend == Blend::Alpha { share * self.texture.solidity } else { 0.0 };
        if share < 1.0 {
            self.write_cell(frame, corners, indices, |place| {
                let corner = corner(place);
                Corner {
                    color: corner.color * (1.0 - share) / (1.0 - hidden * corner.color.w).max(1e-6),
                    ..corner
                }
            });
        }
        if share > 0.0 {
            self.write_cell(frame.wrapping_add(1), corners, indices, |place| {
                let corner = corner(place);
                Corner { color: corner.color * share, ..corner }
            });
        }
    }

    #[inline(never)]
    fn write_painted(&mut self, index: usize, indices: &[u32], corner: &dyn Fn(usize) -> Corner) {
        let Some((tessellator, patch)) = self.painter.take() else { return };
        let cuts = tessellator.cuts(indices, corner);
        for triangle in indices.as_chunks().0 {
            tessellator.paint(patch, index, triangle.map(|place| corner(place as usize)), cuts);
            if !patch.indices.is_empty() {
                self.write_cell(0, patch.corners.len(), &patch.indices, |place| patch.corners[place]);
            }
        }
        self.painter = Some((tessellator, patch));
    }

    #[inline(always)]
    fn write_cell(
        &mut self,
        frame: usize,
        corners: usize,
        indices: &[u32],
        corner: impl Fn(usize) -> Corner,
    ) {
        let cell = self.texture.cell(frame);
        let vertex = |place: usize| {
            let Corner { position, uv, color, .. } = corner(place);
            Vertex { position: position.into(), uv: cell.uv(uv).into(), color: color.into() }
        };
        if corners <= Batch::MAX_VERTICES && self.scissor.is_none() {
            self.buffers.push(&self.material, (0..corners).map(vertex), indices);
        } else {
            self.write_to_fit(corners, indices, &vertex);
        }
    }

    /// Writes triangles one by one if they cross the scissor box, or are too many for one batch.
    #[inline(never)]
    fn write_to_fit(&mut self, corners: usize, indices: &[u32], vertex: &dyn Fn(usize) -> Vertex) {
        let is_uncut = |scissor| (0..corners).all(|place| clip::is_inside(&vertex(place), scissor));
        if corners <= Batch::MAX_VERTICES && self.scissor.as_ref().is_none_or(is_uncut) {
            return self.buffers.push(&self.material, (0..corners).map(vertex), indices);
        }
        for triangle in indices.chunks_exact(3) {
            let whole: Polygon = triangle.iter().map(|&place| vertex(place as usize)).collect();
            let polygon = match &self.scissor {
                Some(scissor) => clip::cut(whole, scissor),
                None => whole,
            };
            if polygon.len() >= 3 {
                self.buffers.push(&self.material, polygon.iter().copied(), clip::fan(polygon.len()));
            }
        }
    }
}
