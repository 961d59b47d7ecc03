//! Graphs in version 2.

use std::collections::HashMap;

use ppart_ir::{
    self as ir, BirthInput, FrameInput,
    Input::{Birth, Frame},
    MAX_OPERANDS, Node, Type, Value,
};
use serde::{Deserialize, Serialize};

use super::wire::Wire;
use crate::compiled::{Fault, check_work};

variants!(Axis for ir::Axis {
    X = [ir::Axis::X],
    Y = [ir::Axis::Y],
    Z = [ir::Axis::Z],
});

variants!(Feature for ir::Feature {
    Local = [ir::Feature::Local],
    Gravity = [ir::Feature::Gravity],
    Inherits = [ir::Feature::Inherits],
    Bounded = [ir::Feature::Bounded],
    Watched = [ir::Feature::Watched],
    Editable = [ir::Feature::Editable],
    Triggered = [ir::Feature::Triggered],
    Skewed = [ir::Feature::Skewed],
});

variants!(PosePart for ir::PosePart {
    Position(axis: Axis) = [ir::PosePart::Position(axis)],
    Rotation(part: u8) = [ir::PosePart::Rotation(part)],
    Angle = [ir::PosePart::Angle],
    Scale(axis: Axis) = [ir::PosePart::Scale(axis)],
    Width = [ir::PosePart::Width],
    Height = [ir::PosePart::Height],
    Skew(entry: u8) = [ir::PosePart::Skew(entry)],
});

variants!(Input for ir::Input {
    Life = [ir::Input::Life],
    Carried(slot: u16) = [ir::Input::Carried(slot)],
    Feature(feature: Feature) = [ir::Input::Feature(feature)],
    Time = [Frame(FrameInput::Time)],
    Dt = [Frame(FrameInput::Dt)],
    Ahead = [Frame(FrameInput::Ahead)],
    WholeTick = [Frame(FrameInput::WholeTick)],
    TrailPhase = [Frame(FrameInput::TrailPhase)],
    Pose(part: PosePart) = [Frame(FrameInput::Pose(part))],
    Shift(axis: Axis) = [Frame(FrameInput::Shift(axis))],
    Jump(axis: Axis) = [Frame(FrameInput::Jump(axis))],
    Gravity(axis: Axis) = [Frame(FrameInput::Gravity(axis))],
    BoundsMin(axis: Axis) = [Frame(FrameInput::BoundsMin(axis))],
    BoundsMax(axis: Axis) = [Frame(FrameInput::BoundsMax(axis))],
    Margin(axis: Axis) = [Frame(FrameInput::Margin(axis))],
    BirthNumber = [Birth(BirthInput::Number)],
    Seed = [Birth(BirthInput::Seed)],
    Slot = [Birth(BirthInput::Slot)],
    Budget = [Birth(BirthInput::Budget)],
    BirthTime = [Birth(BirthInput::Time)],
    BirthPose(part: PosePart) = [Birth(BirthInput::Pose(part))],
    BirthVelocity(axis: Axis) = [Birth(BirthInput::Velocity(axis))],
    BurstIndex = [Birth(BirthInput::BurstIndex)],
    BurstCount = [Birth(BirthInput::BurstCount)],
    Cycle = [Birth(BirthInput::Cycle)],
    Kept(slot: u16) = [Birth(BirthInput::Kept(slot))],
    BirthParam(slot: u16) = [Birth(BirthInput::Param(slot))],
} unstored Frame(FrameInput::TimePart(_)) | Birth(BirthInput::TimePart(_)));

/// An operation, stored by the name in its row of the table of operations.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
struct Op(ir::Op);

impl From<Op> for &'static str {
    fn from(Op(op): Op) -> Self {
        op.name()
    }
}

impl TryFrom<String> for Op {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let op = ir::Op::ALL.iter().find(|op| op.name() == name);
        op.copied().map(Self).ok_or_else(|| format!("unknown operation `{name}`"))
    }
}

/// What a graph reads, whose type is not stored.
pub(super) trait TypedInput: ir::Source {
    fn ty(self) -> Type;
}

impl TypedInput for ir::Input {
    fn ty(self) -> Type {
        self.ty()
    }
}

/// A node without its operands.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind<I> {
    /// A constant's bits.
    F32(u32),
    U32(u32),
    Bool(bool),
    Input(I),
    Op(Op),
    Param,
    AtBirth,
    Texel,
}

impl<I> Kind<I> {
    fn of<S: TypedInput>(node: &Node<S>) -> Self
    where
        I: Wire<S>,
    {
        match *node {
            Node::Const(Type::F32, bits) => Self::F32(bits),
            Node::Const(Type::U32, bits) => Self::U32(bits),
            Node::Const(Type::Bool, bits) => Self::Bool(bits != 0),
            Node::Input(_, input) => Self::Input(Wire::store(&input)),
            Node::Op(op, _) => Self::Op(Op(op)),
            Node::Param(_) => Self::Param,
            Node::AtBirth(_) => Self::AtBirth,
            Node::Texel(_) => Self::Texel,
        }
    }

    /// The node of this kind, which takes as many operands as it needs from `operand`.
    fn node<S: TypedInput>(self, mut operand: impl FnMut() -> Result<Value, Fault>) -> Result<Node<S>, Fault>
    where
        I: Wire<S>,
    {
        Ok(match self {
            Self::F32(bits) => Node::Const(Type::F32, bits),
            Self::U32(bits) => Node::Const(Type::U32, bits),
            Self::Bool(holds) => Node::Const(Type::Bool, if holds { u32::MAX } else { 0 }),
            Self::Input(input) => {
                let input = input.load()?;
                Node::Input(input.ty(), input)
            }
            Self::Op(Op(op)) => {
                let mut operands = [operand()?; MAX_OPERANDS];
                for later in &mut operands[1..op.operands().len()] {
                    *later = operand()?;
                }
                Node::Op(op, operands)
            }
            Self::Param => Node::Param(operand()?),
            Self::AtBirth => Node::AtBirth(operand()?),
            Self::Texel => Node::Texel(operand()?),
        })
    }
}

/// Each kind of node is named once, so a node takes about three bytes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Graph<I = Input> {
    /// The kinds that it has, in the order of their first use.
    kinds: Vec<Kind<I>>,
    /// For each node in turn: which of those it is, and then how many nodes back each of its operands is.
    nodes: Vec<u32>,
}

impl<S: TypedInput, I: Wire<S> + Copy> Wire<ir::Graph<S>> for Graph<I> {
    fn store(graph: &ir::Graph<S>) -> Self {
        let mut wire = Self { kinds: Vec::new(), nodes: Vec::new() };
        let mut indices = HashMap::new();
        for (value, node) in graph.iter() {
            let without_operands = node.map(|_| Value::at(0), |input| input);
            let kind = *indices.entry(without_operands).or_insert_with(|| {
                wire.kinds.push(Kind::of(node));
                wire.kinds.len() as u32 - 1
            });
            wire.nodes.push(kind);
            wire.nodes.extend(node.operands().iter().map(|operand| (value.index() - operand.index()) as u32));
        }
        wire
    }

    fn load(self) -> Result<ir::Graph<S>, Fault> {
        let mut graph = ir::Graph::default();
        let mut numbers = self.nodes.into_iter();
        while let Some(index) = numbers.next() {
            let kind = self.kinds.get(index as usize).ok_or_else(|| Fault::impossible("an operation"))?;
            let here = graph.size() as u32;
            graph.push(kind.node(|| {
                let operand = numbers.next().and_then(|back| here.checked_sub(back));
                operand.map(Value::at).ok_or_else(|| Fault::impossible("an operand"))
            })?);
            check_work(graph.size())?;
        }
        Ok(graph)
    }
}
