//! Reaches the stored columns without an instruction of their own for each address.
//!
//! An operand can be a base plus an index times 1, 2, 4 or 8. With 1, 3, 5 and 7 strides to choose the index from, that reaches
//! nine columns from each base.

#![forbid(unsafe_code)]

use super::encode::{Assembler, Gpr, Operand};

/// The arguments of `code::Entry` that have the first column's address, and the bytes from one column to the next.
pub(super) const STORED: Gpr = Gpr::Rdx;
pub(super) const STRIDE: Gpr = Gpr::Rcx;

/// The columns from one base to the next.
const REACH: usize = 9;

/// Each register that the function has to save, and the strides in it. Those from [`REACH`] on are bases.
const HELPERS: [(Gpr, usize); 6] = [
    (Gpr::R12, 3),
    (Gpr::Rbx, 5),
    (Gpr::Rbp, 7),
    (Gpr::R13, REACH),
    (Gpr::R14, 2 * REACH),
    (Gpr::R15, 3 * REACH),
];

/// The registers for a stage's stored columns.
pub(super) struct Table {
    helpers: &'static [(Gpr, usize)],
}

impl Table {
    /// Starts a function that reads this many columns.
    pub fn enter(code: &mut Assembler, columns: usize) -> Self {
        let helpers = &HELPERS[..HELPERS.partition_point(|&(_, strides)| strides < columns)];
        for &(register, strides) in helpers {
            code.push(register);
            code.multiply(register, STRIDE, strides);
            if strides >= REACH {
                code.add(register.into(), STORED);
            }
        }
        Self { helpers }
    }

    /// How many registers it has pushed.
    pub fn pushed(&self) -> usize {
        self.helpers.len()
    }

    /// Moves on to the next vector of every column.
    pub fn advance(&self, code: &mut Assembler) {
        let bases = self.helpers.iter().filter(|&&(_, strides)| strides >= REACH).map(|&(base, _)| base);
        bases.chain([STORED]).for_each(|base| code.add_number(base.into(), code.extension.bytes()));
    }

    pub fn leave(self, code: &mut Assembler) {
        self.helpers.iter().rev().for_each(|&(register, _)| code.pop(register));
    }

    /// The memory `offset` bytes past a column's present vector, unless the column is too far along.
    pub fn operand(column: usize, offset: usize) -> Option<Operand> {
        let helper =
            |wanted| HELPERS.iter().find(|&&(_, strides)| strides == wanted).map(|&(register, _)| register);
        let base = if column < REACH { STORED } else { helper(column - column % REACH)? };
        let strides = column % REACH;
        if strides == 0 {
            return Some(Operand::Memory(base, offset));
        }
        let scale = 1 << strides.trailing_zeros();
        Some(Operand::Indexed {
            base,
            index: helper(strides / scale).unwrap_or(STRIDE),
            scale: scale as u8,
            offset: offset as u8,
        })
    }
}
