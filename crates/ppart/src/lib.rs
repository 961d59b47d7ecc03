//! Compiles `.ppart` particle profiles and `.peffect` effects, and simulates them.
//!
//! A [`Profile`] is a compiled file. An [`Emitter`] plays one, and after each step holds a [`Frame`]: a slice of
//! [`Instance`]s to upload, and how to draw them.
//!
//! ```
//! use ppart::{EmitterSettings, Profile};
//!
//! let profile: Profile = "preset = ballistic\nforce = (0, -9.8, 0)".parse()?; // or Profile::load(path)?
//! let mut emitter = profile.emitter(EmitterSettings::default().spawn_rate(600.0))?;
//! emitter.advance(0.25)?;
//! assert_eq!(emitter.instances().len(), 151);
//! # Ok::<(), ppart::Error>(())
//! ```
//!
//! An [`Effect`] is a file of several emitters with their timing and their sub-emitters, and a [`Player`] plays one.
//! An [`Asset`] is a file of either kind, and [`Playing`] plays that.
//!
//! Use a [`Compiler`] for a 2D profile, to choose the backend, or to check a file without compiling it.
//! It reads the disk, or whatever else the `files` module is used to give it.
//! Every [`Backend`] gives the same bits on every platform.
//!
//! # Features
//!
//! - `compiler` (default): the parser and the checker. Without it, a game loads only the `.ppartb` files that `ppartc build` makes.
//! - `jit` (default): the fastest backend. Without it, [`Backend::Auto`] always picks the VM.
//! - `triangles` (default): the `triangles` module, which gives any renderer vertices and indices to draw.
//! - `gpu`: the `gpu` module, which simulates and draws with wgpu.
//! - `wgsl`: `Listing::Wgsl`, the text of the shader that simulates on a GPU. `gpu` includes it.
//! - `rayon`: `par_advance_all`, which shares a frame among threads.

#![forbid(unsafe_code)]

mod asset;
mod backend;
#[cfg(feature = "compiler")]
mod compiler;
#[cfg(feature = "compiler")]
mod drawable;
mod effect;
mod effect_settings;
mod emitter;
mod error;
#[cfg(feature = "compiler")]
pub mod files;
#[cfg(feature = "gpu")]
pub mod gpu;
mod player;
mod playing;
mod profile;
#[cfg(feature = "compiler")]
mod report;
#[cfg(feature = "compiler")]
mod resolver;
mod snapshot;
#[cfg(feature = "triangles")]
pub mod triangles;
mod variation;
mod world;

pub use asset::Asset;
pub use backend::Backend;
#[cfg(feature = "compiler")]
pub use compiler::Compiler;
pub use effect::Effect;
#[cfg(feature = "rayon")]
pub use emitter::par_advance_all;
pub use emitter::{Emitter, advance_all};
pub use error::Error;
pub use glam;
pub use player::Player;
pub use playing::Playing;
pub use ppart_asset::{
    Align, Blend, Bounds, Burst, Dimension, DirectionalLight, EmitterSettings, Extras, Filter, Lighting,
    Look, Mesh, MeshVertex, Outline, Param, ParamValue, PointLight, RenderMode, SimMode, SizeUnit, Sort,
    SourcePoint, Space, SpriteFrame, Transform,
};
pub use ppart_sim::{
    Change, Channels, EmitterError, Event, EventKind, Extent, Forecast, Frame, Handle, Hit, Instance,
    InstanceBuffer, Particle, ParticleExtras, ParticleMut, Roaming, Segment, Stats, Style, WorldQuery,
    gpu::CpuReason, in_draw_order,
};
#[cfg(feature = "compiler")]
pub use ppart_syntax::{Edit, Fix, Safety, Span};
pub use profile::{Listing, Profile};
#[cfg(feature = "compiler")]
pub use report::{Diagnostic, Report, Severity};
pub use variation::variation_seed;
pub use world::InWorld;
