//! What each instruction computes in one turn of its loop.

#![forbid(unsafe_code)]

use std::marker::PhantomData;

use ppart_ir::{
    Formula, MAX_OPERANDS,
    math::{self, Float, Lanes},
};

/// The most operands of an instruction: as many as a fade takes.
pub(crate) const MAX_SLOTS: usize = 9;

/// All of a fade's operands but the first are constants.
pub(crate) const FADE_CONSTANTS: usize = 0b1_1111_1110;

pub(crate) trait Body {
    const OPERANDS: usize;
    const RESULTS: usize = 1;

    fn compute<L: Lanes>(lanes: L, operands: &[L::Word; MAX_SLOTS]) -> [L::Word; 2];
}

/// A formula with one result.
pub(crate) struct Plain<F>(PhantomData<F>);

impl<F: Formula> Body for Plain<F> {
    const OPERANDS: usize = F::ARITY;

    #[inline(always)]
    fn compute<L: Lanes>(lanes: L, &[a, b, c, d, ..]: &[L::Word; MAX_SLOTS]) -> [L::Word; 2] {
        [F::apply(lanes, [a, b, c, d]); 2]
    }
}

macro_rules! formulas {
    ($($name:ident($($operand:ident),+) = $result:expr;)+) => {$(
        pub(crate) struct $name;

        impl Formula for $name {
            const ARITY: usize = [$(stringify!($operand)),+].len();

            #[inline(always)]
            fn apply<L: Lanes>(lanes: L, [$($operand,)+ ..]: [L::Word; MAX_OPERANDS]) -> L::Word {
                $(let $operand = Float::new(lanes, $operand);)+
                $result.word()
            }
        }
    )+};
}

formulas! {
    Identity(a) = a;
    MulAdd(a, b, c) = a * b + c;
    MulSub(a, b, c) = a * b - c;
    SubMul(a, b, c) = c - a * b;
    AddMul(a, b, c) = (a + b) * c;
    ProductSum(a, b, c, d) = a * b + c * d;
    ProductDifference(a, b, c, d) = a * b - c * d;
    DifferenceMul(a, b, c) = (a - b) * c;
    MulDiv(a, b, c) = a * b / c;
    MulDivAdd(a, b, c, d) = a * b / c + d;
    MulAddRoot(a, b, c) = (a * b + c).sqrt();
}

pub(crate) struct SinCos;

impl Body for SinCos {
    const OPERANDS: usize = 1;
    const RESULTS: usize = 2;

    #[inline(always)]
    fn compute<L: Lanes>(lanes: L, operands: &[L::Word; MAX_SLOTS]) -> [L::Word; 2] {
        let [sin, cos] = math::sin_cos(Float::new(lanes, operands[0]));
        [sin.word(), cos.word()]
    }
}

pub(crate) struct Fade;

impl Body for Fade {
    const OPERANDS: usize = 9;

    #[inline(always)]
    fn compute<L: Lanes>(lanes: L, operands: &[L::Word; MAX_SLOTS]) -> [L::Word; 2] {
        let mut parts = [Float::new(lanes, operands[0]); 4];
        for (index, part) in parts.iter_mut().enumerate() {
            *part = *part * Float::new(lanes, operands[1 + 2 * index])
                + Float::new(lanes, operands[2 + 2 * index]);
        }
        [math::pack_color(parts).word(); 2]
    }
}
