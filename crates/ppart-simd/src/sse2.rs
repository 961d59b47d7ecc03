//! Four lanes, on every x86-64 CPU.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use ppart_ir::math::Lanes;

use crate::{Row, Simd, simd::pack_orders};

/// SSE2 is part of x86-64, so this token needs no detection.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sse2;

type Word = __m128;
type Wide = [__m128d; 2];

static PACK_ORDERS: [[u8; 4]; 16] = pack_orders();

impl Lanes for Sse2 {
    type Word = Word;
    type Wide = Wide;

    intrinsics! {
        splat(bits: u32) -> Word = cast(_mm_set1_epi32(bits as i32));
        add(a: Word, b: Word) -> Word = _mm_add_ps(a, b);
        sub(a: Word, b: Word) -> Word = _mm_sub_ps(a, b);
        mul(a: Word, b: Word) -> Word = _mm_mul_ps(a, b);
        div(a: Word, b: Word) -> Word = _mm_div_ps(a, b);
        sqrt(a: Word) -> Word = _mm_sqrt_ps(a);
        lesser(a: Word, b: Word) -> Word = _mm_min_ps(a, b);
        greater(a: Word, b: Word) -> Word = _mm_max_ps(a, b);
        less(a: Word, b: Word) -> Word = _mm_cmplt_ps(a, b);
        equal(a: Word, b: Word) -> Word = _mm_cmpeq_ps(a, b);
        select(mask: Word, a: Word, b: Word) -> Word = _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
        and(a: Word, b: Word) -> Word = _mm_and_ps(a, b);
        or(a: Word, b: Word) -> Word = _mm_or_ps(a, b);
        xor(a: Word, b: Word) -> Word = _mm_xor_ps(a, b);
        int_add(a: Word, b: Word) -> Word = cast(_mm_add_epi32(cast(a), cast(b)));
        int_mul(a: Word, b: Word) -> Word = {
            let even = _mm_mul_epu32(cast(a), cast(b));
            let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(cast(a)), _mm_srli_epi64::<32>(cast(b)));
            cast(_mm_unpacklo_epi32(_mm_shuffle_epi32::<0b1000>(even), _mm_shuffle_epi32::<0b1000>(odd)))
        };
        shift_left(a: Word, count: u32) -> Word = cast(_mm_sll_epi32(cast(a), _mm_cvtsi32_si128(count as i32)));
        shift_right(a: Word, count: u32) -> Word = cast(_mm_srl_epi32(cast(a), _mm_cvtsi32_si128(count as i32)));
        signed_to_float(a: Word) -> Word = _mm_cvtepi32_ps(cast(a));
        wide_splat(value: f64) -> Wide = [_mm_set1_pd(value); 2];
        widen(a: Word) -> Wide = [_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a))];
        narrow(a: Wide) -> Word = _mm_movelh_ps(_mm_cvtpd_ps(a[0]), _mm_cvtpd_ps(a[1]));
        wide_add(a: Wide, b: Wide) -> Wide = [_mm_add_pd(a[0], b[0]), _mm_add_pd(a[1], b[1])];
        wide_sub(a: Wide, b: Wide) -> Wide = [_mm_sub_pd(a[0], b[0]), _mm_sub_pd(a[1], b[1])];
        wide_mul(a: Wide, b: Wide) -> Wide = [_mm_mul_pd(a[0], b[0]), _mm_mul_pd(a[1], b[1])];
        wide_div(a: Wide, b: Wide) -> Wide = [_mm_div_pd(a[0], b[0]), _mm_div_pd(a[1], b[1])];
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide = [
            _mm_xor_pd(a[0], cast(_mm_slli_epi64::<63>(cast(parity[0])))),
            _mm_xor_pd(a[1], cast(_mm_slli_epi64::<63>(cast(parity[1])))),
        ];
    }
}

impl Simd for Sse2 {
    #[inline]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn pack_order(self, keep: u32) -> Word {
        cast(PACK_ORDERS[keep as usize & 15].map(u32::from))
    }

    /// SSE2 has no shuffle whose order is chosen at run time.
    #[inline(always)]
    fn reorder(self, word: Word, order: Word) -> Word {
        let [lanes, order]: [[u32; 4]; 2] = cast([word, order]);
        cast(order.map(|lane| lanes[lane as usize & 3]))
    }

    intrinsics! {
        mask_bits(mask: Word) -> u32 = _mm_movemask_ps(mask) as u32;
        signed_to_wide(a: Word) -> Wide = [_mm_cvtepi32_pd(cast(a)), _mm_cvtepi32_pd(cast(_mm_movehl_ps(a, a)))];
        join(low: Word, high: Word) -> Wide = [cast(_mm_unpacklo_ps(low, high)), cast(_mm_unpackhi_ps(low, high))];
        transpose(words: [Word; 8], rows: &mut [Row]) -> () = {
            let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = words;
            _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
            _MM_TRANSPOSE4_PS(&mut e, &mut f, &mut g, &mut h);
            rows[..4].copy_from_slice(&[cast([a, e]), cast([b, f]), cast([c, g]), cast([d, h])]);
        };
    }
}
