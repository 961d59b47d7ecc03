//! Vectors whose parts are left out where they would be zero.

use std::array;

use ppart_ir::{Builder, Optional, Term, Value, When};

pub(super) type Sparse = [Term; 3];

/// A vector whose parts every emitter has.
pub(super) fn always(parts: [Option<Value>; 3]) -> Sparse {
    only(When::Always, parts)
}

/// A vector whose parts some emitters have.
pub(super) fn only(when: When, parts: [Option<Value>; 3]) -> Sparse {
    parts.map(|part| Some(Optional { value: part?, when }))
}

/// `yes` for some emitters, and `no` for the rest.
pub(super) fn choose(b: &Builder, when: When, yes: Sparse, no: Sparse) -> Sparse {
    array::from_fn(|axis| b.choose_term(when, yes[axis], no[axis]))
}

pub(super) fn sum(b: &Builder, left: Sparse, right: Sparse) -> Sparse {
    array::from_fn(|axis| b.sum(left[axis], right[axis]))
}

/// Changes each part that is there.
pub(super) fn map(vector: Sparse, change: impl Fn(Value) -> Value) -> Sparse {
    vector.map(|part| Some(part?.map(&change)))
}

pub(super) fn dense(b: &Builder, vector: Sparse) -> [Value; 3] {
    vector.map(|part| b.or_zero(part))
}
