//! Particles that are meshes.

use glam::{Mat3A, Vec3A};
use ppart_asset::Mesh;

use super::{
    Layer,
    pass::{Corner, Pass},
};
use crate::Triangles;

impl Layer<'_> {
    /// A mesh that is painted clear, or has overflowed, takes time and no room. So the limit on indices counts those too.
    pub(super) fn meshes(&self, pass: &mut Pass<'_>, mesh: &Mesh) {
        let mut allowed = 0..Triangles::MAX_INDICES / mesh.indices().len().max(mesh.vertices().len());
        self.each_shown(pass, |pass, index| match allowed.next() {
            Some(_) => self.mesh(pass, index, mesh),
            None => pass.mark_full(),
        });
    }

    fn mesh(&self, pass: &mut Pass<'_>, index: usize, mesh: &Mesh) {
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
