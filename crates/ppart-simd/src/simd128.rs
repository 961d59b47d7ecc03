//! Four lanes in WebAssembly. A module cannot ask what its engine has, so `-C target-feature=+simd128` chooses this.

use std::arch::wasm32::*;

use bytemuck::cast;
use ppart_ir::math::Lanes;

use crate::{Row, Simd, simd::pack_orders};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128;

type Wide = [v128; 2];

static PACK_ORDERS: [[u8; 4]; 16] = pack_orders();

/// Like `intrinsics`, but these are safe.
macro_rules! instructions {
    ($($name:ident($($operand:ident: $ty:ty),+) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: $ty),+) -> $result {
            $body
        }
    )+};
}

impl Simd128 {
    instructions! {
        zip(a: v128, b: v128) -> [v128; 2] = [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)];
        upper_half(a: v128) -> v128 = u64x2_shuffle::<1, 1>(a, a);
    }

    #[inline(always)]
    fn transpose_four(self, [a, b, c, d]: [v128; 4]) -> [v128; 4] {
        let (ac, bd) = (self.zip(a, c), self.zip(b, d));
        cast([self.zip(ac[0], bd[0]), self.zip(ac[1], bd[1])])
    }
}

impl Lanes for Simd128 {
    type Word = v128;
    type Wide = Wide;

    instructions! {
        splat(bits: u32) -> v128 = u32x4_splat(bits);
        add(a: v128, b: v128) -> v128 = f32x4_add(a, b);
        sub(a: v128, b: v128) -> v128 = f32x4_sub(a, b);
        mul(a: v128, b: v128) -> v128 = f32x4_mul(a, b);
        div(a: v128, b: v128) -> v128 = f32x4_div(a, b);
        sqrt(a: v128) -> v128 = f32x4_sqrt(a);
        floor(a: v128) -> v128 = f32x4_floor(a);
        lesser(a: v128, b: v128) -> v128 = f32x4_pmin(b, a);
        greater(a: v128, b: v128) -> v128 = f32x4_pmax(b, a);
        less(a: v128, b: v128) -> v128 = f32x4_lt(a, b);
        equal(a: v128, b: v128) -> v128 = f32x4_eq(a, b);
        select(mask: v128, a: v128, b: v128) -> v128 = v128_bitselect(a, b, mask);
        and(a: v128, b: v128) -> v128 = v128_and(a, b);
        or(a: v128, b: v128) -> v128 = v128_or(a, b);
        xor(a: v128, b: v128) -> v128 = v128_xor(a, b);
        int_add(a: v128, b: v128) -> v128 = u32x4_add(a, b);
        int_mul(a: v128, b: v128) -> v128 = u32x4_mul(a, b);
        shift_left(a: v128, count: u32) -> v128 = u32x4_shl(a, count);
        shift_right(a: v128, count: u32) -> v128 = u32x4_shr(a, count);
        signed_to_float(a: v128) -> v128 = f32x4_convert_i32x4(a);
        wide_splat(value: f64) -> Wide = [f64x2_splat(value); 2];
        widen(a: v128) -> Wide = [f64x2_promote_low_f32x4(a), f64x2_promote_low_f32x4(Self.upper_half(a))];
        narrow(a: Wide) -> v128 = u64x2_shuffle::<0, 2>(f32x4_demote_f64x2_zero(a[0]), f32x4_demote_f64x2_zero(a[1]));
        wide_add(a: Wide, b: Wide) -> Wide = [f64x2_add(a[0], b[0]), f64x2_add(a[1], b[1])];
        wide_sub(a: Wide, b: Wide) -> Wide = [f64x2_sub(a[0], b[0]), f64x2_sub(a[1], b[1])];
        wide_mul(a: Wide, b: Wide) -> Wide = [f64x2_mul(a[0], b[0]), f64x2_mul(a[1], b[1])];
        wide_div(a: Wide, b: Wide) -> Wide = [f64x2_div(a[0], b[0]), f64x2_div(a[1], b[1])];
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide =
            [v128_xor(a[0], u64x2_shl(parity[0], 63)), v128_xor(a[1], u64x2_shl(parity[1], 63))];
    }
}

impl Simd for Simd128 {
    #[inline]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn transpose(self, [a, b, c, d, e, f, g, h]: [v128; 8], rows: &mut [Row]) {
        let ([a, b, c, d], [e, f, g, h]) =
            (self.transpose_four([a, b, c, d]), self.transpose_four([e, f, g, h]));
        rows[..4].copy_from_slice(&[cast([a, e]), cast([b, f]), cast([c, g]), cast([d, h])]);
    }

    instructions! {
        // The swizzle counts in bytes.
        pack_order(keep: u32) -> v128 = cast(PACK_ORDERS[keep as usize & 15].map(|lane| u32::from(lane) * 0x0404_0404 + 0x0302_0100));
        mask_bits(mask: v128) -> u32 = u32x4_bitmask(mask).into();
        reorder(word: v128, order: v128) -> v128 = u8x16_swizzle(word, order);
        signed_to_wide(a: v128) -> Wide = [f64x2_convert_low_i32x4(a), f64x2_convert_low_i32x4(Self.upper_half(a))];
        join(low: v128, high: v128) -> Wide = Self.zip(low, high);
    }
}
