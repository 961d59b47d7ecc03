//! The images that looks name, as textures with mip levels.

use std::{io, path::Path, sync::Arc};

use image::{RgbaImage, imageops};
use ppart_asset::{
    Look,
    atlas::{Sheet, Sheets, Unusable},
    images,
};

use crate::GpuError;

/// Mip levels after the first. Images lie on a grid of the last one's texels, so that no level mixes two of them.
const HALVINGS: u32 = images::ATLAS_GRID.ilog2();

/// The decoded images of a profile or an effect. Making them needs no device, so it can be done on any thread.
/// Cloning is cheap, and the default has none.
#[derive(Clone, Default)]
pub struct Images(Arc<Sheets<Atlas>>);

/// The mip levels of one look's images, the largest first.
pub(super) struct Atlas(pub Vec<RgbaImage>);

/// The two corners of each frame in an atlas, in texels.
pub(super) type Cells = Vec<[f32; 4]>;

fn unusable(Unusable { path, cause }: Unusable) -> GpuError {
    GpuError::Image { path, cause }
}

impl Images {
    /// Reads the images of these looks from the disk: `[profile.look()]`, or `effect.looks()`.
    pub fn load<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Result<Self, GpuError> {
        Self::load_with(looks, |path| images::read(path).map_err(io::Error::other))
    }

    /// The same, with each file's bytes from `read`.
    pub fn load_with<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, GpuError> {
        Ok(Self(Arc::new(Sheets::load(looks, read, Atlas::new).map_err(unusable)?)))
    }

    /// What a look with images is drawn from, on a device whose textures may be `widest`.
    pub(super) fn sheet(&self, look: &Look, widest: u32) -> Result<(&Arc<Atlas>, &Arc<Cells>), GpuError> {
        let Sheet { atlas, cells, .. } = self.0.of(look).map_err(unusable)?;
        let (width, height) = atlas.0[0].dimensions();
        if width.max(height) > widest {
            let cause = format!(
                "it needs a texture of {width}x{height}, and this device's have {widest} pixels a side"
            );
            return Err(unusable(Unusable::new(&look.images[0], cause)));
        }
        Ok((atlas, cells))
    }
}

impl std::fmt::Debug for Images {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.paths()).finish()
    }
}

impl Atlas {
    fn new(packed: RgbaImage) -> Self {
        let [width, height] =
            [packed.width(), packed.height()].map(|side| side.next_multiple_of(images::ATLAS_GRID));
        let mut levels = vec![RgbaImage::new(width, height)];
        imageops::replace(&mut levels[0], &packed, 0, 0);
        for level in 1..=HALVINGS {
            levels.push(imageops::thumbnail(&levels[level as usize - 1], width >> level, height >> level));
        }
        Self(levels)
    }
}
