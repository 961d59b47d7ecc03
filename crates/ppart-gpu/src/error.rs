//! Why something cannot be simulated or drawn.

use std::path::PathBuf;

/// Why something cannot be simulated or drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The device has no compute shaders, or too weak ones. A `Renderer` works without them.
    #[error(
        "this device cannot simulate particles: its `{limit}` is {found}, and {needed} is needed; run them on the CPU"
    )]
    #[non_exhaustive]
    NoCompute {
        /// The name of the limit that is too low.
        limit: &'static str,
        /// What the device has.
        found: u32,
        /// What is needed.
        needed: u32,
    },
    /// An image is missing, corrupt or too large, or lacks a cell that a profile asks for.
    #[error("cannot use the image {}: {cause}", path.display())]
    #[non_exhaustive]
    Image {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// An emitter on the GPU was drawn without its last frame having been simulated.
    #[error(
        "an emitter on the GPU has advanced since it was last given to `Simulator::run`; do that before drawing it"
    )]
    NotSimulated,
    /// An emitter's particles are on another device than the renderer's.
    #[error(
        "an emitter has its particles on another device; give it to `Simulator::run` on this one before drawing it"
    )]
    OtherDevice,
    /// The frame's vertices need more memory than `Renderer::limit_vertex_memory` allows.
    #[error(
        "this frame's vertices need more than the {limit} bytes that the device has for them; draw fewer particles or trails"
    )]
    #[non_exhaustive]
    TooManyVertices {
        /// The limit.
        limit: u64,
    },
    /// The particles from the CPU do not fit in one buffer.
    #[error(
        "this frame's particles take more than the {limit} bytes that the device allows a buffer; draw fewer"
    )]
    #[non_exhaustive]
    FrameTooLarge {
        /// The device's `max_buffer_size`.
        limit: u64,
    },
    /// The device did not give a buffer back.
    #[error("cannot read particles back from the GPU: {cause}")]
    #[non_exhaustive]
    ReadBack {
        /// What wgpu said.
        cause: String,
    },
}
