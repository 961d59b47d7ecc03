//! Paints the ribbon behind a particle.

use ppart::glam::{DVec2, UVec2, Vec4};

use crate::{
    canvas::{Brush, Canvas},
    geometry::{Bounds, Quad, overlap},
    sprite::soft_falloff,
};

/// A ribbon in the picture. It narrows and fades with the distance along it rather than with time, so it comes to
/// a point even while a young particle's oldest points all lie where it was born.
pub struct Ribbon<'a> {
    /// From the head to the tail.
    pub path: &'a [DVec2],
    /// Half its width at the head.
    pub radius: f64,
    pub soft: bool,
    /// Premultiplied.
    pub color: Vec4,
}

/// One straight piece of a ribbon.
struct Segment {
    /// What it can touch, round ends included.
    reach: Quad,
    length: f64,
    /// The distance along the ribbon from the head.
    start: f64,
}

impl Ribbon<'_> {
    /// The work of painting it, in plain pixels.
    pub fn cost(&self, window: Bounds) -> f64 {
        self.segments(self.length()).map(|segment| segment.reach.pixel_count(window)).sum()
    }

    pub fn paint(&self, canvas: &mut Canvas, brush: &Brush, mask: &mut Mask) {
        let length = self.length();
        for segment in self.segments(length) {
            segment.reach.pixels(brush.window, |pixel, local| {
                // The fade goes on through the round ends, so that none stands out from the next segment.
                let along = segment.start + (local.x + segment.length / 2.0).abs();
                let strength = 1.0 - along / length;
                if strength > 0.0 {
                    let beyond = (local.x.abs() - segment.length / 2.0).max(0.0);
                    let distance = DVec2::new(beyond, local.y).length();
                    mask.raise(pixel, (strength * self.coverage(distance, self.radius * strength)) as f32);
                }
            });
        }
        mask.drain(|pixel, coverage| canvas.blend(pixel, self.color * coverage, brush));
    }

    fn length(&self) -> f64 {
        self.path.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
    }

    fn segments(&self, whole_length: f64) -> impl Iterator<Item = Segment> {
        let mut travelled = 0.0;
        self.path.windows(2).filter_map(move |ends| {
            let line = Quad::along(ends[0], ends[1], 0.0)?;
            let (start, length) = (travelled, line.half_size.x * 2.0);
            travelled += length;
            let radius = self.radius * (1.0 - start / whole_length);
            Some(Segment { reach: line.grown(radius.max(0.5) + 0.5), length, start })
        })
    }

    /// How much it covers a pixel at this distance from its middle, where its half width is `radius`.
    #[inline]
    fn coverage(&self, distance: f64, radius: f64) -> f64 {
        // As with sprites, what is too thin for the pixels is drawn wider and fainter.
        let drawn = radius.max(if self.soft { 1.0 } else { 0.5 });
        let across = distance / drawn;
        let profile =
            if self.soft { soft_falloff(across * across) } else { overlap(distance, -drawn, drawn) };
        profile * radius / drawn
    }
}

/// Gathers a ribbon's coverage, so that a pixel where segments meet is blended only once.
pub struct Mask {
    size: UVec2,
    /// Empty until it is first needed, as most effects have no trails.
    coverage: Vec<f32>,
    touched: Vec<[usize; 2]>,
}

impl Mask {
    pub fn new(size: UVec2) -> Self {
        Self { size, coverage: Vec::new(), touched: Vec::new() }
    }

    #[inline]
    fn raise(&mut self, [x, y]: [usize; 2], coverage: f32) {
        if self.coverage.is_empty() {
            self.coverage = vec![0.0; self.size.element_product() as usize];
        }
        let held = &mut self.coverage[y * self.size.x as usize + x];
        if coverage > *held {
            if *held == 0.0 {
                self.touched.push([x, y]);
            }
            *held = coverage;
        }
    }

    fn drain(&mut self, mut visit: impl FnMut([usize; 2], f32)) {
        for [x, y] in self.touched.drain(..) {
            visit([x, y], std::mem::take(&mut self.coverage[y * self.size.x as usize + x]));
        }
    }
}
