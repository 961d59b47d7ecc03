//! Reads the images that a look names, in the same way for the compiler and every renderer. Each failure is its cause, in words.

use std::{
    fs,
    io::{BufRead, Cursor, Seek},
    path::Path,
};

use glam::{DVec2, UVec2, Vec2};
use guillotiere::{AllocatorOptions, SimpleAtlasAllocator, size2};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage, metadata::Orientation};

use crate::SpriteFrame;

/// The most pixels in one image. The CPU renderer's sums would overflow in a larger one.
pub const MAX_PIXELS: usize = 4096 * 4096;

/// The most pixels in all of an effect's images together.
const MAX_TOTAL_PIXELS: usize = 2 * MAX_PIXELS;

/// The longest side of the texture that holds one look's images. Every desktop GPU has textures this large.
const MAX_SIDE: u32 = 8192;

/// In that texture, each image's corner is at a multiple of this many pixels, so that no mip level mixes two images.
pub const ATLAS_GRID: u32 = 64;

/// The most bytes in an image file. The JPEG decoder reads a whole file before it looks at any limit.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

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

/// A decoder that has read the header, and the EXIF orientation.
fn open<'a>(file: impl BufRead + Seek + 'a) -> Result<(impl ImageDecoder + 'a, Orientation), String> {
    let reader = ImageReader::new(file).with_guessed_format().map_err(|cause| cause.to_string())?;
    let mut decoder = reader.into_decoder().map_err(undecodable)?;
    let orientation = decoder.orientation().map_err(undecodable)?;
    Ok((decoder, orientation))
}

fn undecodable(cause: ImageError) -> String {
    match cause {
        ImageError::Unsupported(cause) => format!("only PNG and JPEG are read: {cause}"),
        cause => cause.to_string(),
    }
}

/// The width and the height that [`decode`] would give, from the header alone.
pub fn size(file: impl BufRead + Seek) -> Result<[u32; 2], String> {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};

    let (decoder, orientation) = open(file)?;
    let (width, height) = decoder.dimensions();
    let is_on_its_side = matches!(orientation, Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH);
    Ok(if is_on_its_side { [height, width] } else { [width, height] })
}

/// Counts the pixels in the images of one profile or effect.
#[derive(Clone, Copy, Debug, Default)]
pub struct PixelBudget {
    spent: usize,
}

impl PixelBudget {
    /// Counts one more image. Fails if it is too large to draw, alone or with those before it.
    pub fn spend(&mut self, [width, height]: [u32; 2]) -> Result<(), String> {
        if u64::from(width) * u64::from(height) > MAX_PIXELS as u64 {
            return Err(format!("it is {width}x{height}, which is over {MAX_PIXELS} pixels"));
        } else if width.max(height) > MAX_SIDE {
            return Err(format!("it is {width}x{height}, and a side may have {MAX_SIDE} pixels"));
        }
        self.spent += (width * height) as usize;
        if self.spent > MAX_TOTAL_PIXELS {
            return Err(format!("the images have over {MAX_TOTAL_PIXELS} pixels in all"));
        }
        Ok(())
    }
}

/// A PNG or a JPEG, turned as its EXIF data says, and premultiplied so that the colour of clear pixels does not fringe
/// the others.
pub fn decode(bytes: &[u8], budget: &mut PixelBudget) -> Result<RgbaImage, String> {
    let (decoder, orientation) = open(Cursor::new(bytes))?;
    budget.spend(decoder.dimensions().into())?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    image.apply_orientation(orientation);
    let mut image = image.into_rgba8();
    for image::Rgba([color @ .., alpha]) in image.pixels_mut() {
        *color = color.map(|part| ((u16::from(part) * u16::from(*alpha) + 127) / 255) as u8);
    }
    Ok(image)
}

/// Places one look's images side by side in the smallest square texture that takes them, and gives their corners.
pub fn arrange(sizes: &[UVec2]) -> Result<Vec<UVec2>, String> {
    let grid = ATLAS_GRID as i32;
    let options = AllocatorOptions { alignment: size2(grid, grid), ..AllocatorOptions::default() };
    let arrange_in = |side| {
        let mut allocator = SimpleAtlasAllocator::with_options(size2(side, side), &options);
        let corner = |size: &UVec2| {
            Some(allocator.allocate(size2(size.x as i32, size.y as i32))?.min.to_u32().to_array().into())
        };
        sizes.iter().map(corner).collect()
    };
    let mut sides = (ATLAS_GRID.ilog2()..=MAX_SIDE.ilog2()).map(|power| 1 << power);
    let corners = sides.find_map(arrange_in);
    corners.ok_or_else(|| format!("a profile's images must fit side by side in {MAX_SIDE}x{MAX_SIDE} pixels"))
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
