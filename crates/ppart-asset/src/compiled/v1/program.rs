//! Graphs and their roots in version 1.

use ppart_ir::{self as ir, PosePart, Value};
use serde::Deserialize;

use super::convert;

same_names!(Type for ir::Type: F32, U32, Bool);
same_names!(Axis for ir::Axis: X, Y, Z);
same_names!(
    Op for ir::Op: Add, Sub, Mul, Div, Neg, Abs, Sqrt, Floor, Min, Max, Pow, Sin, Cos, Hash, Exp, Log, Atan2, Less,
    LessOrEqual, Equal, Not, Both, Either, Select, ToWhole, Scramble, IntAdd, IntMul, And, Xor, ToFloat, Draw3d, Draw2d,
    PackColor, Within
);

#[derive(Deserialize)]
enum FrameInput {
    Time,
    Dt,
    Ahead,
    WholeTick,
    TrailPhase,
    Position(Axis),
    Rotation(u8),
    Scale(Axis),
    Gravity(Axis),
    BoundsMin(Axis),
    BoundsMax(Axis),
    Margin(Axis),
}

impl From<FrameInput> for ir::FrameInput {
    fn from(input: FrameInput) -> Self {
        match input {
            FrameInput::Time => Self::Time,
            FrameInput::Dt => Self::Dt,
            FrameInput::Ahead => Self::Ahead,
            FrameInput::WholeTick => Self::WholeTick,
            FrameInput::TrailPhase => Self::TrailPhase,
            FrameInput::Position(axis) => Self::Pose(PosePart::Position(axis.into())),
            FrameInput::Rotation(part) => Self::Pose(PosePart::Rotation(part)),
            FrameInput::Scale(axis) => Self::Pose(PosePart::Scale(axis.into())),
            FrameInput::Gravity(axis) => Self::Gravity(axis.into()),
            FrameInput::BoundsMin(axis) => Self::BoundsMin(axis.into()),
            FrameInput::BoundsMax(axis) => Self::BoundsMax(axis.into()),
            FrameInput::Margin(axis) => Self::Margin(axis.into()),
        }
    }
}

#[derive(Deserialize)]
enum BirthInput {
    Number,
    Seed,
    Slot,
    Budget,
    Time,
    Origin(Axis),
    Rotation(u8),
    Velocity(Axis),
    BurstIndex,
    BurstCount,
    Cycle,
    Kept(u16),
    Param(u16),
}

impl From<BirthInput> for ir::BirthInput {
    fn from(input: BirthInput) -> Self {
        match input {
            BirthInput::Number => Self::Number,
            BirthInput::Seed => Self::Seed,
            BirthInput::Slot => Self::Slot,
            BirthInput::Budget => Self::Budget,
            BirthInput::Time => Self::Time,
            BirthInput::Origin(axis) => Self::Pose(PosePart::Position(axis.into())),
            BirthInput::Rotation(part) => Self::Pose(PosePart::Rotation(part)),
            BirthInput::Velocity(axis) => Self::Velocity(axis.into()),
            BirthInput::BurstIndex => Self::BurstIndex,
            BirthInput::BurstCount => Self::BurstCount,
            BirthInput::Cycle => Self::Cycle,
            BirthInput::Kept(slot) => Self::Kept(slot),
            BirthInput::Param(slot) => Self::Param(slot),
        }
    }
}

#[derive(Deserialize)]
enum Input {
    Frame(FrameInput),
    Birth(BirthInput),
    Life,
    Carried(u16),
}

impl From<Input> for ir::Input {
    fn from(input: Input) -> Self {
        match input {
            Input::Frame(input) => Self::Frame(input.into()),
            Input::Birth(input) => Self::Birth(input.into()),
            Input::Life => Self::Life,
            Input::Carried(slot) => Self::Carried(slot),
        }
    }
}

#[derive(Deserialize)]
enum Node {
    Const(Type, u32),
    Input(Type, Input),
    /// The places past the operation's arity mean nothing.
    Op(Op, [u32; 4]),
    Param(u32),
    AtBirth(u32),
}

impl From<Node> for ir::Node<ir::Input> {
    fn from(node: Node) -> Self {
        match node {
            Node::Const(ty, bits) => Self::Const(ty.into(), bits),
            Node::Input(ty, input) => Self::Input(ty.into(), input.into()),
            Node::Op(op, operands) => {
                let op = ir::Op::from(op);
                Self::op(op, &operands.map(Value::at)[..op.operands().len()])
            }
            Node::Param(index) => Self::Param(Value::at(index)),
            Node::AtBirth(operand) => Self::AtBirth(Value::at(operand)),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Graph {
    nodes: Vec<Node>,
}

impl From<Graph> for ir::Graph<ir::Input> {
    fn from(wire: Graph) -> Self {
        let mut graph = Self::default();
        for node in wire.nodes {
            graph.push(node.into());
        }
        graph
    }
}

#[derive(Deserialize)]
enum Role {
    Position(Axis),
    Motion(Axis),
    Stride(Axis),
    Delay,
    Fate,
    Contact,
    Lifetime,
    Width,
    Height,
    Rotation,
    Frame,
    Tint(u8),
    Private,
}

impl From<Role> for ir::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Position(axis) => Self::Position(axis.into()),
            Role::Motion(axis) => Self::Motion(axis.into()),
            Role::Stride(axis) => Self::Stride(axis.into()),
            Role::Delay => Self::Delay,
            Role::Fate => Self::Fate,
            Role::Contact => Self::Contact,
            Role::Lifetime => Self::Lifetime,
            Role::Width => Self::Width,
            Role::Height => Self::Height,
            Role::Rotation => Self::Rotation,
            Role::Frame => Self::Frame,
            Role::Tint(part) => Self::Tint(part),
            Role::Private => Self::Private,
        }
    }
}

#[derive(Deserialize)]
struct Carried {
    role: Role,
    first: u32,
    moved: Option<u32>,
    judged: Option<u32>,
}

impl From<Carried> for ir::Carried {
    fn from(wire: Carried) -> Self {
        let mut carried = Self::fixed(wire.role.into(), Value::at(wire.first));
        carried.moved = wire.moved.map(Value::at);
        carried.judged = wire.judged.map(Value::at);
        carried
    }
}

#[derive(Deserialize)]
pub(super) struct Roots {
    /// The offset, the anchor, width, height, rotation, colour, frame and lifetime.
    outputs: [u32; 12],
    carried: Vec<Carried>,
    probes: Vec<u32>,
    sides: Vec<u32>,
}

impl From<Roots> for ir::TemplateRoots {
    fn from(wire: Roots) -> Self {
        let mut roots = ir::Roots::new(wire.outputs.map(Value::at));
        roots.carried = convert(wire.carried);
        roots.probes = wire.probes.into_iter().map(Value::at).collect();
        roots.sides = wire.sides.into_iter().map(Value::at).collect();
        roots.into()
    }
}
