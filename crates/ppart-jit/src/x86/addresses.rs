//! Finds the memory of each column and record, with the few general registers that are left for addresses.

#![forbid(unsafe_code)]

use ppart_ir::{Column, Register};

use super::{
    encode::{Assembler, Gpr, Operand},
    program::{FEEDS, REGISTERS, SPILLS, cursor_offset, record_offset},
    table::{STORED, STRIDE, Table},
    trace::Place,
};

/// These hold the addresses that were needed last.
const HOLDERS: [Gpr; 3] = [Gpr::Rax, Gpr::R10, Gpr::R11];

/// An address that takes an instruction or two to get.
#[derive(Clone, Copy, PartialEq)]
enum Address {
    Stored(usize),
    /// It is this many bytes into the [`Feeds`](super::program::Feeds).
    Fed(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Addresses {
    /// The stage's registers below this one are read through a cursor each.
    cursors: usize,
    /// What is in each of the [`HOLDERS`].
    held: [Option<Address>; HOLDERS.len()],
    /// How many have been loaded. The holders take turns.
    loaded: usize,
}

impl Addresses {
    pub fn new(cursors: usize) -> Self {
        Self { cursors, held: [None; _], loaded: 0 }
    }

    /// The operand for a place, after any code that its address takes.
    pub fn operand(&mut self, place: Place, code: &mut Assembler) -> Operand {
        let vector = code.extension.bytes();
        match place {
            Place::Column(column) => self.column(column, 0, code),
            Place::Next(column) => self.column(column, vector, code),
            Place::Handed(register) => Operand::Register(register),
            Place::Hoisted(index) => Operand::Memory(SPILLS, index * vector),
            Place::Record { kind, word } => {
                Operand::Memory(self.holder(Address::Fed(record_offset(kind)), code), word * size_of::<u32>())
            }
        }
    }

    /// Keeps only those that were also held at an `earlier` point, from which the code may have jumped here.
    pub fn merge(&mut self, earlier: Self) {
        for (held, earlier) in self.held.iter_mut().zip(earlier.held) {
            *held = held.filter(|&address| Some(address) == earlier);
        }
    }

    /// The memory that is `offset` bytes past the lanes of a column that the loop has got to.
    fn column(&mut self, column: Column, offset: usize, code: &mut Assembler) -> Operand {
        match column {
            Column::Register(index) if index as usize >= self.cursors => {
                Operand::Memory(REGISTERS, index as usize * size_of::<Register>() + offset)
            }
            Column::Register(index) => {
                Operand::Memory(self.holder(Address::Fed(cursor_offset(index as usize)), code), offset)
            }
            Column::Stored(index) => Table::operand(index as usize, offset).unwrap_or_else(|| {
                Operand::Memory(self.holder(Address::Stored(index as usize), code), offset)
            }),
        }
    }

    fn holder(&mut self, address: Address, code: &mut Assembler) -> Gpr {
        if let Some(known) = self.held.iter().position(|&known| known == Some(address)) {
            return HOLDERS[known];
        }
        let next = self.loaded % HOLDERS.len();
        self.loaded += 1;
        self.held[next] = Some(address);
        match address {
            Address::Stored(index) => {
                code.multiply(HOLDERS[next], STRIDE, index);
                code.add(HOLDERS[next].into(), STORED);
            }
            Address::Fed(offset) => code.load_address(HOLDERS[next], Operand::Memory(FEEDS, offset)),
        }
        HOLDERS[next]
    }
}
