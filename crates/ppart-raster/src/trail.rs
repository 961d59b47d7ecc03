//! Finds the pixels of the curve behind a particle.

use ppart::{
    Outline,
    glam::{DVec2, UVec2, Vec3},
};

use crate::{
    geometry::{Bounds, Quad},
    sprite::band_coverage,
};

/// A trail in the picture. It narrows and fades with the distance along it rather than with time, so it comes to
/// a point even while a young particle's oldest points all lie where it was born.
pub struct Trail<'a> {
    /// From the head to the tail, in the picture and in the world.
    pub path: &'a [(DVec2, Vec3)],
    /// Half its width at the head.
    pub radius: f64,
    pub shape: Outline,
}

/// The piece between two points: a cubic that bows away from the straight line between them.
struct Segment {
    /// What it can touch, round ends included.
    reach: Quad,
    length: f64,
    /// The distance along the trail from the head.
    start: f64,
    /// Against the straight line, at each end.
    slopes: [f64; 2],
    ends: [Vec3; 2],
}

/// The tangent of half the turn from one unit direction to the next. It falls to 0 past a right angle, so a bounce stays sharp.
fn bend(from: DVec2, to: DVec2) -> f64 {
    let (sine, cosine) = (from.perp_dot(to), from.dot(to));
    if cosine > 0.0 { sine / (1.0 + cosine) } else { sine * (1.0 + cosine) }
}

impl Segment {
    /// How far the curve is from the straight line at a distance along that, and its slope there.
    #[inline]
    fn bow(&self, along: f64) -> (f64, f64) {
        let ([first, last], share) = (self.slopes, along / self.length);
        let rest = 1.0 - share;
        (
            along * rest * (first * rest - last * share),
            first * rest * (1.0 - 3.0 * share) + last * share * (3.0 * share - 2.0),
        )
    }

    /// For a point that is measured from its start: how far along it is, and how far away.
    #[inline]
    fn locate(&self, point: DVec2) -> (f64, f64) {
        let guess = point.x.clamp(0.0, self.length);
        let (height, slope) = self.bow(guess);
        let along = guess + (point.x - guess + (point.y - height) * slope) / (1.0 + slope * slope);
        let nearest = along.clamp(0.0, self.length);
        (along, point.distance(DVec2::new(nearest, self.bow(nearest).0)))
    }
}

impl Trail<'_> {
    /// The work of painting it, in plain pixels.
    pub fn cost(&self, window: Bounds) -> f64 {
        self.segments(self.length()).map(|segment| segment.reach.pixel_count(window)).sum()
    }

    /// Visits each pixel that it touches once, with how much of it is covered and by which point of the world.
    pub fn pixels(&self, window: Bounds, mask: &mut Mask, visit: impl FnMut([usize; 2], f32, Vec3)) {
        let length = self.length();
        for segment in self.segments(length) {
            segment.reach.pixels(window, |pixel, local| {
                let (along, distance) = segment.locate(local + DVec2::X * segment.length / 2.0);
                // The fade goes on through the round ends, so that none stands out from the next segment.
                let strength = 1.0 - (segment.start + along.abs()) / length;
                if strength > 0.0 {
                    let point = segment.ends[0]
                        .lerp(segment.ends[1], (along / segment.length).clamp(0.0, 1.0) as f32);
                    mask.raise(
                        pixel,
                        (strength * band_coverage(self.shape, distance, self.radius * strength)) as f32,
                        point,
                    );
                }
            });
        }
        mask.drain(visit);
    }

    fn length(&self) -> f64 {
        self.path.windows(2).map(|ends| ends[0].0.distance(ends[1].0)).sum()
    }

    fn line(&self, index: usize) -> Option<Quad> {
        Quad::along(self.path.get(index)?.0, self.path.get(index + 1)?.0, 0.0)
    }

    fn segments(&self, whole_length: f64) -> impl Iterator<Item = Segment> {
        let mut travelled = 0.0;
        (0..self.path.len()).filter_map(move |index| {
            let line = self.line(index)?;
            let (start, length) = (travelled, line.half_size.x * 2.0);
            travelled += length;
            // An end with no neighbour bends as the other does.
            let before = index
                .checked_sub(1)
                .and_then(|index| self.line(index))
                .map(|other| bend(other.axis, line.axis));
            let after = self.line(index + 1).map(|other| bend(line.axis, other.axis));
            let slopes = [-before.or(after).unwrap_or(0.0), after.or(before).unwrap_or(0.0)];
            let radius = self.radius * (1.0 - start / whole_length);
            let bowed = Quad {
                half_size: line.half_size.with_y(length * slopes[0].abs().max(slopes[1].abs()) / 4.0),
                ..line
            };
            Some(Segment {
                reach: bowed.grown(radius.max(0.5) + 0.5),
                length,
                start,
                slopes,
                ends: [self.path[index].1, self.path[index + 1].1],
            })
        })
    }
}

/// Gathers a trail's coverage, so that a pixel where segments meet is blended only once.
pub struct Mask {
    size: UVec2,
    /// For each pixel, 0 or its place in `touched` counted from 1. It is empty until it is needed, as most effects have no trails.
    places: Vec<u32>,
    touched: Vec<([usize; 2], f32, Vec3)>,
}

impl Mask {
    pub fn new(size: UVec2) -> Self {
        Self { size, places: Vec::new(), touched: Vec::new() }
    }

    #[inline]
    fn raise(&mut self, pixel @ [x, y]: [usize; 2], coverage: f32, point: Vec3) {
        if self.places.is_empty() {
            self.places = vec![0; self.size.element_product() as usize];
        }
        let place = &mut self.places[y * self.size.x as usize + x];
        match (*place as usize).checked_sub(1) {
            Some(index) if coverage > self.touched[index].1 => self.touched[index] = (pixel, coverage, point),
            None if coverage > 0.0 => {
                self.touched.push((pixel, coverage, point));
                *place = self.touched.len() as u32;
            }
            _ => {}
        }
    }

    fn drain(&mut self, mut visit: impl FnMut([usize; 2], f32, Vec3)) {
        for (pixel @ [x, y], coverage, point) in self.touched.drain(..) {
            self.places[y * self.size.x as usize + x] = 0;
            visit(pixel, coverage, point);
        }
    }
}
