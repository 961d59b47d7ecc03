//! Decodes the images that looks name, and packs each look's into one texture.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use image::{RgbaImage, imageops};

use crate::{Look, SpriteFrame, images};

/// An image that cannot be drawn, and why.
#[derive(Debug)]
pub struct Unusable {
    /// Its file.
    pub path: PathBuf,
    /// The cause, in words.
    pub cause: String,
}

impl Unusable {
    /// The image at `path` cannot be drawn.
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

/// The images of one look. `T` is the form that a renderer keeps their atlas in.
#[derive(Debug)]
pub struct Sheet<T> {
    paths: Vec<PathBuf>,
    frames: Vec<SpriteFrame>,
    /// Looks that name the same files share it.
    pub atlas: Arc<T>,
    /// The left, top, right and bottom edge of each frame in the atlas, in texels.
    pub cells: Arc<Vec<[f32; 4]>>,
}

/// The images of some looks, each decoded once.
#[derive(Debug)]
pub struct Sheets<T>(Vec<Sheet<T>>);

impl<T> Default for Sheets<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// One image's place in an atlas.
#[derive(Clone, Copy)]
struct Place {
    corner: UVec2,
    size: UVec2,
}

impl<T> Sheets<T> {
    /// `read` gives each file's bytes. `convert` gets each atlas, which is premultiplied and no larger than its images need.
    pub fn load<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
        mut convert: impl FnMut(RgbaImage) -> T,
    ) -> Result<Self, Unusable> {
        let (mut sheets, mut pixels) = (Self::default(), images::PixelBudget::default());
        let mut decoded = HashMap::<&Path, RgbaImage>::new();
        let mut packed = HashMap::<&[PathBuf], (Arc<T>, Vec<Place>)>::new();
        for look in looks.into_iter().filter(|look| !look.images.is_empty()) {
            if sheets.0.iter().any(|sheet| sheet.is_for(look)) {
                continue;
            }
            if !packed.contains_key(&look.images[..]) {
                for path in &look.images {
                    if !decoded.contains_key(path.as_path()) {
                        let bytes = read(path).map_err(|cause| Unusable::new(path, cause))?;
                        let image = images::decode(&bytes, &mut pixels);
                        decoded.insert(path, image.map_err(|cause| Unusable::new(path, cause))?);
                    }
                }
                let own: Vec<&RgbaImage> = look.images.iter().map(|path| &decoded[path.as_path()]).collect();
                let (atlas, places) = pack(&own).map_err(|cause| Unusable::new(&look.images[0], cause))?;
                packed.insert(&look.images, (Arc::new(convert(atlas)), places));
            }
            let (atlas, places) = &packed[&look.images[..]];
            let cells = look.frames.iter().map(|frame| cell(look, frame, places));
            sheets.0.push(Sheet {
                paths: look.images.clone(),
                frames: look.frames.clone(),
                atlas: atlas.clone(),
                cells: Arc::new(cells.collect::<Result<_, _>>()?),
            });
        }
        Ok(sheets)
    }

    /// The sheet of a look that has images. It fails if they were not loaded.
    pub fn of(&self, look: &Look) -> Result<&Sheet<T>, Unusable> {
        self.0.iter().find(|sheet| sheet.is_for(look)).ok_or_else(|| {
            Unusable::new(
                &look.images[0],
                "it is not among these `Images`; load them for the file that is playing",
            )
        })
    }

    /// The files that were read. One may come more than once.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().flat_map(|sheet| &sheet.paths)
    }
}

impl<T> Sheet<T> {
    fn is_for(&self, look: &Look) -> bool {
        self.frames == look.frames && self.paths.iter().map(|path| path.as_os_str()).eq(&look.images)
    }
}

fn cell(look: &Look, frame: &SpriteFrame, places: &[Place]) -> Result<[f32; 4], Unusable> {
    let Some(&Place { corner, size }) = places.get(frame.image) else {
        return Err(Unusable::new(&look.images[0], "a frame shows an image that the look does not list"));
    };
    let corners =
        images::cell(frame, size).map_err(|cause| Unusable::new(&look.images[frame.image], cause))?;
    let [min, max] = corners.map(|inside| inside.as_vec2() + corner.as_vec2());
    Ok([min.x, min.y, max.x, max.y])
}

fn pack(images: &[&RgbaImage]) -> Result<(RgbaImage, Vec<Place>), String> {
    let sizes: Vec<UVec2> = images.iter().map(|image| image.dimensions().into()).collect();
    let corners = images::arrange(&sizes)?;
    let places: Vec<Place> =
        corners.into_iter().zip(sizes).map(|(corner, size)| Place { corner, size }).collect();
    let used = places.iter().fold(UVec2::ONE, |used, place| used.max(place.corner + place.size));
    let mut atlas = RgbaImage::new(used.x, used.y);
    for (&image, place) in images.iter().zip(&places) {
        imageops::replace(&mut atlas, image, place.corner.x.into(), place.corner.y.into());
    }
    Ok((atlas, places))
}
