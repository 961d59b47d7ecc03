//! Turns a layer into the sprites, trails and triangles that draw it.

use ppart::{
    Blend, Outline,
    glam::{DVec2, Vec2, Vec3},
};

use crate::{
    Camera,
    geometry::{Bounds, Quad},
    layer::Layer,
    material::{Fragment, Ink, Material, Shader},
    sprite::Sprite,
    surface::{self, Triangle},
    trail::{Mask, Trail},
};

/// One thing that is drawn for each particle of a layer.
#[derive(Clone, Copy)]
pub enum Part {
    Trail,
    Body,
    Core([f32; 4]),
}

pub enum Mark<'a> {
    /// `middle` is in the world, and `flip` is -1 on each axis where the sprite is reversed.
    Sprite {
        sprite: Sprite,
        middle: Vec3,
        flip: Vec2,
        ink: &'a Ink,
    },
    Trail(Trail<'a>, &'a Ink),
    Triangle(&'a Triangle<'a>, Outline),
}

impl Mark<'_> {
    /// The work of painting it, in plain pixels.
    pub fn cost(&self, window: Bounds) -> f64 {
        match self {
            Self::Sprite { sprite, .. } => sprite.cost(window),
            Self::Trail(trail, _) => trail.cost(window),
            Self::Triangle(triangle, _) => triangle.cost(window),
        }
    }

    pub fn paint(&self, camera: &Camera, shader: &mut Shader<'_>, mask: &mut Mask) {
        let window = shader.material.brush.window;
        match *self {
            Self::Sprite { ref sprite, middle, flip, ink } => {
                let Quad { axis, half_size, .. } = sprite.quad;
                let [right, down] = [axis, axis.perp()].map(|axis| camera.view.unflatten(axis));
                let step = half_size.recip().as_vec2();
                sprite.pixels(window, |pixel, local, coverage| {
                    let unit = local.as_vec2() * step;
                    let fragment = Fragment {
                        uv: (unit * flip * Vec2::new(0.5, -0.5) + 0.5)
                            .clamp(Vec2::ZERO, Vec2::splat(Fragment::LAST_UV)),
                        footprint: step / 2.0,
                        bulge: right * unit.x + down * unit.y,
                        ..Fragment::plain(pixel, coverage, middle)
                    };
                    shader.push(fragment, ink);
                });
            }
            Self::Trail(ref trail, ink) => trail.pixels(window, mask, |pixel, coverage, point| {
                shader.push(Fragment::plain(pixel, coverage, point), ink)
            }),
            Self::Triangle(triangle, shape) => triangle.paint(shape, shader),
        }
    }
}

impl Part {
    /// The parts of a layer from the bottom up, each with its material.
    pub fn all<'a>(
        layer: &Layer,
        body: Material<'a>,
    ) -> impl Iterator<Item = (Self, Material<'a>)> + use<'a> {
        let (look, is_points) = (layer.style.look, layer.style.points);
        // A trail has to fade.
        let trail = body.plain(if look.blend == Blend::Opaque { Blend::Alpha } else { look.blend });
        let core = Material { is_lit: false, ..body.plain(Blend::Alpha) };
        let parts = [
            (!is_points && !layer.channels.trails.is_empty()).then_some((Self::Trail, trail)),
            Some((Self::Body, if is_points { body.plain(look.blend) } else { body })),
            look.core.filter(|_| !is_points).map(|color| (Self::Core(color), core)),
        ];
        parts.into_iter().flatten()
    }

    /// Visits its marks in order, for as long as `visit` says so. An image or a `paint` takes the place of the shape.
    pub fn marks(
        self,
        layer: &Layer,
        camera: &Camera,
        material: &Material<'_>,
        mut visit: impl FnMut(Mark<'_>) -> bool,
    ) {
        let (look, mut path) = (layer.style.look, Vec::new());
        let shape = if material.is_plain() { look.shape } else { Outline::Square };
        if look.ribbon && !layer.style.points {
            return ribbon_marks(layer, camera, shape, visit);
        }
        layer.shown().all(|(index, instance)| {
            let (ink, middle) = (Ink::of(layer, index), Vec3::from(instance.position));
            let (ink, scale) = match self {
                Self::Core(color) => (&ink.core(color), f64::from(look.core_scale.abs())),
                _ => (&ink, 1.0),
            };
            let (unit, center) = (camera.scale(look.size_unit), camera.project(middle));
            let mut visit_triangle = |triangle| visit(Mark::Triangle(&triangle, shape));
            let sprite = match (self, &look.mesh) {
                (Self::Trail, _) => {
                    path.clear();
                    path.extend(
                        [middle]
                            .into_iter()
                            .chain(layer.trail(index))
                            .map(|point| (camera.project(point), point)),
                    );
                    let radius = layer.signed_size(index).abs().min_element() * unit / 2.0;
                    return visit(Mark::Trail(Trail { path: &path, radius, shape }, ink));
                }
                _ if layer.style.points => Sprite::new(
                    Quad { center: center.floor() + 0.5, axis: DVec2::X, half_size: DVec2::splat(0.5) },
                    Outline::Square,
                ),
                (_, Some(mesh)) => {
                    return surface::mesh(layer, index, mesh, camera, ink).all(&mut visit_triangle);
                }
                _ if layer.has_axes() => {
                    return surface::card(layer, index, scale, camera, ink).all(&mut visit_triangle);
                }
                _ => {
                    let quad = layer.quad(index, &camera.view);
                    Sprite::new(
                        Quad {
                            center: center + quad.center * unit,
                            half_size: quad.half_size * unit * scale,
                            ..quad
                        },
                        shape,
                    )
                }
            };
            sprite.is_none_or(|sprite| {
                visit(Mark::Sprite { sprite, middle, flip: layer.signed_size(index).signum().as_vec2(), ink })
            })
        });
    }
}

/// A point that is clear or has no width still shapes the ribbon, and one that is clipped away is clear.
fn ribbon_marks(layer: &Layer, camera: &Camera, shape: Outline, mut visit: impl FnMut(Mark<'_>) -> bool) {
    let ink = |index: usize| {
        let mut ink = Ink::of(layer, index);
        ink.color.w *= f32::from(!layer.leaves_out(layer.instances[index].position.into()));
        ink
    };
    (0..layer.instances.len()).filter(|&index| layer.is_joined(index)).all(|index| {
        let inks = [index - 1, index].map(ink);
        surface::ribbon(layer, index, camera, inks.each_ref())
            .all(|triangle| visit(Mark::Triangle(&triangle, shape)))
    });
}
