//! The points that a game supplies for a profile's `source`.

use ppart_asset::SourcePoint;

use crate::error::EmitterError;

/// Kernels read them as further params. So this is a copy of the emitter's params, and then the points from
/// [`SourcePoint::COUNT_SLOT`] on. It is empty while the game has supplied none.
#[derive(Debug, Default, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Points(Vec<f32>);

impl Points {
    pub fn check(points: &[SourcePoint]) -> Result<(), EmitterError> {
        let reason = if points.len() > SourcePoint::MAX {
            "an emitter takes at most 65536 source points"
        } else if !points.iter().flat_map(SourcePoint::numbers).all(f32::is_finite) {
            "every number of a source point must be finite"
        } else {
            return Ok(());
        };
        Err(EmitterError::BadSetting { reason })
    }

    pub fn set(&mut self, points: &[SourcePoint], params: &[f32]) {
        self.0.clear();
        if !points.is_empty() {
            self.0.resize(SourcePoint::COUNT_SLOT, 0.0);
            self.0.push(points.len() as f32);
            self.0.extend(points.iter().flat_map(SourcePoint::numbers));
            self.set_params(params);
        }
    }

    /// Brings the copy up to date.
    pub fn set_params(&mut self, params: &[f32]) {
        if let Some(slots) = self.0.get_mut(..SourcePoint::COUNT_SLOT) {
            let (given, rest) = slots.split_at_mut(params.len());
            given.copy_from_slice(params);
            rest.fill(0.0);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the kernels of an emitter with these `params` read.
    #[inline]
    pub fn or<'a>(&'a self, params: &'a [f32]) -> &'a [f32] {
        if self.0.is_empty() { params } else { &self.0 }
    }
}
