//! How often each value changes.

use std::fmt;

use crate::{BirthInput, Graph, Input, Node, PosePart, Value};

/// How often a value must be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    /// Once, by the compiler.
    Constant,
    /// Once a frame, for all of an emitter's particles.
    Frame,
    /// Once in a particle's life.
    Birth,
    /// For each particle, each frame.
    Particle,
    /// For each pixel that it covers. No [`Program`](crate::Program) has such a value: they go to its [`Paint`](crate::Paint).
    Pixel,
}

/// The kinds of input that a value follows. This is finer than its rate: a per-frame value times a
/// per-birth one changes for each particle each frame, but unlike age it can be frozen at birth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Depends {
    frame: bool,
    birth: bool,
    pub age: bool,
    pixel: bool,
    /// One of the per-frame inputs changes within a step.
    pub momentary: bool,
    /// It reads where the particle was born, which changes if the game moves the origin.
    pub birthplace: bool,
}

impl Depends {
    /// What `node` follows, given what the values before it follow.
    pub fn of(node: &Node<Input>, earlier: &[Depends]) -> Self {
        let own = match node {
            Node::Input(_, Input::Frame(input)) => {
                Self { momentary: input.is_momentary(), ..Self::at(Rate::Frame) }
            }
            Node::Param(_) => Self::at(Rate::Frame),
            Node::Input(_, Input::Birth(BirthInput::Pose(PosePart::Position(_)))) => {
                Self { birthplace: true, ..Self::at(Rate::Birth) }
            }
            // Only kernels have the texels, so no uniform may read one.
            Node::Input(_, Input::Birth(_)) | Node::Texel(_) => Self::at(Rate::Birth),
            Node::Input(_, Input::Life | Input::Carried(_)) => Self::at(Rate::Particle),
            Node::AtBirth(operand) => {
                let Self { frame, birth, age, .. } = earlier[operand.index()];
                return Self { birth: frame || birth, age, ..Self::default() };
            }
            Node::Const(..) | Node::Op(..) | Node::Input(_, Input::Feature(_)) => Self::default(),
        };
        node.operands().iter().fold(own, |own, operand: &Value| {
            let Self { frame, birth, age, pixel, momentary, birthplace } = earlier[operand.index()];
            Self {
                frame: own.frame || frame,
                birth: own.birth || birth,
                age: own.age || age,
                pixel: own.pixel || pixel,
                momentary: own.momentary || momentary,
                birthplace: own.birthplace || birthplace,
            }
        })
    }

    /// What an input of this rate follows.
    pub fn at(rate: Rate) -> Self {
        Self {
            frame: rate == Rate::Frame,
            birth: rate == Rate::Birth,
            age: matches!(rate, Rate::Particle | Rate::Pixel),
            pixel: rate == Rate::Pixel,
            ..Self::default()
        }
    }

    /// Whether it stays as it is all through a particle's life.
    pub fn is_fixed(self) -> bool {
        !(self.frame || self.age || self.birthplace)
    }

    pub fn rate(self) -> Rate {
        match (self.frame, self.birth, self.age) {
            _ if self.pixel => Rate::Pixel,
            (false, false, false) => Rate::Constant,
            (true, false, false) => Rate::Frame,
            (false, true, false) => Rate::Birth,
            _ => Rate::Particle,
        }
    }
}

/// What each value of a graph follows, by index.
pub(crate) fn dependencies(graph: &Graph<Input>) -> Vec<Depends> {
    let mut all = Vec::with_capacity(graph.size());
    for (_, node) in graph.iter() {
        all.push(Depends::of(node, &all));
    }
    all
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Constant => "constant",
            Self::Frame => "frame",
            Self::Birth => "birth",
            Self::Particle => "particle",
            Self::Pixel => "pixel",
        })
    }
}
