//! The vertices and the indices, cut into batches.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec4};
use ppart_asset::Blend;

use crate::{
    Image, Triangles,
    color::{held_to, to_byte},
};

/// One corner of some triangles: 36 bytes with no padding. Every number in it is finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In world space. In 2D, y points up and z is the emitter's.
    pub position: [f32; 3],
    /// In the batch's image, from (0, 0) at its top left to (1, 1) at its bottom right.
    pub uv: [f32; 2],
    /// Red, green, blue and alpha, premultiplied. A glowing particle's first three may be above 1.
    pub color: [f32; 4],
}

impl Vertex {
    /// Its colour for a renderer that takes bytes. A colour past white is brought down with its hue kept.
    pub fn color_bytes(&self) -> [u8; 4] {
        let color = Vec4::from(self.color);
        held_to(Vec3A::from_vec4(color), 1.0).extend(color.w).to_array().map(to_byte)
    }

    /// Zeros if its position and its colour are finite, and otherwise some NaN.
    #[inline]
    fn flaws(&self) -> Vec4 {
        Vec3A::from(self.position).extend(0.0) * 0.0 + Vec4::from(self.color) * 0.0
    }
}

/// Triangles for one draw call. Draw both of their sides, and colour each pixel with the image times the vertices' colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// At most [`Batch::MAX_VERTICES`].
    pub vertices: &'a [Vertex],
    /// Three for each triangle, counted from this batch's first vertex. At most [`Batch::MAX_INDICES`].
    pub indices: &'a [u16],
    /// Where `vertices` starts in [`Triangles::vertices`], for a renderer that uploads all the batches at once.
    pub first_vertex: usize,
    /// Where `indices` starts in [`Triangles::indices`].
    pub first_index: usize,
    /// The texture.
    pub image: &'a Image,
    /// How to combine a pixel with what is behind it. The factors for premultiplied colours are:
    ///
    /// | blend | source | destination |
    /// | --- | --- | --- |
    /// | `Alpha` | one | one minus source alpha |
    /// | `Add` | one | one |
    /// | `Screen` | one | one minus source colour |
    /// | `Multiply` | destination colour | one minus source alpha |
    ///
    /// For `Opaque`, discard a pixel whose alpha is under a half, and divide any other by its alpha.
    pub blend: Blend,
    /// Whether it should write to the depth buffer, as opaque 3D particles do. Every batch should be tested against that buffer.
    pub writes_depth: bool,
}

impl Batch<'_> {
    /// The most vertices in one batch. It leaves out the index 65535, which restarts a strip in some APIs.
    pub const MAX_VERTICES: usize = u16::MAX as usize;

    /// The most indices in one batch.
    pub const MAX_INDICES: usize = 3 * ppart_asset::Mesh::MAX_TRIANGLES;
}

/// What all the triangles of a batch share.
#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub image: Image,
    pub blend: Blend,
    pub writes_depth: bool,
}

impl PartialEq for Material {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.image.id(), self.blend, self.writes_depth)
            == (other.image.id(), other.blend, other.writes_depth)
    }
}

#[derive(Clone, Debug)]
struct Run {
    material: Material,
    vertices: Range<usize>,
    indices: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
    runs: Vec<Run>,
    /// Whether something has been left out for want of room.
    pub has_overflowed: bool,
}

impl Buffers {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
        self.has_overflowed = false;
    }

    /// Adds some triangles that fit in one batch. They are left out if a number has overflowed.
    #[inline(always)]
    pub fn push(
        &mut self,
        material: &Material,
        vertices: impl ExactSizeIterator<Item = Vertex>,
        indices: &[u32],
    ) {
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        let (vertex_end, index_end) = (first_vertex + vertices.len(), first_index + indices.len());
        if vertex_end > Triangles::MAX_VERTICES || index_end > Triangles::MAX_INDICES {
            self.has_overflowed = true;
            return;
        }
        // They are checked on their way in, since reading back what has only just been stored makes the CPU wait.
        let mut flaws = Vec4::ZERO;
        self.vertices.reserve(vertices.len());
        for vertex in vertices {
            flaws += vertex.flaws();
            self.vertices.push(vertex);
        }
        if flaws.is_nan() {
            return self.vertices.truncate(first_vertex);
        }
        let has_room = |run: &&mut Run| {
            vertex_end - run.vertices.start <= Batch::MAX_VERTICES
                && index_end - run.indices.start <= Batch::MAX_INDICES
        };
        let base = if let Some(run) =
            self.runs.last_mut().filter(|run| run.material == *material).filter(has_room)
        {
            run.vertices.end = vertex_end;
            run.indices.end = index_end;
            first_vertex - run.vertices.start
        } else {
            let material = material.clone();
            self.runs.push(Run {
                material,
                vertices: first_vertex..vertex_end,
                indices: first_index..index_end,
            });
            0
        };
        self.indices.extend(indices.iter().map(|&index| (base + index as usize) as u16));
    }

    /// In the order that they were added.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        self.runs.iter().map(|Run { material, vertices, indices }| Batch {
            vertices: &self.vertices[vertices.clone()],
            indices: &self.indices[indices.clone()],
            first_vertex: vertices.start,
            first_index: indices.start,
            image: &material.image,
            blend: material.blend,
            writes_depth: material.writes_depth,
        })
    }
}
