//! Simulates and draws particles with wgpu. Games use this crate as `ppart::gpu`, which documents it.
#![forbid(unsafe_code)]

mod cache;
mod error;
mod render;
mod simulate;
mod upload;

pub use error::GpuError;
use ppart_sim::{Emitter, EmitterError, remote::Offer};
pub use render::{Camera, Images, Layers, Renderer, Target, View};
pub use simulate::Simulator;
pub use wgpu;

/// An `Emitter`, or a `Player` with all its emitters. Only ppart's own types implement it.
pub trait Emitters {
    /// Visits them in the order to draw them in.
    #[doc(hidden)]
    fn each(&self, visit: &mut dyn FnMut(&Emitter));

    #[doc(hidden)]
    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut Emitter));

    /// Moves them to or from the GPU, as the offer and their settings say.
    #[doc(hidden)]
    fn offer(&mut self, offer: Offer) -> Result<(), EmitterError>;
}
