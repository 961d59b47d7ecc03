//! Chooses instructions, fusing operations where that saves a pass over the block.

#![forbid(unsafe_code)]

use std::collections::HashMap;

use ppart_ir::{Column, Graph, Node, Op, Stage, Value};

use crate::bytecode::{Code, Instruction};

pub(crate) type Selected = Instruction<Value, Value>;

/// The instructions for a stage, in order.
///
/// The walk goes backwards, so an operation that was fused into all its users is never wanted itself.
pub(crate) fn select(stage: &Stage) -> Vec<Selected> {
    let graph = stage.graph();
    let selector = Selector::new(stage);
    let mut wanted = vec![false; graph.size()];
    stage.outputs().iter().for_each(|output| wanted[output.index()] = true);

    let mut instructions = Vec::new();
    for (value, node) in graph.iter().rev() {
        if !wanted[value.index()] {
            continue;
        }
        let (code, operands) = match *node {
            Node::Op(op, _) => {
                selector.fuse(op, node.operands()).unwrap_or((Code::Op(op), node.operands().to_vec()))
            }
            Node::Param(index) => (Code::Param, vec![index]),
            Node::Texel(index) => (Code::Texel, vec![index]),
            Node::Const(..) | Node::Input(..) | Node::AtBirth(_) => continue,
        };
        let instruction = match selector.sin_cos_pair(value) {
            // The earlier of the two computes both.
            Some([sin, cos]) if value != sin.min(cos) => {
                wanted[sin.min(cos).index()] = true;
                continue;
            }
            Some(pair) => Instruction { code: Code::SinCos, results: pair.to_vec(), operands },
            None => Instruction { code, results: vec![value], operands },
        };
        instruction.operands.iter().for_each(|operand| wanted[operand.index()] = true);
        instructions.push(instruction);
    }
    instructions.reverse();
    instructions
}

struct Selector<'a> {
    graph: &'a Graph<Column>,
    uses: Vec<u32>,
    /// The first sine and the first cosine of each angle.
    trig: HashMap<(Op, Value), Value>,
}

impl<'a> Selector<'a> {
    fn new(stage: &'a Stage) -> Self {
        let graph = stage.graph();
        let mut uses = vec![0; graph.size()];
        let mut trig = HashMap::new();
        stage.outputs().iter().for_each(|output| uses[output.index()] += 1);
        for (value, node) in graph.iter() {
            node.operands().iter().for_each(|operand| uses[operand.index()] += 1);
            if let Node::Op(op @ (Op::Sin | Op::Cos), [angle, ..]) = *node {
                trig.entry((op, angle)).or_insert(value);
            }
        }
        Self { graph, uses, trig }
    }

    /// The sine and the cosine of one angle, if `value` is one of them and the stage has both.
    fn sin_cos_pair(&self, value: Value) -> Option<[Value; 2]> {
        let Node::Op(Op::Sin | Op::Cos, [angle, ..]) = self.graph[value] else { return None };
        let pair = [*self.trig.get(&(Op::Sin, angle))?, *self.trig.get(&(Op::Cos, angle))?];
        pair.contains(&value).then_some(pair)
    }

    fn fuse(&self, op: Op, operands: &[Value]) -> Option<(Code, Vec<Value>)> {
        match (op, operands) {
            (Op::PackColor, parts) => self.fade(parts),
            (Op::Sqrt, &[sum]) => {
                let (a, b, c) = self.either_way(self.private(sum, Op::Add)?, Op::Mul).next()?;
                Some((Code::MulAddRoot, vec![a, b, c]))
            }
            (Op::Div, &[product, c]) => {
                self.private(product, Op::Mul).map(|[a, b]| (Code::MulDiv, vec![a, b, c]))
            }
            (_, &[left, right]) => {
                self.fuse_product(op, left, right).or_else(|| self.fuse_other(op, [left, right]))
            }
            _ => None,
        }
    }

    fn fuse_other(&self, op: Op, operands: [Value; 2]) -> Option<(Code, Vec<Value>)> {
        match op {
            Op::Mul => self
                .either_way(operands, Op::Sub)
                .next()
                .map(|(a, b, c)| (Code::DifferenceMul, vec![a, b, c])),
            Op::Add => self.either_way(operands, Op::Div).find_map(|(product, c, d)| {
                self.private(product, Op::Mul).map(|[a, b]| (Code::MulDivAdd, vec![a, b, c, d]))
            }),
            _ => None,
        }
    }

    /// Each of a commutative pair that is a private `wanted` operation: its two operands, and the other of the pair.
    fn either_way(
        &self,
        [left, right]: [Value; 2],
        wanted: Op,
    ) -> impl Iterator<Item = (Value, Value, Value)> {
        let orders = [(left, right), (right, left)].into_iter();
        orders.filter_map(move |(inner, other)| self.private(inner, wanted).map(|[a, b]| (a, b, other)))
    }

    fn fuse_product(&self, op: Op, left: Value, right: Value) -> Option<(Code, Vec<Value>)> {
        let inner = if op == Op::Mul { Op::Add } else { Op::Mul };
        Some(match (op, self.private(left, inner), self.private(right, inner)) {
            (Op::Add, Some([a, b]), Some([c, d])) => (Code::ProductSum, vec![a, b, c, d]),
            (Op::Add, Some([a, b]), None) => (Code::MulAdd, vec![a, b, right]),
            (Op::Add, None, Some([a, b])) => (Code::MulAdd, vec![a, b, left]),
            (Op::Sub, Some([a, b]), Some([c, d])) => (Code::ProductDifference, vec![a, b, c, d]),
            (Op::Sub, Some([a, b]), None) => (Code::MulSub, vec![a, b, right]),
            (Op::Sub, None, Some([a, b])) => (Code::SubMul, vec![a, b, left]),
            (Op::Mul, Some([a, b]), _) => (Code::AddMul, vec![a, b, right]),
            (Op::Mul, None, Some([a, b])) => (Code::AddMul, vec![a, b, left]),
            _ => return None,
        })
    }

    fn fade(&self, parts: &[Value]) -> Option<(Code, Vec<Value>)> {
        let is_const = |value: Value| matches!(self.graph[value], Node::Const(..));
        let mut operands = Vec::new();
        for &part in parts {
            let [product, start] = self.binary(part, Op::Add)?;
            let [weight, slope] = self.binary(product, Op::Mul)?;
            if operands.is_empty() {
                operands.push(weight);
            }
            if weight != operands[0] || is_const(weight) || !is_const(slope) || !is_const(start) {
                return None;
            }
            operands.extend([slope, start]);
        }
        Some((Code::Fade, operands))
    }

    fn binary(&self, value: Value, wanted: Op) -> Option<[Value; 2]> {
        match self.graph[value] {
            Node::Op(op, [a, b, ..]) if op == wanted => Some([a, b]),
            _ => None,
        }
    }

    /// The operands of `value`, if it is a `wanted` operation that only one other node reads.
    fn private(&self, value: Value, wanted: Op) -> Option<[Value; 2]> {
        self.binary(value, wanted).filter(|_| self.uses[value.index()] == 1)
    }
}
