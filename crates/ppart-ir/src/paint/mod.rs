//! What is computed for each pixel of a particle.

mod flow;
mod hoist;

use std::fmt;

pub use self::hoist::{PaintSource, TooManyValues};
use crate::{Column, Graph, Node, Stage, Type, Value, VerifyError, optimize::optimize, verify};

/// What a pixel reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PaintInput {
    /// One of the two parts of `uv`.
    Uv(u8),
    /// One of the numbers that its particle hands on.
    Handed(u8),
    /// A part of the colour of one of the [`Sample`]s, which is not premultiplied.
    Sampled(u8, u8),
}

/// One look into an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Which of the look's images it is.
    pub image: usize,
    /// Where, in shares of the image from its bottom left. It may depend only on earlier samples.
    pub at: [Value; 2],
}

/// A verified graph from a pixel's place to its colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Paint {
    graph: Graph<PaintInput>,
    color: [Value; 4],
    samples: Vec<Sample>,
}

impl PaintInput {
    /// The register that a [stage](Paint::stages) finds it in.
    pub fn register(self) -> usize {
        match self {
            Self::Uv(axis) => axis.into(),
            Self::Handed(index) => 2 + usize::from(index),
            Self::Sampled(sample, part) => {
                2 + Paint::MAX_HANDED + 4 * usize::from(sample) + usize::from(part)
            }
        }
    }
}

impl Paint {
    /// The most numbers that a particle hands to its pixels.
    pub const MAX_HANDED: usize = 16;
    /// The most samples.
    pub const MAX_SAMPLES: usize = 8;
    /// The most nodes.
    pub const MAX_OPERATIONS: usize = 4000;
    /// The largest [`shader_size`](Self::shader_size), which keeps a driver's compiler quick.
    pub const MAX_SHADER_SIZE: usize = 20_000;

    /// Verifies a graph. Its size is for the caller to limit.
    pub fn new(
        graph: Graph<PaintInput>,
        color: [Value; 4],
        samples: Vec<Sample>,
    ) -> Result<Self, VerifyError> {
        let paint = Self { graph, color, samples };
        let roots: Vec<Value> = paint.roots().flatten().copied().collect();
        verify::structure(&paint.graph, &roots)?;
        roots.iter().try_for_each(|&root| verify::has_type(&paint.graph, root, Type::F32))?;
        for (earlier, roots) in paint.roots().enumerate() {
            let needed = paint.graph.needed(roots, |_| false);
            for (value, node) in paint.graph.iter().filter(|(value, _)| needed[value.index()]) {
                let exists = match *node {
                    Node::Input(Type::F32, PaintInput::Uv(axis)) => axis < 2,
                    Node::Input(Type::F32, PaintInput::Handed(index)) => {
                        usize::from(index) < Self::MAX_HANDED
                    }
                    Node::Input(Type::F32, PaintInput::Sampled(sample, part)) => {
                        usize::from(sample) < earlier.min(Self::MAX_SAMPLES) && part < 4
                    }
                    _ => matches!(node, Node::Const(..) | Node::Op(..)),
                };
                exists.then_some(()).ok_or(VerifyError::Undefined(value))?;
            }
        }
        Ok(paint)
    }

    /// Its nodes.
    pub fn graph(&self) -> &Graph<PaintInput> {
        &self.graph
    }

    /// Red, green, blue and alpha, not premultiplied.
    pub fn color(&self) -> [Value; 4] {
        self.color
    }

    /// In the order to take them in.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The place of each sample, and then the colour.
    pub fn roots(&self) -> impl Iterator<Item = &[Value]> {
        self.samples.iter().map(|sample| &sample.at[..]).chain([&self.color[..]])
    }

    /// A stage for each of the [`roots`](Self::roots). Whoever runs them takes each sample before the next stage.
    pub fn stages(&self) -> Vec<Stage> {
        let mut graph = Graph::default();
        for (_, node) in self.graph.iter() {
            graph.push(node.map(|operand| operand, |input| Column::Register(input.register() as u32)));
        }
        let first_output = PaintInput::Sampled(self.samples.len() as u8, 0).register();
        let stage = |roots: &[Value]| {
            let mut outputs = roots.to_vec();
            Stage::new(optimize(&graph, &mut outputs), outputs, first_output).expect("it has been verified")
        };
        self.roots().map(stage).collect()
    }
}

impl fmt::Display for PaintInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (value, node) in self.graph.iter() {
            writeln!(f, "    {value}: {} = {node}", self.graph.type_of(value))?;
        }
        for (index, Sample { image, at: [x, y] }) in self.samples.iter().enumerate() {
            writeln!(f, "    Sampled({index}) <- image {image} at {x} {y}")?;
        }
        let [red, green, blue, alpha] = self.color;
        writeln!(f, "    color = {red} {green} {blue} {alpha}")
    }
}
