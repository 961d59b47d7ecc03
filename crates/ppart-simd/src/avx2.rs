//! Eight lanes.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;
use ppart_ir::math::Lanes;

use crate::{Divisor, Row, Simd, simd::pack_orders};

/// Proof that the CPU has AVX2, FMA and POPCNT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

type Word = __m256;
type Wide = [__m256d; 2];

static PACK_ORDERS: [[u8; 8]; 256] = pack_orders();

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("popcnt"))
        .then_some(Self(()))
    }

    intrinsics! {
        low_halves(a: Word, b: Word) -> Word = _mm256_permute2f128_ps::<0x20>(a, b);
        high_halves(a: Word, b: Word) -> Word = _mm256_permute2f128_ps::<0x31>(a, b);
        transpose_halves(a: Word, b: Word, c: Word, d: Word) -> [Word; 4] = {
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
            ]
        };
    }
}

impl Lanes for Avx2 {
    type Word = Word;
    type Wide = Wide;

    intrinsics! {
        splat(bits: u32) -> Word = cast(_mm256_set1_epi32(bits as i32));
        add(a: Word, b: Word) -> Word = _mm256_add_ps(a, b);
        sub(a: Word, b: Word) -> Word = _mm256_sub_ps(a, b);
        mul(a: Word, b: Word) -> Word = _mm256_mul_ps(a, b);
        div(a: Word, b: Word) -> Word = _mm256_div_ps(a, b);
        sqrt(a: Word) -> Word = _mm256_sqrt_ps(a);
        floor(a: Word) -> Word = _mm256_floor_ps(a);
        lesser(a: Word, b: Word) -> Word = _mm256_min_ps(a, b);
        greater(a: Word, b: Word) -> Word = _mm256_max_ps(a, b);
        less(a: Word, b: Word) -> Word = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        equal(a: Word, b: Word) -> Word = _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b);
        select(mask: Word, a: Word, b: Word) -> Word = _mm256_blendv_ps(b, a, mask);
        and(a: Word, b: Word) -> Word = _mm256_and_ps(a, b);
        or(a: Word, b: Word) -> Word = _mm256_or_ps(a, b);
        xor(a: Word, b: Word) -> Word = _mm256_xor_ps(a, b);
        int_add(a: Word, b: Word) -> Word = cast(_mm256_add_epi32(cast(a), cast(b)));
        int_mul(a: Word, b: Word) -> Word = cast(_mm256_mullo_epi32(cast(a), cast(b)));
        shift_left(a: Word, count: u32) -> Word = cast(_mm256_sllv_epi32(cast(a), _mm256_set1_epi32(count as i32)));
        shift_right(a: Word, count: u32) -> Word = cast(_mm256_srlv_epi32(cast(a), _mm256_set1_epi32(count as i32)));
        shift_right_each(a: Word, counts: Word) -> Word = cast(_mm256_srlv_epi32(cast(a), cast(counts)));
        signed_to_float(a: Word) -> Word = _mm256_cvtepi32_ps(cast(a));
        wide_splat(value: f64) -> Wide = [_mm256_set1_pd(value); 2];
        widen(a: Word) -> Wide =
            [_mm256_cvtps_pd(_mm256_castps256_ps128(a)), _mm256_cvtps_pd(_mm256_extractf128_ps::<1>(a))];
        narrow(a: Wide) -> Word = _mm256_set_m128(_mm256_cvtpd_ps(a[1]), _mm256_cvtpd_ps(a[0]));
        wide_add(a: Wide, b: Wide) -> Wide = [_mm256_add_pd(a[0], b[0]), _mm256_add_pd(a[1], b[1])];
        wide_sub(a: Wide, b: Wide) -> Wide = [_mm256_sub_pd(a[0], b[0]), _mm256_sub_pd(a[1], b[1])];
        wide_mul(a: Wide, b: Wide) -> Wide = [_mm256_mul_pd(a[0], b[0]), _mm256_mul_pd(a[1], b[1])];
        wide_div(a: Wide, b: Wide) -> Wide = [_mm256_div_pd(a[0], b[0]), _mm256_div_pd(a[1], b[1])];
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide = [
            _mm256_xor_pd(a[0], cast(_mm256_slli_epi64::<63>(cast(parity[0])))),
            _mm256_xor_pd(a[1], cast(_mm256_slli_epi64::<63>(cast(parity[1])))),
        ];
    }
}

impl Simd for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,popcnt")]
        #[inline]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { with_avx2(work) }
    }

    #[inline(always)]
    fn transpose(self, words: [Word; 8], rows: &mut [Row]) {
        let rows = &mut rows[..8];
        let front = self.transpose_halves(words[0], words[1], words[2], words[3]);
        let back = self.transpose_halves(words[4], words[5], words[6], words[7]);
        for row in 0..4 {
            rows[row] = cast(self.low_halves(front[row], back[row]));
        }
        for row in 0..4 {
            rows[row + 4] = cast(self.high_halves(front[row], back[row]));
        }
    }

    intrinsics! {
        mask_bits(mask: Word) -> u32 = _mm256_movemask_ps(mask) as u32;
        pack_order(keep: u32) -> Word =
            cast(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(PACK_ORDERS[keep as usize & 255]))));
        reorder(word: Word, order: Word) -> Word = _mm256_permutevar8x32_ps(word, cast(order));
        signed_to_wide(a: Word) -> Wide = {
            let [low, high]: [__m128i; 2] = cast(a);
            [_mm256_cvtepi32_pd(low), _mm256_cvtepi32_pd(high)]
        };
        wide_div_by(a: Wide, divisor: Divisor) -> Wide = {
            let (value, reciprocal) = (_mm256_set1_pd(divisor.value), _mm256_set1_pd(divisor.reciprocal));
            let rough = [_mm256_mul_pd(a[0], reciprocal), _mm256_mul_pd(a[1], reciprocal)];
            [
                _mm256_fmadd_pd(_mm256_fnmadd_pd(rough[0], value, a[0]), reciprocal, rough[0]),
                _mm256_fmadd_pd(_mm256_fnmadd_pd(rough[1], value, a[1]), reciprocal, rough[1]),
            ]
        };
        join(low: Word, high: Word) -> Wide = {
            let (a, b) = (_mm256_unpacklo_ps(low, high), _mm256_unpackhi_ps(low, high));
            [cast(_mm256_permute2f128_ps::<0x20>(a, b)), cast(_mm256_permute2f128_ps::<0x31>(a, b))]
        };
    }
}
