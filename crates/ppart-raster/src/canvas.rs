//! The picture while it is being painted.

use ppart::{
    Blend,
    glam::{UVec2, Vec3A, Vec4},
};

use crate::{
    Picture, bloom,
    geometry::{Bounds, overlap},
};

/// The most that red, green or blue can be in one particle, as on a GPU's floating-point target.
const BRIGHTEST: f32 = 32.0;

/// How a layer's paint goes on.
#[derive(Clone, Copy)]
pub struct Brush {
    pub blend: Blend,
    /// The part of the picture that may be painted. Its edges need not lie between pixels.
    pub window: Bounds,
}

/// sRGB values, blended as they are, like a plain game renderer's. They are floats so that hundreds of faint particles add up,
/// where bytes would round each away, and so that they can pass white.
pub struct Canvas {
    size: UVec2,
    /// The light in each pixel, and how much of what is behind the picture it hides.
    pixels: Vec<Vec4>,
    /// How far away each pixel's opaque surface is. It is empty until there is one.
    depths: Vec<f32>,
    is_transparent: bool,
}

impl Canvas {
    pub fn new(size: UVec2, background: Option<[u8; 3]>) -> Self {
        let pixel =
            background.map_or(Vec4::ZERO, |color| (Vec3A::from(color.map(f32::from)) / 255.0).extend(1.0));
        Self {
            size,
            pixels: vec![pixel; size.element_product() as usize],
            depths: Vec::new(),
            is_transparent: background.is_none(),
        }
    }

    #[inline]
    fn index(&self, [x, y]: [usize; 2]) -> usize {
        y * self.size.x as usize + x
    }

    /// How far away the nearest opaque thing in a pixel is.
    #[inline]
    pub fn depth(&self, pixel: [usize; 2]) -> f32 {
        self.depths.get(self.index(pixel)).copied().unwrap_or(f32::INFINITY)
    }

    pub fn set_depth(&mut self, pixel: [usize; 2], depth: f32) {
        let index = self.index(pixel);
        self.depths.resize(self.pixels.len(), f32::INFINITY);
        self.depths[index] = depth;
    }

    /// Blends a colour that is not premultiplied into a pixel that the brush's window touches.
    #[inline]
    pub fn blend(&mut self, [x, y]: [usize; 2], color: Vec4, brush: &Brush) {
        let Bounds { min, max } = brush.window;
        let inside = overlap(x as f64 + 0.5, min.x, max.x) * overlap(y as f64 + 0.5, min.y, max.y);
        let (alpha, color) = (color.w * inside as f32, Vec3A::from_vec4(color).max(Vec3A::ZERO));
        let light = |brightest: f32| held_to(color, brightest) * alpha;
        let index = self.index([x, y]);
        let (under, hidden) = (Vec3A::from_vec4(self.pixels[index]), self.pixels[index].w);
        let blended = match brush.blend {
            Blend::Add => (under + light(BRIGHTEST)).extend(hidden),
            Blend::Screen => (under + light(1.0) * (1.0 - under)).extend(hidden),
            Blend::Multiply => {
                // What is behind the picture is taken to be white.
                let factor = light(1.0) + (1.0 - alpha);
                let (least, clear) = (factor.min_element(), 1.0 - hidden);
                (under * factor + (factor - least) * clear).extend(1.0 - clear * least)
            }
            _ => self.pixels[index] * (1.0 - alpha) + light(BRIGHTEST).extend(alpha),
        };
        // The floor keeps repeated darkening from reaching subnormal numbers, which are very slow.
        self.pixels[index] = blended.max(Vec4::splat(1e-6));
    }

    /// Brings bright colours down to white's level, and averages squares of `samples` pixels a side.
    pub fn finish(mut self, blooms: bool, samples: u32) -> Picture {
        if blooms {
            bloom::add(&mut self.pixels, self.size, self.is_transparent);
        }
        let (size, side) = (self.size / samples, samples as usize);
        let shown = |place: [usize; 2]| {
            let pixel = self.pixels[self.index(place)];
            let light = tone_mapped(Vec3A::from_vec4(pixel));
            // Light that hides nothing gets the least alpha that can carry it, so it has no dark fringe.
            light.extend(light.max_element().max(pixel.w))
        };
        let mean = |index: usize| {
            let [x, y] = [index % size.x as usize * side, index / size.x as usize * side];
            (0..side * side).map(|sample| shown([x + sample % side, y + sample / side])).sum::<Vec4>()
                / (side * side) as f32
        };
        Picture::new(size.into(), (0..size.element_product() as usize).map(mean), self.is_transparent)
    }
}

/// The same hue, with no part above 1. The further past white it was, the paler it is, so that a bright mass keeps its form.
pub fn tone_mapped(color: Vec3A) -> Vec3A {
    held_to(color, 1.0).lerp(Vec3A::ONE, 0.5 - 0.5 / color.max_element().max(1.0).sqrt())
}

/// The same hue and saturation, with no part above `brightest`.
#[inline]
pub fn held_to(color: Vec3A, brightest: f32) -> Vec3A {
    let most = color.max_element();
    if most > brightest { color.min(Vec3A::splat(1e30)) * (brightest / most.min(1e30)) } else { color }
}
