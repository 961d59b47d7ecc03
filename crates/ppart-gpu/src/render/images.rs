//! Decodes the images that looks name, and packs each look's into one texture.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};
use ppart_asset::{Look, SpriteFrame, images};

use crate::GpuError;

/// Mip levels after the first. Images lie on a grid of the last one's texels, so that no level mixes two of them.
const HALVINGS: u32 = images::ATLAS_GRID.ilog2();

/// The decoded images of a profile or an effect. Making them needs no device, so it can be done on any thread.
/// Cloning is cheap, and the default has none.
#[derive(Clone, Default)]
pub struct Images(Arc<[Sheet]>);

/// The images of one look.
struct Sheet {
    paths: Vec<PathBuf>,
    frames: Vec<SpriteFrame>,
    atlas: Arc<Atlas>,
    /// The two corners of each frame in the atlas, in texels.
    cells: Arc<Cells>,
}

pub(super) struct Atlas(pub Vec<RgbaImage>);

pub(super) struct Cells(pub Vec<[f32; 4]>);

fn unusable(path: &Path, cause: impl ToString) -> GpuError {
    GpuError::Image { path: path.into(), cause: cause.to_string() }
}

impl Images {
    /// Reads the images of these looks from the disk: `[profile.look()]`, or `effect.looks()`.
    pub fn load<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Result<Self, GpuError> {
        Self::load_with(looks, |path| images::read(path).map_err(io::Error::other))
    }

    /// The same, with each file's bytes from `read`.
    pub fn load_with<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, GpuError> {
        let (mut sheets, mut pixels) = (Vec::<Sheet>::new(), images::PixelBudget::default());
        let mut decoded = HashMap::<&Path, RgbaImage>::new();
        let mut packed = HashMap::<&[PathBuf], (Arc<Atlas>, Vec<[UVec2; 2]>)>::new();
        for look in looks.into_iter().filter(|look| !look.images.is_empty()) {
            if sheets.iter().any(|sheet| sheet.is_for(look)) {
                continue;
            } else if !packed.contains_key(&look.images[..]) {
                for path in &look.images {
                    if !decoded.contains_key(path.as_path()) {
                        let bytes = read(path).map_err(|cause| unusable(path, cause))?;
                        decoded.insert(
                            path,
                            images::decode(&bytes, &mut pixels).map_err(|cause| unusable(path, cause))?,
                        );
                    }
                }
                let own: Vec<&RgbaImage> = look.images.iter().map(|path| &decoded[path.as_path()]).collect();
                packed.insert(&look.images, pack(&own).map_err(|cause| unusable(&look.images[0], cause))?);
            }
            let (atlas, places) = &packed[&look.images[..]];
            let cells = look.frames.iter().map(|frame| {
                let lacking =
                    || unusable(&look.images[0], "a frame shows an image that the look does not list");
                let &[corner, size] = places.get(frame.image).ok_or_else(lacking)?;
                let cell =
                    images::cell(frame, size).map_err(|cause| unusable(&look.images[frame.image], cause))?;
                let [min, max]: [Vec2; 2] = cell.map(|inside| inside.as_vec2() + corner.as_vec2());
                Ok([min.x, min.y, max.x, max.y])
            });
            let cells = Arc::new(Cells(cells.collect::<Result<_, GpuError>>()?));
            sheets.push(Sheet {
                paths: look.images.clone(),
                frames: look.frames.clone(),
                atlas: atlas.clone(),
                cells,
            });
        }
        Ok(Self(sheets.into()))
    }

    /// What a look with images is drawn from, on a device whose textures may be `widest`.
    pub(super) fn sheet(&self, look: &Look, widest: u32) -> Result<(&Arc<Atlas>, &Arc<Cells>), GpuError> {
        let Some(Sheet { atlas, cells, .. }) = self.0.iter().find(|sheet| sheet.is_for(look)) else {
            return Err(unusable(
                &look.images[0],
                "it is not among these `Images`; load them for the file that is playing",
            ));
        };
        match atlas.0[0].dimensions() {
            (width, height) if width.max(height) <= widest => Ok((atlas, cells)),
            (width, height) => {
                let cause = format!(
                    "it needs a texture of {width}x{height}, and this device's have {widest} pixels a side"
                );
                Err(unusable(&look.images[0], cause))
            }
        }
    }
}

impl std::fmt::Debug for Images {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.iter().flat_map(|sheet| &sheet.paths)).finish()
    }
}

impl Sheet {
    fn is_for(&self, look: &Look) -> bool {
        self.frames == look.frames && self.paths.iter().map(|path| path.as_os_str()).eq(&look.images)
    }
}

/// The atlas, and each image's corner and size in it.
fn pack(images: &[&RgbaImage]) -> Result<(Arc<Atlas>, Vec<[UVec2; 2]>), String> {
    let sizes: Vec<UVec2> = images.iter().map(|image| image.dimensions().into()).collect();
    let corners = images::arrange(&sizes)?;
    let places: Vec<[UVec2; 2]> = corners.into_iter().zip(sizes).map(<[UVec2; 2]>::from).collect();
    let used = places.iter().fold(UVec2::ONE, |used, [corner, size]| used.max(corner + size));
    let [width, height] = used.to_array().map(|side| side.next_multiple_of(images::ATLAS_GRID));
    let mut levels = vec![RgbaImage::new(width, height)];
    for (&image, [corner, _]) in images.iter().zip(&places) {
        imageops::replace(&mut levels[0], image, corner.x.into(), corner.y.into());
    }
    for level in 1..=HALVINGS {
        levels.push(imageops::thumbnail(&levels[level as usize - 1], width >> level, height >> level));
    }
    Ok((Arc::new(Atlas(levels)), places))
}
