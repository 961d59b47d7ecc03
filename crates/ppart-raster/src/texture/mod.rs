//! Loads the images that looks name, and finds their cells.

mod filter;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub use filter::Cell;
use filter::Texture;
use ppart::{Look, SpriteFrame};
use ppart_asset::images;

use crate::RasterError;

/// Every image of an effect, each loaded once.
pub struct Textures(HashMap<PathBuf, Texture>);

impl Textures {
    pub fn load<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Result<Self, RasterError> {
        let (mut textures, mut pixels) = (Self(HashMap::new()), images::PixelBudget::default());
        for look in looks {
            for path in &look.images {
                if textures.0.contains_key(path) {
                    continue;
                }
                let image = images::read(path)
                    .and_then(|bytes| images::decode(&bytes, &mut pixels))
                    .map_err(|cause| unusable(path, cause))?;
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
        texture.cell(frame).map_err(|cause| unusable(path, cause))
    }
}

fn unusable(path: &Path, cause: impl ToString) -> RasterError {
    RasterError::Image { path: path.to_owned(), cause: cause.to_string() }
}
