//! What numbers a value can take.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::{MAX_OPERANDS, Op, Type};

/// Bounds on a value. Rounding keeps order, so they can be worked out in `f32` too. A condition counts as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least number. It is above `high` where there is none.
    pub low: f32,
    /// The greatest.
    pub high: f32,
    /// Whether it can be NaN as well.
    pub nan: bool,
}

impl Range {
    /// Nothing is known.
    pub const ANY: Self = Self { nan: true, ..Self::new(f32::NEG_INFINITY, f32::INFINITY) };
    /// Any finite number.
    pub const FINITE: Self = Self::new(f32::MIN, f32::MAX);
    /// No value at all.
    pub const EMPTY: Self = Self::new(f32::INFINITY, f32::NEG_INFINITY);
    /// From 0 to 1.
    pub const UNIT: Self = Self::new(0.0, 1.0);
    /// From -1 to 1.
    pub const SIGNED_UNIT: Self = Self::new(-1.0, 1.0);
    /// Any `u32`.
    pub const WHOLE: Self = Self::new(0.0, u32::MAX as f32);

    /// From `low` to `high`, both included.
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high, nan: false }
    }

    /// One value.
    pub fn only(value: f32) -> Self {
        if value.is_nan() { Self { nan: true, ..Self::EMPTY } } else { Self::new(value, value) }
    }

    pub(crate) fn of_constant(ty: Type, bits: u32) -> Self {
        Self::only(match ty {
            Type::F32 => f32::from_bits(bits),
            Type::U32 => bits as f32,
            Type::Bool => f32::from(bits != 0),
        })
    }

    /// The least range that holds both.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), nan: self.nan || other.nan }
    }

    /// Whether it has no number in it.
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it has this number in it.
    pub fn contains(self, number: f32) -> bool {
        self.low <= number && number <= self.high
    }

    /// Whether it has neither NaN nor an infinity in it.
    pub fn is_finite(self) -> bool {
        !self.nan && !self.has_infinity()
    }

    fn has_infinity(self) -> bool {
        self.magnitude() == f32::INFINITY
    }

    /// How far from zero it gets.
    pub fn magnitude(self) -> f32 {
        if self.is_empty() { 0.0 } else { self.low.abs().max(self.high.abs()) }
    }

    /// The same, with `slack` more on each side.
    #[must_use]
    pub fn widened(self, slack: f32) -> Self {
        match slack.is_finite() {
            _ if self.is_empty() => self,
            true => Self { low: self.low - slack, high: self.high + slack, ..self },
            false => Self { nan: self.nan, ..Self::ANY },
        }
    }

    /// The same, held between the ends of `limits`.
    pub(crate) fn within(self, limits: Self) -> Self {
        if self.is_empty() || limits.is_empty() {
            return self;
        }
        Self {
            low: self.low.clamp(limits.low, limits.high),
            high: self.high.clamp(limits.low, limits.high),
            ..self
        }
    }

    /// The range of an operation on two values.
    pub fn of_pair(op: Op, a: Self, b: Self) -> Self {
        Self::of(op, [a, b, a, a])
    }

    /// The range of an operation's result. Places past its arity repeat the first operand.
    /// For `exp`, `log` and `pow`, it may be out by their own error.
    pub(crate) fn of(op: Op, [a, b, c, _]: [Self; MAX_OPERANDS]) -> Self {
        let (is_nan, is_empty) = (a.nan || b.nan, a.is_empty() || b.is_empty());
        let or_nan = |range: Self, nan: bool| Self { nan: range.nan || nan || is_nan, ..range };
        // Enough for an operation that only rises or only falls in each operand.
        let corners = |a: Self, b: Self| {
            let at =
                |(a, b): (f32, f32)| Self::only(f32::from_bits(op.evaluate([a, b, a, a].map(f32::to_bits))));
            let pairs = [(a.low, b.low), (a.high, b.high), (a.low, b.high), (a.high, b.low)];
            let count = if is_empty { 0 } else { 2 * op.operands().len() };
            pairs[..count].iter().copied().map(at).fold(Self::EMPTY, Self::or)
        };
        let truth = |always: bool, never: bool| Self::new(f32::from(always && !is_nan), f32::from(!never));
        let if_so = |condition: bool, range: Self| if condition { range } else { Self::EMPTY };
        let from_zero = Self::new(0.0, f32::INFINITY);
        match op {
            Op::Add | Op::Sub | Op::Neg | Op::Floor | Op::Exp => or_nan(corners(a, b), false),
            Op::Mul => {
                let has_zero = !is_empty && (a.contains(0.0) || b.contains(0.0));
                or_nan(corners(a, b).or(if_so(has_zero, Self::only(0.0))), has_zero && a.or(b).has_infinity())
            }
            Op::Div if b.contains(0.0) => {
                Self { nan: is_nan || a.contains(0.0) || a.has_infinity(), ..Self::ANY }
            }
            Op::Div => or_nan(corners(a, b).or(if_so(b.has_infinity(), Self::only(0.0))), false),
            Op::Sqrt | Op::Log => or_nan(if_so(a.high >= 0.0, corners(a.within(from_zero), a)), a.low < 0.0),
            Op::Min | Op::Max => {
                Self { nan: a.nan && b.nan, ..corners(a, b).or(if_so(a.nan, b)).or(if_so(b.nan, a)) }
            }
            Op::Abs => or_nan(if_so(!is_empty, Self::new(a.low.max(-a.high).max(0.0), a.magnitude())), false),
            Op::Pow => {
                let is_whole = b.low == b.high && b.low.fract() == 0.0;
                let size = corners(Self::of_pair(Op::Abs, a, a), b);
                let flipped = Self { low: -size.high, high: -size.low, ..size };
                let is_even = is_whole && b.low % 2.0 == 0.0;
                let may_be_odd = !is_even && (is_whole || b.low != b.high);
                // Zero may have either sign.
                let may_flip = may_be_odd && (a.low < 0.0 || a.low == 0.0 && b.low < 0.0);
                let range = size.or(if_so(may_flip, flipped)).or(if_so(is_nan, Self::only(1.0)));
                or_nan(range, a.low < 0.0 && !is_whole)
            }
            Op::Sin | Op::Cos => or_nan(if_so(!is_empty, a.wave(op)), a.has_infinity()),
            Op::Atan2 => or_nan(Self::new(-PI as f32, PI as f32), a.or(b).has_infinity()),
            Op::Hash => or_nan(Self::UNIT, a.has_infinity()),
            Op::Draw2d | Op::Draw3d => Self::UNIT,
            Op::Within => a.within(Self::new(b.low, c.high)),
            Op::Less => truth(a.high < b.low, a.low >= b.high),
            Op::LessOrEqual => truth(a.high <= b.low, a.low > b.high),
            Op::Equal => truth(a.low == b.high && a.high == b.low, a.low > b.high || a.high < b.low),
            Op::Not => Self::new(1.0 - a.high, 1.0 - a.low),
            Op::Both => Self::new(a.low.min(b.low), a.high.min(b.high)),
            Op::Either => Self::new(a.low.max(b.low), a.high.max(b.high)),
            Op::Select => if_so(a.high > 0.0, b).or(if_so(a.low < 1.0, c)),
            Op::And => Self::new(0.0, a.high.min(b.high)),
            Op::ToFloat => a,
            Op::ToWhole | Op::Scramble | Op::IntAdd | Op::IntMul | Op::Xor | Op::PackColor => Self::WHOLE,
        }
    }

    /// The sine or the cosine of these angles.
    fn wave(self, op: Op) -> Self {
        if self.magnitude() > 1e5 {
            return Self::SIGNED_UNIT;
        }
        let at = |angle: f32| Self::only(f32::from_bits(op.evaluate([angle.to_bits(); MAX_OPERANDS])));
        let passes = |angle: f64| {
            let [low, high] = [self.low, self.high].map(|end| (f64::from(end) - angle) / TAU);
            low.ceil() <= high
        };
        let crest = if op == Op::Sin { FRAC_PI_2 } else { 0.0 };
        let ends = at(self.low).or(at(self.high)).widened(if self.low == self.high { 0.0 } else { 2e-6 });
        Self::new(
            if passes(crest + PI) { -1.0 } else { ends.low.max(-1.0) },
            if passes(crest) { 1.0 } else { ends.high.min(1.0) },
        )
    }
}
