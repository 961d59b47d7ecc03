//! The simulation: births, ticks, deaths and frames. This crate's API is unstable; games use `ppart`.
//!
//! Each part owns its state, and imports only from the parts above it in this table.
//!
//! | part | its job |
//! | --- | --- |
//! | `kernels`, `behavior` | a profile's compiled kernels, and what is known of them. Nothing here knows which backend made them |
//! | `world`, `points` | what the game lends or supplies: its query, and the points of a `source` |
//! | `path` | where an emitter is at each instant of a frame |
//! | `clock` | rates, bursts and triggers in; runs of births and ticks out. It holds no particles |
//! | `store` | the particles' columns, their ages and their deaths |
//! | `feed` | the one place where each kernel input gets its value |
//! | `frame` | the output: what a renderer reads |
//! | `step` | takes emitters through a frame, and hands the runs and the ticks to an executor |
//! | `cpu`, `gpu` | the two executors |
//! | `emitter`, `effect` | those parts put together |
//! | `reload` | hands a playing emitter over to new code |
//! | `many`, `threads` | many emitters into one buffer |
//!
//! The book's architecture page defines time, clock, tick and frame.

#![forbid(unsafe_code)]

mod appearance;
mod backlog;
mod behavior;
mod clock;
mod cpu;
mod effect;
mod emitter;
mod error;
mod event;
mod feed;
mod forecast;
mod frame;
pub mod gpu;
mod kernels;
mod many;
mod particles;
mod path;
mod points;
mod reload;
mod scratch;
mod settings;
mod state;
mod stats;
mod step;
mod store;
#[cfg(test)]
mod testing;
#[cfg(feature = "rayon")]
mod threads;
mod world;

pub use appearance::Appearance;
pub use behavior::Behavior;
pub use clock::Pace;
pub use cpu::{Change, ParticleMut, SpawnHook, TickHook};
pub use effect::{Player, Prototype, Query};
pub use emitter::{AsEmitter, Emitter};
pub use error::{EmitterError, uncompilable};
pub use event::{Event, EventKind};
pub use forecast::{Forecast, Roaming};
pub use frame::{
    Channels, Extent, Frame, Handle, Instance, InstanceBuffer, Particle, ParticleExtras, Style, in_draw_order,
};
pub use many::advance_all;
pub use stats::Stats;
#[cfg(feature = "rayon")]
pub use threads::par_advance_all;
pub use world::{Hit, Segment, WorldQuery};
