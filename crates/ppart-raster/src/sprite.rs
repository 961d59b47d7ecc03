//! Finds the pixels of a particle that faces the camera.

use std::f64::consts::PI;

use ppart::{Outline, glam::DVec2};

use crate::geometry::{Bounds, Quad, overlap};

/// Up to this half size in pixels, a shape's coverage is summed and corrected. Otherwise a spark would twinkle as
/// it crossed the pixel grid.
const SMALL: f64 = 2.0;

/// A sprite in the picture.
pub struct Sprite {
    pub quad: Quad,
    shape: Outline,
    /// The share of the quad's area that is its own.
    share: f64,
}

impl Sprite {
    /// Returns `None` if the rectangle has no area, or is not a number.
    pub fn new(quad: Quad, shape: Outline) -> Option<Self> {
        let half_size = quad.half_size.max(DVec2::splat(thinnest(shape)));
        let share = (quad.half_size / half_size).element_product();
        (share > 1e-12 && quad.center.is_finite() && quad.axis.is_finite()).then_some(Self {
            quad: Quad { half_size, ..quad },
            shape,
            share,
        })
    }

    /// About how many pixels it touches.
    pub fn cost(&self, window: Bounds) -> f64 {
        self.quad.grown(0.5).pixel_count(window)
    }

    /// Visits each pixel that it touches, with that pixel's [place](Quad::local) in it and how much of it is covered.
    #[inline]
    pub fn pixels(&self, window: Bounds, mut visit: impl FnMut([usize; 2], DVec2, f32)) {
        let reach = self.quad.grown(0.5);
        if reach.bounds().intersection(window).is_empty() {
            return;
        }
        let correction = self.correction();
        reach.pixels(window, |pixel, local| {
            let covered =
                (coverage(self.shape, local, self.quad.half_size) * correction).min(1.0) * self.share;
            if covered > 0.0 {
                visit(pixel, local, covered as f32);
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
        moved.pixels(moved.bounds(), |_, local| sum += coverage(self.shape, local, self.quad.half_size));
        let unit_area = match self.shape {
            Outline::Circle => PI,
            Outline::Soft => PI / 3.0,
            _ => 4.0,
        };
        unit_area * self.quad.half_size.element_product() / sum.max(0.1)
    }
}

/// The least half size that is drawn. A shape that could fall between the pixels' centres is drawn wider, and as much fainter.
pub fn thinnest(shape: Outline) -> f64 {
    if shape == Outline::Soft { 1.0 } else { 0.5 }
}

/// How much a shape of this half size covers the pixel whose centre is `local` from its own.
#[inline]
pub fn coverage(shape: Outline, local: DVec2, half: DVec2) -> f64 {
    match shape {
        Outline::Soft => (1.0 - (local / half).length_squared()).max(0.0).powi(2),
        Outline::Circle => {
            // The distance to an ellipse's edge is close to its equation's error over that error's slope.
            let unit = local / half;
            let (radius, slope) = (unit.length(), (unit / half).length());
            if slope > 0.0 { (0.5 + (1.0 - radius) * radius / slope).clamp(0.0, 1.0) } else { 1.0 }
        }
        _ => overlap(local.x, -half.x, half.x) * overlap(local.y, -half.y, half.y),
    }
}

/// The same across a band, for a pixel at this distance from its middle.
#[inline]
pub fn band_coverage(shape: Outline, distance: f64, half: f64) -> f64 {
    let drawn = half.max(thinnest(shape));
    let shape = if shape == Outline::Soft { shape } else { Outline::Square };
    coverage(shape, DVec2::new(0.0, distance), DVec2::splat(drawn)) * half / drawn
}
