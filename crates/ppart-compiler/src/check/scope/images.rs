//! The images that a file's expressions read.

use ppart_ir::{Sample, Value};

use crate::Image;

/// A renderer samples an image that is read for each pixel. Any other is built into the program.
#[derive(Default)]
pub(crate) struct ImagesRead {
    pub sampled: Vec<Image>,
    /// Each look into one of those, with the placeholders of its colour.
    pub samples: Vec<(Sample, [Value; 4])>,
    /// Each with the index of its first texel.
    pub built_in: Vec<(Image, usize)>,
    pub texels: Vec<u32>,
}
