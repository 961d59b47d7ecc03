//! A syntax tree to IR and diagnostics. It does no I/O. This crate's API is unstable; games use `ppart`.
//!
//! [`language`] declares each key, preset, input and function once. `check` reads a file's entries against those
//! tables, with `library` for the functions' formulas. `lower` builds the whole particle from the keys, and `lints`
//! looks for what is legal but unlikely.

#![forbid(unsafe_code)]

mod check;
mod context;
pub mod language;
mod library;
mod lints;
pub mod look;
mod lower;

use ppart_ir::{Builder, Program};
use ppart_syntax::{Diagnostics, Source};

use crate::context::Context;

/// The most IR operations that a file may lower to. A flat sum that fills a file stays below it.
const MAX_OPERATIONS: usize = 2_000_000;
/// The most numbers that a file's `at_birth` calls may store in each particle.
const MAX_FROZEN: usize = 64;
/// The most slots that a file's `param`s may take.
const MAX_PARAM_SLOTS: usize = 256;

/// A `param` that a file declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its first slot in `params`.
    pub slot: usize,
    /// One number for each slot that it takes.
    pub default: Vec<f32>,
    /// The ends of its declared range.
    pub range: Option<[f32; 2]>,
}

/// What to compile a profile for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// For a 2D emitter, whose random values and presets differ from a 3D one's.
    pub two_d: bool,
    /// Report whatever Perro would reject or misread.
    pub portable: bool,
}

/// A profile without errors.
#[derive(Clone, Debug)]
pub struct Lowered {
    /// The whole particle, not yet optimised.
    pub program: Program,
    /// The shortest lifetime, in seconds.
    pub lifetime_min: f32,
    /// The longest lifetime, in seconds.
    pub lifetime_max: f32,
    /// What a renderer adds to each particle's red, green and blue.
    pub emissive: [f32; 3],
    /// Its `param`s, in the order of their slots.
    pub params: Vec<Param>,
}

/// Compiles a profile. The result is `None` exactly when an error was reported.
pub fn compile(source: &Source<'_>, options: Options, out: &mut Diagnostics) -> Option<Lowered> {
    let tree = ppart_syntax::parse(source, out);
    let builder = Builder::default();
    let mut cx = Context { source, options, b: &builder, out };
    let (keys, scope) = check::read(&mut cx, &tree);
    lints::check(&mut cx, &tree, &keys, &scope);
    lower::particle(&mut cx, &keys, scope).filter(|_| cx.out.errors() == 0)
}
