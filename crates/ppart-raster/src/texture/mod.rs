//! Loads the images that looks name, and finds their cells.

mod filter;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use ppart::{Look, SpriteFrame};

use crate::RasterError;
pub use filter::Cell;
use filter::Texture;

/// The most pixels in all the images together. Each takes 20 bytes once loaded.
const MAX_PIXELS: usize = 2 * Texture::MAX_PIXELS;
/// The JPEG decoder reads a whole file before it looks at any limit.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Every image of an effect, each loaded once.
pub struct Textures(HashMap<PathBuf, Texture>);

impl Textures {
    pub fn load<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Result<Self, RasterError> {
        let (mut textures, mut pixels) = (Self(HashMap::new()), 0);
        for look in looks {
            for path in &look.images {
                if textures.0.contains_key(path) {
                    continue;
                }
                let image = decode(path)?;
                pixels += image.pixels().len();
                if pixels > MAX_PIXELS {
                    return Err(unusable(path, format!("the images have over {MAX_PIXELS} pixels in all")));
                }
                textures.0.insert(path.clone(), Texture::new(&image));
            }
            textures.cells(look)?;
        }
        Ok(textures)
    }

    /// What each of a look's frames shows.
    pub fn cells(&self, look: &Look) -> Result<Vec<Cell<'_>>, RasterError> {
        look.frames.iter().map(|frame| self.cell(&look.images, frame)).collect()
    }

    fn cell(&self, images: &[PathBuf], frame: &SpriteFrame) -> Result<Cell<'_>, RasterError> {
        let Some(path) = images.get(frame.image) else {
            return Err(RasterError::NoSuchImage { image: frame.image, images: images.len() });
        };
        let texture = self.0.get(path).ok_or_else(|| unusable(path, "the painter was not given its look"))?;
        texture.cell(frame.rect).ok_or_else(|| {
            let [x, y, width, height] = frame.rect;
            unusable(path, format!("the frame ({x}, {y}, {width}, {height}) holds none of its pixels"))
        })
    }
}

fn decode(path: &Path) -> Result<RgbaImage, RasterError> {
    let file = fs::metadata(path).map_err(|cause| unusable(path, cause))?;
    // Opening a pipe could wait for ever.
    if !file.is_file() {
        return Err(unusable(path, "it is not a file"));
    }
    if file.len() > MAX_FILE_BYTES {
        return Err(unusable(path, format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|cause| unusable(path, cause))?;
    let undecodable = |cause| match cause {
        ImageError::Unsupported(cause) => unusable(path, format!("only PNG and JPEG are read: {cause}")),
        cause => unusable(path, cause),
    };
    let decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > Texture::MAX_PIXELS as u64 {
        let most = Texture::MAX_PIXELS;
        return Err(unusable(path, format!("it is {width}x{height}, which is over {most} pixels")));
    }
    Ok(DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8())
}

fn unusable(path: &Path, cause: impl ToString) -> RasterError {
    RasterError::Image { path: path.to_owned(), cause: cause.to_string() }
}
