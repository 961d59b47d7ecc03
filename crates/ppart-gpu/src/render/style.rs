//! How one emitter's particles are drawn.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use ppart_asset::{Align, Blend, Bounds, Choice, Outline, RenderMode, SizeUnit};
use ppart_sim::Emitter;

/// `Style` in `common.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Style {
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
    pub fn of(emitter: &Emitter) -> Self {
        let (facts, trail_points) =
            (emitter.behavior().facts(), emitter.behavior().facts().timing.trail_points);
        Self {
            blend: facts.look.blend,
            has_velocity: emitter.behavior().side_vectors() > trail_points,
            trail_points,
            has_core: facts.look.core.is_some(),
            is_points: !facts.two_d && emitter.settings().render_mode == RenderMode::Point,
        }
    }

    /// The bytes of side vectors for each particle.
    pub fn side_bytes(self) -> u64 {
        12 * (u64::from(self.has_velocity) + self.trail_points as u64)
    }
}

impl Style {
    pub fn of(emitter: &Emitter, kind: Kind) -> Self {
        let (facts, settings) = (emitter.behavior().facts(), emitter.settings());
        let (look, clip) = (&facts.look, settings.bounds.filter(|_| settings.clip));
        // In the order of their bits in the shader.
        let flags = [
            facts.two_d,
            look.size_unit == SizeUnit::World,
            emitter.is_mirrored(),
            kind.is_points,
            kind.has_velocity && look.align == Align::Velocity,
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
            lift: if facts.two_d { emitter.transform().position.z } else { 0.0 },
        }
    }
}
