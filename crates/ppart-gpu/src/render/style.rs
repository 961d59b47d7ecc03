//! A frame's style, in the forms that the shaders and the pipelines take.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use ppart_asset::{Blend, Bounds, Choice, Dimension, Outline, SizeUnit};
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
}

/// What a pipeline has to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub blend: Blend,
    pub has_velocity: bool,
    pub trail_points: usize,
    pub has_core: bool,
    pub is_points: bool,
}

impl Kind {
    pub fn of(style: &Style<'_>) -> Self {
        Self {
            blend: style.look.blend,
            has_velocity: style.has_velocity,
            trail_points: style.trail_points,
            has_core: style.look.core.is_some(),
            is_points: style.points,
        }
    }

    /// The bytes of side vectors for each particle.
    pub fn side_bytes(self) -> u64 {
        12 * (u64::from(self.has_velocity) + self.trail_points as u64)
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
            look.blend == Blend::Screen || look.blend == Blend::Multiply,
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
        }
    }
}
