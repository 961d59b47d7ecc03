//! The picture while it is being painted.

use ppart::{
    Blend,
    glam::{UVec2, Vec3A, Vec4},
};

use crate::{
    Picture,
    geometry::{Bounds, overlap},
};

/// How a layer's paint goes on.
#[derive(Clone, Copy)]
pub struct Brush {
    pub blend: Blend,
    /// The part of the picture that may be painted. Its edges need not lie between pixels.
    pub window: Bounds,
}

/// sRGB values from 0 to 1, blended as they are, like a plain game renderer's. They are floats so that hundreds of
/// faint particles add up, where bytes would round each away.
pub struct Canvas {
    size: UVec2,
    pixels: Vec<Vec3A>,
}

impl Canvas {
    pub fn new(size: UVec2, background: [u8; 3]) -> Self {
        let background = Vec3A::from(background.map(f32::from)) / 255.0;
        Self { size, pixels: vec![background; size.element_product() as usize] }
    }

    /// Blends a premultiplied colour into a pixel that the brush's window touches.
    #[inline]
    pub fn blend(&mut self, [x, y]: [usize; 2], color: Vec4, brush: &Brush) {
        let Bounds { min, max } = brush.window;
        let inside = overlap(x as f64 + 0.5, min.x, max.x) * overlap(y as f64 + 0.5, min.y, max.y);
        let color = color * inside as f32;
        let (light, clear) = (Vec3A::from_vec4(color), 1.0 - color.w);
        let pixel = &mut self.pixels[y * self.size.x as usize + x];
        let blended = match brush.blend {
            Blend::Add => *pixel + light,
            Blend::Screen => *pixel + light - *pixel * light,
            Blend::Multiply => *pixel * (light + clear),
            _ => *pixel * clear + light,
        };
        // The floor keeps repeated darkening from reaching subnormal numbers, which are very slow.
        *pixel = blended.clamp(Vec3A::splat(1e-6), Vec3A::ONE);
    }

    pub fn finish(self) -> Picture {
        let bytes = |pixel: &Vec3A| {
            let scaled = *pixel * 255.0 + 0.5;
            [scaled.x as u8, scaled.y as u8, scaled.z as u8]
        };
        Picture { size: self.size.into(), pixels: self.pixels.iter().map(bytes).collect() }
    }
}

/// A straight colour, held to 0..1, with its alpha multiplied in.
pub fn premultiplied(color: Vec4) -> Vec4 {
    let color = color.max(Vec4::ZERO).min(Vec4::ONE);
    color.with_w(1.0) * color.w
}
