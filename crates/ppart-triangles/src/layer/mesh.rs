//! Particles that are meshes.

use glam::{Mat3A, Vec3A};
use ppart_asset::Mesh;

use super::{
    Layer,
    pass::{Corner, Pass},
};

impl Layer<'_> {
    pub(super) fn mesh(&self, pass: &mut Pass<'_>, index: usize, mesh: &Mesh) {
        let ([x, y, z], origin, ink) =
            (self.frame.extras(index).axes.map(Vec3A::from), self.position(index), self.ink(index));
        // This turns normals as the inverse's transpose does, and is defined for a mesh that is squashed flat.
        let (axes, cofactors) =
            (Mat3A::from_cols(x, y, z), Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)));
        let shade = pass.shade();
        pass.piece(index, mesh.vertices().len(), mesh.indices(), |place| {
            let vertex = &mesh.vertices()[place];
            let position = origin + axes * Vec3A::from(vertex.position);
            let ink = if self.frame.style.look.lit {
                let normal = self.front(position, cofactors * Vec3A::from(vertex.normal));
                ink.lit(&self.camera.lighting, position, normal, 0.0)
            } else {
                ink
            };
            Corner::new(position, vertex.uv.into(), shade(ink))
        });
    }
}
