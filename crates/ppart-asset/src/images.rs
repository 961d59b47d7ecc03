//! Reads the images that a look names, in the same way for every renderer. Each failure is its cause, in words.

use std::{fs, io::Cursor, path::Path};

use glam::{DVec2, UVec2, Vec2};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};

use crate::SpriteFrame;

/// The most pixels in one image. The CPU renderer's sums would overflow in a larger one.
pub const MAX_PIXELS: usize = 4096 * 4096;

/// The most pixels in all of an effect's images together.
const MAX_TOTAL_PIXELS: usize = 2 * MAX_PIXELS;

/// The JPEG decoder reads a whole file before it looks at any limit.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// The bytes of an image file.
pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let file = fs::metadata(path).map_err(|cause| cause.to_string())?;
    // Opening a pipe could wait for ever.
    if !file.is_file() {
        return Err("it is not a file".into());
    } else if file.len() > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    fs::read(path).map_err(|cause| cause.to_string())
}

/// A PNG or a JPEG, premultiplied so that the colour of clear pixels does not fringe the others.
/// `total` counts the pixels of an effect's images so far.
pub fn decode(bytes: &[u8], total: &mut usize) -> Result<RgbaImage, String> {
    let undecodable = |cause| match cause {
        ImageError::Unsupported(cause) => format!("only PNG and JPEG are read: {cause}"),
        cause => cause.to_string(),
    };
    let reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| cause.to_string())?;
    let decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS as u64 {
        return Err(format!("it is {width}x{height}, which is over {MAX_PIXELS} pixels"));
    }
    *total += (width * height) as usize;
    if *total > MAX_TOTAL_PIXELS {
        return Err(format!("the images have over {MAX_TOTAL_PIXELS} pixels in all"));
    }
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8();
    for image::Rgba([color @ .., alpha]) in image.pixels_mut() {
        *color = color.map(|part| ((u16::from(part) * u16::from(*alpha) + 127) / 255) as u8);
    }
    Ok(image)
}

/// The corners of the whole pixels nearest to a frame, in an image of this size, so that no pixel belongs to two cells.
pub fn cell(frame: &SpriteFrame, size: UVec2) -> Result<[DVec2; 2], String> {
    let [x, y, width, height] = frame.rect;
    let (corner, extent, whole) =
        (Vec2::new(x, y).as_dvec2(), Vec2::new(width, height).as_dvec2(), size.as_dvec2());
    let overlaps = extent.cmpgt(DVec2::ZERO) & corner.cmplt(whole) & (corner + extent).cmpgt(DVec2::ZERO);
    if !overlaps.all() || size.min_element() == 0 {
        return Err(format!("the frame ({x}, {y}, {width}, {height}) holds none of its pixels"));
    }
    let min = corner.round().clamp(DVec2::ZERO, whole - 1.0);
    Ok([min, (corner + extent).round().clamp(min + 1.0, whole)])
}
