//! Turns frames of particles into triangles that any renderer can draw. Games use this crate as `ppart::triangles`.

#![forbid(unsafe_code)]

mod buffers;
mod camera;
mod clip;
mod color;
mod error;
mod image;
mod images;
mod keys;
mod layer;
mod lights;
mod paint;
mod triangles;

pub use self::{
    buffers::{Batch, Vertex},
    camera::Camera,
    error::TriangleError,
    image::Image,
    images::Images,
    keys::unsupported_keys,
    triangles::Triangles,
};
