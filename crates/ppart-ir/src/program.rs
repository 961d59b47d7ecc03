//! A whole particle as one graph: what it reads from the emitter, and what it must produce.

use std::fmt;

use crate::{Graph, Type, Value, VerifyError, optimize::optimize, rate::dependencies, verify};

/// A direction in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// The three in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

/// What the emitter supplies once a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameInput {
    /// The emitter's time in seconds.
    Time,
    /// The length of the last step.
    Dt,
    /// Where the emitter is now.
    Position(Axis),
    /// The emitter's present scale.
    Scale(Axis),
}

/// What the emitter supplies for each birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BirthInput {
    /// The low 32 bits of the birth number.
    Number,
    /// The emitter's seed.
    Seed,
    /// The birth number modulo the budget.
    Slot,
    /// How many particles the emitter's settings allow at once.
    Budget,
    /// The moment of birth on the emitter's clock.
    Time,
    /// Where the emitter was at that moment.
    Origin(Axis),
}

/// What a program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The same for all of an emitter's particles.
    Frame(FrameInput),
    /// Fixed for the particle's life.
    Birth(BirthInput),
    /// Seconds since the particle's birth.
    Life,
}

impl Input {
    /// The type that it has.
    pub fn ty(self) -> Type {
        match self {
            Self::Birth(BirthInput::Number | BirthInput::Seed) => Type::U32,
            _ => Type::F32,
        }
    }
}

/// What a program produces. The particle is drawn at `anchor + emitter rotation * offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// The part of the position that the emitter's rotation turns.
    Offset(Axis),
    /// The part of the position that it leaves alone.
    Anchor(Axis),
    /// The sprite's width.
    Width,
    /// The sprite's height.
    Height,
    /// The sprite's angle in radians.
    Rotation,
    /// RGBA8, red lowest.
    Color,
    /// The sprite's cell in its sheet.
    Frame,
    /// Seconds from birth to death. It must be known at birth.
    Lifetime,
}

impl Output {
    /// Every output, in the order that a [`Program`] lists them.
    pub const ALL: [Self; 12] = [
        Self::Offset(Axis::X),
        Self::Offset(Axis::Y),
        Self::Offset(Axis::Z),
        Self::Anchor(Axis::X),
        Self::Anchor(Axis::Y),
        Self::Anchor(Axis::Z),
        Self::Width,
        Self::Height,
        Self::Rotation,
        Self::Color,
        Self::Frame,
        Self::Lifetime,
    ];

    /// How many of them, from the first, go into an instance.
    pub const DRAWN: usize = 11;

    /// The type that it must have.
    pub fn ty(self) -> Type {
        match self {
            Self::Color | Self::Frame => Type::U32,
            _ => Type::F32,
        }
    }
}

/// A verified graph that computes every [`Output`].
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub(crate) graph: Graph<Input>,
    pub(crate) outputs: [Value; Output::ALL.len()],
}

impl Program {
    /// Verifies a graph, given the values of [`Output::ALL`].
    pub fn new(graph: Graph<Input>, outputs: [Value; Output::ALL.len()]) -> Result<Self, VerifyError> {
        let program = Self { graph, outputs };
        verify::program(&program)?;
        Ok(program)
    }

    /// The same particle with constants folded, subexpressions shared and dead code removed.
    pub fn optimized(&self) -> Result<Self, VerifyError> {
        let mut outputs = self.outputs;
        let program = Self { graph: optimize(&self.graph, &mut outputs), outputs };
        verify::program(&program)?;
        Ok(program)
    }

    /// Its nodes.
    pub fn graph(&self) -> &Graph<Input> {
        &self.graph
    }

    /// The value of each output.
    pub fn outputs(&self) -> impl Iterator<Item = (Output, Value)> {
        Output::ALL.into_iter().zip(self.outputs)
    }
}

impl fmt::Display for FrameInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame.{self:?}")
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(input) => input.fmt(f),
            Self::Birth(input) => write!(f, "Birth.{input:?}"),
            Self::Life => f.write_str("Life"),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((value, node), depends) in self.graph.iter().zip(dependencies(&self.graph)) {
            let rate = depends.rate();
            writeln!(f, "    {rate:<8} {value}: {} = {node}", self.graph.type_of(value))?;
        }
        self.outputs().try_for_each(|(output, value)| writeln!(f, "    {output:?} = {value}"))
    }
}
