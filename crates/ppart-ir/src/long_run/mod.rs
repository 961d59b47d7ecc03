//! Keeps periodic functions of time precise in an emitter that has run for a long time.
//!
//! After a month, an `f32` time moves in steps of a quarter of a second. But `sin(time * k)` does not change if whole periods
//! are taken off the time, and what is left is small enough to be precise. This pass finds each periodic use, follows its
//! argument down through sums and steady factors, and replaces each time that it reaches with such a wrapped time.
//!
//! The sums and products keep their order, and in the first hour a wrapped time is the time itself, so every result of that
//! hour keeps its bits. The wrapping depends only on the time and the factors, so it is usually done once a frame.

mod frequency;
mod time;
mod writer;

use std::collections::HashMap;

pub use self::time::TimePart;
use self::{
    frequency::{Frequency, Wrapped},
    time::{FIRST_HOUR, SplitTime},
    writer::Writer,
};
use crate::{BirthInput, FrameInput, Graph, Input, Node, Op, Output, Program, Timing, Value, VerifyError};

/// The most nodes that the pass adds, and the deepest that it follows an argument. Times beyond stay as they are.
const MAX_ADDED: usize = 20_000;
const MAX_DEPTH: usize = 200;

impl Program {
    /// The same particle, with the precision of its times intact where they reach a periodic function or the sprite's angle.
    pub fn for_long_runs(&self, timing: &Timing) -> Result<Self, VerifyError> {
        let mut pass = Pass::new(&self.graph, timing.lifetime_max + timing.delay_max > FIRST_HOUR);
        pass.carried_changes =
            self.roots.carried.iter().map(|carried| carried.moved.or(carried.judged).is_some()).collect();
        let mut values = self.roots.all();
        pass.copy(&self.graph, &mut values);
        let mut roots = self.roots.moved_to(&values);
        for (output, value) in Output::ALL.into_iter().zip(&mut roots.outputs) {
            if output == Output::Rotation {
                *value = pass.as_angle(*value);
            }
        }
        Self::new(pass.out.finish(), roots)
    }
}

/// The same for a verified graph whose only input is the time. It points `outputs` at their values in the result.
pub fn formula_for_long_runs(graph: &Graph<Input>, outputs: &mut [Value]) -> Graph<Input> {
    let mut pass = Pass::new(graph, false);
    pass.copy(graph, outputs);
    crate::optimize::optimize(&pass.out.finish(), outputs)
}

/// How a value follows time.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// It is made from a time that grows without end, in a way that the pass can follow.
    grows: bool,
    /// It changes from one moment of a particle's life to the next.
    varies: bool,
}

impl Kind {
    /// Whether a time that is multiplied by it can be wrapped. The rounding of any other factor spoils the product anyway.
    fn is_steady(self) -> bool {
        !self.grows && !self.varies
    }
}

/// A value on the way down from a periodic use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Argument {
    value: Value,
    /// The periods of the use in one unit of the value.
    frequency: Frequency,
    /// It is read as it was at birth.
    is_frozen: bool,
}

struct Pass {
    out: Writer,
    /// That of each value in `out`, as far as it has been asked for.
    kinds: Vec<Kind>,
    /// Whether a particle can be more than an hour old.
    has_long_lives: bool,
    /// Whether ticks change each carried value.
    carried_changes: Vec<bool>,
    wrapped: HashMap<Argument, Wrapped>,
    /// The size of `out` at which it stops wrapping.
    most_nodes: usize,
}

impl Pass {
    fn new(graph: &Graph<Input>, has_long_lives: bool) -> Self {
        Self {
            out: Writer::default(),
            kinds: Vec::new(),
            has_long_lives,
            carried_changes: Vec::new(),
            wrapped: HashMap::new(),
            most_nodes: graph.size() + MAX_ADDED,
        }
    }

    /// Copies a graph with its periodic uses rewritten, and points `roots` at their values in the copy.
    fn copy(&mut self, graph: &Graph<Input>, roots: &mut [Value]) {
        let mut moved: Vec<Value> = Vec::with_capacity(graph.size());
        for (_, node) in graph.iter() {
            let node = node.map(|operand| moved[operand.index()], |input| input);
            moved.push(self.periodic(node).unwrap_or_else(|| self.out.add(node)));
        }
        roots.iter_mut().for_each(|root| *root = moved[root.index()]);
    }

    /// What stands for a node, if it is a periodic use of a time.
    fn periodic(&mut self, node: Node<Input>) -> Option<Value> {
        let Node::Op(op, [a, b, ..]) = node else { return None };
        match op {
            Op::Sin | Op::Cos => {
                let angle = self.as_angle(a);
                Some(self.out.op(op, &[angle]))
            }
            // `fract`, and a point's place in a cell of noise.
            Op::Sub if self.kind(a).grows && self.out.operands(b, Op::Floor).is_some_and(|of| of[0] == a) => {
                let value = self.in_units(a).value;
                Some(self.out.op(Op::Sub, &[value, self.out.op(Op::Floor, &[value])]))
            }
            Op::Sub if self.kind(a).grows => self.remainder(a, b),
            // Which cell of noise it is. The whole periods count here, so the noise goes on with no jump and no repeat.
            Op::ToWhole => {
                let point = self.out.operands(a, Op::Floor)?[0];
                let Wrapped { value, periods } = self.kind(point).grows.then(|| self.in_units(point))?;
                let cell = self.out.op(Op::ToWhole, &[self.out.op(Op::Floor, &[value])]);
                Some(self.out.op(Op::IntAdd, &[cell, periods]))
            }
            _ => None,
        }
    }

    /// Rewrites `dividend - taken`, if `taken` is `divisor * floor(dividend / divisor)`.
    fn remainder(&mut self, dividend: Value, taken: Value) -> Option<Value> {
        let [left, right, ..] = self.out.operands(taken, Op::Mul)?;
        let (divisor, _) = [(left, right), (right, left)].into_iter().find(|&(divisor, count)| {
            let quotient =
                self.out.operands(count, Op::Floor).and_then(|of| self.out.operands(of[0], Op::Div));
            quotient.is_some_and(|of| of[..2] == [dividend, divisor])
        })?;
        let frequency =
            self.kind(divisor).is_steady().then(|| Frequency::one(&self.out).over(&self.out, divisor))?;
        let value = self.wrap(Argument { value: dividend, frequency, is_frozen: false }, 0).value;
        let count = self.out.op(Op::Floor, &[self.out.op(Op::Div, &[value, divisor])]);
        Some(self.out.op(Op::Sub, &[value, self.out.op(Op::Mul, &[divisor, count])]))
    }

    /// An angle with whole turns taken off.
    fn as_angle(&mut self, value: Value) -> Value {
        self.wrap(Argument { value, frequency: Frequency::of_radians(&self.out), is_frozen: false }, 0).value
    }

    /// A value with whole numbers taken off.
    fn in_units(&mut self, value: Value) -> Wrapped {
        self.wrap(Argument { value, frequency: Frequency::one(&self.out), is_frozen: false }, 0)
    }

    fn kind(&mut self, value: Value) -> Kind {
        while self.kinds.len() <= value.index() {
            self.kinds.push(self.kind_of(self.out.node(Value::at(self.kinds.len() as u32))));
        }
        self.kinds[value.index()]
    }

    fn kind_of(&self, node: Node<Input>) -> Kind {
        let of = |value: Value| self.kinds[value.index()];
        let varies = match node {
            Node::Input(_, Input::Frame(input)) => input.is_momentary(),
            Node::Input(_, Input::Life) => true,
            Node::Input(_, Input::Carried(slot)) => {
                self.carried_changes.get(usize::from(slot)) != Some(&false)
            }
            Node::AtBirth(_) => false,
            _ => node.operands().iter().any(|&operand| of(operand).varies),
        };
        let grows = match node {
            Node::Input(_, Input::Frame(FrameInput::Time) | Input::Birth(BirthInput::Time)) => true,
            Node::Input(_, Input::Life) => self.has_long_lives,
            Node::AtBirth(a) | Node::Op(Op::Neg | Op::Within | Op::Floor, [a, ..]) => of(a).grows,
            Node::Op(Op::Add | Op::Sub, [a, b, ..]) | Node::Op(Op::Select, [_, a, b, _]) => {
                of(a).grows || of(b).grows
            }
            Node::Op(Op::Mul | Op::Max, [a, b, ..]) if of(a).is_steady() => of(b).grows,
            Node::Op(Op::Mul | Op::Max | Op::Div, [a, b, ..]) => of(a).grows && of(b).is_steady(),
            _ => false,
        };
        Kind { grows, varies }
    }

    fn wrap(&mut self, argument: Argument, depth: usize) -> Wrapped {
        if let Some(&known) = self.wrapped.get(&argument) {
            return known;
        }
        let is_followed =
            self.kind(argument.value).grows && depth < MAX_DEPTH && self.out.size() < self.most_nodes;
        let wrapped =
            is_followed.then(|| self.follow(argument, depth + 1)).flatten().unwrap_or_else(|| Wrapped {
                value: self.out.frozen_if(argument.is_frozen, argument.value),
                periods: self.out.int(0),
            });
        self.wrapped.insert(argument, wrapped);
        wrapped
    }

    /// Wraps a value that grows, by wrapping its operands.
    fn follow(&mut self, argument: Argument, depth: usize) -> Option<Wrapped> {
        let Argument { value, frequency, is_frozen } = argument;
        let of = |value, frequency| Argument { value, frequency, is_frozen };
        let (op, [a, b, c, _]) = match self.out.node(value) {
            Node::Input(_, input) => {
                return Some(frequency.wrap(&self.out, SplitTime::of(&self.out, input, is_frozen)));
            }
            Node::AtBirth(value) => {
                return Some(self.wrap(Argument { value, frequency, is_frozen: true }, depth));
            }
            Node::Op(op, operands) => (op, operands),
            _ => return None,
        };
        // The operand that grows, and the one that is steady.
        let (time, steady) = if self.kind(a).grows { (a, b) } else { (b, a) };
        match op {
            Op::Within => Some(self.wrap(of(a, frequency), depth)),
            Op::Floor if !frequency.has_whole_period(&self.out) => None,
            Op::Floor | Op::Neg => {
                let inner = if op == Op::Neg { frequency.negated(&self.out) } else { frequency };
                let wrapped = self.wrap(of(a, inner), depth);
                Some(Wrapped { value: self.out.op(op, &[wrapped.value]), ..wrapped })
            }
            Op::Add | Op::Sub => {
                let second = if op == Op::Sub { frequency.negated(&self.out) } else { frequency };
                let (a, b) = (self.wrap(of(a, frequency), depth), self.wrap(of(b, second), depth));
                Some(Wrapped {
                    value: self.out.op(op, &[a.value, b.value]),
                    periods: self.out.int_sum(a.periods, b.periods),
                })
            }
            Op::Mul | Op::Div => {
                let factor = self.out.frozen_if(is_frozen, steady);
                let inner = match op {
                    Op::Mul => frequency.times(&self.out, factor),
                    _ => frequency.over(&self.out, factor),
                };
                let wrapped = self.wrap(of(time, inner), depth);
                Some(Wrapped { value: self.out.op(op, &[wrapped.value, factor]), ..wrapped })
            }
            // The choice is made by the values as they were, which wrapping would reorder.
            Op::Max => {
                let [rough, floor, greater] =
                    [time, steady, value].map(|value| self.out.frozen_if(is_frozen, value));
                let (wrapped, other) = (self.wrap(of(time, frequency), depth), self.out.int(0));
                let is_above = self.out.op(Op::Less, &[floor, rough]);
                Some(self.choose(is_above, wrapped, Wrapped { value: greater, periods: other }))
            }
            // A condition cannot be frozen.
            Op::Select if !is_frozen => {
                let (yes, no) = (self.wrap(of(b, frequency), depth), self.wrap(of(c, frequency), depth));
                Some(self.choose(a, yes, no))
            }
            _ => None,
        }
    }

    fn choose(&self, condition: Value, yes: Wrapped, no: Wrapped) -> Wrapped {
        let out = &self.out;
        let periods = [(condition, yes), (out.op(Op::Not, &[condition]), no)]
            .map(|(condition, side)| out.int_if(condition, side.periods));
        Wrapped {
            value: out.op(Op::Select, &[condition, yes.value, no.value]),
            periods: out.int_sum(periods[0], periods[1]),
        }
    }
}
