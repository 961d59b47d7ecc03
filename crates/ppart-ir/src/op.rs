//! The table of operations: each one's name, signature and meaning, listed once.

use crate::{
    Type,
    math::{self, Lanes, Scalar},
};

/// The most operands that an operation takes.
pub const MAX_OPERANDS: usize = 4;

/// One operation's meaning as a type, so that a backend can compile a loop for that operation alone.
pub trait Formula {
    /// How many operands it reads.
    const ARITY: usize;

    /// Computes it in every lane.
    fn apply<L: Lanes>(lanes: L, operands: [L::Word; MAX_OPERANDS]) -> L::Word;
}

/// Receives the [`Formula`] of an [`Op`] that is known only at run time.
pub trait OpVisitor {
    /// What the visit gives back.
    type Output;

    /// Called once, with the operation's formula.
    fn visit<F: Formula>(self) -> Self::Output;
}

/// The lane types under the names of the IR types, for the table below.
mod typed {
    pub(super) use crate::math::{Bits as Bool, Bits as U32, Float as F32};
}

macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident $name:literal ($($operand:ident: $ty:ident),+) -> $result:ident $body:block)+) => {
        /// A pure function of 32-bit values.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $op,)+
        }

        impl Op {
            /// Every operation.
            pub const ALL: &[Op] = &[$(Op::$op),+];

            /// Its name in listings and in compiled files. It never changes.
            pub fn name(self) -> &'static str {
                match self { $(Op::$op => $name,)+ }
            }

            /// The types of its operands.
            pub const fn operands(self) -> &'static [Type] {
                match self { $(Op::$op => &[$(Type::$ty),+],)+ }
            }

            /// The type of its result.
            pub fn result(self) -> Type {
                match self { $(Op::$op => Type::$result,)+ }
            }

            /// Computes it in every lane.
            pub fn apply<L: Lanes>(self, lanes: L, operands: [L::Word; MAX_OPERANDS]) -> L::Word {
                self.apply_inline(lanes, operands)
            }

            /// The same inside the caller, which is then compiled for the caller's instruction set.
            #[inline(always)]
            pub(crate) fn apply_inline<L: Lanes>(self, lanes: L, operands: [L::Word; MAX_OPERANDS]) -> L::Word {
                match self { $(Op::$op => $op::apply(lanes, operands),)+ }
            }

            /// Hands its formula to `visitor`.
            pub fn visit<V: OpVisitor>(self, visitor: V) -> V::Output {
                match self { $(Op::$op => visitor.visit::<$op>(),)+ }
            }
        }

        $(
            struct $op;

            impl Formula for $op {
                const ARITY: usize = Op::$op.operands().len();

                #[inline(always)]
                fn apply<L: Lanes>(lanes: L, operands: [L::Word; MAX_OPERANDS]) -> L::Word {
                    #[inline(always)]
                    fn meaning<L: Lanes>($($operand: typed::$ty<L>),+) -> typed::$result<L> $body

                    let [$($operand,)+ ..] = operands;
                    meaning($(typed::$ty::new(lanes, $operand)),+).word()
                }
            }
        )+
    };
}

operations! {
    /// `a + b`.
    Add "add" (a: F32, b: F32) -> F32 { a + b }
    /// `a - b`.
    Sub "sub" (a: F32, b: F32) -> F32 { a - b }
    /// `a * b`.
    Mul "mul" (a: F32, b: F32) -> F32 { a * b }
    /// `a / b`.
    Div "div" (a: F32, b: F32) -> F32 { a / b }
    /// `a` with the other sign.
    Neg "neg" (a: F32) -> F32 { -a }
    /// `a` without its sign.
    Abs "abs" (a: F32) -> F32 { a.abs() }
    /// The square root; NaN below zero.
    Sqrt "sqrt" (a: F32) -> F32 { a.sqrt() }
    /// The largest whole number that is not above `a`.
    Floor "floor" (a: F32) -> F32 { a.floor() }
    /// The smaller: `a` on a tie, and the other side when one is NaN.
    Min "min" (a: F32, b: F32) -> F32 { a.equals(a).pick(b.lesser(a), b) }
    /// The larger: `a` on a tie, and the other side when one is NaN.
    Max "max" (a: F32, b: F32) -> F32 { a.equals(a).pick(b.greater(a), b) }
    /// See [`math::pow`].
    Pow "pow" (a: F32, b: F32) -> F32 { math::pow(a, b) }
    /// See [`math::sin_cos`].
    Sin "sin" (a: F32) -> F32 { math::sin(a) }
    /// See [`math::sin_cos`].
    Cos "cos" (a: F32) -> F32 { math::cos(a) }
    /// See [`math::hash`].
    Hash "hash" (a: F32) -> F32 { math::hash(a) }
    /// See [`math::exp`].
    Exp "exp" (a: F32) -> F32 { math::exp(a) }
    /// See [`math::log`].
    Log "log" (a: F32) -> F32 { math::log(a) }
    /// See [`math::atan2`].
    Atan2 "atan2" (y: F32, x: F32) -> F32 { math::atan2(y, x) }
    /// `a < b`, which NaN never is.
    Less "less" (a: F32, b: F32) -> Bool { a.less_than(b) }
    /// `a <= b`, which NaN never is.
    LessOrEqual "less_or_equal" (a: F32, b: F32) -> Bool { a.less_than(b) | a.equals(b) }
    /// `a == b`, which NaN never is.
    Equal "equal" (a: F32, b: F32) -> Bool { a.equals(b) }
    /// The opposite.
    Not "not" (a: Bool) -> Bool { a ^ u32::MAX }
    /// Whether both hold.
    Both "both" (a: Bool, b: Bool) -> Bool { a & b }
    /// Whether either holds.
    Either "either" (a: Bool, b: Bool) -> Bool { a | b }
    /// `a` if the condition holds, and otherwise `b`.
    Select "select" (condition: Bool, a: F32, b: F32) -> F32 { condition.pick(a, b) }
    /// See [`math::to_whole`].
    ToWhole "to_whole" (a: F32) -> U32 { math::to_whole(a) }
    /// See [`math::scramble`].
    Scramble "scramble" (a: U32) -> U32 { math::scramble(a) }
    /// `a + b`, wrapping.
    IntAdd "iadd" (a: U32, b: U32) -> U32 { a + b }
    /// `a * b`, wrapping.
    IntMul "imul" (a: U32, b: U32) -> U32 { a * b }
    /// Bitwise and.
    And "and" (a: U32, b: U32) -> U32 { a & b }
    /// Bitwise exclusive or.
    Xor "xor" (a: U32, b: U32) -> U32 { a ^ b }
    /// The nearest `f32`.
    ToFloat "to_float" (a: U32) -> F32 { a.to_float() }
    /// See [`math::draw_3d`].
    Draw3d "draw_3d" (a: U32) -> F32 { math::draw_3d(a) }
    /// See [`math::draw_2d`].
    Draw2d "draw_2d" (a: U32) -> F32 { math::draw_2d(a) }
    /// See [`math::pack_color`].
    PackColor "pack_color" (r: F32, g: F32, b: F32, a: F32) -> U32 { math::pack_color([r, g, b, a]) }
    /// `a`, which is known to lie between the other two but for rounding. It is there for range analysis.
    Within "within" (a: F32, _low: F32, _high: F32) -> F32 { a }
}

impl Op {
    /// Whether swapping the two operands keeps the result's bits.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::IntAdd | Self::IntMul | Self::And | Self::Xor)
    }

    /// Computes it on the bits of plain numbers. This is the meaning that every backend must match.
    pub fn evaluate(self, operands: [u32; MAX_OPERANDS]) -> u32 {
        self.apply(Scalar, operands)
    }
}
