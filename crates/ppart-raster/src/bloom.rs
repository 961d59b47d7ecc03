//! Spreads the light that is past white over the pixels around it. The studio's `finish.wgsl` does the same on a GPU.

use ppart::glam::{UVec2, Vec2, Vec3A, Vec4};

use crate::canvas::held_to;

/// The most light that one pixel gives off.
const MOST: f32 = 3.0;
/// The share of that light in the sharpest blur, and of each blur's share in the next, which is twice as wide.
const STRENGTH: f32 = 0.16;
const FALLOFF: f32 = 0.85;
/// No blur is made from an image with a shorter side than this.
const COARSEST: u32 = 16;
/// The share of a transparent picture, at each edge, in which the glow fades out.
const BORDER: f32 = 0.12;

struct Level {
    size: UVec2,
    pixels: Vec<Vec3A>,
}

/// The middle of each pixel, in shares of the picture.
fn places(size: UVec2) -> impl Iterator<Item = Vec2> {
    (0..size.y)
        .flat_map(move |y| (0..size.x).map(move |x| (UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2()))
}

impl Level {
    fn bilinear(&self, place: Vec2) -> Vec3A {
        let place = (place * self.size.as_vec2() - 0.5).max(Vec2::ZERO);
        let [first, second] = [place, place + 1.0].map(|corner| corner.as_uvec2().min(self.size - 1));
        let texel = |x: u32, y: u32| self.pixels[(y * self.size.x + x) as usize];
        let row = |y| texel(first.x, y).lerp(texel(second.x, y), place.x.fract());
        row(first.y).lerp(row(second.y), place.y.fract())
    }

    /// The mean of four samples around a place.
    fn blurred(&self, place: Vec2) -> Vec3A {
        let step = 0.75 / self.size.as_vec2();
        [step, -step, step.with_x(-step.x), step.with_y(-step.y)]
            .map(|step| self.bilinear(place + step))
            .iter()
            .sum::<Vec3A>()
            / 4.0
    }

    /// Half as many pixels each way, with the blurs of all the coarser levels added.
    fn glow(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let mut half = Self { size, pixels: places(size).map(|place| self.blurred(place)).collect() };
        if size.min_element() >= COARSEST {
            let wider = half.glow();
            half.pixels
                .iter_mut()
                .zip(places(size))
                .for_each(|(pixel, place)| *pixel += wider.blurred(place) * FALLOFF);
        }
        half
    }
}

/// With `fades_at_edges`, the glow does not reach the picture's edges, where it would show a sprite's outline.
pub fn add(pixels: &mut [Vec4], size: UVec2, fades_at_edges: bool) {
    if pixels.iter().all(|pixel| pixel.max_element() < 1.001) {
        return;
    }
    let excess =
        |pixel: &Vec4| held_to(Vec3A::from_vec4(*pixel), 1.0 + MOST) - held_to(Vec3A::from_vec4(*pixel), 1.0);
    let glow = Level { size, pixels: pixels.iter().map(excess).collect() }.glow();
    for (pixel, place) in pixels.iter_mut().zip(places(size)) {
        let inside = (place.min(1.0 - place) / BORDER).min(Vec2::ONE).element_product();
        *pixel += (glow.bilinear(place) * STRENGTH * if fades_at_edges { inside } else { 1.0 }).extend(0.0);
    }
}
