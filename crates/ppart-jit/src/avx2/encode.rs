//! The bytes of the few x86-64 instructions that a kernel needs, as Intel's manual gives them.

#![forbid(unsafe_code)]

/// One of the 16 vector registers.
pub(super) type Ymm = u8;

/// A general register. `r12` is used only as an index, because it would take another byte as a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gpr {
    Rax = 0,
    Rcx = 1,
    Rdx = 2,
    Rbx = 3,
    Rbp = 5,
    Rsi = 6,
    Rdi = 7,
    R8 = 8,
    R9 = 9,
    R10 = 10,
    R11 = 11,
    R12 = 12,
    R13 = 13,
    R14 = 14,
    R15 = 15,
}

/// The operand that may be in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Register(u8),
    /// This many bytes past an address.
    Memory(Gpr, usize),
    /// An address plus an index times 1, 2, 4 or 8.
    Indexed {
        base: Gpr,
        index: Gpr,
        scale: u8,
    },
}

/// A vector instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Opcode {
    /// The opcode map: 1 for `0F`, 2 for `0F 38` and 3 for `0F 3A`.
    map: u8,
    /// Whether it has the prefix `66`, and the `W` bit.
    prefix: bool,
    wide: bool,
    byte: u8,
    immediate: Option<u8>,
    pub commutes: bool,
    /// About how many cycles its result takes.
    pub latency: u8,
}

impl Opcode {
    const fn single(byte: u8, latency: u8) -> Self {
        Self { map: 1, prefix: false, wide: false, byte, immediate: None, commutes: false, latency }
    }

    const fn prefixed(map: u8, byte: u8, latency: u8) -> Self {
        Self { map, prefix: true, ..Self::single(byte, latency) }
    }

    const fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }

    const fn with(self, immediate: u8) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    /// The same arithmetic on `f64`s.
    pub const fn double(self) -> Self {
        Self { prefix: true, ..self }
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
    pub const NARROW: Self = Self::prefixed(1, 0x5A, 6);
    pub const JOIN_HIGH_HALVES: Self = Self::prefixed(3, 0x06, 3).with(0x31);
    /// Within each half, these take turns from the two operands: single lanes, or with [`double`](Self::double) pairs of them.
    pub const INTERLEAVE_LOW: Self = Self::single(0x14, 1);
    pub const INTERLEAVE_HIGH: Self = Self::single(0x15, 1);
    pub const JOIN_LOW_HALVES: Self = Self::prefixed(3, 0x18, 1).with(1);
    pub const INT_ADD: Self = Self::prefixed(1, 0xFE, 1).commuting();
    pub const INT_MUL: Self = Self::prefixed(2, 0x40, 4).commuting();
    pub const SHIFT_RIGHT: Self = Self::prefixed(2, 0x45, 1);
    pub const SHIFT_LEFT: Self = Self::prefixed(2, 0x47, 1);
    pub const WIDE_SHIFT_LEFT: Self = Self { wide: true, ..Self::SHIFT_LEFT };
    /// The second operand where a mask is set, and the first elsewhere. See [`masked_by`](Self::masked_by).
    pub const BLEND: Self = Self::prefixed(3, 0x4A, 1);

    /// Sets the zero flag if its two operands have no bit in common.
    const TEST: Self = Self::prefixed(2, 0x17, 0);

    pub fn is_comparison(self) -> bool {
        self.byte == Self::LESS.byte
    }

    pub fn is_bitwise(self) -> bool {
        [Self::AND, Self::AND_NOT, Self::OR, Self::XOR].contains(&self)
    }

    /// A blend with its mask.
    pub fn masked_by(self, mask: Ymm) -> Self {
        self.with(mask << 4)
    }
}

#[derive(Default)]
pub(super) struct Assembler {
    pub bytes: Vec<u8>,
}

impl Assembler {
    /// `result = opcode(first, last)`. An instruction with one operand has it `last`, and 0 for `first`.
    pub fn vector(&mut self, opcode: Opcode, result: Ymm, first: Ymm, last: Operand) {
        // The VEX prefix has its register bits inverted.
        let (high_result, high_last) = (!result << 4 & 0x80, !last.number() << 2 & 0x20);
        let has_high_index = matches!(last, Operand::Indexed { index, .. } if index as u8 >= 8);
        let rest = (!first & 15) << 3 | 4 | u8::from(opcode.prefix);
        if opcode.map == 1 && !opcode.wide && last.number() < 8 && !has_high_index {
            self.bytes.extend([0xC5, high_result | rest]);
        } else {
            self.bytes.extend([
                0xC4,
                high_result | u8::from(!has_high_index) << 6 | high_last | opcode.map,
                u8::from(opcode.wide) << 7 | rest,
            ]);
        }
        self.bytes.push(opcode.byte);
        self.operands(result, last);
        self.bytes.extend(opcode.immediate);
    }

    pub fn load_address(&mut self, to: Gpr, from: Operand) {
        self.integer(0x8B, to as u8, from);
    }

    pub fn add(&mut self, to: Operand, amount: Gpr) {
        self.integer(0x01, amount as u8, to);
    }

    pub fn add_number(&mut self, to: Operand, amount: usize) {
        self.integer(0x81, 0, to);
        self.number(amount);
    }

    pub fn multiply(&mut self, product: Gpr, by: Gpr, factor: usize) {
        self.integer(0x69, product as u8, by.into());
        self.number(factor);
    }

    pub fn push(&mut self, register: Gpr) {
        self.bytes.extend([0x40 | register as u8 >> 3, 0x50 | register as u8 & 7]);
    }

    pub fn pop(&mut self, register: Gpr) {
        self.bytes.extend([0x40 | register as u8 >> 3, 0x58 | register as u8 & 7]);
    }

    /// Takes `step` from the first argument on the stack, which is under `pushed` registers, and goes back to the byte at
    /// `start` while that is above zero.
    pub fn count_down(&mut self, step: u8, pushed: usize, start: usize) {
        // sub qword [rsp + offset], step; jg
        self.bytes.extend([0x48, 0x83, 0x6C, 0x24, 8 * (pushed as u8 + 1), step, 0x0F, 0x8F]);
        self.number(start.wrapping_sub(self.bytes.len() + 4));
    }

    /// Jumps if a register has no bit set. Returns what to give [`land`](Self::land).
    pub fn jump_if_empty(&mut self, mask: Ymm) -> usize {
        self.vector(Opcode::TEST, mask, 0, Operand::Register(mask));
        // jz
        self.bytes.extend([0x0F, 0x84, 0, 0, 0, 0]);
        self.bytes.len()
    }

    /// Makes a jump go to the next instruction.
    pub fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }

    pub fn ret(&mut self) {
        // vzeroupper; ret
        self.bytes.extend([0xC5, 0xF8, 0x77, 0xC3]);
    }

    /// `other` must not be indexed.
    fn integer(&mut self, opcode: u8, register: u8, other: Operand) {
        self.bytes.extend([0x48 | register >> 3 << 2 | other.number() >> 3, opcode]);
        self.operands(register, other);
    }

    /// The ModR/M byte, and any displacement.
    fn operands(&mut self, register: u8, other: Operand) {
        let fields = (register & 7) << 3 | other.number() & 7;
        match other {
            Operand::Register(_) => self.bytes.push(0xC0 | fields),
            Operand::Memory(_, offset @ 0..128) => self.bytes.extend([0x40 | fields, offset as u8]),
            Operand::Memory(_, offset) => {
                self.bytes.push(0x80 | fields);
                self.number(offset);
            }
            Operand::Indexed { base, index, scale } => {
                let parts = (scale.ilog2() as u8) << 6 | (index as u8 & 7) << 3 | base as u8 & 7;
                self.bytes.extend([0x44 | (register & 7) << 3, parts, 0]);
            }
        }
    }

    fn number(&mut self, number: usize) {
        let number = i32::try_from(number as isize).expect("the limit on instructions keeps offsets small");
        self.bytes.extend(number.to_le_bytes());
    }
}

impl Operand {
    fn number(self) -> u8 {
        match self {
            Self::Register(number) => number,
            Self::Memory(base, _) | Self::Indexed { base, .. } => base as u8,
        }
    }
}

impl From<Gpr> for Operand {
    fn from(register: Gpr) -> Self {
        Self::Register(register as u8)
    }
}
