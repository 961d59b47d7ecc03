//! A kernel's function: what it is given, and the loop around its steps.

#![forbid(unsafe_code)]

use std::mem::offset_of;

use ppart_ir::{MAX_FEEDS, RECORD_KINDS, Stage};

use super::{
    emit::Emitter,
    encode::{Assembler, Gpr, Operand},
    extension::Extension,
    hoist::hoist,
    pipeline::Pipeline,
    table::Table,
    trace::Step,
};

// The arguments of `code::Entry`, where the System V convention puts them.
pub(super) const FEEDS: Gpr = Gpr::Rdi;
pub(super) const REGISTERS: Gpr = Gpr::Rsi;
pub(super) const SPILLS: Gpr = Gpr::R8;
const CONSTANTS: Gpr = Gpr::R9;

/// Before the loop, this has the address of the shared words.
pub(super) const SHARED: Gpr = Gpr::Rax;

/// Where the code finds its feeds.
#[repr(C)]
pub(super) struct Feeds {
    pub shared: *const u32,
    /// Where the next records of each kind go.
    pub records: [*mut u32; RECORD_KINDS],
    pub cursors: [std::mem::MaybeUninit<Cursor>; MAX_FEEDS],
}

/// Where a feed's next lanes are, and how many bytes that moves in each turn of the loop.
#[repr(C)]
pub(super) struct Cursor {
    pub lanes: *const u32,
    pub step: usize,
}

/// A kernel's code, and what that needs beside the stage's columns.
pub(super) struct Program {
    pub code: Assembler,
    /// The words of its constants. They fill a whole number of vectors.
    pub constants: Vec<u32>,
    /// How many vectors it keeps in memory: those that are hoisted, and then those that are spilled.
    pub spills: usize,
}

impl Program {
    pub fn new(steps: Vec<Step>, stage: &Stage, extension: Extension) -> Self {
        let (parts, cursors) = (hoist(steps), stage.shared().start);
        let mut program =
            Self { code: Assembler::new(extension), constants: Vec::new(), spills: parts.hoisted };
        let table = Table::enter(&mut program.code, stage.footprint().stored);
        program.code.load_address(SHARED, Operand::Memory(FEEDS, offset_of!(Feeds, shared)));
        Emitter::once(&parts.before, cursors, &mut program);
        match Pipeline::new(&parts.repeated, extension) {
            None => program.add_loop(&parts.repeated, stage, &table),
            Some(Pipeline { head, mixed, tail }) => {
                Emitter::once(&head, cursors, &mut program);
                program.code.count_down(table.pushed());
                let jump = program.code.jump_if_done();
                program.add_loop(&mixed, stage, &table);
                program.code.land(jump);
                Emitter::once(&tail, cursors, &mut program);
            }
        }
        table.leave(&mut program.code);
        program.code.ret();
        program.constants.resize(program.constants.len().next_multiple_of(extension.width()), 0);
        program
    }

    /// Adds a constant that has these bits over the whole vector, and returns its place.
    pub fn add_splat(&mut self, bits: u64) -> Operand {
        let halves = [bits as u32, (bits >> 32) as u32];
        if self.code.extension == Extension::Avx2 {
            return self.add_constant(|lane| halves[lane % 2]);
        }
        self.constants.extend(halves);
        Operand::Splat(CONSTANTS, size_of_val(&self.constants[..]) - size_of_val(&halves))
    }

    /// Adds a constant vector, given each of its lanes, and returns its place.
    pub fn add_constant(&mut self, lane: impl Fn(usize) -> u32) -> Operand {
        self.constants.resize(self.constants.len().next_multiple_of(self.code.extension.width()), 0);
        let offset = size_of_val(&self.constants[..]);
        self.constants.extend((0..self.code.extension.width()).map(lane));
        Operand::Memory(CONSTANTS, offset)
    }

    fn add_loop(&mut self, steps: &[Step], stage: &Stage, table: &Table) {
        let cursors = stage.shared().start;
        let start = Emitter::repeated(steps, cursors, self);
        let (extension, code) = (self.code.extension, &mut self.code);
        for cursor in (0..cursors).map(cursor_offset) {
            code.load_address(Gpr::Rax, Operand::Memory(FEEDS, cursor + offset_of!(Cursor, step)));
            code.add(Operand::Memory(FEEDS, cursor), Gpr::Rax);
        }
        for (kind, words) in stage.records().words.iter().enumerate().filter(|(_, words)| !words.is_empty()) {
            code.add_number(Operand::Memory(FEEDS, record_offset(kind)), words.len() * extension.bytes());
        }
        code.add_number(REGISTERS.into(), extension.bytes());
        table.advance(code);
        code.count_down(table.pushed());
        code.repeat_unless_done(start);
    }
}

pub(super) fn cursor_offset(index: usize) -> usize {
    offset_of!(Feeds, cursors) + index * size_of::<Cursor>()
}

pub(super) fn record_offset(kind: usize) -> usize {
    offset_of!(Feeds, records) + kind * size_of::<*mut u32>()
}
