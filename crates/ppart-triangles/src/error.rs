//! Why triangles could not be made.

use std::path::PathBuf;

use ppart_asset::atlas::Unusable;

use crate::Triangles;

/// Why images could not be loaded, or frames could not be turned into triangles.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TriangleError {
    /// An image is missing, broken, too large, or not among those that were loaded.
    #[error("cannot use the image {}: {cause}", path.display())]
    #[non_exhaustive]
    Image {
        /// Its file.
        path: PathBuf,
        /// Why not.
        cause: String,
    },
    /// A frame has a `paint` that was not compiled with the images.
    #[error("an emitter's `paint` is not among these `Images`; load them for the file that is playing")]
    Paint,
    /// The camera's numbers describe no view.
    #[error(
        "the camera sees nothing; give it finite matrices with an invertible view, and a height and a pixel scale above 0"
    )]
    Camera,
    /// The particles need more than [`Triangles::MAX_VERTICES`] or [`Triangles::MAX_INDICES`]. Those that fit were added.
    #[error(
        "the particles need over {} vertices or {} indices; call `clear` each frame, or draw fewer particles or smaller meshes",
        Triangles::MAX_VERTICES,
        Triangles::MAX_INDICES
    )]
    TooMany,
}

impl From<Unusable> for TriangleError {
    fn from(Unusable { path, cause }: Unusable) -> Self {
        Self::Image { path, cause }
    }
}
