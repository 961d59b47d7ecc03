//! Emitters: births, deaths, time and instance buffers. This crate's API is unstable; games use `ppart`.
//!
//! A frame has three parts. `deaths` closes up the pool, so that live particles stay dense and oldest
//! first. `births` appends to it. `draw` runs the particle kernel over it and writes the instances.
//! Nothing here knows which backend compiled the kernels.

#![forbid(unsafe_code)]

mod advance;
mod ages;
mod batch;
mod behavior;
mod births;
mod buffer;
mod deaths;
mod draw;
mod emitter;
mod error;
mod instance;
mod many;
mod motion;
mod pool;
mod schedule;
mod scratch;
mod settings;
#[cfg(feature = "rayon")]
mod threads;
mod transform;
mod write;

pub use behavior::{Behavior, Lifetimes};
pub use buffer::InstanceBuffer;
pub use emitter::{Emitter, Stats};
pub use error::EmitterError;
pub use instance::{Instance, Particle};
pub use many::advance_all;
pub use settings::{EmitterSettings, RenderMode, SimMode};
#[cfg(feature = "rayon")]
pub use threads::par_advance_all;
pub use transform::Transform;
