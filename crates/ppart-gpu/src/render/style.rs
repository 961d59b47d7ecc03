//! A frame's style, in the forms that the shaders and the pipelines take.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use ppart_asset::{Align, Blend, Bounds, Choice, Dimension, Extras, Filter, Outline, SizeUnit};
use ppart_sim::Style;

/// `Style` in `common.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StyleUniform {
    core: [f32; 4],
    emissive: [f32; 3],
    shape: u32,
    clip_min: [f32; 3],
    flags: u32,
    clip_max: [f32; 3],
    frames: u32,
    anchor: [f32; 2],
    core_scale: f32,
    lift: f32,
    intensity: f32,
    soft_depth: f32,
    padding: [f32; 2],
}

/// What a particle's body is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Sprite,
    /// A quad that lies in the world.
    Card,
    Ribbon,
    Mesh,
}

/// One thing that is drawn for each particle. They go on in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Trail,
    Body,
    Core,
}

/// What a pipeline has to know of a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub form: Form,
    pub blend: Blend,
    pub extras: Extras,
    pub has_velocity: bool,
    pub trail_points: usize,
    /// Its body shows a cell of an image, which `paint` does not.
    pub has_image: bool,
    pub has_core: bool,
    pub is_points: bool,
    pub is_lit: bool,
    pub is_soft: bool,
    pub writes_depth: bool,
}

impl Kind {
    /// The numbers that each vertex of a ribbon has after its extras.
    pub const JOINT: usize = 8;

    pub fn of(style: &Style<'_>) -> Self {
        let look = style.look;
        Self {
            form: match () {
                _ if style.points => Form::Sprite,
                _ if look.mesh.is_some() => Form::Mesh,
                _ if look.ribbon => Form::Ribbon,
                _ if look.is_oriented() || look.align == Align::Upright => Form::Card,
                _ => Form::Sprite,
            },
            blend: look.blend,
            extras: look.extras,
            has_velocity: style.has_velocity,
            trail_points: style.trail_points,
            has_image: !look.frames.is_empty() && look.paint.is_none() && !style.points,
            has_core: look.core.is_some(),
            is_points: style.points,
            is_lit: look.lit,
            is_soft: look.soft_depth > 0.0,
            writes_depth: style.writes_depth(),
        }
    }

    /// Where a particle's extras start among its side numbers, and where what follows them does. Any velocity is first.
    pub fn side_starts(self) -> [usize; 2] {
        let first = 3 * usize::from(self.has_velocity);
        [first, first + self.extras.stride()]
    }

    /// The bytes of side numbers for each particle, or for each vertex of a ribbon.
    pub fn side_bytes(self) -> u64 {
        4 * (self.side_starts()[1]
            + if self.form == Form::Ribbon { Self::JOINT } else { 3 * self.trail_points }) as u64
    }

    pub fn marks(self) -> impl Iterator<Item = Mark> {
        let is_whole = !self.is_points && self.form != Form::Ribbon;
        let marks = [
            (Mark::Trail, is_whole && self.trail_points > 0),
            (Mark::Body, true),
            (Mark::Core, is_whole && self.has_core),
        ];
        marks.into_iter().filter_map(|(mark, is_drawn)| is_drawn.then_some(mark))
    }

    pub fn blend_of(self, mark: Mark) -> Blend {
        match (mark, self.blend) {
            (Mark::Core, _) | (Mark::Trail, Blend::Opaque) => Blend::Alpha,
            (_, blend) => blend,
        }
    }
}

impl StyleUniform {
    pub fn of(style: &Style<'_>) -> Self {
        let Style { look, clip, .. } = *style;
        // In the order of their bits in the shader.
        let flags = [
            style.dimension == Dimension::Two,
            look.size_unit == SizeUnit::World,
            style.mirrored,
            style.points,
            style.has_velocity,
            clip.is_some(),
            look.filter == Filter::Nearest,
        ];
        // A shader need not know infinities.
        let Bounds { min, max } = clip.unwrap_or_default();
        let [clip_min, clip_max] =
            [min, max].map(|corner| corner.clamp(Vec3::splat(-1e18), Vec3::splat(1e18)).into());
        Self {
            core: look.core.unwrap_or_default(),
            emissive: look.emissive,
            shape: Outline::ALL.iter().position(|&shape| shape == look.shape).unwrap_or(0) as u32,
            clip_min,
            flags: flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)),
            clip_max,
            frames: look.frames.len() as u32,
            anchor: look.anchor,
            core_scale: look.core_scale.abs(),
            lift: style.z,
            intensity: look.intensity,
            soft_depth: look.soft_depth,
            padding: [0.0; 2],
        }
    }
}
