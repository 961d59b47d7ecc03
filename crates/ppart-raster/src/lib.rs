//! Pictures of particles without a GPU. This crate's API is unstable; use `ppartc render`.
//!
//! A [`Framing`] looks at the frames first, to find a [`Camera`] that holds them all. A [`Painter`] then draws each.

#![forbid(unsafe_code)]

mod animation;
mod camera;
mod painter;

pub use animation::Animation;
pub use camera::{Camera, Framing};
pub use painter::Painter;
pub use tiny_skia::Pixmap as Picture;
