//! A program split by rate, so that each value is computed no more often than it changes.

mod identity;
mod split;
mod tailor;
mod tick;
mod turn;

use std::fmt;

pub use self::{identity::ChangedSettings, split::MAX_SHARED, tailor::Tailoring, turn::Turning};
use crate::{BirthInput, Column, FrameInput, Graph, Output, PosePart, Role, Stage, Value};

/// What the simulation puts in a register before the birth stage runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BirthFeed {
    /// A fact about each birth.
    Input(BirthInput),
    /// What a momentary fact about the emitter was at each birth.
    Frame(FrameInput),
    /// This one of [`Stages::uniforms`], in every lane.
    Uniform(usize),
}

/// What the simulation puts in a register before it runs a stage over live particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleFeed {
    /// Seconds since each particle's birth.
    Life,
    /// A part of the emitter's pose at each particle's birth, or in local space now.
    Pose(PosePart),
    /// A fact about the frame.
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

/// The stage that applies the emitter's rotation, scale and mirroring. An emitter that has none of those skips it.
#[derive(Clone, Debug)]
pub struct Turn {
    /// The first of the registers that it is fed in.
    pub first_feed: usize,
    /// What goes in those.
    pub feeds: Vec<ParticleFeed>,
    /// Runs after the particle stage.
    pub stage: Stage,
}

impl Turn {
    /// Which of [`Output::ALL`] its outputs replace: the offset, and then the width, the height and the angle.
    pub const OUTPUTS: [usize; 6] = [0, 1, 2, 6, 7, 8];
}

/// A stage with what it must be given. It is one over live particles, unless its feeds say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass<F = ParticleFeed> {
    /// Its first registers.
    pub feeds: Vec<F>,
    /// What it computes.
    pub stage: Stage,
}

/// Half of a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    /// Computes the new values.
    pub pass: Pass,
    /// The stored column that each output replaces.
    pub columns: Vec<usize>,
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
    /// Runs once for each particle. Its outputs become the stored columns: the lifetime, the carried values, and
    /// whatever else later stages read.
    pub birth: Stage,
    /// The particle stage's first registers.
    pub particle_feeds: Vec<ParticleFeed>,
    /// Runs for each particle each frame.
    pub particle: Stage,
    /// The drawn outputs, in the order of [`Output::ALL`].
    pub fields: [Field; Output::DRAWN],
    /// Runs for each particle each frame, if the emitter is rotated, scaled or mirrored.
    pub turn: Turn,
    /// What each carried value is for.
    pub roles: Vec<Role>,
    /// The half of a tick that moves a particle, if any does.
    pub mover: Option<Update>,
    /// The same for a newborn, which gets only its share of the tick, where that takes other code.
    pub first_mover: Option<Update>,
    /// The half that judges it.
    pub judge: Option<Update>,
    /// Computes [`Roots::probes`](crate::Roots::probes), if there are any.
    pub probe: Option<Pass>,
    /// Computes [`Roots::sides`](crate::Roots::sides), if there are any.
    pub sides: Option<Pass>,
}

impl Stages {
    /// The stored column of the carried value in this slot.
    pub fn carried_column(slot: usize) -> usize {
        1 + slot
    }

    /// The stored column of the carried value with this role.
    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|&known| known == role).map(Self::carried_column)
    }

    /// The passes that only some programs have, with their names.
    pub fn passes(&self) -> impl Iterator<Item = (&'static str, &Pass)> {
        let [mover, first_mover, judge] =
            [&self.mover, &self.first_mover, &self.judge].map(|update| Some(&update.as_ref()?.pass));
        let passes = [
            ("move", mover),
            ("first move", first_mover),
            ("judge", judge),
            ("probe", self.probe.as_ref()),
            ("sides", self.sides.as_ref()),
        ];
        passes.into_iter().filter_map(|(name, pass)| Some((name, pass?)))
    }

    /// Every stage, with its name.
    pub fn kernels(&self) -> impl Iterator<Item = (&'static str, &Stage)> {
        let always = [("birth", &self.birth), ("particle", &self.particle), ("turn", &self.turn.stage)];
        always.into_iter().chain(self.passes().map(|(name, pass)| (name, &pass.stage)))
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
        writeln!(f, "\nturn:")?;
        for (index, feed) in (self.turn.first_feed..).zip(&self.turn.feeds) {
            writeln!(f, "    r{index} <- {feed:?}")?;
        }
        write!(f, "{}", self.turn.stage)?;
        for (name, pass) in self.passes() {
            writeln!(f, "\n{name}:")?;
            feeds(f, &pass.feeds)?;
            write!(f, "{}", pass.stage)?;
        }
        Ok(())
    }
}
