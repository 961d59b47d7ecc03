//! Typed views of lanes, with operators, so that formulas read as formulas.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use super::Lanes;

/// From here up every `f32` is whole, so adding it to a smaller positive number rounds that number.
pub(super) const TWO_TO_23: f32 = 8_388_608.0;
const SIGN: u32 = 1 << 31;

/// An `f32` in each lane.
#[derive(Clone, Copy)]
pub struct Float<L: Lanes>(L, L::Word);

/// A `u32` or a mask in each lane.
#[derive(Clone, Copy)]
pub struct Bits<L: Lanes>(L, L::Word);

/// An `f64` in each lane.
#[derive(Clone, Copy)]
pub struct Double<L: Lanes>(L, L::Wide);

/// Lanes of type `T`, or a literal that can fill them.
pub trait Operand<T> {
    /// This operand, in the same lanes as `other`.
    fn beside(self, other: T) -> T;
}

macro_rules! operators {
    ($lanes:ident, $literal:ty, |$l:ident, $value:ident| $splat:expr; $($op:ident $method:ident $primitive:ident),+) => {
        impl<L: Lanes> Operand<$lanes<L>> for $lanes<L> {
            #[inline(always)]
            fn beside(self, _: Self) -> Self {
                self
            }
        }

        impl<L: Lanes> Operand<$lanes<L>> for $literal {
            #[inline(always)]
            fn beside(self, other: $lanes<L>) -> $lanes<L> {
                let ($l, $value) = (other.0, self);
                $lanes($l, $splat)
            }
        }

        $(impl<L: Lanes, R: Operand<Self>> $op<R> for $lanes<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, right: R) -> Self {
                Self(self.0, self.0.$primitive(self.1, right.beside(self).1))
            }
        })+
    };
}

operators!(Float, f32, |l, value| l.splat(value.to_bits()); Add add add, Sub sub sub, Mul mul mul, Div div div);
operators!(Double, f64, |l, value| l.wide_splat(value);
    Add add wide_add, Sub sub wide_sub, Mul mul wide_mul, Div div wide_div);
operators!(Bits, u32, |l, value| l.splat(value);
    Add add int_add, Mul mul int_mul, BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);

impl<L: Lanes> Float<L> {
    /// Added to a number of either sign below 2^22, this rounds it and leaves the integer in the low bits.
    pub(super) const ROUNDER: f32 = 1.5 * TWO_TO_23;

    /// Reads a word as floats.
    #[inline(always)]
    pub fn new(lanes: L, word: L::Word) -> Self {
        Self(lanes, word)
    }

    /// The untyped lanes.
    #[inline(always)]
    pub fn word(self) -> L::Word {
        self.1
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> Bits<L> {
        Bits(self.0, self.1)
    }

    #[inline(always)]
    pub(crate) fn widen(self) -> Double<L> {
        Double(self.0, self.0.widen(self.1))
    }

    #[inline(always)]
    pub(crate) fn sign(self) -> Bits<L> {
        self.bits() & SIGN
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        (self.bits() & !SIGN).float()
    }

    #[inline(always)]
    pub(crate) fn precise_sin(self) -> Self {
        Self(self.0, self.0.precise_sin(self.1))
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.sqrt(self.1))
    }

    /// Rounds down.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0, self.0.floor(self.1))
    }

    /// The nearest whole number, for magnitudes below 2^22.
    #[inline(always)]
    pub(crate) fn round_small(self) -> Self {
        self + Self::ROUNDER - Self::ROUNDER
    }

    /// The smaller; `other` on a tie or a NaN.
    #[inline(always)]
    pub(crate) fn lesser(self, other: impl Operand<Self>) -> Self {
        Self(self.0, self.0.lesser(self.1, other.beside(self).1))
    }

    /// The larger; `other` on a tie or a NaN.
    #[inline(always)]
    pub fn greater(self, other: impl Operand<Self>) -> Self {
        Self(self.0, self.0.greater(self.1, other.beside(self).1))
    }

    /// Held between two limits. NaN stays NaN.
    #[inline(always)]
    pub(crate) fn held(self, low: f32, high: f32) -> Self {
        high.beside(self).lesser(low.beside(self).greater(self))
    }

    #[inline(always)]
    pub(crate) fn less_than(self, other: impl Operand<Self>) -> Bits<L> {
        Bits(self.0, self.0.less(self.1, other.beside(self).1))
    }

    #[inline(always)]
    pub(crate) fn more_than(self, other: impl Operand<Self>) -> Bits<L> {
        other.beside(self).less_than(self)
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: impl Operand<Self>) -> Bits<L> {
        Bits(self.0, self.0.equal(self.1, other.beside(self).1))
    }
}

impl<L: Lanes> Neg for Float<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        (self.bits() ^ SIGN).float()
    }
}

impl<L: Lanes> Bits<L> {
    /// Reads a word as integers.
    #[inline(always)]
    pub fn new(lanes: L, word: L::Word) -> Self {
        Self(lanes, word)
    }

    /// The untyped lanes.
    #[inline(always)]
    pub fn word(self) -> L::Word {
        self.1
    }

    /// The same bits, read as floats.
    #[inline(always)]
    pub fn float(self) -> Float<L> {
        Float(self.0, self.1)
    }

    /// Converts the `i32` in each lane.
    #[inline(always)]
    pub fn signed_to_float(self) -> Float<L> {
        Float(self.0, self.0.signed_to_float(self.1))
    }

    /// Converts the `u32` in each lane. Both halves convert exactly, so only their sum rounds.
    #[inline(always)]
    pub fn to_float(self) -> Float<L> {
        (self >> 16).signed_to_float() * 65536.0 + (self & 0xFFFF).signed_to_float()
    }

    /// `set` where this mask holds, and `unset` elsewhere.
    #[inline(always)]
    pub(crate) fn pick(self, set: impl Operand<Float<L>>, unset: impl Operand<Float<L>>) -> Float<L> {
        let like = self.float();
        Float(self.0, self.0.select(self.1, set.beside(like).1, unset.beside(like).1))
    }

    #[inline(always)]
    pub(crate) fn shift_right_each(self, counts: Self) -> Self {
        Self(self.0, self.0.shift_right_each(self.1, counts.1))
    }
}

impl<L: Lanes> Shl<u32> for Bits<L> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Self(self.0, self.0.shift_left(self.1, count))
    }
}

impl<L: Lanes> Shr<u32> for Bits<L> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Self(self.0, self.0.shift_right(self.1, count))
    }
}

impl<L: Lanes> Double<L> {
    /// Added to a number of either sign below 2^51, this rounds it and leaves the integer in the low bits.
    pub(super) const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

    #[inline(always)]
    pub(crate) fn narrow(self) -> Float<L> {
        Float(self.0, self.0.narrow(self.1))
    }

    #[inline(always)]
    pub(crate) fn negate_if_odd(self, parity: Self) -> Self {
        Self(self.0, self.0.wide_negate_if_odd(self.1, parity.1))
    }
}

/// The polynomial with these coefficients, lowest power first, by Horner's rule.
macro_rules! polynomial {
    ($x:ident; $last:expr) => { $last };
    ($x:ident; $first:expr, $($rest:expr),+) => { $x * polynomial!($x; $($rest),+) + $first };
}
pub(super) use polynomial;
