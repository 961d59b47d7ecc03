//! Writes the graph that the pass makes.

use std::{cell::RefCell, collections::HashMap};

use crate::{Graph, Input, MAX_OPERANDS, Node, Op, Type, Value, builder::fold};

/// A growing graph in which equal nodes are one value and constants are folded, so that patterns can be matched by value.
#[derive(Default)]
pub(super) struct Writer {
    graph: RefCell<Graph<Input>>,
    seen: RefCell<HashMap<Node<Input>, Value>>,
}

impl Writer {
    pub fn add(&self, node: Node<Input>) -> Value {
        let node = match node {
            Node::Op(op, operands) => fold(op, operands.map(|operand| self.bits(operand)))
                .map_or(node, |bits| Node::Const(op.result(), bits)),
            Node::AtBirth(operand) if self.bits(operand).is_some() => return operand,
            _ => node,
        };
        *self.seen.borrow_mut().entry(node).or_insert_with(|| self.graph.borrow_mut().push(node))
    }

    pub fn finish(self) -> Graph<Input> {
        self.graph.into_inner()
    }

    pub fn size(&self) -> usize {
        self.graph.borrow().size()
    }

    pub fn node(&self, value: Value) -> Node<Input> {
        self.graph.borrow()[value]
    }

    /// The operands of a value, if it is the result of this operation.
    pub fn operands(&self, value: Value, wanted: Op) -> Option<[Value; MAX_OPERANDS]> {
        match self.node(value) {
            Node::Op(op, operands) if op == wanted => Some(operands),
            _ => None,
        }
    }

    /// The bits of a constant.
    pub fn bits(&self, value: Value) -> Option<u32> {
        match self.node(value) {
            Node::Const(_, bits) => Some(bits),
            _ => None,
        }
    }

    pub fn op(&self, op: Op, operands: &[Value]) -> Value {
        self.add(Node::op(op, operands))
    }

    pub fn input(&self, input: Input) -> Value {
        self.add(Node::Input(input.ty(), input))
    }

    pub fn float(&self, number: f32) -> Value {
        self.add(Node::Const(Type::F32, number.to_bits()))
    }

    pub fn int(&self, number: u32) -> Value {
        self.add(Node::Const(Type::U32, number))
    }

    pub fn sum(&self, a: Value, b: Value) -> Value {
        self.op(Op::Add, &[a, b])
    }

    pub fn difference(&self, a: Value, b: Value) -> Value {
        self.op(Op::Sub, &[a, b])
    }

    pub fn product(&self, a: Value, b: Value) -> Value {
        self.op(Op::Mul, &[a, b])
    }

    pub fn scaled(&self, value: Value, factor: f32) -> Value {
        self.product(value, self.float(factor))
    }

    /// The value, or 0 where it is not finite.
    pub fn finite(&self, value: Value) -> Value {
        let is_finite = self.op(Op::Less, &[self.op(Op::Abs, &[value]), self.float(f32::INFINITY)]);
        self.op(Op::Select, &[is_finite, value, self.float(0.0)])
    }

    /// An `f32` as it was at birth, or as it is.
    pub fn frozen_if(&self, is_frozen: bool, value: Value) -> Value {
        if is_frozen { self.add(Node::AtBirth(value)) } else { value }
    }

    pub fn int_sum(&self, a: Value, b: Value) -> Value {
        match (self.bits(a), self.bits(b)) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.op(Op::IntAdd, &[a, b]),
        }
    }

    /// An integer where a condition holds, and otherwise 0.
    pub fn int_if(&self, condition: Value, int: Value) -> Value {
        if self.bits(int) == Some(0) {
            return int;
        }
        let factor = self.op(Op::Select, &[condition, self.float(1.0), self.float(0.0)]);
        self.op(Op::IntMul, &[int, self.op(Op::ToWhole, &[factor])])
    }

    /// The high and the low 16 bits of an integer, as `f32`s.
    pub fn halves(&self, int: Value) -> [Value; 2] {
        let [high, low] = [0xFFFF_0000, 0xFFFF]
            .map(|mask| self.op(Op::ToFloat, &[self.op(Op::And, &[int, self.int(mask)])]));
        [self.scaled(high, 1.0 / 65536.0), low]
    }

    /// `high * 65536 + low` as an integer, from two whole `f32`s.
    pub fn joined(&self, halves: [Value; 2]) -> Value {
        let [high, low] = halves.map(|half| self.op(Op::ToWhole, &[half]));
        self.int_sum(self.op(Op::IntMul, &[high, self.int(1 << 16)]), low)
    }
}
