//! Paints one particle.

use std::f64::consts::PI;

use ppart::{
    Outline,
    glam::{DVec2, Vec4},
};

use crate::{
    canvas::{Brush, Canvas},
    geometry::{Bounds, Quad, overlap},
    texture::Cell,
};

/// Up to this half size in pixels, a shape's coverage is summed and corrected. Otherwise a spark would twinkle as
/// it crossed the pixel grid.
const SMALL: f64 = 2.0;

/// How many plain pixels take as long to paint as one textured pixel.
const TEXTURE_COST: f64 = 4.0;

/// What fills a sprite's rectangle.
#[derive(Clone, Copy)]
pub enum Fill<'a> {
    Shape(Outline),
    /// `flip` is -1 on each axis where the image is reversed, and otherwise 1.
    Image {
        cell: Cell<'a>,
        flip: DVec2,
    },
}

/// A sprite in the picture.
pub struct Sprite<'a> {
    quad: Quad,
    fill: Fill<'a>,
    /// Premultiplied.
    color: Vec4,
}

impl<'a> Sprite<'a> {
    /// Returns `None` if the rectangle has no area, or is not a number.
    pub fn new(quad: Quad, fill: Fill<'a>, color: Vec4) -> Option<Self> {
        // A sprite that could fall between the pixels' centres is drawn wider, and as much fainter.
        let thinnest = if matches!(fill, Fill::Shape(Outline::Soft)) { 1.0 } else { 0.5 };
        let half_size = quad.half_size.max(DVec2::splat(thinnest));
        let share = (quad.half_size / half_size).element_product() as f32;
        (share > 1e-12 && quad.center.is_finite() && quad.axis.is_finite()).then(|| Self {
            quad: Quad { half_size, ..quad },
            fill,
            color: color * share,
        })
    }

    /// The work of painting it, in plain pixels.
    pub fn cost(&self, window: Bounds) -> f64 {
        let each = if matches!(self.fill, Fill::Image { .. }) { TEXTURE_COST } else { 1.0 };
        self.quad.grown(0.5).pixel_count(window) * each
    }

    pub fn paint(&self, canvas: &mut Canvas, brush: &Brush) {
        let reach = self.quad.grown(0.5);
        if reach.bounds().intersection(brush.window).is_empty() {
            return;
        }
        let correction = self.correction();
        let texture_step = 0.5 / self.quad.half_size;
        reach.pixels(brush.window, |pixel, local| {
            let coverage = (self.coverage(local) * correction).min(1.0) as f32;
            if coverage > 0.0 {
                let texel = match &self.fill {
                    Fill::Shape(_) => Vec4::ONE,
                    Fill::Image { cell, flip } => {
                        cell.sample(local * *flip * texture_step + 0.5, texture_step)
                    }
                };
                canvas.blend(pixel, self.color * texel * coverage, brush);
            }
        });
    }

    /// The factor that makes a small sprite's pixels add up to its true area.
    fn correction(&self) -> f64 {
        if self.quad.half_size.max_element() > SMALL {
            return 1.0;
        }
        // The same place within a pixel, but where no edge of the picture can cut the sum short.
        let room = 2.0 * SMALL + 1.0;
        let moved = Quad { center: self.quad.center.fract_gl() + room, ..self.quad }.grown(0.5);
        let mut sum = 0.0;
        moved.pixels(moved.bounds(), |_, local| sum += self.coverage(local));
        let unit_area = match self.fill {
            Fill::Shape(Outline::Circle) => PI,
            Fill::Shape(Outline::Soft) => PI / 3.0,
            _ => 4.0,
        };
        unit_area * self.quad.half_size.element_product() / sum.max(0.1)
    }

    /// How much the sprite covers the pixel whose centre is at `local`.
    #[inline]
    fn coverage(&self, local: DVec2) -> f64 {
        let half = self.quad.half_size;
        match self.fill {
            Fill::Shape(Outline::Soft) => soft_falloff((local / half).length_squared()),
            Fill::Shape(Outline::Circle) => {
                // The distance to an ellipse's edge is close to its equation's error over that error's slope.
                let unit = local / half;
                let (radius, slope) = (unit.length(), (unit / half).length());
                if slope > 0.0 { (0.5 + (1.0 - radius) * radius / slope).clamp(0.0, 1.0) } else { 1.0 }
            }
            _ => overlap(local.x, -half.x, half.x) * overlap(local.y, -half.y, half.y),
        }
    }
}

/// The alpha of [`Outline::Soft`].
#[inline]
pub fn soft_falloff(radius_squared: f64) -> f64 {
    let inside = (1.0 - radius_squared).max(0.0);
    inside * inside
}
