//! Lists the instructions that compute one vector of a stage.

#![forbid(unsafe_code)]

use std::cell::RefCell;

use arrayvec::ArrayVec;
use ppart_ir::{
    Column, Node, Op, Stage,
    math::{Lanes, Scalar},
};
use rustc_hash::FxHashMap;

use super::{extension::Extension, opcode::Opcode, records::RecordWriter};
use crate::{JitError, MAX_INSTRUCTIONS};

/// The result of the step with this index.
pub(super) type Id = usize;

/// Where a vector is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// The lanes of a column that the loop has got to.
    Column(Column),
    /// The vector after those lanes.
    Next(Column),
    /// The vector register with this number, between the steps that write it and the next list of steps.
    Handed(u8),
    /// This one of the values that were computed before the loop.
    Hoisted(usize),
    /// This word of the records of one kind, from those of the loop's first lane on. Writes to these keep their order.
    Record { kind: usize, word: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    /// These 64 bits, over the whole vector.
    Const(u64),
    /// The lanes for a [`PERMUTE`](Opcode::PERMUTE) to pick.
    Indices([u8; 16]),
    Read(Place),
    /// This one of the words that every lane shares.
    Broadcast(usize),
    /// The last of two operands may be in memory. A third is a blend's mask or a permute's indices.
    Compute(Opcode, ArrayVec<Id, 3>),
    Write(Place, Id),
}

impl Step {
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Const(_) | Self::Indices(_) | Self::Read(_) | Self::Broadcast(_) => &[],
            Self::Compute(_, operands) => operands,
            Self::Write(_, value) => std::slice::from_ref(value),
        }
    }

    /// Whether it is in memory from the start.
    pub fn is_in_memory(&self) -> bool {
        self.is_given() && !matches!(self, Self::Read(Place::Handed(_)))
    }

    /// Whether it is there from the start, and takes no instruction of its own.
    pub fn is_given(&self) -> bool {
        matches!(self, Self::Const(_) | Self::Indices(_) | Self::Read(_))
    }
}

/// The steps in an order that works. Some may be unused. The stage must not look anything up.
pub(super) fn trace(stage: &Stage, extension: Extension) -> Result<Vec<Step>, JitError> {
    let (tracer, graph, shared) = (
        &Tracer { extension, steps: RefCell::default(), known: RefCell::default() },
        stage.graph(),
        stage.shared(),
    );
    let mut ids: Vec<Id> = Vec::with_capacity(graph.size());
    let mut writer = RecordWriter::new(stage, extension);
    for (value, node) in graph.iter() {
        let id = match *node {
            Node::Const(_, bits) => tracer.splat(bits),
            Node::Input(_, Column::Register(index)) if shared.contains(&(index as usize)) => {
                tracer.push(Step::Broadcast(index as usize - shared.start))
            }
            Node::Input(_, column) => tracer.push(Step::Read(Place::Column(column))),
            Node::Op(op, operands) => tracer.apply(op, operands.map(|operand| ids[operand.index()])),
            Node::Param(_) | Node::Texel(_) | Node::AtBirth(_) => unreachable!("no such stage gets here"),
        };
        ids.push(id);
        for (output, _) in stage.outputs().iter().enumerate().filter(|(_, output)| **output == value) {
            match &mut writer {
                Some(writer) => writer.put(tracer, output, id),
                None => tracer.write_register(stage.first_output() + output, id),
            }
        }
        if tracer.steps.borrow().len() > MAX_INSTRUCTIONS {
            return Err(JitError::TooLarge);
        }
    }
    if let Some(writer) = writer {
        tracer.write_register(stage.first_output(), writer.sum(tracer));
    }
    Ok(tracer.steps.take())
}

/// Records what the shared maths does. It shares equal steps, such as the reduction of a sine and a cosine, and folds constants.
pub(super) struct Tracer {
    pub extension: Extension,
    steps: RefCell<Vec<Step>>,
    known: RefCell<FxHashMap<Step, Id>>,
}

impl Tracer {
    pub fn push(&self, step: Step) -> Id {
        *self.known.borrow_mut().entry(step).or_insert_with_key(|step| {
            let mut steps = self.steps.borrow_mut();
            steps.push(step.clone());
            steps.len() - 1
        })
    }

    fn write_register(&self, register: usize, value: Id) {
        self.push(Step::Write(Place::Column(Column::Register(register as u32)), value));
    }

    pub fn compute<const N: usize>(&self, opcode: Opcode, operands: [Id; N]) -> Id {
        self.push(Step::Compute(opcode, operands.into_iter().collect()))
    }

    /// With AVX-512, the lanes at some indices among the 32 of two vectors.
    pub fn shuffle(&self, [a, b]: [Id; 2], indices: [u8; 16]) -> Id {
        let starts = [0, 4, 8, 12].map(|lane| indices[lane]);
        let moves_quarters = (0..16).all(|lane| {
            let start = starts[lane / 4];
            start % 4 == 0 && indices[lane] == start + lane as u8 % 4 && (start < 16) == (lane < 8)
        });
        if moves_quarters {
            self.compute(Opcode::quarters(starts.map(|start| start / 4 % 4)), [a, b])
        } else {
            self.compute(Opcode::PERMUTE, [a, b, self.push(Step::Indices(indices))])
        }
    }

    /// The bits in each lane of a constant word.
    fn bits(&self, word: Id) -> Option<u32> {
        if let Step::Const(bits) = self.steps.borrow()[word] { Some(bits as u32) } else { None }
    }

    fn apply(&self, op: Op, operands @ [a, b, ..]: [Id; 4]) -> Id {
        // Against a number that is neither zero nor NaN, the bare instruction treats ties and NaNs as the operation does.
        let is_ordinary = self.bits(b).is_some_and(|bits| f32::from_bits(bits).abs() > 0.0);
        match op {
            Op::Min if is_ordinary => self.lesser(a, b),
            Op::Max if is_ordinary => self.greater(a, b),
            // Both zeros are at least 0, so `a` wins the tie, and NaN is not.
            Op::Max if self.bits(b) == Some(0) => self.and(a, self.compute(Opcode::AT_LEAST, [a, b])),
            Op::LessOrEqual => self.compute(Opcode::AT_MOST, [a, b]),
            _ => op.apply(self, operands),
        }
    }

    fn on_halves(&self, opcode: Opcode, a: [Id; 2], b: [Id; 2]) -> [Id; 2] {
        [0, 1].map(|half| self.compute(opcode.double(), [a[half], b[half]]))
    }
}

macro_rules! on_words {
    ($($name:ident($($operand:ident),+) $opcode:ident;)+) => {$(
        fn $name(self, $($operand: Id),+) -> Id {
            match ($(self.bits($operand),)+) {
                ($(Some($operand),)+) => self.splat(Scalar.$name($($operand),+)),
                _ => self.compute(Opcode::$opcode, [$($operand),+]),
            }
        }
    )+};
}

impl Lanes for &Tracer {
    type Word = Id;
    type Wide = [Id; 2];

    on_words! {
        add(a, b) ADD;
        sub(a, b) SUB;
        mul(a, b) MUL;
        div(a, b) DIV;
        sqrt(a) SQRT;
        floor(a) FLOOR;
        lesser(a, b) MIN;
        greater(a, b) MAX;
        less(a, b) LESS;
        equal(a, b) EQUAL;
        and(a, b) AND;
        or(a, b) OR;
        xor(a, b) XOR;
        int_add(a, b) INT_ADD;
        int_mul(a, b) INT_MUL;
        shift_right_each(a, counts) SHIFT_RIGHT_EACH;
        signed_to_float(a) SIGNED_TO_FLOAT;
    }

    fn splat(self, bits: u32) -> Id {
        self.push(Step::Const(u64::from(bits) << 32 | u64::from(bits)))
    }

    fn select(self, mask: Id, a: Id, b: Id) -> Id {
        let (test, sides) = match &self.steps.borrow()[mask] {
            Step::Compute(opcode, operands) if operands.len() == 2 => {
                (Some(*opcode), [operands[0], operands[1]])
            }
            _ => (None, [mask; 2]),
        };
        match (self.bits(mask), self.bits(a), self.bits(b)) {
            (Some(0), ..) => b,
            (Some(_), ..) => a,
            _ if test == Some(Opcode::LESS) && sides == [a, b] => self.lesser(a, b),
            _ if test == Some(Opcode::LESS) && sides == [b, a] => self.greater(a, b),
            _ if test == Some(Opcode::XOR) && self.bits(sides[1]) == Some(u32::MAX) => {
                self.select(sides[0], b, a)
            }
            (_, _, Some(0)) => self.and(mask, a),
            (_, Some(0), _) => self.compute(Opcode::AND_NOT, [mask, b]),
            _ => self.compute(Opcode::blend(self.extension), [b, a, mask]),
        }
    }

    fn shift_left(self, a: Id, count: u32) -> Id {
        self.compute(Opcode::SHIFT_LEFT.with(count as u8), [a])
    }

    fn shift_right(self, a: Id, count: u32) -> Id {
        match self.bits(a) {
            Some(bits) => self.splat(Scalar.shift_right(bits, count)),
            None => self.compute(Opcode::SHIFT_RIGHT.with(count as u8), [a]),
        }
    }

    fn wide_splat(self, value: f64) -> [Id; 2] {
        [self.push(Step::Const(value.to_bits())); 2]
    }

    fn widen(self, a: Id) -> [Id; 2] {
        match self.bits(a) {
            Some(bits) => self.wide_splat(Scalar.widen(bits)),
            None => [a, self.compute(Opcode::join_high_halves(self.extension), [a, a])]
                .map(|half| self.compute(Opcode::WIDEN, [half])),
        }
    }

    fn narrow(self, a: [Id; 2]) -> Id {
        self.compute(
            Opcode::join_low_halves(self.extension),
            a.map(|half| self.compute(Opcode::NARROW, [half])),
        )
    }

    fn wide_add(self, a: [Id; 2], b: [Id; 2]) -> [Id; 2] {
        self.on_halves(Opcode::ADD, a, b)
    }

    fn wide_sub(self, a: [Id; 2], b: [Id; 2]) -> [Id; 2] {
        self.on_halves(Opcode::SUB, a, b)
    }

    fn wide_mul(self, a: [Id; 2], b: [Id; 2]) -> [Id; 2] {
        self.on_halves(Opcode::MUL, a, b)
    }

    fn wide_div(self, a: [Id; 2], b: [Id; 2]) -> [Id; 2] {
        self.on_halves(Opcode::DIV, a, b)
    }

    fn wide_negate_if_odd(self, a: [Id; 2], parity: [Id; 2]) -> [Id; 2] {
        let signs = parity.map(|half| self.compute(Opcode::WIDE_SHIFT_LEFT.with(63), [half]));
        self.on_halves(Opcode::XOR, a, signs)
    }
}
