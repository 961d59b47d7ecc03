//! A syntax tree to IR and diagnostics. It does no I/O. This crate's API is unstable; games use `ppart`.
//!
//! [`compile_profile`] and [`compile_effect`] are the ways in. Both get other files from a [`Resolver`], keep every
//! text in one table (`sources`), and file each diagnostic under the text that it is about (`reporter`).
//!
//! `pipeline` takes each profile through three steps. `check` reads its entries against the tables in [`language`],
//! with `library` for the functions' formulas. `lints` looks for what is legal but unlikely. `lower` builds the whole
//! particle from the keys. `effect` reads emitter blocks, and sends each one's profile down the same pipeline.

#![forbid(unsafe_code)]

mod analysis;
mod blocks;
mod budget;
mod carrier;
mod check;
mod context;
mod effect;
mod inspect;
pub mod language;
mod library;
mod lints;
mod lower;
mod pipeline;
mod prewarm;
mod reporter;
mod request;
mod resolver;
mod sources;

use ppart_asset::{Dimension, Facts};
use ppart_ir::{Features, Program, Template};

pub use crate::{
    budget::Budget,
    check::closest,
    effect::{LoweredEffect, compile_effect},
    inspect::{Imports, Insight, inline_profile, inspect, inspect_effect},
    pipeline::compile_profile,
    request::{CheckedFile, Outcome, Request},
    resolver::{FileText, Image, MeshFile, Missing, Resolver},
    sources::SourceFile,
};

/// The most IR operations that a file may lower to. A flat sum that fills a file stays below it.
const MAX_OPERATIONS: usize = 2_000_000;

/// The most numbers that a file's `at_birth` and `keep` calls may store in each particle.
const MAX_FROZEN: usize = 64;

/// The most slots that a file's `param`s may take.
const MAX_PARAM_SLOTS: usize = ppart_asset::Param::MAX_SLOTS;

/// What to compile a profile for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The kind of emitter.
    pub dimension: Dimension,
    /// Report whatever Perro would reject or misread.
    pub portable: bool,
    /// The features that [`Lowered::program`] and the diagnostics are for.
    pub features: Features,
}

impl Options {
    /// For an emitter with the default settings.
    pub fn new(dimension: Dimension, portable: bool) -> Self {
        Self { dimension, portable, features: Features { local: dimension.is_2d(), ..Features::default() } }
    }

    pub(crate) fn is_2d(self) -> bool {
        self.dimension.is_2d()
    }
}

/// A profile without errors.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The whole particle, for any emitter.
    pub template: Template,
    /// The same for an emitter with the features in `facts`, not yet optimised.
    pub program: Program,
    /// The rest.
    pub facts: Facts,
    /// Whether it reads `bounds_min` or `bounds_max`.
    pub reads_bounds: bool,
    /// Whether it has anything to collide with.
    pub collides: bool,
    /// The declarations that it uses from its effect or from other files, as the lines of a profile.
    pub prelude: String,
}

impl Lowered {
    /// The same profile for an emitter with other features.
    fn for_features(&self, features: Features) -> Self {
        Self {
            template: self.template.clone(),
            program: self.template.specialize(features, &mut []).expect("lowering builds valid IR"),
            facts: Facts { features, ..self.facts.clone() },
            prelude: self.prelude.clone(),
            ..*self
        }
    }
}
