//! Powers, by way of base-two logarithms in `f64`.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Double, Float, Lanes, values::polynomial};

/// `base ^ exponent` to a relative error of 1e-5, with the special cases of C's `powf`.
///
/// An exponent of 2 gives exactly `base * base`, which lets the optimiser make that replacement.
#[inline(always)]
pub fn pow<L: Lanes>(base: Float<L>, exponent: Float<L>) -> Float<L> {
    let size = base.abs();
    let magnitude = exp2(log2(size) * exponent.widen());
    let magnitude = (size.equals(1.0) & exponent.equals(exponent)).pick(1.0, magnitude);

    let whole = exponent.floor().equals(exponent);
    let odd = whole & ((exponent * 0.5).floor() * 2.0).less_than(exponent);
    let signed = (magnitude.bits() | (base.sign() & odd)).float();
    let no_real_root = base.less_than(0.0) & size.less_than(f32::INFINITY) & (whole ^ u32::MAX);

    let power = no_real_root.pick(f32::NAN, signed);
    let power = (base.equals(1.0) | exponent.equals(0.0)).pick(1.0, power);
    exponent.equals(2.0).pick(base * base, power)
}

/// `e ^ power`, to a relative error of 1e-6.
#[inline(always)]
pub fn exp<L: Lanes>(power: Float<L>) -> Float<L> {
    exp2(power.widen() * std::f64::consts::LOG2_E)
}

/// The natural logarithm, to a relative error of 1e-6. It is NaN below zero.
#[inline(always)]
pub fn log<L: Lanes>(value: Float<L>) -> Float<L> {
    value.less_than(0.0).pick(f32::NAN, (log2(value.abs()) * std::f64::consts::LN_2).narrow())
}

/// The logarithm of a number that has no sign bit.
#[inline(always)]
fn log2<L: Lanes>(size: Float<L>) -> Double<L> {
    const SUBNORMAL_LIFT: f32 = (1 << 24) as f32;
    const LOWEST_MANTISSA: u32 = FRAC_1_SQRT_2.to_bits();

    let subnormal = size.less_than(f32::MIN_POSITIVE);
    let normal = subnormal.pick(size * SUBNORMAL_LIFT, size);
    // The offset makes the exponent step at the square root of two, which centres the mantissa on 1.
    let shifted = normal.bits() + (1f32.to_bits() - LOWEST_MANTISSA);
    let mantissa = ((shifted & 0x007F_FFFF) + LOWEST_MANTISSA).float().widen();
    let exponent = (shifted >> 23).signed_to_float() - subnormal.pick(127.0 + 24.0, 127.0);
    let exponent = size.less_than(f32::INFINITY).pick(exponent, size);
    let exponent = size.equals(0.0).pick(f32::NEG_INFINITY, exponent);

    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    let series = polynomial!(square;
        2.8853900817900646, 0.9617966733338279, 0.5770835891242113, 0.411672393955194, 0.340736893373915);
    ratio * series + exponent.widen()
}

#[inline(always)]
fn exp2<L: Lanes>(power: Double<L>) -> Float<L> {
    /// Past this, either way, the result has left the range of `f32`.
    const LIMIT: f32 = 160.0;

    let rough = power.narrow();
    let whole = rough.held(-LIMIT, LIMIT).round_small();
    let rest = power - whole.widen();
    let fraction = polynomial!(rest; 1.0, std::f64::consts::LN_2, 0.2402265107584682, 0.055504109625786446,
        0.009618036911592602, 0.001333343078032656, 0.00015467110146054526, 1.5314948536437074e-5);
    // Two factors, because one could not reach the subnormals or the top binade.
    let half = (whole * 0.5).round_small();
    let scaled = fraction.narrow() * two_to(half) * two_to(whole - half);
    rough.more_than(LIMIT).pick(f32::INFINITY, rough.less_than(-LIMIT).pick(0.0, scaled))
}

/// Two to a whole power in -126..=127.
#[inline(always)]
fn two_to<L: Lanes>(whole: Float<L>) -> Float<L> {
    ((whole + (Float::<L>::ROUNDER + 127.0)).bits() << 23).float()
}
