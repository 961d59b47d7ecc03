//! What the VM and the simulation need from an instruction set beyond arithmetic.

use bytemuck::{Pod, Zeroable};
use ppart_ir::math::{Lanes, Scalar};

/// The most lanes in any [`Simd`].
pub const MAX_WIDTH: usize = 16;

/// The eight words of one instance, aligned so that no store straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [u32; 8]);

/// An `f32` to divide by many times; see [`Simd::wide_div_by`].
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    pub(crate) value: f64,
    #[cfg(target_arch = "x86_64")]
    pub(crate) reciprocal: f64,
}

impl Divisor {
    /// Prepares a divisor.
    pub fn new(value: f32) -> Self {
        Self {
            value: value.into(),
            #[cfg(target_arch = "x86_64")]
            reciprocal: f64::from(value).recip(),
        }
    }

    /// The number itself.
    #[inline]
    pub fn get(self) -> f64 {
        self.value
    }
}

/// Lanes held in a vector register.
pub trait Simd: Lanes<Word: Pod + Send + Sync> + Send + Sync + 'static {
    /// How many lanes a word has.
    const WIDTH: usize = size_of::<Self::Word>() / size_of::<u32>();

    /// Runs `work` in a function of its own, compiled for this instruction set.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// One bit for each lane of a mask, the first lane lowest.
    fn mask_bits(self, mask: Self::Word) -> u32;

    /// The order that moves the lanes whose bit is set in `keep` to the high end. The others get any value.
    fn pack_order(self, keep: u32) -> Self::Word;

    /// Rearranges lanes in an order from [`pack_order`](Self::pack_order).
    fn reorder(self, word: Self::Word, order: Self::Word) -> Self::Word;

    /// `i32` to `f64`.
    fn signed_to_wide(self, word: Self::Word) -> Self::Wide;

    /// The `f64`s whose bits are split between two words.
    fn join(self, low: Self::Word, high: Self::Word) -> Self::Wide;

    /// Writes lane `i` of every word to `rows[i]`.
    fn transpose(self, words: [Self::Word; 8], rows: &mut [Row]);

    /// `a / divisor`, correctly rounded, for a quotient well inside the range of `f64`.
    ///
    /// Dividing doubles is slow, so a set that can fuse a multiply and an add takes the product with the reciprocal
    /// and corrects it by its exact remainder. That gives the same bits: a divisor of 24 bits keeps every quotient
    /// at least 2^-25 of a unit from a tie, and the corrected product is within 2^-50 of a unit.
    #[inline(always)]
    fn wide_div_by(self, a: Self::Wide, divisor: Divisor) -> Self::Wide {
        self.wide_div(a, self.wide_splat(divisor.value))
    }

    /// Reads the first lanes of a slice.
    #[inline(always)]
    fn load(self, lanes: &[u32]) -> Self::Word {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[..Self::WIDTH]))
    }

    /// Writes the first lanes of a slice.
    #[inline(always)]
    fn store(self, lanes: &mut [u32], word: Self::Word) {
        lanes[..Self::WIDTH].copy_from_slice(bytemuck::cast_slice(&[word]));
    }
}

/// For each mask of `WIDTH` bits, the lane that [`Simd::pack_order`] moves to each place.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
pub(crate) const fn pack_orders<const WIDTH: usize, const MASKS: usize>() -> [[u8; WIDTH]; MASKS] {
    let mut orders = [[0; WIDTH]; MASKS];
    let mut keep = 0;
    while keep < MASKS {
        let (mut lane, mut place) = (WIDTH, WIDTH);
        while lane > 0 {
            lane -= 1;
            if keep >> lane & 1 == 1 {
                place -= 1;
                orders[keep][place] = lane as u8;
            }
        }
        keep += 1;
    }
    orders
}

impl Simd for Scalar {
    #[inline]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn mask_bits(self, mask: u32) -> u32 {
        mask & 1
    }

    #[inline(always)]
    fn pack_order(self, _keep: u32) -> u32 {
        0
    }

    #[inline(always)]
    fn reorder(self, word: u32, _order: u32) -> u32 {
        word
    }

    #[inline(always)]
    fn signed_to_wide(self, word: u32) -> f64 {
        (word as i32).into()
    }

    #[inline(always)]
    fn join(self, low: u32, high: u32) -> f64 {
        f64::from_bits(u64::from(high) << 32 | u64::from(low))
    }

    #[inline(always)]
    fn transpose(self, words: [u32; 8], rows: &mut [Row]) {
        rows[0] = Row(words);
    }
}
