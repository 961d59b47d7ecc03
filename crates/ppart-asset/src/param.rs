//! Named params.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// A `param` that a file declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its first slot in `params`.
    pub slot: usize,
    /// One number for each slot that it takes.
    pub default: Vec<f32>,
    /// The ends of its declared range.
    pub range: Option<[f32; 2]>,
}

impl Param {
    /// The most slots that a file's `param`s may take.
    pub const MAX_SLOTS: usize = 256;

    /// The default of each slot that a file's `params` take, in the order of the slots.
    pub fn defaults(params: &[Self]) -> impl Iterator<Item = f32> {
        params.iter().flat_map(|param| param.default.iter().copied())
    }

    /// A param that takes one slot for each number of its `default`, from `slot` on.
    pub fn new(name: &str, slot: usize, default: Vec<f32>, range: Option<[f32; 2]>) -> Self {
        Self { name: name.into(), slot, default, range }
    }

    /// What each of its slots gets when it is set to `parts`, or `None` if it cannot be set to that many.
    ///
    /// One number spreads over all the slots, a vector may leave out a z of 0 or an alpha of 1, and a colour may have an
    /// alpha that is not wanted. `constant` makes a part that was left out; for plain numbers it is `|number| number`.
    pub fn fit<T: Copy>(&self, parts: &[T], constant: impl Fn(f32) -> T) -> Option<impl Iterator<Item = T>> {
        let wanted = self.default.len();
        let last = match (parts.len(), wanted) {
            (1, _) => parts[0],
            (2, 3) => constant(0.0),
            (3, 4) => constant(1.0),
            (given, _) if given == wanted || (given, wanted) == (4, 3) => parts[0],
            _ => return None,
        };
        Some((0..wanted).map(move |part| parts.get(part).copied().unwrap_or(last)))
    }
}

/// What a named param is set to. An `f32`, a glam vector, or an array of two to four `f32`s converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParamValue {
    parts: [f32; 4],
    len: usize,
}

impl ParamValue {
    /// The value with these parts, if there are from one to four.
    pub fn from_slice(parts: &[f32]) -> Option<Self> {
        let padded = std::array::from_fn(|part| parts.get(part).copied().unwrap_or(0.0));
        (1..=4).contains(&parts.len()).then_some(Self { parts: padded, len: parts.len() })
    }

    /// Its numbers.
    pub fn parts(&self) -> &[f32] {
        &self.parts[..self.len]
    }
}

impl From<f32> for ParamValue {
    fn from(value: f32) -> Self {
        Self { parts: [value, 0.0, 0.0, 0.0], len: 1 }
    }
}

macro_rules! from_vectors {
    ($($vector:ty, $len:literal;)+) => {$(
        impl From<[f32; $len]> for ParamValue {
            fn from(value: [f32; $len]) -> Self {
                Self { parts: std::array::from_fn(|part| value.get(part).copied().unwrap_or(0.0)), len: $len }
            }
        }

        impl From<$vector> for ParamValue {
            fn from(value: $vector) -> Self {
                value.to_array().into()
            }
        }
    )+};
}

from_vectors!(Vec2, 2; Vec3, 3; Vec4, 4;);
