//! Why a picture could not be made.

use std::path::PathBuf;

use crate::Picture;

/// Why a picture could not be made. Each message is complete, cause included.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum RasterError {
    /// An image is missing, corrupt or too large, or lacks a cell that a look asks for.
    #[error("cannot use the image {}: {cause}", path.display())]
    Image { path: PathBuf, cause: String },
    /// A look's frame names an image that the look does not list.
    #[error("a frame shows image {image}, counting from 0, but there are only {images}")]
    NoSuchImage { image: usize, images: usize },
    /// The picture has no pixels, or too many.
    #[error("a picture cannot be {width}x{height}; each side takes 1 to {} pixels", Picture::MAX_SIDE)]
    PictureSize { width: u32, height: u32 },
    /// One frame would take too long to paint.
    #[error(
        "the particles of one frame cover more than {} million pixels in all; \
         make them smaller or fewer, or the picture smaller",
        limit / 1_000_000
    )]
    TooMuchToPaint { limit: u64 },
    /// A GIF cannot play at this speed.
    #[error("a GIF takes 1 to 100 frames a second, not {0}")]
    FrameRate(u32),
    /// An animation is too long.
    #[error("an animation has at most {limit} frames; lower --duration or --fps")]
    TooManyFrames { limit: usize },
    /// A sheet would be too large to use.
    #[error(
        "a sheet cannot be {width}x{height}, as a side may have {limit} pixels; lower --width, --height or the number of frames"
    )]
    SheetSize { width: u32, height: u32, limit: u32 },
    /// A GIF was asked to be transparent.
    #[error(
        "a GIF has no partial transparency; give --background a colour, or write a --sheet or numbered PNGs"
    )]
    TransparentGif,
    /// A frame is not the size of its animation.
    #[error("a frame of {}x{} does not fit an animation of {}x{}", found[0], found[1], wanted[0], wanted[1])]
    FrameSize { found: [u32; 2], wanted: [u32; 2] },
    /// The file could not be encoded or written.
    #[error("cannot write the picture: {0}")]
    Encoding(String),
}

impl RasterError {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}
