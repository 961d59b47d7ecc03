//! Sine, cosine and their inverse.

use std::{f32, f64};

use super::{Bits, Double, Float, Lanes, values::polynomial};

/// An angle as a remainder near zero, and the sign that the half turns taken from it give the result.
#[derive(Clone, Copy)]
struct Reduced<L: Lanes> {
    angle: Float<L>,
    square: Float<L>,
    sign: Bits<L>,
}

impl<L: Lanes> Reduced<L> {
    /// A little over a quarter turn, because the count of half turns is rounded in `f32`.
    const LIMIT: f32 = 1.68;

    #[inline(always)]
    fn new(angle: Float<L>) -> Self {
        let rounded = angle * f32::consts::FRAC_1_PI + Float::<L>::ROUNDER;
        let half_turns = rounded - Float::<L>::ROUNDER;
        // Pi in three parts. The first two have five bits each, so their products are exact up to 1e6.
        let angle = angle - half_turns * 3.125 - half_turns * (17.0 / 1024.0) - half_turns * -8.90891e-6;
        let angle = angle.held(-Self::LIMIT, Self::LIMIT);
        Self { angle, square: angle * angle, sign: rounded.bits() << 31 }
    }

    /// The fit stays just under 1 at its peak, so that rounding never takes the result past it.
    #[inline(always)]
    fn sin(self) -> Float<L> {
        let Self { angle, square, sign } = self;
        let tail = polynomial!(square; -0.16666643, 0.008332779, -0.00019793362, 2.576016e-6);
        ((angle + angle * square * tail).bits() ^ sign).float()
    }

    #[inline(always)]
    fn cos(self) -> Float<L> {
        let Self { square, sign, .. } = self;
        let cosine = polynomial!(square; 1.0, -0.49999884, 0.041662686, -0.0013846016, 2.2971208e-5);
        (cosine.bits() ^ sign).float()
    }
}

/// Sine and cosine, within 1e-6 for arguments up to 1e6 and within -1..=1 for every finite one.
#[inline(always)]
pub fn sin_cos<L: Lanes>(angle: Float<L>) -> [Float<L>; 2] {
    let reduced = Reduced::new(angle);
    [reduced.sin(), reduced.cos()]
}

/// The first half of [`sin_cos`].
#[inline(always)]
pub fn sin<L: Lanes>(angle: Float<L>) -> Float<L> {
    Reduced::new(angle).sin()
}

/// The second half of [`sin_cos`].
#[inline(always)]
pub fn cos<L: Lanes>(angle: Float<L>) -> Float<L> {
    Reduced::new(angle).cos()
}

/// The angle of the point `(x, y)` in `-pi..=pi`, within 1e-6. The origin's is 0.
#[inline(always)]
pub fn atan2<L: Lanes>(y: Float<L>, x: Float<L>) -> Float<L> {
    let (across, up) = (x.abs(), y.abs());
    // The first eighth of a turn, which the rest mirror.
    let ratio = across.equals(up).pick(up.equals(0.0).pick(0.0, 1.0), across.lesser(up) / up.greater(across));
    let square = ratio * ratio;
    let angle = ratio
        + ratio
            * square
            * polynomial!(square; -0.3333166, 0.19962704, -0.13976583, 0.09794237, -0.057773616, 0.023040155, -0.0043554115);
    let angle = across.less_than(up).pick(-angle + f32::consts::FRAC_PI_2, angle);
    let angle = x.less_than(0.0).pick(-angle + f32::consts::PI, angle);
    (angle.bits() | y.sign()).float()
}

/// The coefficients of `x`, `x^3` and so on in [`Lanes::precise_sin`], for up to a quarter turn.
pub const PRECISE_SINE: [f64; 6] = [
    1.0,
    -0.16666666626146923,
    0.008333331108485066,
    -0.00019840868194029396,
    2.7525383588963327e-6,
    -2.3888894198409132e-8,
];

/// A sine good to the last place of an `f32` for arguments up to 1e9, and finite for all but NaN.
#[inline(always)]
pub(super) fn precise_sin<L: Lanes>(angle: Float<L>) -> Float<L> {
    let angle = angle.held(-1e15, 1e15).widen();
    let rounded = angle * f64::consts::FRAC_1_PI + Double::<L>::ROUNDER;
    let half_turns = rounded - Double::<L>::ROUNDER;
    // Pi in two parts. The first has 24 bits, so its product is exact up to 2^29 half turns.
    let angle = angle - half_turns * f64::from(f32::consts::PI) - half_turns * -8.742278000372485e-8;
    let square = angle * angle;
    let [c0, c1, c2, c3, c4, c5] = PRECISE_SINE;
    let ratio = polynomial!(square; c0, c1, c2, c3, c4, c5);
    (angle * ratio).negate_if_odd(rounded).narrow()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Scalar;

    #[test]
    fn precise_sin_is_good_to_the_last_place() {
        for bits in (1e-6f32.to_bits()..=1e9f32.to_bits()).step_by(211) {
            for angle in [f32::from_bits(bits), -f32::from_bits(bits)] {
                let got = precise_sin(Float::new(Scalar, angle.to_bits())).word();
                let exact = f64::from(angle).sin() as f32;
                assert!(got.abs_diff(exact.to_bits()) <= 1, "sin({angle})");
            }
        }
    }
}
