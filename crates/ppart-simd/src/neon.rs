//! Four lanes on 64-bit Arm.

#![allow(unsafe_code)]

use std::arch::{aarch64::*, is_aarch64_feature_detected};

use bytemuck::cast;
use ppart_ir::math::Lanes;

use crate::{Row, Simd, simd::pack_orders};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

type Word = float32x4_t;
type Wide = [float64x2_t; 2];

static PACK_ORDERS: [[u8; 4]; 16] = pack_orders();

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    intrinsics! {
        transpose_four(a: Word, b: Word, c: Word, d: Word) -> [Word; 4] = {
            let (ac_low, ac_high) = (vzip1q_f32(a, c), vzip2q_f32(a, c));
            let (bd_low, bd_high) = (vzip1q_f32(b, d), vzip2q_f32(b, d));
            [
                vzip1q_f32(ac_low, bd_low),
                vzip2q_f32(ac_low, bd_low),
                vzip1q_f32(ac_high, bd_high),
                vzip2q_f32(ac_high, bd_high),
            ]
        };
    }
}

impl Lanes for Neon {
    type Word = Word;
    type Wide = Wide;

    intrinsics! {
        splat(bits: u32) -> Word = cast(vdupq_n_u32(bits));
        add(a: Word, b: Word) -> Word = vaddq_f32(a, b);
        sub(a: Word, b: Word) -> Word = vsubq_f32(a, b);
        mul(a: Word, b: Word) -> Word = vmulq_f32(a, b);
        div(a: Word, b: Word) -> Word = vdivq_f32(a, b);
        sqrt(a: Word) -> Word = vsqrtq_f32(a);
        floor(a: Word) -> Word = vrndmq_f32(a);
        lesser(a: Word, b: Word) -> Word = vbslq_f32(vcltq_f32(a, b), a, b);
        greater(a: Word, b: Word) -> Word = vbslq_f32(vcgtq_f32(a, b), a, b);
        less(a: Word, b: Word) -> Word = cast(vcltq_f32(a, b));
        equal(a: Word, b: Word) -> Word = cast(vceqq_f32(a, b));
        select(mask: Word, a: Word, b: Word) -> Word = vbslq_f32(cast(mask), a, b);
        and(a: Word, b: Word) -> Word = cast(vandq_u32(cast(a), cast(b)));
        or(a: Word, b: Word) -> Word = cast(vorrq_u32(cast(a), cast(b)));
        xor(a: Word, b: Word) -> Word = cast(veorq_u32(cast(a), cast(b)));
        int_add(a: Word, b: Word) -> Word = cast(vaddq_u32(cast(a), cast(b)));
        int_mul(a: Word, b: Word) -> Word = cast(vmulq_u32(cast(a), cast(b)));
        shift_left(a: Word, count: u32) -> Word = cast(vshlq_u32(cast(a), vdupq_n_s32(count as i32)));
        shift_right(a: Word, count: u32) -> Word = cast(vshlq_u32(cast(a), vdupq_n_s32(-(count as i32))));
        shift_right_each(a: Word, counts: Word) -> Word = cast(vshlq_u32(cast(a), vnegq_s32(cast(counts))));
        signed_to_float(a: Word) -> Word = vcvtq_f32_s32(cast(a));
        wide_splat(value: f64) -> Wide = [vdupq_n_f64(value); 2];
        widen(a: Word) -> Wide = [vcvt_f64_f32(vget_low_f32(a)), vcvt_high_f64_f32(a)];
        narrow(a: Wide) -> Word = vcvt_high_f32_f64(vcvt_f32_f64(a[0]), a[1]);
        wide_add(a: Wide, b: Wide) -> Wide = [vaddq_f64(a[0], b[0]), vaddq_f64(a[1], b[1])];
        wide_sub(a: Wide, b: Wide) -> Wide = [vsubq_f64(a[0], b[0]), vsubq_f64(a[1], b[1])];
        wide_mul(a: Wide, b: Wide) -> Wide = [vmulq_f64(a[0], b[0]), vmulq_f64(a[1], b[1])];
        wide_div(a: Wide, b: Wide) -> Wide = [vdivq_f64(a[0], b[0]), vdivq_f64(a[1], b[1])];
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide = [
            cast(veorq_u64(cast(a[0]), vshlq_n_u64::<63>(cast(parity[0])))),
            cast(veorq_u64(cast(a[1]), vshlq_n_u64::<63>(cast(parity[1])))),
        ];
    }
}

impl Simd for Neon {
    #[inline]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The table lookup counts in bytes.
    #[inline(always)]
    fn pack_order(self, keep: u32) -> Word {
        cast(PACK_ORDERS[keep as usize & 15].map(|lane| u32::from(lane) * 0x0404_0404 + 0x0302_0100))
    }

    #[inline(always)]
    fn transpose(self, words: [Word; 8], rows: &mut [Row]) {
        let [a, b, c, d] = self.transpose_four(words[0], words[1], words[2], words[3]);
        let [e, f, g, h] = self.transpose_four(words[4], words[5], words[6], words[7]);
        rows[..4].copy_from_slice(&[cast([a, e]), cast([b, f]), cast([c, g]), cast([d, h])]);
    }

    intrinsics! {
        mask_bits(mask: Word) -> u32 = vaddvq_u32(vandq_u32(cast(mask), cast([1_u32, 2, 4, 8])));
        reorder(word: Word, order: Word) -> Word = cast(vqtbl1q_u8(cast(word), cast(order)));
        signed_to_wide(a: Word) -> Wide =
            [vcvtq_f64_s64(vmovl_s32(vget_low_s32(cast(a)))), vcvtq_f64_s64(vmovl_high_s32(cast(a)))];
        join(low: Word, high: Word) -> Wide = [cast(vzip1q_f32(low, high)), cast(vzip2q_f32(low, high))];
    }
}
