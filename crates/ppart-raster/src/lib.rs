//! Pictures of particles without a GPU. This crate's API is unstable; use `ppartc render`.
//!
//! A picture is painted from one [`Frame`](ppart::Frame) for each emitter. A [`Framing`] looks at the frames first, to
//! find a [`Camera`] that holds them all. A [`Painter`] then makes a [`Picture`] of each, and an [`Animation`]
//! joins those into a GIF, or a [`Sheet`] into one image. A [`Shoot`] does all of that for something that plays.

#![forbid(unsafe_code)]

mod animation;
mod bloom;
mod camera;
mod canvas;
mod error;
mod framing;
mod geometry;
mod grid;
mod layer;
mod marks;
mod material;
mod painter;
mod picture;
mod sheet;
mod shoot;
mod sprite;
mod surface;
mod texture;
mod trail;

pub use animation::Animation;
pub use camera::{Aim, Angle, Camera};
pub use canvas::tone_mapped;
pub use error::RasterError;
pub use framing::Framing;
pub use painter::Painter;
pub use picture::Picture;
pub use sheet::Sheet;
pub use shoot::{Background, Footage, Pace, Shoot, Subject, each_frame};
