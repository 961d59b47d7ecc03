//! Puts together the WGSL for one pipeline, and the vertex attributes that it reads.

use ppart_asset::Blend;
use ppart_ir::Paint;
use wgpu::{VertexAttribute, VertexFormat, vertex_attr_array};

use super::{
    style::{Form, Kind, Mark},
    varyings,
};

/// The points of a trail that the shader takes. A shorter one repeats its last.
pub(super) const TRAIL_POINTS: usize = 7;

/// One thing to draw, on one sort of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub kind: Kind,
    pub mark: Mark,
    /// Whether the scene's depth is multisampled, if it is read.
    pub scene_depth: Option<bool>,
}

impl Variant {
    /// Its entry points are `place` and `fill`. Whatever it does not use is turned off by a constant.
    pub fn text(self, paint: Option<&Paint>) -> String {
        let Self { kind, mark, scene_depth } = self;
        let (blend, paint) = (kind.blend_of(mark), paint.filter(|_| mark == Mark::Body && !kind.is_points));
        let switches = [
            ("IS_SPRITE", kind.form == Form::Sprite),
            ("IS_RIBBON", kind.form == Form::Ribbon),
            ("IS_MESH", kind.form == Form::Mesh && mark == Mark::Body),
            ("IS_CORE", mark == Mark::Core),
            ("IS_LIT", kind.is_lit && mark != Mark::Core),
            ("IS_SOFT", scene_depth.is_some()),
            ("IS_PAINTED", paint.is_some()),
            ("IS_OPAQUE", blend == Blend::Opaque),
            ("COVERS", matches!(blend, Blend::Alpha | Blend::Opaque)),
            ("STOPS_AT_WHITE", matches!(blend, Blend::Screen | Blend::Multiply)),
            ("HAS_IMAGE", kind.has_image && mark == Mark::Body),
            ("HAS_AXES", kind.extras.axes > 0),
            ("HAS_EMISSIVE", kind.extras.emissive),
            ("HAS_INTENSITY", kind.extras.intensity),
            ("HAS_FRAME_BLEND", kind.extras.frame_blend),
        ];
        let mut text: String = switches.map(|(name, is_on)| format!("const {name} = {is_on};\n")).concat();
        text += &varyings::declarations(kind, mark);
        text += concat!(include_str!("wgsl/common.wgsl"), include_str!("wgsl/shade.wgsl"));
        text += &match scene_depth {
            None => "fn scene_depth(pixel: vec2<i32>) -> f32 { return 0.0; }\n".into(),
            Some(false) => include_str!("wgsl/depth.wgsl").into(),
            Some(true) => String::from(
                "@group(2) @binding(0) var depths: texture_multisampled_2d<f32>;\n\
                 fn scene_depth(pixel: vec2<i32>) -> f32 { return textureLoad(depths, pixel, 0).x; }\n",
            ),
        };
        if mark == Mark::Trail {
            return format!(
                "{text}const TRAIL_POINTS = {}u;\n{}",
                kind.trail_points,
                include_str!("wgsl/trail.wgsl")
            );
        }
        text += include_str!("wgsl/body.wgsl");
        text += include_str!("wgsl/images.wgsl");
        text += match kind.form {
            Form::Sprite => include_str!("wgsl/sprite.wgsl"),
            Form::Card => include_str!("wgsl/card.wgsl"),
            Form::Ribbon => include_str!("wgsl/ribbon.wgsl"),
            Form::Mesh => include_str!("wgsl/mesh.wgsl"),
        };
        let blank = || {
            "fn paint(uv: vec2<f32>, handed: mat4x4<f32>, footprint: vec2<f32>) -> vec4<f32> { return vec4(1.0); }".into()
        };
        text + &paint.map_or_else(blank, ppart_wgsl::paint)
    }

    /// The attributes in the instances, in the side numbers and in a mesh's vertices.
    pub fn attributes(self) -> [Vec<VertexAttribute>; 3] {
        let Self { kind, mark, .. } = self;
        let [first_extra, after_extras] = kind.side_starts();
        let [axes, emissive, intensity, frame_blend, paint] =
            kind.extras.ranges().map(|range| first_extra + range.start..first_extra + range.end);
        let piece = |all: &std::ops::Range<usize>, size: usize, index: usize| {
            all.start + size * index..all.end.min(all.start + size * (index + 1))
        };

        // The side numbers at each location from 4 on.
        let mut wanted = vec![emissive, intensity];
        if mark == Mark::Trail {
            let points = after_extras..after_extras + 3 * kind.trail_points;
            wanted.extend((0..TRAIL_POINTS).map(|point| piece(&points, 3, point.min(kind.trail_points - 1))));
        } else {
            let vectors = if kind.has_velocity { 0..3 } else { axes };
            let joint = after_extras..after_extras + if kind.form == Form::Ribbon { Kind::JOINT } else { 0 };
            wanted.push(frame_blend);
            for (all, size, count) in
                [(vectors, 3, 3), (paint, 4, 4), (joint, 4, if kind.form == Form::Mesh { 0 } else { 2 })]
            {
                wanted.extend((0..count).map(|index| piece(&all, size, index)));
            }
        }

        let mut own = vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Uint32].to_vec();
        let mut sides = Vec::new();
        for (shader_location, numbers) in (4..).zip(wanted) {
            use VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
            match numbers.len().checked_sub(1) {
                Some(last) => sides.push(VertexAttribute {
                    format: [Float32, Float32x2, Float32x3, Float32x4][last],
                    offset: 4 * numbers.start as u64,
                    shader_location,
                }),
                // The shader has the input either way, and ignores this one.
                None => own.push(VertexAttribute { format: Float32, offset: 0, shader_location }),
            }
        }
        let is_mesh = kind.form == Form::Mesh && mark == Mark::Body;
        [
            own,
            sides,
            if is_mesh { vertex_attr_array![14 => Float32x4, 15 => Float32x4].to_vec() } else { Vec::new() },
        ]
    }
}
