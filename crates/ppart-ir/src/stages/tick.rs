//! Simplifies half of a tick with what is known there: nothing is ahead, and the tick is whole or it is not.

use super::{ParticleFeed, Pass};
use crate::{Column, FrameInput, Graph, Node, Op, Stage, Type, Value, VerifyError, optimize::optimize};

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
        let is_ahead = |&value: &Value| input(value) == Some(ParticleFeed::Frame(FrameInput::Ahead));
        let mut known = Graph::default();
        for (value, &node) in graph.iter() {
            known.push(match node {
                _ if is_ahead(&value) => Node::Const(Type::F32, 0),
                Node::Op(Op::Mul, _) if node.operands().iter().any(is_ahead) => Node::Const(Type::F32, 0),
                _ if input(value) == Some(ParticleFeed::Frame(FrameInput::WholeTick)) => {
                    Node::Const(Type::F32, f32::from(is_whole).to_bits())
                }
                _ => node,
            });
        }
        let mut outputs = self.stage.outputs().to_vec();
        let (mut feeds, mut renumbered) = (Vec::new(), Graph::default());
        for (_, &node) in optimize(&known, &mut outputs).iter() {
            renumbered.push(match node {
                Node::Input(ty, Column::Register(register)) => {
                    feeds.push(self.feeds[register as usize]);
                    Node::Input(ty, Column::Register(feeds.len() as u32 - 1))
                }
                _ => node,
            });
        }
        Ok(Self { stage: Stage::new(renumbered, outputs, feeds.len())?, feeds })
    }
}
