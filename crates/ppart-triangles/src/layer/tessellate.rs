//! Draws `paint` without a shader: each triangle is cut into small ones, and the paint is worked out at their corners.

use std::ops::Range;

use glam::{FloatExt, Vec2, Vec3A, Vec4};
use ppart_ir::{BLOCK, Register};

use super::{Layer, pass::Corner};
use crate::{
    color::{brightest, held_to, to_linear},
    paint::Painting,
};

/// How far apart the corners of the small triangles should be on the screen, in pixels.
const SPACING: f32 = 2.0;

/// About the most small triangles for one emitter. That bounds its cost however near it is.
const BUDGET: usize = 32_768;

/// The most that a quad's `uv` gets to. At 1, an image that repeats would show its other edge.
const LAST_UV: f32 = 0.99999;

/// The small triangles of one large one, and the memory to paint them in.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    /// The parts that each side was cut into.
    cuts: usize,
    registers: Vec<Register>,
}

/// Cuts up and paints the triangles of one layer.
#[derive(Clone, Copy)]
pub(super) struct Tessellator<'a> {
    layer: &'a Layer<'a>,
    painting: Painting<'a>,
    most_cuts: usize,
}

impl<'a> Tessellator<'a> {
    pub fn new(layer: &'a Layer<'a>, painting: Painting<'a>) -> Self {
        let look = layer.frame.style.look;
        let of_a_quad = match (look.lit, look.ribbon) {
            (false, _) => 2,
            (true, true) => 4,
            (true, false) => 8,
        };
        let triangles = look.mesh.as_ref().map_or(of_a_quad, |mesh| mesh.indices().len() / 3);
        let each = BUDGET / triangles.saturating_mul(layer.frame.instances.len()).max(1);
        // With fewer, a quad would have a corner in its middle and none between that and its edge.
        let least = if look.mesh.is_some() { 1 } else { 4 };
        Self { layer, painting, most_cuts: each.isqrt().max(least) }
    }

    /// How many parts to cut each side of some triangles into. They all get the same, so that no crack opens between them.
    pub fn cuts(&self, indices: &[u32], corner: impl Fn(usize) -> Corner) -> usize {
        let middling_side = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|place| corner(triangle[place] as usize).position);
            let [first, second, third] = [a.distance(b), b.distance(c), c.distance(a)];
            first.min(second).max(first.max(second).min(third)) / self.layer.camera.pixel_at(a).abs()
        };
        let pixels = indices.chunks_exact(3).map(middling_side).fold(0.0, f32::max);
        ((pixels / SPACING).ceil() as usize).max(2).min(self.most_cuts)
    }

    /// Fills `patch` with the small triangles of one that belongs to the instance at `index`.
    pub fn paint(&self, patch: &mut Patch, index: usize, triangle: [Corner; 3], cuts: usize) {
        patch.cut(triangle, cuts);
        for start in (0..patch.corners.len()).step_by(BLOCK) {
            self.paint_block(patch, index, start..patch.corners.len().min(start + BLOCK));
        }
        patch.leave_out_clear();
    }

    fn paint_block(&self, patch: &mut Patch, index: usize, block: Range<usize>) {
        let (frame, corners) = (&self.layer.frame, &mut patch.corners[block]);
        let look = frame.style.look;
        let [own, next] = [index, index + usize::from(look.ribbon)].map(|index| frame.extras(index).paint);
        let points = corners.iter().map(|corner| {
            let uv = if look.mesh.is_some() {
                corner.uv
            } else {
                corner.uv.clamp(Vec2::ZERO, Vec2::splat(LAST_UV))
            };
            (uv.to_array(), own.iter().zip(next).map(|(&own, &next)| own.lerp(next, corner.onward)))
        });
        let sample = |_, image, uv: [f32; 2]| self.painting.sample(image, uv.into()).to_array();
        let mut colors = [[0.0; 4]; BLOCK];
        for (slot, color) in
            colors.iter_mut().zip(self.painting.program.run(&mut patch.registers, points, sample))
        {
            *slot = color;
        }
        for (corner, [red, green, blue, alpha]) in corners.iter_mut().zip(colors) {
            let paint = held_to(Vec3A::new(red, green, blue), brightest(look.blend));
            let paint = if self.layer.images.is_linear() { paint.map(to_linear) } else { paint };
            corner.color *= paint.extend(1.0) * alpha.min(1.0 / corner.color.w);
        }
    }
}

impl Patch {
    /// Lays out corners in rows from the side between a triangle's first two corners to its third. Each row is one shorter.
    fn cut(&mut self, triangle: [Corner; 3], cuts: usize) {
        self.cuts = cuts;
        self.corners.clear();
        for row in 0..=cuts {
            self.corners.extend((0..=cuts - row).map(|column| {
                let weights = [cuts - row - column, column, row].map(|weight| weight as f32 / cuts as f32);
                let [a, b, c] = triangle;
                Corner {
                    position: a.position * weights[0] + b.position * weights[1] + c.position * weights[2],
                    uv: a.uv * weights[0] + b.uv * weights[1] + c.uv * weights[2],
                    color: a.color * weights[0] + b.color * weights[1] + c.color * weights[2],
                    onward: a.onward * weights[0] + b.onward * weights[1] + c.onward * weights[2],
                }
            }));
        }
    }

    /// Lists the triangles between the rows, but for those that would show nothing.
    fn leave_out_clear(&mut self) {
        self.indices.clear();
        let mut start = 0;
        for length in (2..=self.cuts as u32 + 1).rev() {
            for below in start..start + length - 1 {
                let above = below + length;
                let has_second = below + 2 < start + length;
                for triangle in [[below, below + 1, above], [above, below + 1, above + 1]]
                    .iter()
                    .take(1 + usize::from(has_second))
                {
                    if triangle.iter().any(|&corner| self.corners[corner as usize].color != Vec4::ZERO) {
                        self.indices.extend(triangle);
                    }
                }
            }
            start += length;
        }
    }
}
