//! How long a shader is for a GPU's driver, which inlines every call before it compiles.
//!
//! The unit is one of WGSL's own operators or built-in functions. One IR operation can be a thousand of those, because
//! `ppart-wgsl` spells out the arithmetic that gives the CPU's bits. A test in `ppart-gpu` holds these figures to the
//! printed text.

use crate::{Graph, Node, Op, Paint, Stage, Stages, Timing, Update};

/// What each entry point of a simulation shader has besides its stages.
const FIXED_STEP: usize = 600;
const FIXED_DRAW: usize = 300;

/// What each call of a stage has around it, to find the particle's age and to judge its fate.
const FIXED_CALL: usize = 60;

/// Loading or storing one of a particle's numbers.
const TRANSFER: usize = 4;

/// One of a `paint`'s calls of `image`.
const SAMPLE: usize = 300;

/// The operations in a simulation shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderSize {
    /// Those that make one particle.
    pub birth: usize,
    /// Those that take it through one tick.
    pub tick: usize,
    /// Those that write its instance.
    pub draw: usize,
}

impl ShaderSize {
    /// The most that a shader may have in all. A driver's compiler needs time and memory for each.
    pub const MAX: usize = 30_000;

    /// Counts a profile's, once for each place that the shader calls a stage from.
    pub fn of(stages: &Stages, timing: &Timing) -> Self {
        let half =
            |update: Option<&Update>| update.map_or(0, |update| FIXED_CALL + stage(&update.pass.stage));
        let (mover, judge) = (half(stages.mover.as_ref()), half(stages.judge.as_ref()));
        let first_mover = half(stages.first_mover.as_ref().or(stages.mover.as_ref()));
        // A newborn with a trail is judged at its birth as well as at its first tick.
        let birth = stage(&stages.birth) + first_mover + judge * if timing.trail_points > 0 { 2 } else { 1 };
        let sides = stages.sides.as_ref().map_or(0, |sides| stage(&sides.stage));
        let loads = TRANSFER * stages.birth.outputs().len();
        Self {
            birth: FIXED_STEP + loads + birth,
            tick: mover + judge + if timing.recycles { birth } else { 0 },
            draw: FIXED_DRAW + loads + stage(&stages.particle) + stage(&stages.turn.stage) + sides,
        }
    }

    /// All of them.
    pub fn total(self) -> usize {
        self.birth + self.tick + self.draw
    }
}

fn stage(stage: &Stage) -> usize {
    graph(stage.graph(), Op::shader_size) + TRANSFER * stage.outputs().len()
}

fn graph<I: crate::Source>(graph: &Graph<I>, size_of: impl Fn(Op) -> usize) -> usize {
    let sizes = graph.iter().map(|(_, node)| match node {
        Node::Op(op, _) => size_of(*op),
        Node::Param(_) | Node::Texel(_) => 24,
        Node::Input(..) => 2,
        Node::Const(..) | Node::AtBirth(_) => 0,
    });
    sizes.sum()
}

impl Paint {
    /// The operations that it adds to a fragment shader.
    pub fn shader_size(&self) -> usize {
        let size_of = |op: Op| match op {
            Op::Pow => 24,
            _ if op.is_native_in_paint() => 2,
            _ => op.shader_size(),
        };
        graph(self.graph(), size_of) + SAMPLE * self.samples().len()
    }
}

impl Op {
    /// Whether a pixel, which needs no exact bits, uses the GPU's own arithmetic for it.
    pub fn is_native_in_paint(self) -> bool {
        use Op::{Atan2, Cos, Div, Exp, Log, Max, Min, Pow, Sin, Sqrt};
        matches!(self, Div | Sqrt | Sin | Cos | Exp | Log | Pow | Min | Max | Atan2)
    }

    /// The operations in its exact form.
    pub fn shader_size(self) -> usize {
        match self {
            Self::Within => 0,
            Self::Neg | Self::Abs | Self::Not | Self::Both | Self::Either => 1,
            Self::IntAdd | Self::IntMul | Self::And | Self::Xor => 1,
            Self::Add | Self::Sub | Self::Mul | Self::Floor | Self::Select => 2,
            Self::Scramble => 9,
            Self::Less | Self::Equal | Self::ToFloat => 10,
            Self::LessOrEqual | Self::Draw3d | Self::Draw2d => 21,
            Self::Min | Self::Max => 22,
            Self::ToWhole => 23,
            Self::Div => 36,
            Self::Sqrt => 47,
            Self::Cos => 58,
            Self::Sin => 60,
            Self::PackColor => 95,
            Self::Atan2 => 146,
            Self::Hash => 382,
            Self::Exp => 587,
            Self::Log => 595,
            Self::Pow => 1247,
        }
    }
}
