//! Twice as many lanes, operation by operation.

use super::Lanes;

/// Two of `L` side by side. Their chains of dependent operations interleave, which hides each one's latency.
#[derive(Clone, Copy, Debug)]
pub struct Pair<L>(pub L);

macro_rules! on_both {
    ($($name:ident($($operand:ident: $ty:ident),+ $(; $count:ident)?) -> $result:ident;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: Self::$ty),+ $(, $count: u32)?) -> Self::$result {
            [self.0.$name($($operand[0]),+ $(, $count)?), self.0.$name($($operand[1]),+ $(, $count)?)]
        }
    )+};
}

impl<L: Lanes> Lanes for Pair<L> {
    type Word = [L::Word; 2];
    type Wide = [L::Wide; 2];

    #[inline(always)]
    fn splat(self, bits: u32) -> Self::Word {
        [self.0.splat(bits); 2]
    }

    #[inline(always)]
    fn wide_splat(self, value: f64) -> Self::Wide {
        [self.0.wide_splat(value); 2]
    }

    on_both! {
        add(a: Word, b: Word) -> Word;
        sub(a: Word, b: Word) -> Word;
        mul(a: Word, b: Word) -> Word;
        div(a: Word, b: Word) -> Word;
        sqrt(a: Word) -> Word;
        floor(a: Word) -> Word;
        lesser(a: Word, b: Word) -> Word;
        greater(a: Word, b: Word) -> Word;
        less(a: Word, b: Word) -> Word;
        equal(a: Word, b: Word) -> Word;
        select(mask: Word, a: Word, b: Word) -> Word;
        and(a: Word, b: Word) -> Word;
        or(a: Word, b: Word) -> Word;
        xor(a: Word, b: Word) -> Word;
        int_add(a: Word, b: Word) -> Word;
        int_mul(a: Word, b: Word) -> Word;
        shift_left(a: Word; count) -> Word;
        shift_right(a: Word; count) -> Word;
        shift_right_each(a: Word, counts: Word) -> Word;
        signed_to_float(a: Word) -> Word;
        widen(a: Word) -> Wide;
        narrow(a: Wide) -> Word;
        wide_add(a: Wide, b: Wide) -> Wide;
        wide_sub(a: Wide, b: Wide) -> Wide;
        wide_mul(a: Wide, b: Wide) -> Wide;
        wide_div(a: Wide, b: Wide) -> Wide;
        wide_negate_if_odd(a: Wide, parity: Wide) -> Wide;
    }
}
