//! Sixteen lanes.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use ppart_ir::math::Lanes;

use crate::{Divisor, Row, Simd, avx2::Avx2};

/// Proof that the CPU has AVX-512 F, DQ and VL, as every one since Skylake-SP does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

type Word = __m512;
type Wide = [__m512d; 2];

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

#[inline(always)]
fn halves(word: Word) -> [__m256; 2] {
    cast(word)
}

impl Lanes for Avx512 {
    type Word = Word;
    type Wide = Wide;

    intrinsics! {
        splat(bits: u32) -> Word = cast(_mm512_set1_epi32(bits as i32));
        add(a: Word, b: Word) -> Word = _mm512_add_ps(a, b);
        sub(a: Word, b: Word) -> Word = _mm512_sub_ps(a, b);
        mul(a: Word, b: Word) -> Word = _mm512_mul_ps(a, b);
        div(a: Word, b: Word) -> Word = _mm512_div_ps(a, b);
        sqrt(a: Word) -> Word = _mm512_sqrt_ps(a);
        floor(a: Word) -> Word = _mm512_roundscale_ps::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(a);
        lesser(a: Word, b: Word) -> Word = _mm512_min_ps(a, b);
        greater(a: Word, b: Word) -> Word = _mm512_max_ps(a, b);
        less(a: Word, b: Word) -> Word = cast(_mm512_movm_epi32(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b)));
        equal(a: Word, b: Word) -> Word = cast(_mm512_movm_epi32(_mm512_cmp_ps_mask::<_CMP_EQ_OQ>(a, b)));
        select(mask: Word, a: Word, b: Word) -> Word = _mm512_mask_blend_ps(_mm512_movepi32_mask(cast(mask)), b, a);
        and(a: Word, b: Word) -> Word = _mm512_and_ps(a, b);
        or(a: Word, b: Word) -> Word = _mm512_or_ps(a, b);
        xor(a: Word, b: Word) -> Word = _mm512_xor_ps(a, b);
        int_add(a: Word, b: Word) -> Word = cast(_mm512_add_epi32(cast(a), cast(b)));
        int_mul(a: Word, b: Word) -> Word = cast(_mm512_mullo_epi32(cast(a), cast(b)));
        shift_left(a: Word, count: u32) -> Word = cast(_mm512_sllv_epi32(cast(a), _mm512_set1_epi32(count as i32)));
        shift_right(a: Word, count: u32) -> Word = cast(_mm512_srlv_epi32(cast(a), _mm512_set1_epi32(count as i32)));
        shift_right_each(a: Word, counts: Word) -> Word = cast(_mm512_srlv_epi32(cast(a), cast(counts)));
        signed_to_float(a: Word) -> Word = _mm512_cvtepi32_ps(cast(a));
        wide_splat(value: f64) -> Wide = [_mm512_set1_pd(value); 2];
        widen(a: Word) -> Wide = [_mm512_cvtps_pd(halves(a)[0]), _mm512_cvtps_pd(halves(a)[1])];
        narrow(a: Wide) -> Word =
            _mm512_insertf32x8::<1>(_mm512_castps256_ps512(_mm512_cvtpd_ps(a[0])), _mm512_cvtpd_ps(a[1]));
        wide_add(a: Wide, b: Wide) -> Wide = [_mm512_add_pd(a[0], b[0]), _mm512_add_pd(a[1], b[1])];
        wide_sub(a: Wide, b: Wide) -> Wide = [_mm512_sub_pd(a[0], b[0]), _mm512_sub_pd(a[1], b[1])];
        wide_mul(a: Wide, b: Wide) -> Wide = [_mm512_mul_pd(a[0], b[0]), _mm512_mul_pd(a[1], b[1])];
        wide_div(a: Wide, b: Wide) -> Wide = [_mm512_div_pd(a[0], b[0]), _mm512_div_pd(a[1], b[1])];
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide = [
            _mm512_xor_pd(a[0], cast(_mm512_slli_epi64::<63>(cast(parity[0])))),
            _mm512_xor_pd(a[1], cast(_mm512_slli_epi64::<63>(cast(parity[1])))),
        ];
    }
}

impl Simd for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,popcnt")]
        #[inline]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { with_avx512(work) }
    }

    #[inline(always)]
    fn transpose(self, [a, b, c, d, e, f, g, h]: [Word; 8], rows: &mut [Row]) {
        for half in 0..2 {
            let front = [halves(a)[half], halves(b)[half], halves(c)[half], halves(d)[half]];
            let back = [halves(e)[half], halves(f)[half], halves(g)[half], halves(h)[half]];
            self.0.transpose(cast([front, back]), &mut rows[8 * half..]);
        }
    }

    intrinsics! {
        mask_bits(mask: Word) -> u32 = _mm512_movepi32_mask(cast(mask)).into();
        pack_order(keep: u32) -> Word = {
            let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let high_end = !(0xFFFF_u32 >> (keep as u16).count_ones());
            cast(_mm512_maskz_expand_epi32(high_end as u16, _mm512_maskz_compress_epi32(keep as u16, lanes)))
        };
        reorder(word: Word, order: Word) -> Word = _mm512_permutexvar_ps(cast(order), word);
        signed_to_wide(a: Word) -> Wide =
            [_mm512_cvtepi32_pd(cast(halves(a)[0])), _mm512_cvtepi32_pd(cast(halves(a)[1]))];
        wide_div_by(a: Wide, divisor: Divisor) -> Wide = {
            let (value, reciprocal) = (_mm512_set1_pd(divisor.value), _mm512_set1_pd(divisor.reciprocal));
            let rough = [_mm512_mul_pd(a[0], reciprocal), _mm512_mul_pd(a[1], reciprocal)];
            [
                _mm512_fmadd_pd(_mm512_fnmadd_pd(rough[0], value, a[0]), reciprocal, rough[0]),
                _mm512_fmadd_pd(_mm512_fnmadd_pd(rough[1], value, a[1]), reciprocal, rough[1]),
            ]
        };
        join(low: Word, high: Word) -> Wide = {
            let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
            [cast(_mm512_permutex2var_ps(low, first, high)), cast(_mm512_permutex2var_ps(low, second, high))]
        };
    }
}
