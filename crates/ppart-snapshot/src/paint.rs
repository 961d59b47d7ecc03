//! Sums up a particle's `paint` as one colour.

use std::sync::Arc;

use ppart_ir::{Paint, Register};
use ppart_vm::PaintProgram;

/// How many points of a particle are painted.
pub const POINTS: u16 = 233;

/// The points are a Fibonacci lattice, in which no two share a row or a column. Each is this many rows above the last.
const STRIDE: u16 = 144;

pub struct PaintProbe {
    program: PaintProgram,
    registers: Vec<Register>,
}

impl PaintProbe {
    pub fn new(paint: &Arc<Paint>) -> Self {
        Self { program: PaintProgram::new(paint), registers: Vec::new() }
    }

    /// That of a particle which hands these numbers on. Its red, green and blue are premultiplied, so what is clear counts for nothing.
    pub fn mean_color(&mut self, handed: &[f32]) -> [f64; 4] {
        let points = (0..POINTS).map(|point| {
            let uv =
                [point, point * STRIDE % POINTS].map(|place| (f32::from(place) + 0.5) / f32::from(POINTS));
            (uv, handed.iter().copied())
        });
        let mut sum = [0.0; 4];
        for [r, g, b, a] in
            self.program.run(&mut self.registers, points, |_, image, place| test_card(image, place))
        {
            let a = a.min(1.0);
            std::iter::zip(&mut sum, [r * a, g * a, b * a, a])
                .for_each(|(sum, part)| *sum += f64::from(part));
        }
        sum.map(|part| part / f64::from(POINTS))
    }
}

/// What stands in for each image. The real ones have checksums of their own, and decoders may differ between machines and releases.
///
/// It is continuous and repeats, so a small change of place is a small change of colour.
fn test_card(image: usize, place: [f32; 2]) -> [f32; 4] {
    let [across, up] = place.map(|part| {
        let part = part.clamp(-1e6, 1e6) + 0.25;
        (2.0 * (part - part.floor()) - 1.0).abs()
    });
    [across, up, across * up / (image + 1) as f32, (across + up) / 2.0]
}
