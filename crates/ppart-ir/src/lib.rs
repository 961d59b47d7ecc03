//! The contract between ppart's compiler and its backends. This crate's API is unstable; games use `ppart`.
//!
//! A [`Template`] describes one particle from birth to the instance that is drawn, for any emitter. Specialising it
//! for one emitter's [`Features`] gives a [`Program`]. [`Stages::split`] cuts that by
//! [`Rate`] into [`Stage`]s, and a backend turns each stage into a [`Kernel`].
//!
//! # Semantics
//!
//! - A graph is in SSA form and has no control flow. A node reads only nodes that come before it.
//! - Every value is 32 bits. The compiler takes vectors apart before they get here.
//! - Each `f32` operation rounds once, to nearest, and keeps subnormals. Nothing is reassociated or fused,
//!   so every backend and every pass gives the same bits.
//! - All NaNs count as equal, and no operation lets a NaN's payload or sign reach a result that is not NaN.
//!   That leaves out signalling NaNs, which no arithmetic makes: on aarch64, rustc turns a comparison into an instruction that
//!   passes them on.
//! - No operation can trap or fail.

#![forbid(unsafe_code)]

mod analysis;
mod builder;
mod carried;
mod derivative;
mod features;
mod graph;
mod input;
mod kernel;
mod long_run;
pub mod math;
mod op;
mod optimize;
mod paint;
mod pose;
mod program;
mod range;
mod rate;
mod reference;
mod shader_size;
mod stages;
mod template;
mod verify;
mod when;

pub use analysis::{analyze, analyze_knowing};
pub use builder::{Builder, Cycle};
pub use carried::{Carried, Role, Timing, world};
pub use features::{Feature, Features};
pub use graph::{Graph, Node, Source, Type, Value};
pub use input::{Axis, BirthInput, FrameInput, Input};
pub use kernel::{
    BLOCK, Column, Feed, Footprint, Io, Kernel, MAX_FEEDS, RECORD_KINDS, RECORD_SLACK, Records, Register,
    STRIP, Stage, Table, param,
};
pub use long_run::{TimePart, formula_for_long_runs};
pub use op::{Formula, MAX_OPERANDS, Op, OpVisitor};
pub use paint::{Paint, PaintInput, PaintSource, Sample, TooManyValues};
pub use pose::{PosePart, Posture};
pub use program::{Output, Program, Roots};
pub use range::Range;
pub use rate::Rate;
pub use reference::{Reference, evaluate, evaluate_lanes};
pub use shader_size::ShaderSize;
pub use stages::{
    BirthFeed, ChangedSettings, Field, MAX_SHARED, ParticleFeed, Pass, Stages, Tailoring, Turn, Turning,
    Update,
};
pub use template::{Template, TemplateRoots};
pub use verify::{VerifyError, formula as verify_formula};
pub use when::{Optional, Term, When};
