//! Points that are spread evenly over a mesh.

use bevy::{
    math::DVec2,
    mesh::{PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};
use ppart::SourcePoint;

const POINTS: usize = 4096;
/// The steps of the R2 sequence, which fills a square evenly however much of it is taken.
const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

#[derive(Debug)]
pub(crate) struct Surface {
    points: Vec<SourcePoint>,
    /// The joints and weights of each point's nearest corner. It is empty if the mesh has none.
    skin: Vec<([u16; 4], [f32; 4])>,
}

impl Surface {
    pub fn of(mesh: &Mesh) -> Result<Self, &'static str> {
        use VertexAttributeValues::{Float32x2, Float32x3, Float32x4, Uint16x4};

        let indices = mesh
            .try_indices_option()
            .map_err(|_| "the mesh of its `ParticleSource` needs `RenderAssetUsages::MAIN_WORLD`")?;
        let attribute = |id| mesh.try_attribute_option(id).ok().flatten();
        let positions = attribute(Mesh::ATTRIBUTE_POSITION)
            .and_then(VertexAttributeValues::as_float3)
            .unwrap_or_default();
        let indices: Vec<usize> =
            indices.map_or_else(|| (0..positions.len()).collect(), |indices| indices.iter().collect());
        let all: Vec<[usize; 3]> = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => indices.as_chunks().0.into(),
            PrimitiveTopology::TriangleStrip => {
                indices.windows(3).map(|corners| [corners[0], corners[1], corners[2]]).collect()
            }
            _ => Vec::new(),
        };
        // Each triangle that has an area, with its normal and the area of all up to its end.
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for corners in
            all.into_iter().filter(|corners| corners.iter().all(|&corner| corner < positions.len()))
        {
            let [a, b, c] = corners.map(|corner| Vec3::from(positions[corner]).as_dvec3());
            let normal = (b - a).cross(c - a);
            if normal.length().is_normal() {
                area += normal.length();
                triangles.push((corners, normal.normalize().as_vec3(), area));
            }
        }
        let mut surface = Self { points: Vec::new(), skin: Vec::new() };
        for index in (0..POINTS).map(|index| index as f64 + 0.5) {
            let chosen = triangles.partition_point(|&(.., end)| end < area * index / POINTS as f64);
            let &(corners, flat, _) =
                triangles.get(chosen).ok_or("the mesh of its `ParticleSource` has no triangles")?;
            let square = (STEPS * index).fract().as_vec2();
            let folded = if square.element_sum() > 1.0 { 1.0 - square } else { square };
            let weights = folded.extend(1.0 - folded.element_sum());
            let mut point =
                SourcePoint::from(blend(positions, corners, weights).unwrap_or_default().truncate());
            let normal = match attribute(Mesh::ATTRIBUTE_NORMAL) {
                Some(Float32x3(normals)) => blend(normals, corners, weights),
                _ => None,
            };
            point.normal = normal.and_then(|normal| normal.truncate().try_normalize()).unwrap_or(flat);
            if let Some(Float32x2(uvs)) = attribute(Mesh::ATTRIBUTE_UV_0)
                && let Some(uv) = blend(uvs, corners, weights)
            {
                point.uv = Vec2::new(uv.x, 1.0 - uv.y);
            }
            if let Some(Float32x4(colors)) = attribute(Mesh::ATTRIBUTE_COLOR)
                && let Some(color) = blend(colors, corners, weights)
            {
                point.color = Srgba::from(LinearRgba::from_vec4(color)).to_f32_array();
            }
            if let (Some(Uint16x4(joints)), Some(Float32x4(shares))) =
                (attribute(Mesh::ATTRIBUTE_JOINT_INDEX), attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT))
            {
                let nearest = corners[weights.max_position()];
                surface
                    .skin
                    .push(joints.get(nearest).copied().zip(shares.get(nearest).copied()).unwrap_or_default());
            }
            surface.points.push(point);
        }
        Ok(surface)
    }

    pub fn points(&self) -> &[SourcePoint] {
        &self.points
    }

    /// Its points as some `joints` move them, in `room`.
    pub fn posed<'a>(&self, joints: &[Mat4], room: &'a mut Vec<SourcePoint>) -> &'a [SourcePoint] {
        room.clone_from(&self.points);
        for (point, (indices, shares)) in room.iter_mut().zip(&self.skin) {
            let parts = indices
                .iter()
                .zip(shares)
                .filter_map(|(&index, &share)| Some(*joints.get(usize::from(index))? * share));
            let matrix: Mat4 = parts.sum();
            point.position = (matrix * point.position.extend(1.0)).truncate();
            point.normal = (matrix * point.normal.extend(0.0)).truncate().normalize_or(point.normal);
        }
        room
    }
}

/// The weighted mean of an attribute at a triangle's corners, with 0 for the parts that it lacks.
fn blend<const N: usize>(values: &[[f32; N]], corners: [usize; 3], weights: Vec3) -> Option<Vec4> {
    let widened = |value: &[f32; N]| {
        Vec4::from_array(std::array::from_fn(|part| value.get(part).copied().unwrap_or(0.0)))
    };
    corners
        .into_iter()
        .zip(weights.to_array())
        .map(|(corner, weight)| Some(widened(values.get(corner)?) * weight))
        .sum()
}
