//! A faint grid that fades away from the emitter. It shows where the emitter is, and which way is up.

use ppart::{
    Blend, Outline,
    glam::{DVec2, DVec3, Vec3},
};

use crate::{
    Camera,
    canvas::{Brush, Canvas},
    geometry::Quad,
    sprite::Sprite,
};

const COLOR: Vec3 = Vec3::new(0.5, 0.57, 0.76);
/// Grid cells from the emitter to where the grid has faded out.
const REACH: i32 = 7;

#[derive(Clone, Copy)]
pub struct Grid {
    pub origin: Vec3,
}

impl Grid {
    /// Its lines are `width` pixels wide.
    pub fn paint(&self, canvas: &mut Canvas, camera: &Camera, width: f64) {
        // It lies on the ground, unless that is seen from its edge.
        let is_level = camera.view.direction().y == 0.0;
        let axes = if is_level {
            [DVec3::from(camera.view.unflatten(DVec2::X)), DVec3::Y]
        } else {
            [DVec3::X, DVec3::Z]
        };
        // Whole pixels apart and through their centres, so that the lines of a 2D grid are all equally crisp.
        let spacing = f64::from(camera.size.min_element().div_ceil(10));
        let origin = camera.project(self.origin).floor() + 0.5;
        let [first, second] = axes.map(|axis| camera.view.flatten_precise(axis) * spacing);
        let brush = Brush { blend: Blend::Alpha, window: camera.whole_picture() };
        for (along, across) in [(first, second), (second, first)] {
            for (line, cell) in
                (-REACH..=REACH).flat_map(|line| (-REACH..REACH).map(move |cell| (line, cell)))
            {
                let (line, cell) = (f64::from(line), f64::from(cell));
                let fade = 1.0 - DVec2::new(line, cell + 0.5).length() / f64::from(REACH);
                let alpha = fade.max(0.0) as f32 * if line == 0.0 { 0.3 } else { 0.17 };
                let from = origin + across * line + along * cell;
                if let Some(quad) = Quad::along(from, from + along, width / 2.0)
                    && let Some(sprite) = Sprite::new(quad, Outline::Square)
                {
                    sprite.pixels(brush.window, |pixel, _, coverage| {
                        canvas.blend(pixel, COLOR.extend(alpha * coverage), &brush)
                    });
                }
            }
        }
    }
}
