//! Gives each value a register, and writes the loop.

#![forbid(unsafe_code)]

use std::mem::offset_of;

use ppart_ir::{Column, MAX_FEEDS, RECORD_KINDS, Register, Stage};

use super::{
    branch::{self, Piece},
    encode::{Assembler, Gpr, Operand, Vector},
    extension::Extension,
    hoist::Parts,
    opcode::Opcode,
    schedule::schedule,
    table::{STORED, STRIDE, Table},
    trace::{Id, Place, Step},
};

// The other arguments of `code::Entry`, where the System V convention puts them.
const FEEDS: Gpr = Gpr::Rdi;
const REGISTERS: Gpr = Gpr::Rsi;
const SPILLS: Gpr = Gpr::R8;
const CONSTANTS: Gpr = Gpr::R9;

/// These hold the addresses of the columns that were read last. Before the loop, the first has that of the shared words.
const ADDRESSES: [Gpr; 3] = [Gpr::Rax, Gpr::R10, Gpr::R11];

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
    /// Where each of its functions starts. They are to be called in turn, with the same arguments.
    pub entries: Vec<usize>,
    /// The lanes of each constant vector, one after another.
    pub constants: Vec<u32>,
    /// How many vectors it keeps in memory: those that are hoisted, and then those that are spilled.
    pub spills: usize,
}

impl Program {
    pub fn new(extension: Extension) -> Self {
        Self { code: Assembler::new(extension), entries: Vec::new(), constants: Vec::new(), spills: 0 }
    }

    /// Adds a constant vector, given each of its lanes, and returns its place.
    fn add_constant(&mut self, lane: impl Fn(usize) -> u32) -> Operand {
        let offset = size_of_val(&self.constants[..]);
        self.constants.extend((0..self.code.extension.width()).map(lane));
        Operand::Memory(CONSTANTS, offset)
    }

    /// Appends a function that runs one loop.
    pub fn add_function(&mut self, parts: &Parts, stage: &Stage) {
        let cursors = stage.shared().start;
        self.entries.push(self.code.bytes.len());
        self.spills = self.spills.max(parts.hoisted);
        let table = Table::enter(&mut self.code, stage.footprint().stored);
        self.code.load_address(ADDRESSES[0], Operand::Memory(FEEDS, offset_of!(Feeds, shared)));
        Emitter::run(&parts.before, cursors, self);
        let start = self.code.bytes.len();
        Emitter::run(&parts.repeated, cursors, self);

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
        code.count_down(extension.width() as u8, table.pushed(), start);
        table.leave(code);
        code.ret();
    }
}

fn cursor_offset(index: usize) -> usize {
    offset_of!(Feeds, cursors) + index * size_of::<Cursor>()
}

fn record_offset(kind: usize) -> usize {
    offset_of!(Feeds, records) + kind * size_of::<*mut u32>()
}

/// An address that takes an instruction or two to get.
#[derive(Clone, Copy, PartialEq)]
enum Address {
    Stored(usize),
    /// It is this many bytes into the [`Feeds`].
    Fed(usize),
}

struct Emitter<'a> {
    steps: &'a [Step],
    /// The registers below this one are read through a cursor each.
    cursors: usize,
    extension: Extension,
    out: &'a mut Program,
    /// The place in the schedule that has been reached.
    now: usize,
    /// The places at which each step's result is still to be read, the next one last.
    reads: Vec<Vec<usize>>,
    /// What is in each vector register, and in each of [`ADDRESSES`].
    held: Vec<Option<Id>>,
    addresses: [Option<Address>; ADDRESSES.len()],
    addresses_made: usize,
    /// The memory that has each constant, and each value that has been stored.
    homes: Vec<Option<Operand>>,
    free_spills: Vec<Operand>,
    /// The place in the schedule at which each result was computed.
    computed_at: Vec<usize>,
}

/// A jump that has yet to land, and what the registers hold if it is taken.
struct OpenJump {
    end: usize,
    place: usize,
    held: Vec<Option<Id>>,
    addresses: [Option<Address>; ADDRESSES.len()],
}

impl<'a> Emitter<'a> {
    fn run(steps: &'a [Step], cursors: usize, out: &'a mut Program) {
        let (mut pieces, mut reads) = (branch::plan(steps), vec![Vec::new(); steps.len()]);
        let extension = out.code.extension;
        schedule(steps, &mut pieces, extension.registers().into());
        let mut operands: Vec<&[Id]> = Vec::new();
        for piece in &pieces {
            match piece {
                Piece::Steps(ids) => operands.extend(ids.iter().map(|&id| steps[id].operands())),
                Piece::Jump(mask) => operands.push(std::slice::from_ref(mask)),
                Piece::Landing => {}
            }
        }
        for (place, operands) in operands.into_iter().enumerate().rev() {
            operands.iter().for_each(|&operand| reads[operand].push(place));
        }
        let mut emitter = Self {
            steps,
            cursors,
            extension,
            out,
            now: 0,
            reads,
            held: vec![None; extension.registers().into()],
            addresses: [None; _],
            addresses_made: 0,
            homes: vec![None; steps.len()],
            free_spills: Vec::new(),
            computed_at: vec![0; steps.len()],
        };
        let mut open = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Steps(ids) => ids.into_iter().for_each(|id| emitter.step(id)),
                Piece::Jump(mask) => open.push(emitter.jump(mask)),
                Piece::Landing => emitter.land(open.pop().expect("each landing has its jump")),
            }
        }
    }

    /// Every live value is put in memory first, since the steps that are jumped over may need its register.
    fn jump(&mut self, mask: Id) -> OpenJump {
        let (register, place) = (self.in_register(mask, 0), self.now);
        self.finish_reading(&[mask]);
        (0..self.extension.registers()).for_each(|register| self.spill(register));
        OpenJump {
            end: self.out.code.jump_if_empty(register),
            place,
            held: self.held.clone(),
            addresses: self.addresses,
        }
    }

    /// Keeps what the registers hold whether or not the jump is taken. A result that was jumped over can be anything.
    fn land(&mut self, jump: OpenJump) {
        self.out.code.land(jump.end);
        for (held, earlier) in self.held.iter_mut().zip(jump.held) {
            *held = held.filter(|&value| Some(value) == earlier || self.computed_at[value] > jump.place);
        }
        for (address, earlier) in self.addresses.iter_mut().zip(jump.addresses) {
            *address = address.filter(|&address| Some(address) == earlier);
        }
    }

    fn step(&mut self, id: Id) {
        let step = &self.steps[id];
        match *step {
            Step::Write(place, value) => {
                let (from, to) = (self.in_register(value, 0), self.memory_of(place));
                self.out.code.vector(Opcode::STORE, from, 0, to);
                // An output need not be spilled as well.
                if matches!(to, Operand::Memory(REGISTERS, _)) && !self.steps[value].is_given() {
                    self.homes[value].get_or_insert(to);
                }
            }
            Step::Broadcast(index) => {
                let target = self.vacate(0);
                self.out.code.vector(
                    Opcode::BROADCAST,
                    target,
                    0,
                    Operand::Memory(ADDRESSES[0], index * size_of::<u32>()),
                );
                self.held[usize::from(target)] = Some(id);
            }
            Step::Compute(opcode, ref operands) => match operands[..] {
                [only] => self.compute(id, opcode, None, only, None),
                [a, b]
                    if opcode.commutes
                        && self.register_of(a).is_none()
                        && !matches!(self.steps[b], Step::Const(_)) =>
                {
                    self.compute(id, opcode, Some(b), a, None)
                }
                [a, b, third] if self.extension == Extension::Avx512 => {
                    self.compute_over(id, opcode, a, b, third)
                }
                _ => self.compute(id, opcode, Some(operands[0]), operands[1], operands.get(2).copied()),
            },
            Step::Const(_) | Step::Indices(_) | Step::Read(_) => {}
        }
        self.computed_at[id] = self.now;
        self.finish_reading(step.operands());
    }

    /// Moves on to the next place in the schedule.
    fn finish_reading(&mut self, operands: &[Id]) {
        for &operand in operands {
            self.reads[operand].pop();
            if self.reads[operand].is_empty() {
                self.forget(operand);
            }
        }
        self.now += 1;
    }

    /// Only `last` can be read from memory.
    fn compute(&mut self, result: Id, opcode: Opcode, first: Option<Id>, last: Id, mask: Option<Id>) {
        let operands = [first, Some(last), mask].into_iter().flatten();
        let mut busy = self.registers_of(operands.clone());
        let [first, mask] = [first, mask].map(|value| {
            let register = value.map(|value| self.in_register(value, busy));
            busy |= register.map_or(0, |register| 1 << register);
            register
        });
        let source = self.source(last);
        // The result may take the register of an operand that is read here for the last time.
        let spent = operands.filter(|&value| self.is_spent(value)).find_map(|value| self.register_of(value));
        let target = spent.unwrap_or_else(|| self.vacate(busy));
        self.out.code.vector(
            mask.map_or(opcode, |mask| opcode.with(mask << 4)),
            target,
            first.unwrap_or(0),
            source,
        );
        self.held[usize::from(target)] = Some(result);
    }

    /// AVX-512 has no field for a third operand. It reads that from the register of the result.
    fn compute_over(&mut self, result: Id, opcode: Opcode, first: Id, last: Id, third: Id) {
        let mut busy = self.registers_of([first, last, third]);
        let first = self.in_register(first, busy);
        busy |= 1 << first;
        let target = self.register_of(third).filter(|_| self.is_spent(third)).unwrap_or_else(|| {
            let (copy, original) = (self.vacate(busy), self.source(third));
            self.out.code.vector(Opcode::LOAD, copy, 0, original);
            copy
        });
        let source = self.source(last);
        self.out.code.vector(opcode, target, first, source);
        self.held[usize::from(target)] = Some(result);
    }

    /// Whether the present step is the last to read a value.
    fn is_spent(&self, value: Id) -> bool {
        self.reads[value][0] == self.now
    }

    /// A value's register, or else its memory.
    fn source(&mut self, value: Id) -> Operand {
        self.register_of(value).map_or_else(|| self.home(value), Operand::Register)
    }

    /// One bit for each register that has one of some values.
    fn registers_of(&self, values: impl IntoIterator<Item = Id>) -> u32 {
        values
            .into_iter()
            .filter_map(|value| self.register_of(value))
            .fold(0, |bits, register| bits | 1 << register)
    }

    fn register_of(&self, value: Id) -> Option<Vector> {
        self.held.iter().position(|&held| held == Some(value)).map(|register| register as Vector)
    }

    /// Loads a value unless it is in a register, without touching those whose bits are set in `busy`.
    fn in_register(&mut self, value: Id, busy: u32) -> Vector {
        self.register_of(value).unwrap_or_else(|| {
            let (register, home) = (self.vacate(busy), self.home(value));
            self.out.code.vector(Opcode::LOAD, register, 0, home);
            self.held[usize::from(register)] = Some(value);
            register
        })
    }

    /// An empty register. If there is none, it empties the one that is read latest, and prefers one that needs no store.
    fn vacate(&mut self, busy: u32) -> Vector {
        let wait = |register: &Vector| {
            self.held[usize::from(*register)].map_or(usize::MAX, |value| {
                let next = self.reads[value].last().expect("a spent value is forgotten") - self.now;
                if self.is_in_memory(value) { 3 * next } else { next }
            })
        };
        let register = (0..self.extension.registers())
            .rev()
            .filter(|register| busy >> register & 1 == 0)
            .max_by_key(wait)
            .expect("few are busy");
        self.spill(register);
        self.held[usize::from(register)] = None;
        register
    }

    fn is_in_memory(&self, value: Id) -> bool {
        self.steps[value].is_given() || self.homes[value].is_some()
    }

    /// Makes sure that whatever a register holds is in memory too.
    fn spill(&mut self, register: Vector) {
        if let Some(value) = self.held[usize::from(register)].filter(|&value| !self.is_in_memory(value)) {
            let home = self.free_spills.pop().unwrap_or_else(|| {
                self.out.spills += 1;
                Operand::Memory(SPILLS, (self.out.spills - 1) * self.extension.bytes())
            });
            self.out.code.vector(Opcode::STORE, register, 0, home);
            self.homes[value] = Some(home);
        }
    }

    /// The memory that has a value which is in no register.
    fn home(&mut self, value: Id) -> Operand {
        match self.steps[value] {
            Step::Const(bits) => *self.homes[value]
                .get_or_insert_with(|| self.out.add_constant(|lane| (bits >> (32 * (lane % 2))) as u32)),
            Step::Indices(indices) => {
                *self.homes[value].get_or_insert_with(|| self.out.add_constant(|lane| indices[lane].into()))
            }
            Step::Read(place) => self.memory_of(place),
            _ => self.homes[value].expect("it was spilled"),
        }
    }

    fn memory_of(&mut self, place: Place) -> Operand {
        match place {
            Place::Hoisted(index) => Operand::Memory(SPILLS, index * self.extension.bytes()),
            Place::Column(Column::Register(index)) if index as usize >= self.cursors => {
                Operand::Memory(REGISTERS, index as usize * size_of::<Register>())
            }
            Place::Column(Column::Stored(index)) => Table::operand(index as usize)
                .unwrap_or_else(|| Operand::Memory(self.register_with(Address::Stored(index as usize)), 0)),
            Place::Column(Column::Register(index)) => {
                Operand::Memory(self.register_with(Address::Fed(cursor_offset(index as usize))), 0)
            }
            Place::Record { kind, word } => Operand::Memory(
                self.register_with(Address::Fed(record_offset(kind))),
                word * size_of::<u32>(),
            ),
        }
    }

    fn register_with(&mut self, address: Address) -> Gpr {
        if let Some(known) = self.addresses.iter().position(|&known| known == Some(address)) {
            return ADDRESSES[known];
        }
        let next = self.addresses_made % ADDRESSES.len();
        self.addresses_made += 1;
        self.addresses[next] = Some(address);
        match address {
            Address::Stored(index) => {
                self.out.code.multiply(ADDRESSES[next], STRIDE, index);
                self.out.code.add(ADDRESSES[next].into(), STORED);
            }
            Address::Fed(offset) => {
                self.out.code.load_address(ADDRESSES[next], Operand::Memory(FEEDS, offset))
            }
        }
        ADDRESSES[next]
    }

    fn forget(&mut self, value: Id) {
        self.held.iter_mut().for_each(|held| _ = held.take_if(|held| *held == value));
        self.free_spills
            .extend(self.homes[value].take().filter(|home| matches!(home, Operand::Memory(SPILLS, _))));
    }
}
