//! Simplifies half of a tick with what is known there: nothing is ahead, and the tick is whole or it is not.

use super::{ParticleFeed, Pass};
use crate::{Column, FrameInput, Graph, Node, Op, Type, Value, VerifyError};

impl Pass {
    pub(super) fn reads(&self, input: FrameInput) -> bool {
        self.feeds.contains(&ParticleFeed::Frame(input))
    }

    pub(super) fn in_tick(&self, is_whole: bool) -> Result<Self, VerifyError> {
        let graph = self.stage.graph();
        let input = |value: Value| match graph[value] {
            Node::Input(_, Column::Register(register)) => Some(self.feeds[register as usize]),
            _ => None,
        };
        // How far a frame looks back, and what is made of that. It is never negative, and here it is zero.
        let mut looks_back: Vec<bool> = Vec::with_capacity(graph.size());
        let mut known = Graph::default();
        for (value, &node) in graph.iter() {
            let is_zero = |operand: Value| looks_back[operand.index()];
            let vanishes = match node {
                Node::Op(Op::Mul | Op::Min, [a, b, ..]) => is_zero(a) || is_zero(b),
                Node::Op(Op::Add | Op::Sub | Op::Neg, _) => node.operands().iter().copied().all(is_zero),
                _ => input(value) == Some(ParticleFeed::Frame(FrameInput::Ahead)),
            };
            known.push(match node {
                _ if vanishes => Node::Const(Type::F32, 0),
                // The optimiser takes this for its first operand.
                Node::Op(Op::Add | Op::Sub, [a, b, ..]) if is_zero(b) => Node::op(Op::Within, &[a; 3]),
                _ if input(value) == Some(ParticleFeed::Frame(FrameInput::WholeTick)) => {
                    Node::Const(Type::F32, f32::from(is_whole).to_bits())
                }
                _ => node,
            });
            looks_back.push(vanishes);
        }
        Self::optimized(&known, &self.feeds, self.stage.outputs().to_vec())
    }
}
