//! A program split by rate, so that each value is computed no more often than it changes.

mod split;
mod turn;

use std::fmt;

use crate::{Axis, BirthInput, Column, FrameInput, Graph, Output, Stage, Value};

/// What the simulation puts in a register before the birth stage runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BirthFeed {
    /// A fact about each birth.
    Input(BirthInput),
    /// The emitter's time at each birth.
    EmitterTime,
    /// This one of [`Stages::uniforms`], in every lane.
    Uniform(usize),
}

/// What the simulation puts in a register before the particle stage runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleFeed {
    /// Seconds since each particle's birth.
    Life,
    /// Where the emitter was at each particle's birth.
    Origin(Axis),
    /// A fact about the frame, in every lane.
    Frame(FrameInput),
    /// This one of [`Stages::uniforms`], in every lane.
    Uniform(usize),
}

/// Where to find one [`Output`] after the particle stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// It is always zero, so nothing computes it.
    Zero,
    /// It is in this column.
    In(Column),
}

/// The stage that applies the emitter's rotation. An upright emitter skips it.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The first of four registers to fill with the rotation's x, y, z and w.
    pub rotation: usize,
    /// Runs after the particle stage. Its three outputs replace the offset.
    pub stage: Stage,
}

/// The parts of a [`Program`](crate::Program), and how their columns connect.
#[derive(Clone, Debug)]
pub struct Stages {
    /// Evaluated once a frame, for one lane.
    pub frame: Graph<FrameInput>,
    /// The values of `frame` that later stages read.
    pub uniforms: Vec<Value>,
    /// The birth stage's first registers.
    pub birth_feeds: Vec<BirthFeed>,
    /// Runs once for each particle. Its outputs become the stored columns, and the first is the lifetime.
    pub birth: Stage,
    /// The particle stage's first registers.
    pub particle_feeds: Vec<ParticleFeed>,
    /// Runs for each particle each frame.
    pub particle: Stage,
    /// The drawn outputs, in the order of [`Output::ALL`].
    pub fields: [Field; Output::DRAWN],
    /// Runs for each particle each frame, if the emitter is rotated.
    pub turn: Turn,
}

impl Stages {
    /// The stages that a backend compiles, with their names.
    pub fn kernels(&self) -> [(&'static str, &Stage); 3] {
        [("birth", &self.birth), ("particle", &self.particle), ("turn", &self.turn.stage)]
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn feeds(f: &mut fmt::Formatter<'_>, feeds: &[impl fmt::Debug]) -> fmt::Result {
            feeds.iter().enumerate().try_for_each(|(index, feed)| writeln!(f, "    r{index} <- {feed:?}"))
        }

        writeln!(f, "frame:")?;
        for (value, node) in self.frame.iter() {
            writeln!(f, "    {value}: {} = {node}", self.frame.type_of(value))?;
        }
        for (index, value) in self.uniforms.iter().enumerate() {
            writeln!(f, "    Uniform({index}) = {value}")?;
        }
        writeln!(f, "\nbirth:")?;
        feeds(f, &self.birth_feeds)?;
        write!(f, "{}", self.birth)?;
        for index in 0..self.birth.outputs().len() {
            writeln!(f, "    s{index} <- r{}", self.birth.first_output() + index)?;
        }
        writeln!(f, "\nparticle:")?;
        feeds(f, &self.particle_feeds)?;
        write!(f, "{}", self.particle)?;
        for (output, field) in Output::ALL.iter().zip(self.fields) {
            match field {
                Field::Zero => writeln!(f, "    {output:?} <- 0")?,
                Field::In(column) => writeln!(f, "    {output:?} <- {column}")?,
            }
        }
        let rotation = self.turn.rotation;
        write!(f, "\nturn:\n    r{rotation}..r{} <- Rotation\n{}", rotation + 3, self.turn.stage)
    }
}
