//! The maths that every backend shares, written once over [`Lanes`].
//!
//! Nothing here calls libm or fuses a multiply with an add, so the results are the same on every platform.
//! The polynomials are minimax fits over the ranges that their comments give.

mod lanes;
mod pair;
mod power;
mod random;
mod scalar;
mod trig;
mod unaligned;
mod values;

pub use lanes::{Lanes, floor_by_addition};
pub use pair::Pair;
pub use power::{exp, log, pow};
pub use random::{draw_2d, draw_3d, hash, scramble};
pub use scalar::Scalar;
pub use trig::{PRECISE_SINE, atan2, cos, sin, sin_cos};
pub use unaligned::Unaligned;
pub use values::{Bits, Double, Float, Operand};

/// Rounds four parts in 0..=255 to bytes, red lowest. A part outside that range is held to it, and NaN is 0.
#[inline(always)]
pub fn pack_color<L: Lanes>([r, g, b, a]: [Float<L>; 4]) -> Bits<L> {
    #[inline(always)]
    fn in_low_byte<L: Lanes>(part: Float<L>) -> Bits<L> {
        (part.greater(0.0).lesser(255.0) + values::TWO_TO_23).bits()
    }
    // The shifts drop the exponent that the addition left in the top byte.
    (in_low_byte(r) & 0xFF) | in_low_byte(g) << 8 | in_low_byte(b) << 16 | in_low_byte(a) << 24
}

/// The nearest whole number as an `i32`'s bits, held to 4,000,000 either way. NaN gives the lowest.
#[inline(always)]
pub fn to_whole<L: Lanes>(value: Float<L>) -> Bits<L> {
    (value.greater(-4e6).lesser(4e6) + Float::<L>::ROUNDER).bits()
        + Float::<L>::ROUNDER.to_bits().wrapping_neg()
}
