//! Cuts triangles off at a 2D emitter's clip box, so that a renderer needs no scissor test.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec4};
use ppart_asset::Bounds;

use crate::Vertex;

/// A convex polygon. Each side of a box adds at most one corner to a triangle.
pub(crate) type Polygon = ArrayVec<Vertex, 7>;

/// The indices of the triangles of a polygon with this many corners.
pub(crate) fn fan(corners: usize) -> &'static [u32] {
    &[0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 6][..3 * corners.saturating_sub(2)]
}

#[inline]
pub(crate) fn is_inside(vertex: &Vertex, clip: &Bounds) -> bool {
    (0..2).all(|axis| (clip.min[axis]..=clip.max[axis]).contains(&vertex.position[axis]))
}

/// The part of a polygon whose x and y are inside the box, by Sutherland and Hodgman's method.
pub(crate) fn cut(mut polygon: Polygon, clip: &Bounds) -> Polygon {
    for axis in 0..2 {
        polygon = keep(&polygon, |vertex| vertex.position[axis] - clip.min[axis]);
        polygon = keep(&polygon, |vertex| clip.max[axis] - vertex.position[axis]);
    }
    polygon
}

/// The part of a polygon where `depth` is not negative.
fn keep(polygon: &Polygon, depth: impl Fn(&Vertex) -> f32) -> Polygon {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let corners = edges.flat_map(|(from, to)| {
        let (start, end) = (depth(from), depth(to));
        let crosses = (start > 0.0 && end < 0.0) || (start < 0.0 && end > 0.0);
        [(start >= 0.0).then_some(*from), crosses.then(|| between(from, to, start / (start - end)))]
    });
    // Rounding can make a sliver cross one side more than twice.
    corners.flatten().take(polygon.capacity()).collect()
}

fn between(from: &Vertex, to: &Vertex, share: f32) -> Vertex {
    Vertex {
        position: Vec3::from(from.position).lerp(to.position.into(), share).into(),
        uv: Vec2::from(from.uv).lerp(to.uv.into(), share).into(),
        color: Vec4::from(from.color).lerp(to.color.into(), share).into(),
    }
}
