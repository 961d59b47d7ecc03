//! The room that one particle takes.

use ppart::{
    Dimension, Outline, SizeUnit,
    glam::{DVec2, DVec3, Vec2},
};

use crate::{camera::View, geometry::Bounds, layer::Layer};

/// A particle as the camera sees it, before there is a zoom.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub position: DVec2,
    /// The part of the flattened world that it and its trail cover.
    pub world: Bounds,
    /// How many pixels it reaches beyond that. In 2D there are none, as pixels are units of the world there.
    pub pixels: Bounds,
    /// Its longer side if it is sized in pixels, and otherwise 0.
    pub pixel_size: f64,
}

impl Footprint {
    /// Returns `None` for a particle that is clipped away.
    pub fn new(layer: &Layer, index: usize, view: &View) -> Option<Self> {
        let nothing = Bounds::point(DVec2::ZERO);
        let position = view.flatten(layer.instances[index].position);
        let path = layer.trail(index).map(|point| Bounds::point(view.flatten(point)));
        let path = path.fold(Bounds::point(position), Bounds::union);
        let sprite =
            if layer.style.points { nothing } else { sprite_bounds(layer, index, view)?.union(nothing) };

        let in_pixels = layer.style.look.size_unit != SizeUnit::World;
        let pixel_size = if in_pixels { sprite.size().max_element() } else { 0.0 };
        if in_pixels && layer.style.dimension == Dimension::Three {
            return Some(Self { position, world: path, pixels: sprite, pixel_size });
        }
        let world = path.swept(sprite);
        let world = layer.scissor().map_or(world, |scissor| scissor.intersection(world));
        (!world.is_empty()).then(|| Self {
            position: position.clamp(world.min, world.max),
            world,
            pixels: nothing,
            pixel_size,
        })
    }

    /// Makes room only for its position.
    pub fn ignore_size(&mut self) {
        (self.world, self.pixels) = (Bounds::point(self.position), Bounds::point(DVec2::ZERO));
        self.pixel_size = 0.0;
    }
}

/// What a sprite and its core cover, relative to the particle's position.
fn sprite_bounds(layer: &Layer, index: usize, view: &View) -> Option<Bounds> {
    let look = layer.style.look;
    if layer.has_axes() {
        return turned_bounds(layer, index, view);
    }
    let mut quad = layer.quad(index, view);
    quad.half_size *= f64::from(layer.style.core_factor());
    let bounds = if look.shape == Outline::Square || !look.frames.is_empty() || look.paint.is_some() {
        quad.bounds()
    } else {
        let reach = [quad.axis, quad.axis.perp()].map(|axis| (axis * quad.half_size).length());
        Bounds::around(quad.center, reach.into())
    };
    (bounds.min.is_finite() && bounds.max.is_finite()).then_some(bounds)
}

/// The same for a mesh, or a quad that does not face the camera.
fn turned_bounds(layer: &Layer, index: usize, view: &View) -> Option<Bounds> {
    let (look, axes) = (layer.style.look, layer.axes(index, view));
    let half = look
        .mesh
        .as_ref()
        .map_or(DVec3::splat(f64::from(layer.style.core_factor()) / 2.0), |mesh| mesh.reach().as_dvec3());
    let reach = (0..3).map(|axis| view.flatten_precise(axes.col(axis) * half[axis]).abs()).sum();
    let bounds = Bounds::around(
        view.flatten_precise(axes * (0.5 - Vec2::from(look.anchor)).as_dvec2().extend(0.0)),
        reach,
    );
    (bounds.min.is_finite() && bounds.max.is_finite()).then_some(bounds)
}
