//! What a renderer needs to know of a profile, beside its instances.

use std::{path::PathBuf, sync::Arc};

use ppart_ir::Paint;
use serde::{Deserialize, Serialize};

use crate::{Align, Blend, Extras, Filter, Mesh, Outline, SizeUnit};

/// How to draw a profile's particles: its draw keys, with their defaults filled in.
///
/// Serde leaves out its `mesh` and its `paint`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Look {
    /// How a particle is combined with what is behind it.
    pub blend: Blend,
    /// What is drawn where there are no `images`, and the shape of any core.
    pub shape: Outline,
    /// The image files, as paths that can be opened. Each particle's colour multiplies them. With `paint`, they are those that it reads.
    pub images: Vec<PathBuf>,
    /// What each value of an instance's `frame` shows. It is empty exactly when `images` is.
    pub frames: Vec<SpriteFrame>,
    /// The point of the sprite that lies at the instance's position and that it turns about.
    /// `[0, 0]` is its bottom left corner, and `[1, 1]` its top right.
    pub anchor: [f32; 2],
    /// The sRGB colour and alpha of a second shape, drawn over all the particles and their trails.
    /// Each particle's alpha multiplies it.
    pub core: Option<[f32; 4]>,
    /// The size of that shape, as a factor on the particle's. Both have the same centre.
    pub core_scale: f32,
    /// What an instance's width and height are measured in.
    pub size_unit: SizeUnit,
    /// Which way a sprite's top points, before its rotation.
    pub align: Align,
    /// Seconds of fading trail behind each particle, or 0.
    pub trail: f32,
    /// What to add to each particle's red, green and blue, where 1 is full. It is zero in 2D.
    pub emissive: [f32; 3],
    /// A factor on that sum, which may take it past white.
    pub intensity: f32,
    /// What is drawn in place of a quad.
    #[serde(skip)]
    pub mesh: Option<Arc<Mesh>>,
    /// Whether the particles are the points of strips.
    pub ribbon: bool,
    /// Whether the scene's light multiplies a particle's colour, before `emissive` is added.
    pub lit: bool,
    /// The distance in front of what is behind it over which a particle fades, or 0.
    pub soft_depth: f32,
    /// How the images are read.
    pub filter: Filter,
    /// The colour of each pixel, in place of `shape` and `frames`. `Listing::Paint` prints it as WGSL.
    #[serde(skip)]
    pub paint: Option<Arc<Paint>>,
    /// The numbers that each particle has beside its instance.
    pub extras: Extras,
}

impl Look {
    /// Whether each particle is a quad or a mesh with [axes](Extras::axes) of its own.
    pub fn is_oriented(&self) -> bool {
        self.extras.axes >= 2
    }
}

/// One cell of a sprite sheet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpriteFrame {
    /// Which of [`Look::images`] it is in.
    pub image: usize,
    /// Its left edge, top edge, width and height, in pixels from the image's top left corner.
    pub rect: [f32; 4],
}

impl SpriteFrame {
    /// The cell that `rect` covers in the image with this index. With it, a game can give a [`Look`] a sheet of its own.
    pub fn new(image: usize, rect: [f32; 4]) -> Self {
        Self { image, rect }
    }
}

impl Default for Look {
    /// That of a 3D profile with no draw keys.
    fn default() -> Self {
        Self {
            blend: Blend::Alpha,
            shape: Outline::Square,
            images: Vec::new(),
            frames: Vec::new(),
            anchor: [0.5; 2],
            core: None,
            core_scale: 1.0,
            size_unit: SizeUnit::Pixels,
            align: Align::View,
            trail: 0.0,
            emissive: [0.0; 3],
            intensity: 1.0,
            mesh: None,
            ribbon: false,
            lit: false,
            soft_depth: 0.0,
            filter: Filter::Linear,
            paint: None,
            extras: Extras::default(),
        }
    }
}
