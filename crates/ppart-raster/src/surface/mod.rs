//! Particles that are drawn as triangles: quads that lie in the world, ribbons and meshes.

mod shapes;

use std::ops::{Add, Mul, Sub};

use ppart::{
    Outline,
    glam::{DVec2, DVec3, Vec2, Vec3},
};

pub use self::shapes::{card, mesh, ribbon};
use crate::{
    Camera,
    geometry::{Bounds, centers_within, overlap},
    material::{Fragment, Ink, Shader},
    sprite::{band_coverage, coverage, thinnest},
};

/// Which edges of a surface are smoothed, and so reach a little past its outline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    All,
    /// Those along a ribbon.
    Sides,
    None,
}

/// One corner of a triangle.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    /// Where it is from the middle of its surface, and how far that reaches, in any one unit for each axis. Their ratio gives `uv`,
    /// which is not linear across a ribbon that tapers.
    pub local: DVec2,
    pub half: DVec2,
    pub normal: Vec3,
    /// The unit directions of `local` in the world, if it is lit as a ball.
    pub axes: [Vec3; 2],
    /// How far it is from the first ink to the second.
    pub share: f32,
}

pub struct Triangle<'a> {
    corners: [Vertex; 3],
    pixels: [DVec2; 3],
    /// How each corner's weight changes from pixel to pixel.
    gradients: [DVec2; 3],
    /// Twice its area.
    area: f64,
    edges: Edges,
    inks: [&'a Ink; 2],
}

impl<'a> Triangle<'a> {
    /// Returns `None` if it has no area, or is not a number.
    fn new(corners: [Vertex; 3], camera: &Camera, edges: Edges, inks: [&'a Ink; 2]) -> Option<Self> {
        let pixels @ [a, b, c] =
            corners.map(|corner| camera.place(camera.view.flatten_precise(corner.position)));
        let area = (b - a).perp_dot(c - a);
        let gradients = [c - b, a - c, b - a].map(|edge| edge.perp() / area);
        (area.is_finite() && area.abs() > 1e-12).then_some(Self {
            corners,
            pixels,
            gradients,
            area,
            edges,
            inks,
        })
    }

    fn visible(&self, window: Bounds) -> Bounds {
        self.pixels
            .map(Bounds::point)
            .into_iter()
            .fold(Bounds::NOTHING, Bounds::union)
            .intersection(window.rounded_out())
    }

    /// The work of painting it, in plain pixels.
    pub fn cost(&self, window: Bounds) -> f64 {
        let visible = self.visible(window).size();
        2.0 * (visible.element_product().min(self.area.abs() / 2.0) + visible.y) + 8.0
    }

    /// Visits each pixel whose centre is inside. A centre on an edge belongs to one of the two triangles that share it.
    fn each_pixel(&self, window: Bounds, mut visit: impl FnMut([usize; 2])) {
        let visible = self.visible(window);
        for y in centers_within(visible.min.y, visible.max.y).filter(|_| !visible.is_empty()) {
            let (middle, mut left, mut right) = (y as f64 + 0.5, f64::INFINITY, f64::NEG_INFINITY);
            for [from, to] in [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|end| self.pixels[end])) {
                // From the top, so that both triangles round alike.
                let [top, bottom] = if from.y < to.y { [from, to] } else { [to, from] };
                if top.y <= middle && middle < bottom.y {
                    let x = top.x + (bottom.x - top.x) * (middle - top.y) / (bottom.y - top.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let [first, end] = [left.max(window.min.x.floor()), right.min(window.max.x.ceil())]
                .map(|x| (x - 0.5).ceil() as usize);
            (first..end).for_each(|x| visit([x, y]));
        }
    }

    /// A value of the corners, given the weights of the second and the third.
    #[inline]
    fn mix<W: Copy, T>(&self, [second, third]: [W; 2], value: impl Fn(&Vertex) -> T) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<W, Output = T>,
    {
        let [a, b, c] = self.corners.each_ref().map(value);
        a + (b - a) * second + (c - a) * third
    }

    pub fn paint(&self, shape: Outline, shader: &mut Shader<'_>) {
        // How much of `local` a pixel spans.
        let step = DVec2::from([0, 1].map(|axis| {
            (0..3)
                .map(|corner| self.gradients[corner] * self.corners[corner].local[axis])
                .sum::<DVec2>()
                .length()
                .max(1e-30)
        }));
        self.each_pixel(shader.material.brush.window, |pixel| {
            let offset = DVec2::from(pixel.map(|part| part as f64 + 0.5)) - self.pixels[0];
            let weights = [self.gradients[1].dot(offset), self.gradients[2].dot(offset)];
            let (local, half) =
                (self.mix(weights, |corner| corner.local), self.mix(weights, |corner| corner.half));
            let (unit, covered) = self.edges.cover(shape, local / step, half / step);
            if covered > 0.0 {
                let uv = (unit / 2.0 + 0.5).as_vec2();
                let coarse = weights.map(|weight| weight as f32);
                let fragment = Fragment {
                    pixel,
                    coverage: covered as f32,
                    uv: if self.edges == Edges::None {
                        uv
                    } else {
                        uv.clamp(Vec2::ZERO, Vec2::splat(Fragment::LAST_UV))
                    },
                    footprint: (step / half / 2.0).as_vec2(),
                    position: self.mix(weights, |corner| corner.position).as_vec3(),
                    normal: self.mix(coarse, |corner| corner.normal),
                    bulge: self.mix(coarse, |corner| {
                        corner.axes[0] * unit.x as f32 + corner.axes[1] * unit.y as f32
                    }),
                };
                match self.edges {
                    Edges::Sides => shader.push(
                        fragment,
                        &self.inks[0].towards(self.inks[1], self.mix(coarse, |corner| corner.share)),
                    ),
                    _ => shader.push(fragment, self.inks[0]),
                }
            }
        });
    }
}

impl Edges {
    /// For a pixel at `local` on a surface of this half size, both in pixels: its place from -1 to 1, and its coverage.
    #[inline]
    fn cover(self, shape: Outline, local: DVec2, half: DVec2) -> (DVec2, f64) {
        let drawn = half.max(DVec2::splat(thinnest(shape)));
        match self {
            Self::All => {
                let square = overlap(local.x, -drawn.x, drawn.x) * overlap(local.y, -drawn.y, drawn.y);
                (local / drawn, coverage(shape, local, drawn).min(square) * (half / drawn).element_product())
            }
            Self::Sides => (local / drawn.with_x(half.x), band_coverage(shape, local.y, half.y)),
            Self::None => (local / half, 1.0),
        }
    }
}
