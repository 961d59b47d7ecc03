//! One texture for the game to upload, from a file or made for a built-in shape.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, LazyLock},
};

use image::{Rgba, RgbaImage};
use ppart_asset::{Filter, Outline};

use crate::color::{to_byte, to_linear, to_srgb};

/// The side of a round shape's image, in pixels.
const SHAPE_SIDE: u32 = 128;

/// The pixels of a texture, and how to sample them. Cloning is cheap.
#[derive(Clone)]
pub struct Image {
    pixels: Arc<RgbaImage>,
    /// A hash of the pixels.
    content: u64,
    filter: Filter,
    repeats: bool,
}

impl Image {
    /// `pixels` are premultiplied in sRGB. With `is_linear`, they are made premultiplied in linear light instead.
    pub(crate) fn new(mut pixels: RgbaImage, is_linear: bool) -> Self {
        if is_linear {
            for Rgba([color @ .., alpha]) in pixels.pixels_mut().filter(|pixel| (1..255).contains(&pixel[3]))
            {
                let alpha = f32::from(*alpha);
                *color =
                    color.map(|part| to_byte(to_srgb(to_linear(f32::from(part) / alpha) * alpha / 255.0)));
            }
        }
        let mut hasher = DefaultHasher::new();
        (pixels.dimensions(), pixels.as_raw()).hash(&mut hasher);
        Self { pixels: Arc::new(pixels), content: hasher.finish(), filter: Filter::Linear, repeats: false }
    }

    /// The image of a built-in shape, in white.
    pub(crate) fn of_shape(shape: Outline, is_linear: bool) -> &'static Self {
        static SHAPES: LazyLock<[[Image; 3]; 2]> = LazyLock::new(|| {
            [false, true].map(|is_linear| {
                let square = RgbaImage::from_pixel(1, 1, Rgba([255; 4]));
                let circle = round(|radius| ((1.0 - radius) * SHAPE_SIDE as f32 / 2.0 + 0.5).clamp(0.0, 1.0));
                let soft = round(|radius| (1.0 - radius * radius).max(0.0).powi(2));
                [square, circle, soft].map(|pixels| Image::new(pixels, is_linear))
            })
        });
        let [square, circle, soft] = &SHAPES[usize::from(is_linear)];
        match shape {
            Outline::Circle => circle,
            Outline::Soft => soft,
            _ => square,
        }
    }

    /// The same pixels, sampled in another way.
    pub(crate) fn sampled(&self, filter: Filter, repeats: bool) -> Self {
        Self { filter, repeats, ..self.clone() }
    }

    /// The key to keep the game's texture under. Images with the same pixels and sampling have the same id, even across a
    /// reload. It has 53 bits, so a double holds it exactly.
    pub fn id(&self) -> u64 {
        (self.content >> 13) << 2 | u64::from(self.filter == Filter::Nearest) << 1 | u64::from(self.repeats)
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.pixels.width()
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.pixels.height()
    }

    /// A byte each of red, green, blue and alpha, premultiplied, in rows from the top.
    pub fn pixels(&self) -> &[u8] {
        self.pixels.as_raw()
    }

    /// How to read between its pixels. A linear one looks best with mipmaps.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Whether a `uv` outside 0 to 1 wraps round, as a mesh's does. Otherwise the sampler clamps.
    pub fn repeats(&self) -> bool {
        self.repeats
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:x}, {}x{})", self.id(), self.width(), self.height())
    }
}

/// A white image whose alpha depends on the distance from its middle, which is 1 at the middle of each side.
fn round(alpha_at: impl Fn(f32) -> f32) -> RgbaImage {
    let from_middle = |pixel: u32| (2 * pixel + 1) as f32 / SHAPE_SIDE as f32 - 1.0;
    RgbaImage::from_fn(SHAPE_SIDE, SHAPE_SIDE, |x, y| {
        Rgba([to_byte(alpha_at(from_middle(x).hypot(from_middle(y)))); 4])
    })
}
