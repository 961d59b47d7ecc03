//! Loads the images that looks name, and finds their cells.

mod filter;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use image::{ImageError, ImageReader, Limits, RgbaImage};
use ppart::{Look, SpriteFrame};

use crate::RasterError;
pub use filter::Cell;
use filter::Texture;

/// The most pixels along a side of an image. The sums in a [`Texture`] would overflow past this.
const MAX_SIDE: u32 = 4096;
/// The most pixels in all the images together. Each takes 20 bytes once loaded.
const MAX_PIXELS: usize = 2 * (MAX_SIDE * MAX_SIDE) as usize;
/// The JPEG decoder reads a whole file before it looks at any limit.
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_DECODER_BYTES: u64 = 256 << 20;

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
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(MAX_DECODER_BYTES);
    let mut reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|cause| unusable(path, cause))?;
    reader.limits(limits);
    match reader.decode() {
        Ok(image) => Ok(image.into_rgba8()),
        Err(ImageError::Limits(_)) => Err(unusable(path, format!("it is larger than {MAX_SIDE}x{MAX_SIDE}"))),
        Err(ImageError::Unsupported(cause)) => {
            Err(unusable(path, format!("only PNG and JPEG are read: {cause}")))
        }
        Err(cause) => Err(unusable(path, cause)),
    }
}

fn unusable(path: &Path, cause: impl ToString) -> RasterError {
    RasterError::Image { path: path.to_owned(), cause: cause.to_string() }
}
