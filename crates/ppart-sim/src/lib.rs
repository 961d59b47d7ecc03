//! Emitters: births, deaths, time and instance buffers. This crate's API is unstable; games use `ppart`.
//!
//! A frame has three parts. `deaths` closes up the pool, so that live particles stay dense and oldest
//! first. `births` appends to it. `draw` runs the particle kernel over it and writes the instances.
//! `full` builds bursts, ticks, events and edits on those, and `player` plays several emitters as one effect.
//! `remote` is for emitters whose particles are on a GPU. Nothing here knows which backend compiled the kernels.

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
mod forecast;
mod full;
mod instance;
mod many;
mod memory;
mod motion;
mod playback;
mod player;
mod pool;
pub mod remote;
mod schedule;
mod scratch;
mod settings;
mod stats;
#[cfg(feature = "rayon")]
mod threads;
mod write;

pub use behavior::Behavior;
pub use buffer::InstanceBuffer;
pub use emitter::Emitter;
pub use error::EmitterError;
pub use forecast::Forecast;
pub use full::{Change, Event, EventKind, Handle, ParticleMut, SpawnHook, TickHook};
pub use instance::{Instance, Particle};
pub use many::advance_all;
pub use playback::Pace;
pub use player::Player;
pub use stats::Stats;
#[cfg(feature = "rayon")]
pub use threads::par_advance_all;
