//! What numbers a value can take.

use crate::{MAX_OPERANDS, Op};

/// Bounds on an `f32`, apart from its being NaN. Rounding keeps order, so they can be worked out in `f32` too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Range {
    pub low: f32,
    pub high: f32,
}

impl Range {
    /// Nothing is known.
    pub const ANY: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);
    /// From 0 to 1.
    pub const UNIT: Self = Self::new(0.0, 1.0);
    /// From -1 to 1.
    pub const SIGNED_UNIT: Self = Self::new(-1.0, 1.0);

    /// From `low` to `high`, both included.
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    /// The least range that holds all of `values`.
    pub(crate) fn around(values: &[f32]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::ANY;
        }
        let widen = |range: Self, &value: &f32| Self::new(range.low.min(value), range.high.max(value));
        values.iter().fold(Self::new(f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    /// The range of an operation's result.
    pub(crate) fn of(op: Op, [a, b, c, _]: [Self; MAX_OPERANDS]) -> Self {
        let at = |a: f32, b: f32| f32::from_bits(op.evaluate([a, b, a, a].map(f32::to_bits)));
        // Enough for an operation that only rises or only falls in each operand.
        let corners =
            || Self::around(&[at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)]);
        match op {
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Neg
            | Op::Floor
            | Op::Sqrt
            | Op::Min
            | Op::Max
            | Op::Exp
            | Op::Log => corners(),
            Op::Div if b.low > 0.0 || b.high < 0.0 => corners(),
            Op::Pow if a.low >= 0.0 => corners(),
            Op::Abs => Self::new(a.low.max(-a.high).max(0.0), a.high.max(-a.low)),
            Op::Select => Self::around(&[b.low, b.high, c.low, c.high]),
            Op::Sin | Op::Cos => Self::SIGNED_UNIT,
            Op::Hash | Op::Draw2d | Op::Draw3d => Self::UNIT,
            Op::Atan2 => Self::new(-std::f32::consts::PI, std::f32::consts::PI),
            _ => Self::ANY,
        }
    }
}
