//! A finished frame.

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};

use crate::RasterError;

/// An opaque sRGB picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The most pixels across or down.
    pub const MAX_SIDE: u32 = 4096;

    pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<(), RasterError> {
        let fits = [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        if fits { Ok(()) } else { Err(RasterError::PictureSize { width, height }) }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The red, green and blue of each pixel, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// The bytes of a PNG file.
    pub fn encode_png(&self) -> Result<Vec<u8>, RasterError> {
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
            .write_image(self.pixels.as_flattened(), self.width(), self.height(), ExtendedColorType::Rgb8)
            .map_err(RasterError::encoding)?;
        Ok(bytes)
    }
}
