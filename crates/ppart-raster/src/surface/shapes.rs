//! Cuts quads, ribbons and meshes into triangles.

use ppart::{
    Mesh,
    glam::{DMat3, DVec2, DVec3, Vec2, Vec3},
};

use super::{Edges, Triangle, Vertex};
use crate::{Camera, layer::Layer, material::Ink};

/// The two triangles of four corners, which are in the order of a strip.
fn quad<'a>(
    [a, b, c, d]: [Vertex; 4],
    camera: &Camera,
    edges: Edges,
    inks: [&'a Ink; 2],
) -> impl Iterator<Item = Triangle<'a>> + use<'a> {
    [[a, b, c], [c, b, d]].map(|corners| Triangle::new(corners, camera, edges, inks)).into_iter().flatten()
}

/// A particle's quad, `scale` times as large about its middle.
pub fn card<'a>(
    layer: &Layer,
    index: usize,
    scale: f64,
    camera: &Camera,
    ink: &'a Ink,
) -> impl Iterator<Item = Triangle<'a>> + use<'a> {
    let axes = layer.axes(index, &camera.view) * (camera.scale(layer.style.look.size_unit) / camera.zoom);
    let middle = Vec3::from(layer.instances[index].position).as_dvec3()
        + axes * (0.5 - Vec2::from(layer.style.look.anchor)).as_dvec2().extend(0.0);
    let edges = [axes.x_axis, axes.y_axis].map(|edge| edge * scale);
    let [bottom, left] = edges.map(|edge| camera.view.flatten_precise(edge) * camera.zoom);
    // A pixel more on each side, as a share of the edge. One that is seen almost from its edge must not grow into a long streak.
    let lengths = DVec2::new(bottom.length(), left.length());
    let margin = (DVec2::new(lengths.y, lengths.x) / bottom.perp_dot(left).abs())
        .min(1.5 / lengths)
        .min(DVec2::splat(4.0));
    let corner = |side: [f64; 2]| {
        let local = DVec2::from(side) * (0.5 + margin);
        Vertex {
            position: middle + edges[0] * local.x + edges[1] * local.y,
            local,
            half: DVec2::splat(0.5),
            normal: edges[0].cross(edges[1]).normalize_or_zero().as_vec3(),
            axes: edges.map(|edge| edge.normalize_or_zero().as_vec3()),
            share: 0.0,
        }
    };
    quad([[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(corner), camera, Edges::All, [ink; 2])
}

/// The piece of a ribbon that ends at the point `index`.
pub fn ribbon<'a>(
    layer: &Layer,
    index: usize,
    camera: &Camera,
    inks: [&'a Ink; 2],
) -> impl Iterator<Item = Triangle<'a>> + use<'a> {
    let ([a, b], [c, d]) = (rung(layer, index - 1, 0.0, camera), rung(layer, index, 1.0, camera));
    quad([a, b, c, d], camera, Edges::Sides, inks)
}

/// The two corners beside one point of a ribbon.
fn rung(layer: &Layer, index: usize, share: f32, camera: &Camera) -> [Vertex; 2] {
    let position = |index: usize| Vec3::from(layer.instances[index].position).as_dvec3();
    let toward = -camera.view.direction();
    let normal = if layer.style.look.extras.axes > 0 { layer.extras(index).axes[0] } else { toward };
    let side = |end: usize| {
        let along = if layer.is_joined(end) { position(end) - position(end - 1) } else { DVec3::ZERO };
        normal.as_dvec3().cross(along).normalize_or_zero()
    };
    // The joint is mitred, and is at most twice as wide.
    let (before, after) = (side(index), side(index + 1));
    let across = (before + after).normalize_or(after);
    let mitre = across / across.dot(before).max(across.dot(after)).max(0.5);
    let half = f64::from(layer.instances[index].width.abs()) / 2.0 * camera.scale(layer.style.look.size_unit)
        / camera.zoom;
    [-1.0, 1.0].map(|side| {
        let local =
            DVec2::new(f64::from(layer.channels.along[index]) - 0.5, side * (half + 1.0 / camera.zoom));
        Vertex {
            position: position(index) + mitre * local.y,
            local,
            half: DVec2::new(0.5, half),
            normal,
            axes: [Vec3::ZERO, across.as_vec3()],
            share,
        }
    })
}

pub fn mesh<'a>(
    layer: &Layer,
    index: usize,
    mesh: &'a Mesh,
    camera: &'a Camera,
    ink: &'a Ink,
) -> impl Iterator<Item = Triangle<'a>> + use<'a> {
    let (axes, origin) =
        (layer.axes(index, &camera.view), Vec3::from(layer.instances[index].position).as_dvec3());
    // This turns normals as the inverse's transpose does, and is defined for a mesh that is squashed flat.
    let cofactors = DMat3::from_cols(
        axes.y_axis.cross(axes.z_axis),
        axes.z_axis.cross(axes.x_axis),
        axes.x_axis.cross(axes.y_axis),
    );
    let corner = move |index: u32| {
        let vertex = mesh.vertices()[index as usize];
        Vertex {
            position: origin + axes * Vec3::from(vertex.position).as_dvec3(),
            local: Vec2::from(vertex.uv).as_dvec2() - 0.5,
            half: DVec2::splat(0.5),
            normal: (cofactors * Vec3::from(vertex.normal).as_dvec3()).normalize_or_zero().as_vec3(),
            axes: [Vec3::ZERO; 2],
            share: 0.0,
        }
    };
    mesh.indices()
        .as_chunks::<3>()
        .0
        .iter()
        .filter_map(move |corners| Triangle::new(corners.map(corner), camera, Edges::None, [ink; 2]))
}
