//! What version 1 has of a profile beside its program.

use std::path::PathBuf;

use ppart_ir::Feature;
use serde::Deserialize;

use super::convert;

same_names!(Blend for crate::Blend: Alpha, Add, Screen, Multiply);
same_names!(Outline for crate::Outline: Square, Circle, Soft);
same_names!(SizeUnit for crate::SizeUnit: Pixels, World);
same_names!(Align for crate::Align: View, Velocity);

#[derive(Deserialize)]
pub(super) struct Facts {
    timing: Timing,
    features: Features,
    two_d: bool,
    look: Look,
    params: Vec<Param>,
}

impl From<Facts> for crate::Facts {
    fn from(wire: Facts) -> Self {
        Self {
            timing: wire.timing.into(),
            texels: Default::default(),
            sources: Vec::new(),
            features: wire.features.into(),
            two_d: wire.two_d,
            has_source: false,
            follows_scale: false,
            look: wire.look.into(),
            params: convert(wire.params),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Timing {
    lifetime_min: f32,
    lifetime_max: f32,
    delay_max: f32,
    tick_rate: f32,
    trail_ticks: u32,
    trail_points: usize,
    recycles: bool,
}

impl From<Timing> for ppart_ir::Timing {
    fn from(wire: Timing) -> Self {
        Self {
            lifetime_min: wire.lifetime_min,
            lifetime_max: wire.lifetime_max,
            delay_max: wire.delay_max,
            tick_rate: wire.tick_rate,
            trail_ticks: wire.trail_ticks,
            trail_points: wire.trail_points,
            recycles: wire.recycles,
        }
    }
}

/// Whether each of [`Features::ORDER`] is on.
#[derive(Deserialize)]
pub(super) struct Features([bool; 7]);

impl Features {
    const ORDER: [Feature; 7] = [
        Feature::Local,
        Feature::Gravity,
        Feature::Inherits,
        Feature::Bounded,
        Feature::Watched,
        Feature::Editable,
        Feature::Triggered,
    ];
}

impl From<Features> for ppart_ir::Features {
    fn from(Features(flags): Features) -> Self {
        Features::ORDER
            .into_iter()
            .zip(flags)
            .filter_map(|(feature, is_on)| is_on.then_some(feature))
            .collect()
    }
}

#[derive(Deserialize)]
struct Look {
    blend: Blend,
    shape: Outline,
    images: Vec<PathBuf>,
    /// Each one's image and rectangle.
    frames: Vec<(usize, [f32; 4])>,
    anchor: [f32; 2],
    core: Option<[f32; 4]>,
    core_scale: f32,
    size_unit: SizeUnit,
    align: Align,
    trail: f32,
    emissive: [f32; 3],
}

impl From<Look> for crate::Look {
    fn from(wire: Look) -> Self {
        Self {
            blend: wire.blend.into(),
            shape: wire.shape.into(),
            images: wire.images,
            frames: wire
                .frames
                .into_iter()
                .map(|(image, rect)| crate::SpriteFrame::new(image, rect))
                .collect(),
            anchor: wire.anchor,
            core: wire.core,
            core_scale: wire.core_scale,
            size_unit: wire.size_unit.into(),
            align: wire.align.into(),
            trail: wire.trail,
            emissive: wire.emissive,
            ..Self::default()
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Param {
    name: String,
    slot: usize,
    default: Vec<f32>,
    range: Option<[f32; 2]>,
}

impl From<Param> for crate::Param {
    fn from(wire: Param) -> Self {
        Self::new(&wire.name, wire.slot, wire.default, wire.range)
    }
}
