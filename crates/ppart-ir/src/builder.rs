//! Builds a program's graph.

use std::cell::RefCell;

use crate::{Graph, Input, Node, Op, Rate, Type, Value, rate::Depends};

/// A graph under construction. It records nodes exactly as given, and can tell each one's rate and,
/// for a constant, its value.
///
/// Methods take `&self`, so that calls can nest as formulas do.
#[derive(Default)]
pub struct Builder(RefCell<State>);

#[derive(Default)]
struct State {
    graph: Graph<Input>,
    depends: Vec<Depends>,
    constants: Vec<Option<u32>>,
}

macro_rules! binary {
    ($($name:ident $op:ident),+) => {$(
        #[doc = concat!("Shorthand for [`Op::", stringify!($op), "`].")]
        pub fn $name(&self, a: Value, b: Value) -> Value {
            self.op(Op::$op, &[a, b])
        }
    )+};
}

impl Builder {
    fn push(&self, node: Node<Input>) -> Value {
        let state = &mut *self.0.borrow_mut();
        let known = |value: Value| state.constants[value.index()];
        let constant = match node {
            Node::Const(_, bits) => Some(bits),
            Node::Op(op, operands) => fold(op, operands.map(known)),
            Node::AtBirth(operand) => known(operand),
            Node::Input(..) | Node::Param(_) => None,
        };
        state.constants.push(constant);
        state.depends.push(Depends::of(&node, &state.depends));
        state.graph.push(node)
    }

    /// An `f32` constant.
    pub fn float(&self, value: f32) -> Value {
        self.push(Node::Const(Type::F32, value.to_bits()))
    }

    /// A `u32` constant.
    pub fn int(&self, value: u32) -> Value {
        self.push(Node::Const(Type::U32, value))
    }

    /// A value from the emitter.
    pub fn input(&self, input: Input) -> Value {
        self.push(Node::Input(input.ty(), input))
    }

    /// An operation.
    pub fn op(&self, op: Op, operands: &[Value]) -> Value {
        self.push(Node::op(op, operands))
    }

    /// The emitter's param at `index`.
    pub fn param(&self, index: Value) -> Value {
        self.push(Node::Param(index))
    }

    /// `value` as it was when the particle was born.
    pub fn at_birth(&self, value: Value) -> Value {
        self.push(Node::AtBirth(value))
    }

    binary!(add Add, sub Sub, mul Mul, div Div, min Min, max Max);

    /// `value * factor`.
    pub fn scale(&self, value: Value, factor: f32) -> Value {
        self.mul(value, self.float(factor))
    }

    /// `from + (to - from) * weight`.
    pub fn mix(&self, from: Value, to: Value, weight: Value) -> Value {
        self.add(from, self.mul(self.sub(to, from), weight))
    }

    /// The sine and the cosine of `angle`.
    pub fn sin_cos(&self, angle: Value) -> (Value, Value) {
        (self.op(Op::Sin, &[angle]), self.op(Op::Cos, &[angle]))
    }

    /// How often `value` changes.
    pub fn rate(&self, value: Value) -> Rate {
        self.0.borrow().depends[value.index()].rate()
    }

    /// The number that an `f32` value always has, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<f32> {
        self.0.borrow().constants[value.index()].map(f32::from_bits)
    }

    /// Takes the nodes built so far.
    pub fn finish(&self) -> Graph<Input> {
        self.0.take().graph
    }
}

/// The result of `op`, if every operand is known.
pub(crate) fn fold(op: Op, [a, b, c, d]: [Option<u32>; crate::MAX_OPERANDS]) -> Option<u32> {
    Some(op.evaluate([a?, b?, c?, d?]))
}
