//! A whole particle as one graph, and what it must produce.

use std::fmt;

use crate::{
    Axis, Carried, Graph, Input, Type, Value, VerifyError, optimize::optimize, rate::dependencies, verify,
};

/// What a program produces. The particle is drawn at `anchor + rotation * stretch * offset`, by its emitter's
/// [pose](crate::PosePart), which also resizes and turns its sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// The part of the position that the emitter's rotation and scale act on.
    Offset(Axis),
    /// The part of the position that they leave alone.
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

/// The values of a graph that the simulation asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Roots {
    /// The value of each of [`Output::ALL`].
    pub outputs: [Value; Output::ALL.len()],
    /// What each particle stores from tick to tick.
    pub carried: Vec<Carried>,
    /// What an event tells, if any is watched for: the position and the velocity in world space, then
    /// whatever sub-emitters are given, and last any [`IMPACT_PROBES`](Self::IMPACT_PROBES).
    pub probes: Vec<Value>,
    /// What a renderer needs beside an instance, three numbers at a time: any velocity, any extras, and then any trail.
    pub sides: Vec<Value>,
}

impl Roots {
    /// How many of the [`probes`](Self::probes) come before those that sub-emitters are given.
    pub const FIRST_EXPORT: usize = 6;

    /// How many probes end the list in a program that carries [`Role::Impact`](crate::Role::Impact). They are a collision's
    /// normal, the velocities before and after it, and the index of its collider.
    pub const IMPACT_PROBES: usize = 10;

    /// For a particle that is only drawn.
    pub fn new(outputs: [Value; Output::ALL.len()]) -> Self {
        Self { outputs, carried: Vec::new(), probes: Vec::new(), sides: Vec::new() }
    }

    /// Every one, to follow a graph that is being rebuilt.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let carried = self.carried.iter_mut().flat_map(Carried::all_mut);
        self.outputs.iter_mut().chain(carried).chain(&mut self.probes).chain(&mut self.sides)
    }

    /// Every one, in the same order.
    pub fn all(&self) -> Vec<Value> {
        self.clone().all_mut().map(|root| *root).collect()
    }

    /// The same roots, given what each of [`all`](Self::all) has become.
    pub fn moved_to(&self, values: &[Value]) -> Self {
        let mut moved = self.clone();
        moved.all_mut().zip(values).for_each(|(root, &value)| *root = value);
        moved
    }
}

/// A verified graph that computes all its [`Roots`].
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub(crate) graph: Graph<Input>,
    pub(crate) roots: Roots,
}

impl Program {
    /// Verifies a graph.
    pub fn new(graph: Graph<Input>, roots: Roots) -> Result<Self, VerifyError> {
        let program = Self { graph, roots };
        verify::program(&program)?;
        Ok(program)
    }

    /// The same particle with constants folded, subexpressions shared and dead code removed.
    pub fn optimized(&self) -> Result<Self, VerifyError> {
        let mut values = self.roots.all();
        Self::new(optimize(&self.graph, &mut values), self.roots.moved_to(&values))
    }

    /// Its nodes.
    pub fn graph(&self) -> &Graph<Input> {
        &self.graph
    }

    /// The values that the simulation asks for.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// The value of each output.
    pub fn outputs(&self) -> impl Iterator<Item = (Output, Value)> {
        Output::ALL.into_iter().zip(self.roots.outputs)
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
