//! The bytes of the few x86-64 instructions that a kernel needs, as Intel's manual gives them.

#![forbid(unsafe_code)]

use super::{extension::Extension, opcode::Opcode};

/// The number of a vector register.
pub(super) type Vector = u8;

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
    /// With AVX-512, one lane at such a place, for every lane.
    Splat(Gpr, usize),
    /// An address plus an index times 1, 2, 4 or 8, plus none or one vector's bytes.
    Indexed {
        base: Gpr,
        index: Gpr,
        scale: u8,
        offset: u8,
    },
}

/// AVX-512 compares into a mask register. Masks live in vectors here, so this one is only passed through.
const MASK: u8 = 1;

pub(super) struct Assembler {
    pub extension: Extension,
    pub bytes: Vec<u8>,
}

impl Assembler {
    pub fn new(extension: Extension) -> Self {
        Self { extension, bytes: Vec::new() }
    }

    /// `result = opcode(first, last)`. An instruction with one operand has it `last`, and 0 for `first`.
    pub fn vector(&mut self, opcode: Opcode, result: Vector, first: Vector, last: Operand) {
        let (result, first) = opcode.digit.map_or((result, first), |digit| (digit, result));
        match self.extension {
            Extension::Avx2 => self.vex(opcode, result, first, last),
            Extension::Avx512 if opcode.is_comparison() => {
                self.evex(opcode, MASK, first, last);
                // vpmovm2d
                self.evex(
                    Opcode { prefix: 2, ..Opcode::prefixed(2, 0x38, 1) },
                    result,
                    0,
                    Operand::Register(MASK),
                );
            }
            Extension::Avx512 => self.evex(opcode, result, first, last),
        }
    }

    /// The encoding of AVX2. Its prefix has the bits of the registers inverted.
    fn vex(&mut self, opcode: Opcode, result: Vector, first: Vector, last: Operand) {
        let (high_result, high_last) = (!result << 4 & 0x80, !last.number() << 2 & 0x20);
        let rest = (!first & 15) << 3 | 4 | opcode.prefix;
        if opcode.map == 1 && last.number() < 8 && !last.has_high_index() {
            self.bytes.extend([0xC5, high_result | rest]);
        } else {
            self.bytes.extend([
                0xC4,
                high_result | u8::from(!last.has_high_index()) << 6 | high_last | opcode.map,
                rest,
            ]);
        }
        self.bytes.push(opcode.byte);
        self.operands(result, last, 1);
        self.bytes.extend(opcode.immediate);
    }

    /// The encoding of AVX-512, which has one more inverted bit for each register.
    fn evex(&mut self, opcode: Opcode, result: Vector, first: Vector, last: Operand) {
        let is_splat = matches!(last, Operand::Splat(..));
        // A load cannot repeat a lane, but `vbroadcastsd` does the same.
        let (opcode, repeats) = match opcode {
            Opcode::LOAD if is_splat => (Opcode::prefixed(2, 0x19, 0).double(), false),
            _ => (opcode, is_splat),
        };
        let extends_last = last.has_high_index() || last.number() >= 16;
        self.bytes.extend([
            0x62,
            !result << 4 & 0x80
                | u8::from(!extends_last) << 6
                | !last.number() << 2 & 0x20
                | !result & 0x10
                | opcode.map,
            u8::from(opcode.wide) << 7 | (!first & 15) << 3 | 4 | opcode.prefix,
            0x40 | u8::from(repeats) << 4 | !first >> 1 & 8,
            opcode.byte,
        ]);
        // A short displacement counts in units of what is read.
        let unit = match opcode {
            _ if is_splat || opcode == Opcode::BROADCAST => size_of::<u32>() << u8::from(opcode.wide),
            _ if opcode == Opcode::WIDEN || opcode == Opcode::join_low_halves(self.extension) => {
                self.extension.bytes() / 2
            }
            _ => self.extension.bytes(),
        };
        self.operands(result, last, unit);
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

    /// Takes a vector's lanes from the first argument on the stack, which is under `pushed` registers. The work is done once none are left.
    pub fn count_down(&mut self, pushed: usize) {
        // sub qword [rsp + offset], width
        self.bytes.extend([0x48, 0x83, 0x6C, 0x24, 8 * (pushed as u8 + 1), self.extension.width() as u8]);
    }

    /// After a [`count_down`](Self::count_down), goes back to the byte at `start`.
    pub fn repeat_unless_done(&mut self, start: usize) {
        // jg
        self.bytes.extend([0x0F, 0x8F]);
        self.number(start.wrapping_sub(self.bytes.len() + 4));
    }

    /// After a [`count_down`](Self::count_down). Returns what to give [`land`](Self::land).
    pub fn jump_if_done(&mut self) -> usize {
        // jle
        self.bytes.extend([0x0F, 0x8E, 0, 0, 0, 0]);
        self.bytes.len()
    }

    /// Jumps if a register has no bit set. Returns what to give [`land`](Self::land).
    pub fn jump_if_empty(&mut self, mask: Vector) -> usize {
        match self.extension {
            // vptest
            Extension::Avx2 => self.vex(Opcode::prefixed(2, 0x17, 0), mask, 0, Operand::Register(mask)),
            // vptestmd; kortestw
            Extension::Avx512 => {
                self.evex(Opcode::prefixed(2, 0x27, 0), MASK, mask, Operand::Register(mask));
                self.bytes.extend([0xC5, 0xF8, 0x98, 0xC0 | MASK << 3 | MASK]);
            }
        }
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
        self.operands(register, other, 1);
    }

    /// The ModR/M byte, and any displacement. One of a single byte is a number of `unit`s.
    fn operands(&mut self, register: u8, other: Operand, unit: usize) {
        let fields = (register & 7) << 3 | other.number() & 7;
        match other {
            Operand::Register(_) => self.bytes.push(0xC0 | fields),
            Operand::Memory(_, offset) | Operand::Splat(_, offset)
                if offset % unit == 0 && offset / unit < 128 =>
            {
                self.bytes.extend([0x40 | fields, (offset / unit) as u8])
            }
            Operand::Memory(_, offset) | Operand::Splat(_, offset) => {
                self.bytes.push(0x80 | fields);
                self.number(offset);
            }
            Operand::Indexed { base, index, scale, offset } => {
                let parts = (scale.ilog2() as u8) << 6 | (index as u8 & 7) << 3 | base as u8 & 7;
                self.bytes.extend([0x44 | (register & 7) << 3, parts, offset / unit as u8]);
            }
        }
    }

    fn number(&mut self, number: usize) {
        let number = i32::try_from(number as isize).expect("the limit on instructions keeps offsets small");
        self.bytes.extend(number.to_le_bytes());
    }
}

impl Operand {
    fn has_high_index(self) -> bool {
        matches!(self, Self::Indexed { index, .. } if index as u8 >= 8)
    }

    fn number(self) -> u8 {
        match self {
            Self::Register(number) => number,
            Self::Memory(base, _) | Self::Splat(base, _) | Self::Indexed { base, .. } => base as u8,
        }
    }
}

impl From<Gpr> for Operand {
    fn from(register: Gpr) -> Self {
        Self::Register(register as u8)
    }
}
