//! The primitive operations that a backend supplies.

use super::{Bits, Float, values::TWO_TO_23};

/// Arithmetic on some number of 32-bit lanes at once.
///
/// Plain numbers and SIMD registers implement it by computing, and the JIT by emitting instructions.
/// A comparison gives a mask: all ones in the lanes where it holds, and zero elsewhere.
pub trait Lanes: Copy {
    /// 32 bits a lane, read as `f32` or `u32` as each operation needs.
    type Word: Copy;
    /// An `f64` for each lane.
    type Wide: Copy;

    /// The same bits in every lane.
    fn splat(self, bits: u32) -> Self::Word;
    /// `a + b` in `f32`.
    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a - b` in `f32`.
    fn sub(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a * b` in `f32`.
    fn mul(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a / b` in `f32`.
    fn div(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// The correctly rounded square root.
    fn sqrt(self, a: Self::Word) -> Self::Word;
    /// `if a < b { a } else { b }`.
    fn lesser(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `if a > b { a } else { b }`.
    fn greater(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// The mask of `a < b`.
    fn less(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// The mask of `a == b` in `f32`.
    fn equal(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a` where the mask is set, and `b` elsewhere.
    fn select(self, mask: Self::Word, a: Self::Word, b: Self::Word) -> Self::Word;
    /// Bitwise and.
    fn and(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// Bitwise or.
    fn or(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// Bitwise exclusive or.
    fn xor(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a + b` in wrapping `u32`.
    fn int_add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a * b` in wrapping `u32`.
    fn int_mul(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `a << count`, for a count below 32.
    fn shift_left(self, a: Self::Word, count: u32) -> Self::Word;
    /// `a >> count` in `u32`, for a count below 32.
    fn shift_right(self, a: Self::Word, count: u32) -> Self::Word;
    /// The `f32` nearest to an `i32`.
    fn signed_to_float(self, a: Self::Word) -> Self::Word;

    /// The same `f64` in every lane.
    fn wide_splat(self, value: f64) -> Self::Wide;
    /// `f32` to `f64`.
    fn widen(self, a: Self::Word) -> Self::Wide;
    /// `f64` to the nearest `f32`.
    fn narrow(self, a: Self::Wide) -> Self::Word;
    /// `a + b` in `f64`.
    fn wide_add(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// `a - b` in `f64`.
    fn wide_sub(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// `a * b` in `f64`.
    fn wide_mul(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// `a / b` in `f64`.
    fn wide_div(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// `-a` where the lowest bit of `parity` is set, and `a` elsewhere.
    fn wide_negate_if_odd(self, a: Self::Wide, parity: Self::Wide) -> Self::Wide;

    /// The sine that `hash` is built on. The default serves whatever has a true `f64`.
    #[inline(always)]
    fn precise_sin(self, a: Self::Word) -> Self::Word {
        super::trig::precise_sin(Float::new(self, a)).word()
    }

    /// Rounds down. The default serves instruction sets that cannot.
    #[inline(always)]
    fn floor(self, a: Self::Word) -> Self::Word {
        floor_by_addition(self, a)
    }

    /// `a >> count` with a count below 16 for each lane. The default serves instruction sets that cannot.
    #[inline(always)]
    fn shift_right_each(self, a: Self::Word, counts: Self::Word) -> Self::Word {
        let (mut a, counts) = (Bits::new(self, a), Bits::new(self, counts));
        for bit in 0..4 {
            let unset = ((counts >> bit) & 1) + u32::MAX;
            a = unset.pick(a.float(), (a >> (1 << bit)).float()).bits();
        }
        a.word()
    }
}

/// [`Lanes::floor`] from other primitives, with the same bits.
#[inline(always)]
pub fn floor_by_addition<L: Lanes>(lanes: L, a: L::Word) -> L::Word {
    let a = Float::new(lanes, a);
    let nearest = ((a.abs() + TWO_TO_23 - TWO_TO_23).bits() | a.sign()).float();
    let below = a.less_than(nearest).pick(nearest - 1.0, nearest);
    a.abs().less_than(TWO_TO_23).pick(below, a).word()
}
