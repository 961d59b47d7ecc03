//! The triangles of a particle that is not flat.

#[cfg(feature = "gltf")]
mod gltf;
mod shapes;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

#[cfg(feature = "gltf")]
pub use self::gltf::{Model, read_gltf};

/// One corner of a mesh's triangles: 32 bytes with no padding.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    /// In a mesh whose longest side is 1.
    pub position: [f32; 3],
    /// It has a length of about 1.
    pub normal: [f32; 3],
    /// From the bottom left of an image.
    pub uv: [f32; 2],
}

/// Some triangles. Both of their sides are drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
    reach: Vec3,
}

impl Mesh {
    /// The most triangles in a mesh. It may have three times as many vertices.
    pub const MAX_TRIANGLES: usize = 65_536;

    /// There is none unless it has whole triangles within the limit, whose numbers are all finite.
    pub fn new(vertices: Vec<MeshVertex>, indices: Vec<u32>) -> Option<Self> {
        let is_sound = (3..=3 * Self::MAX_TRIANGLES).contains(&indices.len())
            && indices.len().is_multiple_of(3)
            && vertices.len() <= 3 * Self::MAX_TRIANGLES
            && indices.iter().all(|&index| (index as usize) < vertices.len())
            && bytemuck::cast_slice::<_, f32>(&vertices).iter().all(|number| number.is_finite());
        let reach =
            vertices.iter().fold(Vec3::ZERO, |reach, vertex| reach.max(Vec3::from(vertex.position).abs()));
        is_sound.then_some(Self { vertices, indices, reach })
    }

    /// Its corners.
    pub fn vertices(&self) -> &[MeshVertex] {
        &self.vertices
    }

    /// Three of those for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The area of each triangle.
    pub fn areas(&self) -> impl Iterator<Item = f64> {
        self.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| {
            let [a, b, c] =
                corners.map(|corner| Vec3::from(self.vertices[corner as usize].position).as_dvec3());
            (b - a).cross(c - a).length() / 2.0
        })
    }

    /// How far it gets from its origin along each axis.
    pub fn reach(&self) -> Vec3 {
        self.reach
    }
}
