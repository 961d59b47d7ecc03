//! Constant folding, shared subexpressions and dead code removal. Every rewrite keeps every result's bits.

use std::collections::HashMap;

use crate::{Graph, Node, Op, Source, Type, Value, builder::fold};

/// Optimises `graph`, and points `roots` at their values in the result.
pub(crate) fn optimize<S: Source>(graph: &Graph<S>, roots: &mut [Value]) -> Graph<S> {
    let mut simplifier = Simplifier { graph: Graph::default(), seen: HashMap::new() };
    rebuild(graph, roots, |node| simplifier.add(node));
    // Simplifying leaves its own dead nodes behind.
    let mut live = Graph::default();
    rebuild(&simplifier.graph, roots, |node| live.push(node));
    live
}

/// Passes each node that `roots` need to `add`, with its operands replaced by what `add` made of them.
///
/// A node comes as late as it can, and its deepest operand first. Fewer values are then alive at once,
/// which saves the JIT spills and the VM cache.
fn rebuild<S: Source>(graph: &Graph<S>, roots: &mut [Value], mut add: impl FnMut(Node<S>) -> Value) {
    let mut depths: Vec<u32> = Vec::with_capacity(graph.size());
    for (_, node) in graph.iter() {
        depths.push(node.operands().iter().map(|operand| depths[operand.index()] + 1).max().unwrap_or(0));
    }
    let mut moved: Vec<Option<Value>> = vec![None; graph.size()];
    // An explicit stack, because a long sum is as deep as it is long.
    let mut waiting: Vec<Value> = roots.iter().rev().copied().collect();
    while let Some(&value) = waiting.last() {
        let missing = graph[value].operands().iter().rev().filter(|operand| moved[operand.index()].is_none());
        if let Some(&deepest) = missing.max_by_key(|operand| depths[operand.index()]) {
            waiting.push(deepest);
            continue;
        }
        if moved[value.index()].is_none() {
            moved[value.index()] = Some(add(
                graph[value].map(|operand| moved[operand.index()].unwrap_or(operand), |source| source)
            ));
        }
        waiting.pop();
    }
    roots.iter_mut().for_each(|root| *root = moved[root.index()].unwrap_or(*root));
}

struct Simplifier<S> {
    graph: Graph<S>,
    seen: HashMap<Node<S>, Value>,
}

impl<S: Source> Simplifier<S> {
    fn add(&mut self, node: Node<S>) -> Value {
        match node {
            Node::Op(op, operands) => match fold(op, operands.map(|operand| self.bits(operand))) {
                Some(bits) => self.share(Node::Const(op.result(), bits)),
                None => self.simplify(op, node.operands()),
            },
            Node::AtBirth(operand) if matches!(self.graph[operand], Node::Const(..) | Node::AtBirth(_)) => {
                operand
            }
            _ => self.share(node),
        }
    }

    /// `x + 0` and `x * 0` stay as they are: the first changes -0, and the second keeps signs and NaNs.
    fn simplify(&mut self, op: Op, operands: &[Value]) -> Value {
        let (a, b) = match *operands {
            // Constants go last and other operands in graph order, so that `a * b` is shared with `b * a`.
            [a, b] if op.commutes() && (self.bits(a).is_some(), a) > (self.bits(b).is_some(), b) => (b, a),
            [a, b] => (a, b),
            [a, ..] if op == Op::Within => return a,
            [condition, yes, no] if op == Op::Select && self.bits(condition).is_some() => {
                return if self.bits(condition) == Some(0) { no } else { yes };
            }
            [_, yes, no] if op == Op::Select && yes == no => return yes,
            _ => return self.share(Node::op(op, operands)),
        };
        if let Op::Both | Op::Either = op {
            // A known side either settles the matter or leaves it to the other.
            for (known, other) in [(a, b), (b, a)] {
                if let Some(bits) = self.bits(known) {
                    return if (bits == 0) == (op == Op::Both) { known } else { other };
                }
            }
        }
        match (op, self.bits(b).map(f32::from_bits)) {
            (Op::Mul | Op::Div, Some(1.0)) => a,
            (Op::Sub, Some(zero)) if zero.to_bits() == 0 => a,
            (Op::Pow, Some(2.0)) => self.share(Node::op(Op::Mul, &[a, a])),
            (Op::Div, Some(divisor)) if has_exact_reciprocal(divisor) => {
                let reciprocal = self.share(Node::Const(Type::F32, divisor.recip().to_bits()));
                self.share(Node::op(Op::Mul, &[a, reciprocal]))
            }
            _ => self.share(Node::op(op, &[a, b])),
        }
    }

    fn share(&mut self, node: Node<S>) -> Value {
        *self.seen.entry(node).or_insert_with(|| self.graph.push(node))
    }

    fn bits(&self, value: Value) -> Option<u32> {
        match self.graph[value] {
            Node::Const(_, bits) => Some(bits),
            _ => None,
        }
    }
}

fn has_exact_reciprocal(value: f32) -> bool {
    let is_power_of_two = value.to_bits() << 9 == 0;
    is_power_of_two && value.is_normal() && value.recip().is_normal()
}
