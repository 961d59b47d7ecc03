//! Gives each value a register, and writes the instructions of a list of steps.

#![forbid(unsafe_code)]

use super::{
    addresses::Addresses,
    branch::Piece,
    encode::{Operand, Vector},
    extension::Extension,
    opcode::Opcode,
    order::Order,
    program::{Program, REGISTERS, SHARED, SPILLS},
    trace::{Id, Place, Step},
};

/// A value that is read again within this many steps is worth a register that is empty anyway.
const SOON: usize = 128;

/// A place past the end of any schedule.
const AFTERWARDS: usize = u32::MAX as usize;

pub(super) struct Emitter<'a> {
    steps: &'a [Step],
    extension: Extension,
    out: &'a mut Program,
    /// The place in the schedule that has been reached.
    now: usize,
    /// The places at which each step's result is still to be read, the next one last.
    reads: Vec<Vec<usize>>,
    /// What is in each vector register.
    held: Vec<Option<Id>>,
    addresses: Addresses,
    /// The vector registers from this one on have the loop's [residents](Order::residents).
    usable: Vector,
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
    addresses: Addresses,
}

impl<'a> Emitter<'a> {
    /// Writes steps that run once.
    pub fn once(steps: &'a [Step], cursors: usize, out: &'a mut Program) {
        let Order { pieces, reads, .. } = Order::new(steps, out.code.extension);
        Self::new(steps, reads, cursors, out).run(pieces);
    }

    /// Writes steps that run in a loop, and returns the byte at which each turn of that starts.
    pub fn repeated(steps: &'a [Step], cursors: usize, out: &'a mut Program) -> usize {
        let order = Order::new(steps, out.code.extension);
        let residents = order.residents(steps, out.code.extension);
        let mut emitter = Self::new(steps, order.reads, cursors, out);
        residents.into_iter().for_each(|value| emitter.keep_for_good(value));
        let start = emitter.out.code.bytes.len();
        emitter.run(order.pieces);
        start
    }

    fn new(steps: &'a [Step], reads: Vec<Vec<usize>>, cursors: usize, out: &'a mut Program) -> Self {
        let extension = out.code.extension;
        Self {
            steps,
            extension,
            out,
            now: 0,
            reads,
            held: vec![None; extension.registers().into()],
            usable: extension.registers(),
            addresses: Addresses::new(cursors),
            homes: vec![None; steps.len()],
            free_spills: Vec::new(),
            computed_at: vec![0; steps.len()],
        }
    }

    /// Loads a value into the last usable register, which nothing else may then have.
    fn keep_for_good(&mut self, value: Id) {
        self.usable -= 1;
        let home = self.home(value);
        self.out.code.vector(Opcode::LOAD, self.usable, 0, home);
        self.held[usize::from(self.usable)] = Some(value);
        // The next turn of the loop reads it too.
        self.reads[value].insert(0, AFTERWARDS);
    }

    fn run(&mut self, pieces: Vec<Piece>) {
        for (id, step) in self.steps.iter().enumerate() {
            if let Step::Read(Place::Handed(register)) = *step
                && !self.reads[id].is_empty()
            {
                self.held[usize::from(register)] = Some(id);
            }
        }
        let mut open = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Steps(ids) => ids.into_iter().for_each(|id| self.step(id)),
                Piece::Jump(mask) => open.push(self.jump(mask)),
                Piece::Landing => self.land(open.pop().expect("each landing has its jump")),
            }
        }
        self.hand_on();
    }

    /// Moves the values that are handed on to their registers.
    fn hand_on(&mut self) {
        for step in self.steps {
            let Step::Write(Place::Handed(register), value) = *step else { continue };
            if self.held[usize::from(register)] != Some(value) {
                if let Some(other) = self.held[usize::from(register)] {
                    // It is still to be handed on.
                    let aside = self.vacate(u32::MAX >> (31 - register));
                    self.out.code.vector(Opcode::LOAD, aside, 0, Operand::Register(register));
                    self.held[usize::from(aside)] = Some(other);
                }
                self.held[usize::from(register)] = None;
                let source = self.source(value);
                self.out.code.vector(Opcode::LOAD, register, 0, source);
            }
            self.forget(value);
        }
    }

    /// Every live value is put in memory first, since the steps that are jumped over may need its register.
    fn jump(&mut self, mask: Id) -> OpenJump {
        let (register, place) = (self.in_register(mask, 0), self.now);
        self.finish_reading(&[mask]);
        (0..self.usable).for_each(|register| self.spill(register));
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
        self.addresses.merge(jump.addresses);
    }

    fn step(&mut self, id: Id) {
        let step = &self.steps[id];
        match *step {
            // It stays alive for `hand_on`.
            Step::Write(Place::Handed(_), value) => self.reads[value].insert(0, AFTERWARDS),
            Step::Write(place, value) => {
                let (from, to) =
                    (self.in_register(value, 0), self.addresses.operand(place, &mut self.out.code));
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
                    Operand::Memory(SHARED, index * size_of::<u32>()),
                );
                self.held[usize::from(target)] = Some(id);
            }
            Step::Compute(opcode, ref operands) => match operands[..] {
                // Naming it as the first operand too puts it in a register, as a shift needs.
                [only] => self.compute(id, opcode, opcode.digit.and(Some(only)), only, None),
                [a, b]
                    if opcode.commutes
                        && self.register_of(a).is_none()
                        && !matches!(self.steps[b], Step::Const(_)) =>
                {
                    self.compute(id, opcode, Some(b), a, None)
                }
                [a, b, third] if self.extension == Extension::Avx512 => {
                    if self.can_overwrite(a) && !self.can_overwrite(third) {
                        self.compute_over(id, opcode.with_first_and_third_swapped(), third, b, a)
                    } else {
                        self.compute_over(id, opcode, a, b, third)
                    }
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
        busy |= self.load_for_later(last, busy);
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
        busy |= self.load_for_later(third, busy);
        let target = self.register_of(third).filter(|_| self.is_spent(third)).unwrap_or_else(|| {
            let (copy, original) = (self.vacate(busy), self.source(third));
            self.out.code.vector(Opcode::LOAD, copy, 0, original);
            copy
        });
        let source = self.source(last);
        self.out.code.vector(opcode, target, first, source);
        self.held[usize::from(target)] = Some(result);
    }

    /// Loads a value that will soon be read again, if a register is empty. Returns that register's bit.
    fn load_for_later(&mut self, value: Id, busy: u32) -> u32 {
        let read_after_this = self.reads[value].iter().rev().nth(1);
        let is_worth_it =
            read_after_this.is_some_and(|&place| place < self.now + SOON) && self.held.contains(&None);
        if is_worth_it { 1 << self.in_register(value, busy) } else { 0 }
    }

    /// Whether a value is in a register that the present step's result may take.
    fn can_overwrite(&self, value: Id) -> bool {
        self.is_spent(value) && self.register_of(value).is_some()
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
        let register = (0..self.usable)
            .rev()
            .filter(|register| busy >> register & 1 == 0)
            .max_by_key(wait)
            .expect("few are busy");
        self.spill(register);
        self.held[usize::from(register)] = None;
        register
    }

    fn is_in_memory(&self, value: Id) -> bool {
        self.steps[value].is_in_memory() || self.homes[value].is_some()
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
            Step::Const(bits) => *self.homes[value].get_or_insert_with(|| self.out.add_splat(bits)),
            Step::Indices(indices) => {
                *self.homes[value].get_or_insert_with(|| self.out.add_constant(|lane| indices[lane].into()))
            }
            Step::Read(place) if self.steps[value].is_in_memory() => {
                self.addresses.operand(place, &mut self.out.code)
            }
            _ => self.homes[value].expect("it was spilled"),
        }
    }

    fn forget(&mut self, value: Id) {
        self.held.iter_mut().for_each(|held| _ = held.take_if(|held| *held == value));
        self.free_spills
            .extend(self.homes[value].take().filter(|home| matches!(home, Operand::Memory(SPILLS, _))));
    }
}
