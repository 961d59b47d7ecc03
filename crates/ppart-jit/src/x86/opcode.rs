//! The vector instructions that a kernel needs, as Intel's manual gives them.

#![forbid(unsafe_code)]

use super::extension::Extension;

/// A vector instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Opcode {
    /// The opcode map: 1 for `0F`, 2 for `0F 38` and 3 for `0F 3A`.
    pub map: u8,
    /// The prefix: 0 for none, 1 for `66` and 2 for `F3`.
    pub prefix: u8,
    /// Whether a lane has 64 bits. Only the encoding of AVX-512 says so, in its `W` bit.
    pub wide: bool,
    pub byte: u8,
    /// More of the opcode, in the field that usually has the result. Its one operand must be in a register.
    pub digit: Option<u8>,
    pub immediate: Option<u8>,
    pub commutes: bool,
    /// About how many cycles its result takes.
    pub latency: u8,
}

impl Opcode {
    const fn single(byte: u8, latency: u8) -> Self {
        Self { map: 1, prefix: 0, wide: false, byte, digit: None, immediate: None, commutes: false, latency }
    }

    pub const fn prefixed(map: u8, byte: u8, latency: u8) -> Self {
        Self { map, prefix: 1, ..Self::single(byte, latency) }
    }

    const fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }

    pub const fn with(self, immediate: u8) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    /// The same arithmetic on `f64`s.
    pub const fn double(self) -> Self {
        Self { prefix: 1, wide: true, ..self }
    }

    pub const LOAD: Self = Self::single(0x10, 0);
    pub const BROADCAST: Self = Self::prefixed(2, 0x18, 0);
    pub const STORE: Self = Self::single(0x11, 0);
    pub const ADD: Self = Self::single(0x58, 3).commuting();
    pub const MUL: Self = Self::single(0x59, 3).commuting();
    pub const SUB: Self = Self::single(0x5C, 3);
    pub const MIN: Self = Self::single(0x5D, 1);
    pub const DIV: Self = Self::single(0x5E, 12);
    pub const MAX: Self = Self::single(0x5F, 1);
    pub const SQRT: Self = Self::single(0x51, 15);
    pub const AND: Self = Self::single(0x54, 1).commuting();
    /// The second operand's bits where the first's are clear.
    pub const AND_NOT: Self = Self::single(0x55, 1);
    pub const OR: Self = Self::single(0x56, 1).commuting();
    pub const XOR: Self = Self::single(0x57, 1).commuting();
    pub const LESS: Self = Self::single(0xC2, 1).with(0x11);
    pub const AT_LEAST: Self = Self::single(0xC2, 1).with(0x1D);
    pub const AT_MOST: Self = Self::single(0xC2, 1).with(0x12);
    pub const EQUAL: Self = Self::single(0xC2, 1).with(0).commuting();
    pub const FLOOR: Self = Self::prefixed(3, 0x08, 3).with(9);
    pub const SIGNED_TO_FLOAT: Self = Self::single(0x5B, 3);
    /// From the low half of a vector to `f64`s, and from those to a low half.
    pub const WIDEN: Self = Self::single(0x5A, 5);
    pub const NARROW: Self = Self::single(0x5A, 6).double();
    /// Within each 128 bits, these take turns from the two operands: single lanes, or with [`double`](Self::double) pairs of them.
    pub const INTERLEAVE_LOW: Self = Self::single(0x14, 1);
    pub const INTERLEAVE_HIGH: Self = Self::single(0x15, 1);
    pub const INT_ADD: Self = Self::prefixed(1, 0xFE, 1).commuting();
    pub const INT_MUL: Self = Self::prefixed(2, 0x40, 4).commuting();
    pub const SHIFT_RIGHT_EACH: Self = Self::prefixed(2, 0x45, 1);
    /// These shift by the count that they are given [`with`](Self::with).
    pub const SHIFT_RIGHT: Self = Self { digit: Some(2), ..Self::prefixed(1, 0x72, 1) };
    pub const SHIFT_LEFT: Self = Self { digit: Some(6), ..Self::SHIFT_RIGHT };
    pub const WIDE_SHIFT_LEFT: Self = Self { byte: 0x73, ..Self::SHIFT_LEFT.double() };
    /// AVX-512 only. Each lane of the third operand is the index of a lane among the 32 of the other two.
    pub const PERMUTE: Self = Self::prefixed(2, 0x77, 4);

    /// The second operand where a mask is set, and the first elsewhere. The mask is the third operand.
    pub const fn blend(extension: Extension) -> Self {
        match extension {
            Extension::Avx2 => Self::prefixed(3, 0x4A, 1),
            // `vpternlogd`, with the truth table of a choice.
            Extension::Avx512 => Self::prefixed(3, 0x25, 1).with(0xAC),
        }
    }

    /// The low halves of two vectors, side by side.
    pub const fn join_low_halves(extension: Extension) -> Self {
        match extension {
            Extension::Avx2 => Self::prefixed(3, 0x18, 1).with(1),
            Extension::Avx512 => Self::prefixed(3, 0x1A, 1).with(1),
        }
    }

    /// The high halves of two vectors, side by side.
    pub const fn join_high_halves(extension: Extension) -> Self {
        match extension {
            Extension::Avx2 => Self::prefixed(3, 0x06, 3).with(0x31),
            Extension::Avx512 => Self::quarters([2, 3, 2, 3]),
        }
    }

    /// AVX-512 only. Two quarters of the first operand, and then two of the second.
    pub const fn quarters([a, b, c, d]: [u8; 4]) -> Self {
        Self::prefixed(3, 0x23, 4).with(a | b << 2 | c << 4 | d << 6)
    }

    /// A permute, or a blend of AVX-512, for operands in the opposite order.
    pub fn with_first_and_third_swapped(self) -> Self {
        if self == Self::PERMUTE { Self { byte: 0x7F, ..self } } else { self.with(0xB8) }
    }

    pub fn is_blend(self) -> bool {
        [Extension::Avx2, Extension::Avx512].map(Self::blend).contains(&self)
    }

    pub fn is_comparison(self) -> bool {
        self.byte == Self::LESS.byte
    }

    pub fn is_bitwise(self) -> bool {
        [Self::AND, Self::AND_NOT, Self::OR, Self::XOR].contains(&self)
    }
}
