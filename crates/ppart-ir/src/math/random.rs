//! The pseudo-random functions that Perro's files depend on.

use super::{Bits, Float, Lanes};

const TO_UNIT: f32 = 1.0 / 4_294_967_296.0;

/// The language's `hash`: in `0..1` for every argument but NaN.
#[inline(always)]
pub fn hash<L: Lanes>(value: Float<L>) -> Float<L> {
    let scaled = (value * 12.9898 + 78.233).precise_sin() * 43758.547;
    // A tiny negative number minus its floor rounds up to 1.
    (scaled - scaled.floor()).held(0.0, 1.0 - f32::EPSILON / 2.0)
}

/// Scrambles a key into `0..=1` as a 3D emitter does.
#[inline(always)]
pub fn draw_3d<L: Lanes>(key: Bits<L>) -> Float<L> {
    let state = key * 747_796_405 + 2_891_336_453;
    let word = ((state >> 4).shift_right_each(state >> 28) ^ state) * 277_803_737;
    (word ^ word >> 22).to_float() * TO_UNIT
}

/// Scrambles a key into `0..=1` as a 2D emitter does.
#[inline(always)]
pub fn draw_2d<L: Lanes>(key: Bits<L>) -> Float<L> {
    scramble(key).to_float() * TO_UNIT
}

/// A one-to-one mixing of bits, in which each bit of the key affects every bit of the result.
#[inline(always)]
pub fn scramble<L: Lanes>(key: Bits<L>) -> Bits<L> {
    let word = key + 0x9E37_79B9;
    let word = (word ^ word >> 16) * 0x7FEB_352D;
    let word = (word ^ word >> 15) * 0x846C_A68B;
    word ^ word >> 16
}
