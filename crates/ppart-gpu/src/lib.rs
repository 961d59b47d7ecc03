//! Simulates and draws particles with wgpu. Games use this crate as `ppart::gpu`, which documents it.
#![forbid(unsafe_code)]

mod cache;
mod compile;
mod error;
mod render;
mod simulate;
mod upload;

pub use error::GpuError;
use ppart_sim::{Emitter, EmitterError, Frame, gpu::Offer};
pub use render::{Camera, Falloff, Fog, Images, Layers, Renderer, Target, View};
pub use simulate::Simulator;
pub use wgpu;

/// An `Emitter`, or a `Player` with all its emitters. Only ppart's own types implement it.
pub trait Emitters: EmitterAccess {}

/// How this crate reaches the emitters inside `ppart`'s types. `ppart` does not export it.
pub trait EmitterAccess {
    /// Visits them in the order to draw them in.
    fn each(&self, visit: &mut dyn FnMut(&Emitter));

    /// Visits their frames, or the runs of those that are sorted together, in the order to draw them in.
    fn each_frame(&self, visit: &mut dyn FnMut(&Emitter, Frame<'_>));

    /// Visits them in any order.
    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut Emitter));

    /// Moves them to or from the GPU, as the offer and their settings say.
    fn offer(&mut self, offer: Offer) -> Result<(), EmitterError>;
}
