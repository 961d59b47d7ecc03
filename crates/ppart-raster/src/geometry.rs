//! Rectangles, and the pixels they touch. They are in `f64`, where no product of two `f32`s overflows.

use std::ops::Range;

use ppart::glam::DVec2;

/// An upright rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// What a union starts from.
    pub const NOTHING: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn point(point: DVec2) -> Self {
        Self { min: point, max: point }
    }

    pub fn around(center: DVec2, reach: DVec2) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// What this covers when it is moved by any offset within `offsets`.
    pub fn swept(self, offsets: Self) -> Self {
        Self { min: self.min + offsets.min, max: self.max + offsets.max }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> DVec2 {
        (self.max - self.min).max(DVec2::ZERO)
    }

    /// The whole pixels that this touches.
    pub fn rounded_out(self) -> Self {
        Self { min: self.min.floor(), max: self.max.ceil() }
    }
}

/// A turned rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    pub center: DVec2,
    /// The unit direction of its own x axis.
    pub axis: DVec2,
    pub half_size: DVec2,
}

impl Quad {
    /// The rectangle that reaches `radius` to each side of a line, unless the line has no length.
    pub fn along(from: DVec2, to: DVec2, radius: f64) -> Option<Self> {
        let half_size = DVec2::new(from.distance(to) / 2.0, radius);
        Some(Self { center: from.midpoint(to), axis: (to - from).try_normalize()?, half_size })
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    /// Where a point is, from the centre and along the rectangle's own axes.
    #[inline]
    pub fn local(&self, point: DVec2) -> DVec2 {
        let offset = point - self.center;
        DVec2::new(self.axis.dot(offset), self.axis.perp_dot(offset))
    }

    pub fn bounds(&self) -> Bounds {
        let reach = self.axis.abs() * self.half_size.x + self.axis.perp().abs() * self.half_size.y;
        Bounds::around(self.center, reach)
    }

    /// About how many pixels [`pixels`](Self::pixels) gives, without visiting them.
    pub fn pixel_count(&self, window: Bounds) -> f64 {
        let visible = self.bounds().intersection(window).size();
        let sides = (self.half_size * 2.0).min(DVec2::splat(visible.length()));
        // Each row costs something even when it turns out to hold nothing.
        visible.element_product().min(sides.element_product()) + visible.y
    }

    /// Visits each pixel that `window` touches and whose centre is inside, with that centre's
    /// [`local`](Self::local) place. Rows are cut to fit, so a long thin diagonal costs only its own area.
    #[inline]
    pub fn pixels(&self, window: Bounds, mut visit: impl FnMut([usize; 2], DVec2)) {
        let visible = self.bounds().intersection(window.rounded_out());
        if visible.is_empty() {
            return;
        }
        let step = DVec2::new(self.axis.x, -self.axis.y);
        for y in centers_within(visible.min.y, visible.max.y) {
            let at_left_edge = self.local(DVec2::new(0.0, y as f64 + 0.5));
            let (mut left, mut right) = (visible.min.x, visible.max.x);
            // Sides that run along the row limit only `visible`.
            for axis in [0, 1].into_iter().filter(|&axis| step[axis] != 0.0) {
                let [first, second] =
                    [-1.0, 1.0].map(|side| (side * self.half_size[axis] - at_left_edge[axis]) / step[axis]);
                (left, right) = (left.max(first.min(second)), right.min(first.max(second)));
            }
            for x in centers_within(left, right) {
                visit([x, y], at_left_edge + step * (x as f64 + 0.5));
            }
        }
    }
}

pub fn centers_within(low: f64, high: f64) -> Range<usize> {
    (low - 0.5).ceil() as usize..(high + 0.5) as usize
}

/// How much of a pixel-wide interval, centred on `center`, lies between `low` and `high`.
#[inline]
pub fn overlap(center: f64, low: f64, high: f64) -> f64 {
    // Measured from the centre, so that the half pixel is not rounded away far from zero.
    ((high - center).min(0.5) - (low - center).max(-0.5)).max(0.0)
}
