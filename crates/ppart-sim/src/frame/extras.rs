//! One particle's extras, by name.

use glam::Vec3;

use super::Frame;

/// What one particle has beside its instance. Whatever its look has no numbers for is the look's own value, or else zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleExtras<'a> {
    /// How it lies; see [`Extras::axes`](ppart_asset::Extras::axes).
    pub axes: [Vec3; 3],
    /// What is added to its red, green and blue.
    pub emissive: Vec3,
    /// The factor on that sum.
    pub intensity: f32,
    /// The share of the next cell in its image.
    pub frame_blend: f32,
    /// What it hands to the look's `paint`.
    pub paint: &'a [f32],
}

impl<'a> Frame<'a> {
    /// The extras of the instance at `index`.
    #[inline]
    pub fn extras(&self, index: usize) -> ParticleExtras<'a> {
        let (look, stride) = (self.style.look, self.style.look.extras.stride());
        let own = self.channels.extras.get(index * stride..(index + 1) * stride).unwrap_or_default();
        let [axes, emissive, intensity, frame_blend, paint] =
            look.extras.ranges().map(|range| own.get(range).unwrap_or_default());
        ParticleExtras {
            axes: [0, 1, 2].map(|axis| {
                axes.as_chunks().0.get(axis).map_or(Vec3::ZERO, |&parts: &[f32; 3]| parts.into())
            }),
            emissive: (*emissive.first_chunk().unwrap_or(&look.emissive)).into(),
            intensity: *intensity.first().unwrap_or(&look.intensity),
            frame_blend: *frame_blend.first().unwrap_or(&0.0),
            paint,
        }
    }
}
