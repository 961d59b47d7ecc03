//! Reads an image at any scale.
//!
//! A summed-area table gives the mean of any rectangle in constant time. Unlike mipmaps, it never mixes
//! neighbouring cells, and it keeps a sprite sharp along one axis when it is squeezed along the other.

use image::RgbaImage;
use ppart::{
    SpriteFrame,
    glam::{DVec2, DVec4, U8Vec4, UVec2, UVec4, Vec2, Vec4},
};

/// A premultiplied image.
pub struct Texture {
    size: UVec2,
    texels: Vec<U8Vec4>,
    /// For each corner between texels, the sum of those above it and to its left.
    sums: Vec<UVec4>,
}

impl Texture {
    pub fn new(image: &RgbaImage) -> Self {
        let texels: Vec<_> = image.pixels().map(|texel| U8Vec4::from(texel.0)).collect();
        let (width, height) = (image.width() as usize, image.height() as usize);
        let mut sums = vec![UVec4::ZERO; (width + 1) * (height + 1)];
        for y in 0..height {
            let mut row = UVec4::ZERO;
            for x in 0..width {
                row += texels[y * width + x].as_uvec4();
                let above = y * (width + 1) + x + 1;
                sums[above + width + 1] = sums[above] + row;
            }
        }
        Self { size: image.dimensions().into(), texels, sums }
    }

    pub fn cell(&self, frame: &SpriteFrame) -> Result<Cell<'_>, String> {
        ppart_asset::images::cell(frame, self.size).map(|[min, max]| Cell { texture: self, min, max })
    }
}

/// A part of a texture, at least one texel each way.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    texture: &'a Texture,
    min: DVec2,
    max: DVec2,
}

impl Cell<'_> {
    /// The premultiplied colour of a pixel at `uv` that spans `footprint`, both in shares of the cell from its bottom left.
    #[inline]
    pub fn clamped(&self, uv: Vec2, footprint: Vec2, is_nearest: bool) -> Vec4 {
        let center = DVec2::new(uv.x.into(), 1.0 - f64::from(uv.y));
        if is_nearest {
            let texel =
                (self.min + center * (self.max - self.min)).max(self.min).min(self.max - 1.0).as_uvec2();
            return self.texture.texels[(texel.y * self.texture.size.x + texel.x) as usize].as_vec4() / 255.0;
        }
        self.filtered(center, footprint.as_dvec2())
    }

    /// The same for a cell that repeats. Within half a texel of an edge, the opposite edge is blended in.
    #[inline]
    pub fn repeating(&self, uv: Vec2, footprint: Vec2, is_nearest: bool) -> Vec4 {
        let uv = if uv.is_finite() { uv.fract_gl() } else { Vec2::ZERO };
        let beyond = (0.5 - uv.min(1.0 - uv) * (self.max - self.min).as_vec2()).max(Vec2::ZERO);
        if is_nearest || beyond == Vec2::ZERO {
            return self.clamped(uv, footprint, is_nearest);
        }
        let row = |y| {
            self.clamped(Vec2::new(uv.x, y), footprint, false)
                .lerp(self.clamped(Vec2::new(1.0 - uv.x, y), footprint, false), beyond.x)
        };
        row(uv.y).lerp(row(1.0 - uv.y), beyond.y)
    }

    /// `center` and `extent` are in shares of the cell, from the top left.
    #[inline]
    fn filtered(&self, center: DVec2, extent: DVec2) -> Vec4 {
        let size = self.max - self.min;
        let center = (self.min + center * size).max(self.min + 0.5).min(self.max - 0.5);
        let extent = extent * size;
        if !extent.cmpgt(DVec2::ONE).any() {
            return self.bilinear(center) / 255.0;
        }
        // The mean over one texel's width is linear interpolation, so the two filters meet without a jump.
        let reach = extent.max(DVec2::ONE) / 2.0;
        let (min, max) = ((center - reach).max(self.min), (center + reach).min(self.max));
        let sum =
            self.sum_to(max) - self.sum_to(DVec2::new(min.x, max.y)) - self.sum_to(DVec2::new(max.x, min.y))
                + self.sum_to(min);
        (sum / (255.0 * (max - min).element_product())).as_vec4()
    }

    #[inline]
    fn bilinear(&self, center: DVec2) -> Vec4 {
        let Texture { size, texels, .. } = self.texture;
        let first = (center - 0.5).as_uvec2();
        let second = (first + 1).min(*size - 1);
        let share = (center - 0.5 - first.as_dvec2()).as_vec2();
        let texel = |x: u32, y: u32| texels[(y * size.x + x) as usize].as_vec4();
        let row = |y| texel(first.x, y).lerp(texel(second.x, y), share.x);
        row(first.y).lerp(row(second.y), share.y)
    }

    /// The sum of all that is above and to the left of a point, parts of texels included.
    #[inline]
    fn sum_to(&self, point: DVec2) -> DVec4 {
        let Texture { size, sums, .. } = self.texture;
        let first = point.as_uvec2().min(*size - 1);
        let share = point - first.as_dvec2();
        let sum = |x: u32, y: u32| sums[(y * (size.x + 1) + x) as usize].as_dvec4();
        let row = |y| sum(first.x, y).lerp(sum(first.x + 1, y), share.x);
        row(first.y).lerp(row(first.y + 1), share.y)
    }
}
