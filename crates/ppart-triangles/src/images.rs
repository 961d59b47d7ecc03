//! The images that one file's particles are drawn with.

use std::{io, path::Path, sync::Arc};

use glam::{Vec2, Vec4, Vec4Swizzles};
use image::RgbaImage;
use ppart_asset::{
    Filter, Look, Outline,
    atlas::{Sheet, Sheets},
    images,
};

use crate::{
    Image, TriangleError,
    paint::{Painting, Paints},
};

/// The decoded images of a profile or an effect, with those of the built-in shapes, and its compiled `paint`. Cloning is cheap.
///
/// The default has only the shapes.
#[derive(Clone, Debug, Default)]
pub struct Images {
    sheets: Arc<Sheets<Atlas>>,
    /// Each way in which a look samples one of those.
    sampled: Arc<[Image]>,
    paints: Arc<Paints>,
    is_linear: bool,
}

#[derive(Debug)]
struct Atlas {
    image: Image,
    /// The mean alpha of its pixels, each weighted by its own. It is 1 for hard-edged art, and lower for smoke.
    solidity: f32,
}

impl Images {
    /// Reads the images of these looks from the disk: `asset.looks()`, or `[profile.look()]`.
    pub fn load<'a>(looks: impl IntoIterator<Item = &'a Look>) -> Result<Self, TriangleError> {
        Self::load_with(looks, |path| images::read(path).map_err(io::Error::other))
    }

    /// The same, with each file's bytes from `read`.
    pub fn load_with<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, TriangleError> {
        Self::decode(looks, read, false)
    }

    /// Like [`load_with`](Self::load_with), for a renderer that blends in linear light.
    ///
    /// Upload these images as sRGB textures. Triangles that are added with them have linear colours.
    pub fn load_linear<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, TriangleError> {
        Self::decode(looks, read, true)
    }

    fn decode<'a>(
        looks: impl IntoIterator<Item = &'a Look>,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
        is_linear: bool,
    ) -> Result<Self, TriangleError> {
        let mut looks: Vec<&Look> = looks.into_iter().collect();
        let paints = Arc::new(Paints::load(&looks, &mut read)?);
        looks.retain(|look| has_sheet(look));
        let atlas =
            |pixels: RgbaImage| Atlas { solidity: solidity(&pixels), image: Image::new(pixels, is_linear) };
        let sheets = Sheets::load(looks.iter().copied(), read, atlas)?;
        let mut sampled = Vec::new();
        for look in looks {
            sampled.push(Texture::of_sheet(sheets.of(look)?, look).image);
        }
        sampled.sort_by_key(Image::id);
        sampled.dedup_by_key(|image| image.id());
        Ok(Self { sheets: Arc::new(sheets), sampled: sampled.into(), paints, is_linear })
    }

    /// Every image that a batch of these looks can have, so that a game can upload them while it loads.
    pub fn iter(&self) -> impl Iterator<Item = &Image> {
        let shapes = [Outline::Square, Outline::Circle, Outline::Soft];
        shapes.map(|shape| Image::of_shape(shape, self.is_linear)).into_iter().chain(&*self.sampled)
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.is_linear
    }

    pub(crate) fn shape(&self, shape: Outline) -> Texture<'static> {
        Texture {
            image: Image::of_shape(shape, self.is_linear).clone(),
            shape,
            cells: &[],
            solidity: 1.0,
            painting: None,
        }
    }

    /// What a look's particles themselves are drawn with.
    pub(crate) fn texture(&self, look: &Look) -> Result<Texture<'_>, TriangleError> {
        Ok(if has_sheet(look) {
            Texture::of_sheet(self.sheets.of(look)?, look)
        } else if look.mesh.is_some() || look.paint.is_some() {
            Texture { painting: self.paints.of(look)?, ..self.shape(Outline::Square) }
        } else {
            self.shape(look.shape)
        })
    }
}

/// A painted look's images are read only by its `paint`.
fn has_sheet(look: &Look) -> bool {
    !look.images.is_empty() && !look.frames.is_empty() && look.paint.is_none()
}

fn solidity(pixels: &RgbaImage) -> f32 {
    let alphas = || pixels.pixels().map(|pixel| u64::from(pixel[3]));
    alphas().map(|alpha| alpha * alpha).sum::<u64>() as f32 / (255 * alphas().sum::<u64>().max(1)) as f32
}

/// An image, with the cells of it that particles show.
pub(crate) struct Texture<'a> {
    pub image: Image,
    /// The built-in shape that it is. A sheet counts as a square.
    pub shape: Outline,
    /// It is empty for a built-in shape.
    cells: &'a [[f32; 4]],
    pub solidity: f32,
    /// What gives the vertices their colours, over a white image.
    pub painting: Option<Painting<'a>>,
}

/// Where one cell is in its image.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    bottom_left: Vec2,
    /// To the top right corner. Its y is negative, since an image's rows run downwards.
    diagonal: Vec2,
    repeats: bool,
}

impl<'a> Texture<'a> {
    fn of_sheet(sheet: &'a Sheet<Atlas>, look: &Look) -> Self {
        let Atlas { image, solidity } = &*sheet.atlas;
        let is_whole = sheet.cells[..] == [[0.0, 0.0, image.width() as f32, image.height() as f32]];
        Self {
            image: image.sampled(look.filter, is_whole && look.mesh.is_some()),
            shape: Outline::Square,
            cells: &sheet.cells,
            solidity: *solidity,
            painting: None,
        }
    }

    pub fn is_sheet(&self) -> bool {
        !self.cells.is_empty()
    }

    /// The cell that an instance's `frame` shows.
    #[inline]
    pub fn cell(&self, frame: usize) -> Cell {
        if !self.is_sheet() {
            return Cell { bottom_left: Vec2::Y, diagonal: Vec2::new(1.0, -1.0), repeats: false };
        }
        let edges = Vec4::from(self.cells[frame % self.cells.len()]);
        let size = Vec2::new(self.image.width() as f32, self.image.height() as f32);
        // An edge inside the image is moved in, so that the filter does not reach the next cell.
        let inset = Vec2::splat(if self.image.filter() == Filter::Nearest { 1.0 / 64.0 } else { 0.5 });
        let min = Vec2::select(edges.xy().cmpgt(Vec2::ZERO), edges.xy() + inset, edges.xy()) / size;
        let max = Vec2::select(edges.zw().cmplt(size), edges.zw() - inset, edges.zw()) / size;
        Cell {
            bottom_left: Vec2::new(min.x, max.y),
            diagonal: (max - min) * Vec2::new(1.0, -1.0),
            repeats: self.image.repeats(),
        }
    }
}

impl Cell {
    /// The place in the image of a place in the cell, which goes from 0 at the cell's bottom left to 1 at its top right.
    #[inline]
    pub fn uv(&self, place: Vec2) -> Vec2 {
        self.bottom_left
            + self.diagonal * if self.repeats { place } else { place.clamp(Vec2::ZERO, Vec2::ONE) }
    }
}
