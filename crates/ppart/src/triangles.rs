//! Vertices, indices and batches, for a renderer that can draw textured triangles.
//!
//! ```
//! use ppart::{Asset, glam::{Mat4, Vec3}, triangles::*};
//!
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery/leaves.peffect");
//! let asset = Asset::load(path)?;
//! let (images, mut playing) = (Images::load(asset.looks())?, asset.play()?);
//! let mut triangles = Triangles::new();
//!
//! // Each frame:
//! playing.advance(0.5)?;
//! let view = Mat4::look_at_rh(Vec3::new(0.0, 2.0, 10.0), Vec3::ZERO, Vec3::Y);
//! let camera = Camera::new(view, Mat4::perspective_rh(0.8, 16.0 / 9.0, 0.1, 100.0), 1080.0);
//! triangles.clear();
//! triangles.add(playing.frames(), &images, &camera)?;
//! for batch in triangles.batches() {
//!     // Bind `batch.image` and `batch.blend`, and draw `batch.vertices` by `batch.indices`.
//! }
//! # assert!(!triangles.indices().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use ppart_triangles::{Batch, Camera, Image, Images, TriangleError, Triangles, Vertex, unsupported_keys};
