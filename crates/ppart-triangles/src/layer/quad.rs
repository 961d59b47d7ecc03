//! Particles that are one flat rectangle: sprites, oriented quads, cores and points.

use glam::{Vec2, Vec3A, Vec4};
use ppart_asset::Align;

use super::{
    Layer, SMOKE_WRAP,
    pass::{Corner, Pass},
};
use crate::color::Ink;

/// The triangles between two rows of two corners.
pub(super) const TWO_BY_TWO: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// The triangles between three rows of three corners. They all meet at the middle one.
const THREE_BY_THREE: [u32; 24] = [4, 0, 1, 4, 1, 2, 4, 2, 5, 4, 5, 8, 4, 8, 7, 4, 7, 6, 4, 6, 3, 4, 3, 0];

#[derive(Clone, Copy)]
struct Rectangle {
    middle: Vec3A,
    /// Its bottom edge from left to right, and its left edge from bottom to top.
    edges: [Vec3A; 2],
}

impl Rectangle {
    #[inline]
    fn point(&self, uv: Vec2) -> Vec3A {
        self.middle + self.edges[0] * (uv.x - 0.5) + self.edges[1] * (uv.y - 0.5)
    }
}

impl Layer<'_> {
    /// Writes an instance's quad, or its core if given the core's colour.
    #[inline]
    pub(super) fn quad(&self, pass: &mut Pass<'_>, index: usize, core: Option<Vec4>) {
        let (look, position) = (self.frame.style.look, self.position(index));
        let (pixel, lies_in_world) =
            (self.camera.pixel_at(position), look.is_oriented() || look.align == Align::Upright);
        if pixel <= 0.0 && !lies_in_world {
            return;
        }
        let ([bottom, left], unit) = (self.edges(index, position), self.unit_at(position));
        let edges = [bottom * unit, left * unit];
        let middle = Rectangle { middle: position, edges }.point(1.0 - Vec2::from(look.anchor));
        let (ink, scale) = match core {
            Some(color) => (self.ink(index).core(color), look.core_scale.abs()),
            None => (self.ink(index), 1.0),
        };
        let least = 2.0 * pass.thinnest() * pixel.max(0.0);
        let ((bottom, across), (left, up)) =
            (at_least(edges[0] * scale, least), at_least(edges[1] * scale, least));
        let (rectangle, ink) = (Rectangle { middle, edges: [bottom, left] }, ink.faded(across * up));
        if look.lit && core.is_none() {
            self.lit_rectangle(pass, index, rectangle, ink);
        } else {
            plain_rectangle(pass, index, rectangle, ink);
        }
    }

    /// Writes an instance as one pixel.
    pub(super) fn point(&self, pass: &mut Pass<'_>, index: usize) {
        let (middle, mut ink) = (self.position(index), self.ink(index));
        let pixel = self.camera.pixel_at(middle);
        if self.frame.style.look.lit {
            ink = ink.lit(&self.camera.lighting, middle, self.facing_at(middle), SMOKE_WRAP);
        }
        if pixel > 0.0 {
            let edges = [self.camera.right, self.camera.up].map(|axis| axis * pixel);
            plain_rectangle(pass, index, Rectangle { middle, edges }, ink);
        }
    }

    /// An instance's bottom and left edge, in the look's size unit.
    #[inline(always)]
    fn edges(&self, index: usize, position: Vec3A) -> [Vec3A; 2] {
        let (style, instance) = (&self.frame.style, &self.frame.instances[index]);
        if style.look.is_oriented() {
            let [bottom, left, _] = self.frame.extras(index).axes;
            return [bottom.into(), left.into()];
        }
        let mut turn = if instance.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(instance.rotation) };
        let [right, up] = if self.is_flat() {
            [Vec3A::X, Vec3A::Y]
        } else if style.look.align == Align::Upright {
            let level = Vec3A::Y.cross(self.camera.toward_eye(position)).normalize_or(self.camera.right);
            [level * level.dot(self.camera.right).signum(), Vec3A::Y]
        } else {
            let velocity = self.frame.channels.velocities.get(index).filter(|_| style.has_velocity);
            if let Some(top) = velocity.and_then(|&velocity| self.camera.heading(position, velocity.into())) {
                turn = turn.rotate(-top.perp());
            }
            [self.camera.right, self.camera.up]
        };
        let size = style.signed_size(instance);
        [(right * turn.x + up * turn.y) * size.x, (up * turn.x - right * turn.y) * size.y]
    }

    /// It is lit as a ball, so it needs a corner in its middle as well as those round its edge.
    #[inline(never)]
    fn lit_rectangle(&self, pass: &mut Pass<'_>, index: usize, rectangle: Rectangle, ink: Ink) {
        let [right, up] = rectangle.edges.map(Vec3A::normalize_or_zero);
        let front = self.front(rectangle.middle, right.cross(up));
        let corners: [Corner; 9] = std::array::from_fn(|place| {
            let uv = Vec2::new((place % 3) as f32, (place / 3) as f32) / 2.0;
            let (position, normal) =
                (rectangle.point(uv), (right * (uv.x - 0.5) + up * (uv.y - 0.5)).normalize_or(front));
            Corner::new(
                position,
                uv,
                pass.color(ink.lit(&self.camera.lighting, position, normal, SMOKE_WRAP)),
            )
        });
        pass.piece(index, corners.len(), &THREE_BY_THREE, |place| corners[place]);
    }
}

/// An edge that is lengthened if it is shorter than `least`, and the share of that which is its own.
#[inline(always)]
fn at_least(edge: Vec3A, least: f32) -> (Vec3A, f32) {
    if edge.length_squared() < least * least {
        (edge * (least / edge.length()), edge.length() / least)
    } else {
        (edge, 1.0)
    }
}

#[inline(always)]
fn plain_rectangle(pass: &mut Pass<'_>, index: usize, rectangle: Rectangle, ink: Ink) {
    let color = pass.color(ink);
    pass.piece(index, 4, &TWO_BY_TWO, |place| {
        let uv = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE][place];
        Corner::new(rectangle.point(uv), uv, color)
    });
}
