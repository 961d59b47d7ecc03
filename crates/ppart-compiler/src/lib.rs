//! A syntax tree to IR and diagnostics. It does no I/O. This crate's API is unstable; games use `ppart`.
//!
//! [`language`] declares each key, preset, input and function once. `keys` reads a file's entries against
//! those tables, `lower` builds the whole particle from them, and `lints` looks for what is legal but unlikely.

#![forbid(unsafe_code)]

mod context;
mod expr;
mod keys;
pub mod language;
mod lints;
mod lower;
mod names;
mod suggest;
mod types;

use ppart_ir::{Builder, Program};
use ppart_syntax::{Diagnostics, Source};

use crate::{context::Context, keys::Keys};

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
}

/// Compiles a profile. The result is `None` exactly when an error was reported.
pub fn compile(source: &Source<'_>, options: Options, out: &mut Diagnostics) -> Option<Lowered> {
    let tree = ppart_syntax::parse(source, out);
    let builder = Builder::default();
    let mut cx = Context { source, options, b: &builder, out, invented: keys::invented_names(&tree) };
    let mut keys = Keys::read_constants(&mut cx, &tree);
    let inputs = lower::Inputs::new(&builder, &keys, options);
    keys.read_expressions(&mut cx, &tree, &inputs);
    lints::check(&mut cx, &tree, &keys);
    (cx.out.errors() == 0).then(|| lower::finish(&builder, &keys, &inputs, options))
}
