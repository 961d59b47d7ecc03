//! A syntax tree to IR and diagnostics. It does no I/O. This crate's API is unstable; games use `ppart`.
//!
//! [`language`] declares each key, preset, input and function once. `check` reads a file's entries against those
//! tables, with `library` for the functions' formulas. `lower` builds the whole particle from the keys, and `lints`
//! looks for what is legal but unlikely. [`effect`] reads emitter blocks, and compiles a profile for each.

#![forbid(unsafe_code)]

mod analysis;
mod blocks;
mod carrier;
mod check;
mod context;
pub mod effect;
mod inspect;
pub mod language;
mod library;
mod lints;
mod lower;

use std::path::PathBuf;

use ppart_asset::Facts;
use ppart_ir::{Builder, Features, Program, Template};
use ppart_syntax::{Diagnostics, Help, Source};

use crate::context::Context;
pub use crate::{
    check::closest,
    inspect::{Insight, inline_profile, inspect, inspect_effect},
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
    /// For a 2D emitter, whose random values and presets differ from a 3D one's.
    pub two_d: bool,
    /// Report whatever Perro would reject or misread.
    pub portable: bool,
    /// The features that [`Lowered::program`] and the diagnostics are for.
    pub features: Features,
}

impl Options {
    /// For an emitter with the default settings.
    pub fn new(two_d: bool, portable: bool) -> Self {
        Self { two_d, portable, features: Features { local: two_d, ..Features::default() } }
    }
}

/// An image file that a profile names.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// A path that can be opened.
    pub path: PathBuf,
    /// Its width and height in pixels. Neither is 0.
    pub size: [u32; 2],
}

/// Why a file that another names cannot be had.
#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: Help,
}

/// Finds the image at a path, as a profile writes it.
pub type Images<'a> = &'a dyn Fn(&str) -> Result<Image, Missing>;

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
}

impl Lowered {
    /// The same profile for an emitter with other features.
    fn for_features(&self, features: Features) -> Self {
        Self {
            template: self.template.clone(),
            program: self.template.specialize(features, &mut []).expect("lowering builds valid IR"),
            facts: Facts { features, ..self.facts.clone() },
            ..*self
        }
    }
}

/// Compiles a profile. The result is `None` exactly when an error was reported.
pub fn compile(
    source: &Source<'_>,
    options: Options,
    images: Images<'_>,
    out: &mut Diagnostics,
) -> Option<Lowered> {
    let lowered = compile_once(source, options, images, out);
    lints::allow_comments::check_profile(source, options, images, out);
    lowered
}

/// All of [`compile`] but the look at silencing comments, which may need a second pass.
fn compile_once(
    source: &Source<'_>,
    options: Options,
    images: Images<'_>,
    out: &mut Diagnostics,
) -> Option<Lowered> {
    let tree = blocks::parse_profile(source, out);
    let builder = Builder::default();
    let mut cx = Context { source, options, images, b: &builder, out };
    let mut scope = check::Scope::of_profile(&tree.entries, check::Surroundings::at(check::Place::Alone));
    let keys = check::read_profile(&mut cx, &tree, &mut scope);
    lints::check(&mut cx, &tree, &keys, &scope);
    lints::lower_and_check(&mut cx, &keys, scope).filter(|_| cx.out.errors() == 0)
}
