//! Arithmetic on values with the usual operators. A term that is the constant zero is left out, so a floor costs less than
//! a slope, and 2D less than 3D.

use std::{array, ops};

use ppart_ir::{Builder, Op, Value};

/// A number or a condition in the graph that is being built.
#[derive(Clone, Copy)]
pub(crate) struct Num<'a> {
    b: &'a Builder,
    pub value: Value,
}

#[derive(Clone, Copy)]
pub(crate) struct Vector<'a>(pub [Num<'a>; 3]);

impl<'a> Num<'a> {
    pub fn new(b: &'a Builder, value: Value) -> Self {
        Self { b, value }
    }

    pub fn constant(b: &'a Builder, number: f32) -> Self {
        Self::new(b, b.float(number))
    }

    /// A constant in the same graph.
    pub fn lift(self, number: f32) -> Self {
        Self::constant(self.b, number)
    }

    pub fn known(self) -> Option<f32> {
        self.b.constant(self.value)
    }

    pub fn is_zero(self) -> bool {
        self.known() == Some(0.0)
    }

    pub fn unary(self, op: Op) -> Self {
        Self::new(self.b, self.b.unary(op, self.value))
    }

    pub fn binary(self, op: Op, other: Self) -> Self {
        Self::new(self.b, self.b.op(op, &[self.value, other.value]))
    }

    pub fn abs(self) -> Self {
        self.unary(Op::Abs)
    }

    /// The square root, or 0 below zero.
    pub fn root(self) -> Self {
        self.max(self.lift(0.0)).unary(Op::Sqrt)
    }

    pub fn min(self, other: Self) -> Self {
        self.binary(Op::Min, other)
    }

    pub fn max(self, other: Self) -> Self {
        self.binary(Op::Max, other)
    }

    pub fn less(self, other: Self) -> Self {
        self.binary(Op::Less, other)
    }

    pub fn at_most(self, other: Self) -> Self {
        self.binary(Op::LessOrEqual, other)
    }

    pub fn equals(self, other: Self) -> Self {
        self.binary(Op::Equal, other)
    }

    pub fn is_negative(self) -> Self {
        self.less(self.lift(0.0))
    }

    /// `yes` if this condition holds, and otherwise `no`.
    pub fn pick(self, yes: Self, no: Self) -> Self {
        match self.known() {
            _ if yes.value == no.value || yes.known().is_some() && yes.known() == no.known() => yes,
            Some(0.0) => no,
            Some(_) => yes,
            None => Self::new(self.b, self.b.select(self.value, yes.value, no.value)),
        }
    }

    /// The same for conditions.
    pub fn pick_truth(self, yes: Self, no: Self) -> Self {
        (self & yes) | (!self & no)
    }

    /// The same for vectors.
    pub fn pick_vector(self, yes: Vector<'a>, no: Vector<'a>) -> Vector<'a> {
        yes.zip(no, |yes, no| self.pick(yes, no))
    }

    /// The same number, with a promise to range analysis.
    pub fn within(self, low: Self, high: Self) -> Self {
        Self::new(self.b, self.b.op(Op::Within, &[self.value, low.value, high.value]))
    }

    /// The condition that never holds.
    pub fn never(self) -> Self {
        Self::new(self.b, self.b.bool(false))
    }
}

impl ops::Add for Num<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.is_zero(), other.is_zero()) {
            (_, true) => self,
            (true, _) => other,
            _ => self.binary(Op::Add, other),
        }
    }
}

impl ops::Sub for Num<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        match (self.is_zero(), other.is_zero()) {
            (_, true) => self,
            (true, _) => -other,
            _ => self.binary(Op::Sub, other),
        }
    }
}

impl ops::Mul for Num<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() { self.lift(0.0) } else { self.binary(Op::Mul, other) }
    }
}

impl ops::Mul<f32> for Num<'_> {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self * self.lift(factor)
    }
}

impl ops::Div for Num<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if self.is_zero() { self } else { self.binary(Op::Div, other) }
    }
}

impl ops::Neg for Num<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if self.is_zero() { self } else { self.unary(Op::Neg) }
    }
}

// A condition that never holds has the bits of zero.
impl ops::BitAnd for Num<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        match (self.known(), other.known()) {
            (Some(0.0), _) => self,
            (Some(_), _) | (_, Some(0.0)) => other,
            (_, Some(_)) => self,
            _ => self.binary(Op::Both, other),
        }
    }
}

impl ops::BitOr for Num<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self.is_zero(), other.is_zero()) {
            (_, true) => self,
            (true, _) => other,
            _ => self.binary(Op::Either, other),
        }
    }
}

impl ops::Not for Num<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Op::Not)
    }
}

impl<'a> Vector<'a> {
    pub fn new(b: &'a Builder, values: [Value; 3]) -> Self {
        Self(values.map(|value| Num::new(b, value)))
    }

    pub fn values(self) -> [Value; 3] {
        self.0.map(|part| part.value)
    }

    pub fn map(self, change: impl Fn(Num<'a>) -> Num<'a>) -> Self {
        Self(self.0.map(change))
    }

    pub fn zip(self, other: Self, combine: impl Fn(Num<'a>, Num<'a>) -> Num<'a>) -> Self {
        Self(array::from_fn(|axis| combine(self.0[axis], other.0[axis])))
    }

    /// The vector after a function of plain values.
    pub fn through(self, change: impl FnOnce([Value; 3]) -> [Value; 3]) -> Self {
        Self::new(self.0[0].b, change(self.values()))
    }

    pub fn dot(self, other: Self) -> Num<'a> {
        let [x, y, z] = (self * other).0;
        x + y + z
    }

    pub fn cross(self, other: Self) -> Self {
        Self([(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.0[i] * other.0[j] - self.0[j] * other.0[i]))
    }

    pub fn length(self) -> Num<'a> {
        self.dot(self).unary(Op::Sqrt)
    }

    /// The greatest of its parts without their signs, which cannot overflow or underflow as a length can.
    pub fn longest(self) -> Num<'a> {
        let parts = self.0.into_iter().filter(|part| !part.is_zero());
        parts.map(Num::abs).reduce(Num::max).unwrap_or(self.0[0])
    }
}

impl ops::Add for Vector<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Num::add)
    }
}

impl ops::Sub for Vector<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Num::sub)
    }
}

/// Part by part.
impl ops::Mul for Vector<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip(other, Num::mul)
    }
}

impl<'a> ops::Mul<Num<'a>> for Vector<'a> {
    type Output = Self;

    fn mul(self, factor: Num<'a>) -> Self {
        self.map(|part| part * factor)
    }
}
