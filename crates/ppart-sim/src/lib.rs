//! Emitters: births, deaths, time and instance buffers. This crate's API is unstable; games use `ppart`.
//!
//! A frame has three parts. `deaths` closes up the pool, so that live particles stay dense and oldest
//! first. `births` appends to it. `draw` runs the particle kernel over it and writes the instances.
//! Nothing here knows which backend compiled the kernels.

#![forbid(unsafe_code)]

mod advance;
mod batch;
mod behavior;
mod births;
mod deaths;
mod draw;
mod emitter;
mod error;
mod instance;
mod motion;
mod pool;
mod schedule;
mod scratch;
mod settings;
mod transform;

pub use advance::advance_all;
pub use behavior::{Behavior, Lifetimes};
pub use emitter::{Emitter, Stats};
pub use error::EmitterError;
pub use instance::{Instance, Particle};
pub use settings::{EmitterSettings, RenderMode, SimMode};
pub use transform::Transform;
