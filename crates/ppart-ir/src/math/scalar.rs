//! One lane of plain Rust arithmetic: the definition of each primitive.

use super::Lanes;

/// A single lane.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

macro_rules! on_floats {
    ($($name:ident($($operand:ident),+) $bits:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: u32),+) -> u32 {
            $(let $operand = f32::from_bits($operand);)+
            $bits
        }
    )+};
}

macro_rules! as_they_are {
    ($($name:ident($($operand:ident: $ty:ty),+) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: $ty),+) -> $result {
            $body
        }
    )+};
}

impl Lanes for Scalar {
    type Word = u32;
    type Wide = f64;

    on_floats! {
        add(a, b) (a + b).to_bits();
        sub(a, b) (a - b).to_bits();
        mul(a, b) (a * b).to_bits();
        div(a, b) (a / b).to_bits();
        sqrt(a) a.sqrt().to_bits();
        floor(a) a.floor().to_bits();
        lesser(a, b) (if a < b { a } else { b }).to_bits();
        greater(a, b) (if a > b { a } else { b }).to_bits();
        less(a, b) if a < b { u32::MAX } else { 0 };
        equal(a, b) if a == b { u32::MAX } else { 0 };
    }

    as_they_are! {
        splat(bits: u32) -> u32 = bits;
        select(mask: u32, a: u32, b: u32) -> u32 = (mask & a) | (!mask & b);
        and(a: u32, b: u32) -> u32 = a & b;
        or(a: u32, b: u32) -> u32 = a | b;
        xor(a: u32, b: u32) -> u32 = a ^ b;
        int_add(a: u32, b: u32) -> u32 = a.wrapping_add(b);
        int_mul(a: u32, b: u32) -> u32 = a.wrapping_mul(b);
        shift_left(a: u32, count: u32) -> u32 = a << count;
        shift_right(a: u32, count: u32) -> u32 = a >> count;
        shift_right_each(a: u32, counts: u32) -> u32 = a >> counts;
        signed_to_float(a: u32) -> u32 = (a as i32 as f32).to_bits();
        wide_splat(value: f64) -> f64 = value;
        widen(a: u32) -> f64 = f32::from_bits(a).into();
        narrow(a: f64) -> u32 = (a as f32).to_bits();
        wide_add(a: f64, b: f64) -> f64 = a + b;
        wide_sub(a: f64, b: f64) -> f64 = a - b;
        wide_mul(a: f64, b: f64) -> f64 = a * b;
        wide_div(a: f64, b: f64) -> f64 = a / b;
        wide_negate_if_odd(a: f64, parity: f64) -> f64 = f64::from_bits(a.to_bits() ^ parity.to_bits() << 63);
    }
}
