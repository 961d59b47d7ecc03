//! A finished frame.

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use ppart::glam::{Vec3, Vec4};

use crate::RasterError;

/// An sRGB picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Vec<[u8; 3]>,
    /// It is empty in an opaque picture.
    pub(crate) alphas: Vec<u8>,
}

impl Picture {
    /// The most pixels across or down.
    pub const MAX_SIDE: u32 = 4096;

    pub(crate) fn check_size([width, height]: [u32; 2]) -> Result<(), RasterError> {
        let fits = [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        if fits { Ok(()) } else { Err(RasterError::PictureSize { width, height }) }
    }

    /// From premultiplied colours in 0..1.
    pub(crate) fn new(size: [u32; 2], colors: impl Iterator<Item = Vec4>, is_transparent: bool) -> Self {
        let (mut picture, byte) =
            (Self { size, pixels: Vec::new(), alphas: Vec::new() }, |part: f32| (part * 255.0 + 0.5) as u8);
        for color in colors {
            let alpha = byte(color.w);
            picture.pixels.push(if alpha == 0 {
                [0; 3]
            } else {
                (color.truncate() / color.w).to_array().map(byte)
            });
            picture.alphas.extend(is_transparent.then_some(alpha));
        }
        picture
    }

    /// This picture, faded into `other` by a share from 0 to 1.
    pub(crate) fn mixed(&self, other: &Self, share: f32) -> Self {
        let premultiplied = |picture: &Self, index: usize| {
            let alpha = picture.alphas.get(index).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
            (Vec3::from(picture.pixels[index].map(f32::from)) / 255.0).extend(1.0) * alpha
        };
        let mix = |index| premultiplied(self, index).lerp(premultiplied(other, index), share);
        Self::new(self.size, (0..self.pixels.len()).map(mix), !self.alphas.is_empty())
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

    /// The alpha of each of those, or nothing if it is opaque. The colours are not premultiplied.
    pub fn alphas(&self) -> &[u8] {
        &self.alphas
    }

    /// The bytes of a PNG file.
    pub fn encode_png(&self) -> Result<Vec<u8>, RasterError> {
        let rgba: Vec<_> = self
            .pixels
            .iter()
            .zip(&self.alphas)
            .map(|(&[red, green, blue], &alpha)| [red, green, blue, alpha])
            .collect();
        let (pixels, kind) = if rgba.is_empty() {
            (self.pixels.as_flattened(), ExtendedColorType::Rgb8)
        } else {
            (rgba.as_flattened(), ExtendedColorType::Rgba8)
        };
        let mut bytes = Vec::new();
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
            .write_image(pixels, self.width(), self.height(), kind)
            .map_err(RasterError::encoding)?;
        Ok(bytes)
    }
}
