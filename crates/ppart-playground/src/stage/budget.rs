//! Bounds the GPU's work in a frame. The page is painted by the same GPU, so a frame of many seconds would freeze it.
//!
//! Work is counted in pixels of a plain sprite, and errs on the high side: nothing is taken to be hidden or off to one side.

use std::ops::Add;

use ppart::{
    Frame, SizeUnit,
    glam::{Vec2, Vec3},
};

use super::{camera::Camera, limits::paint_operations};

/// The work in one frame, on a GPU and on a driver that draws with the CPU.
const HARDWARE_BUDGET: f32 = 1.5e8;
const SOFTWARE_BUDGET: f32 = 6e6;

const VERTEX: f32 = 50.0;
const DRAW_CALL: f32 = 20_000.0;
/// A trail's pixel measures its distance to each segment.
const TRAIL_PIXEL: f32 = 4.0;
/// This many operations of a `paint` are as much work as a plain pixel.
const OPERATIONS_A_PIXEL: f32 = 200.0;

/// The picture's sides are halved up to this many times before any particle is left out.
const MAX_HALVINGS: u8 = 2;
/// A finer picture is taken up again only when it needs less than this share of the budget, so that the two do not alternate.
const HYSTERESIS: f32 = 0.7;

#[derive(Clone, Copy, Default)]
struct Work {
    /// The part that shrinks with the picture.
    pixels: f32,
    geometry: f32,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { pixels: self.pixels + other.pixels, geometry: self.geometry + other.geometry }
    }
}

impl Work {
    fn after(self, halvings: u8) -> f32 {
        self.pixels / 4_f32.powi(halvings.into()) + self.geometry
    }
}

pub struct Budget {
    most: f32,
    left: f32,
    halvings: u8,
}

impl Budget {
    pub fn new(is_software: bool) -> Self {
        Self { most: if is_software { SOFTWARE_BUDGET } else { HARDWARE_BUDGET }, left: 0.0, halvings: 0 }
    }

    /// Starts a picture of these frames, and returns how many times to halve its sides.
    pub fn plan<'a>(&mut self, frames: impl Iterator<Item = Frame<'a>>, meter: &Meter<'_>) -> u8 {
        let work = frames.flat_map(|frame| meter.particles(frame)).fold(Work::default(), Work::add);
        let fits = |&halvings: &u8| {
            work.after(halvings) <= self.most * if halvings < self.halvings { HYSTERESIS } else { 1.0 }
        };
        // Halving does not help where the vertices are what is too much.
        let helps = |halvings: u8| work.after(halvings) - work.geometry > self.most / 4.0;
        self.halvings =
            (0..MAX_HALVINGS).find(|halvings| fits(halvings) || !helps(*halvings)).unwrap_or(MAX_HALVINGS);
        self.left = self.most;
        self.halvings
    }

    /// Pays for as many of a frame's particles as it can, from the first on, and returns how many that is.
    pub fn spend(&mut self, frame: Frame<'_>, meter: &Meter<'_>) -> usize {
        let paid = meter.particles(frame).take_while(|work| {
            let rest = self.left - work.after(self.halvings);
            if rest >= 0.0 {
                self.left = rest;
            }
            rest >= 0.0
        });
        paid.count()
    }
}

/// Measures particles as one camera sees them.
pub struct Meter<'a> {
    pub camera: &'a Camera,
    /// The picture's pixels for each CSS pixel, before any halving.
    pub pixel_ratio: f32,
}

impl Meter<'_> {
    /// The work of each particle in turn. The first also pays for the draw calls.
    fn particles(&self, frame: Frame<'_>) -> impl Iterator<Item = Work> {
        let look = frame.style.look;
        let shading = 1.0
            + f32::from(look.lit)
            + f32::from(!look.images.is_empty())
            + paint_operations(look) as f32 / OPERATIONS_A_PIXEL;
        // A core is a second quad, and a mesh has a back.
        let layers = if look.core.is_some() || look.mesh.is_some() { 2.0 } else { 1.0 };
        let vertices =
            look.mesh.as_ref().map_or(4, |mesh| mesh.vertices().len()) + 6 * frame.style.trail_points;
        (0..frame.instances.len()).map(move |index| {
            let (body, trail) = self.areas(&frame, index);
            Work {
                pixels: (body * layers * shading + trail * TRAIL_PIXEL) * self.pixel_ratio.powi(2),
                geometry: vertices as f32 * VERTEX + if index == 0 { DRAW_CALL } else { 0.0 },
            }
        })
    }

    /// The most CSS pixels that a particle's body and its trail cover.
    fn areas(&self, frame: &Frame<'_>, index: usize) -> (f32, f32) {
        let (style, instance) = (&frame.style, &frame.instances[index]);
        let (look, position) = (style.look, Vec3::from(instance.position));
        let unit = match look.size_unit {
            SizeUnit::World => 1.0,
            _ => self.camera.pixel_scale() / self.camera.zoom_at(self.camera.depth(position)),
        };
        let mut size = Vec2::new(instance.width, instance.height).abs() * unit;
        if look.ribbon {
            let is_joined = index > 0 && frame.channels.along.get(index).is_some_and(|&along| along > 0.0);
            let before = &frame.instances[index - usize::from(is_joined)];
            let (before, width) = (Vec3::from(before.position), size.x.max(before.width.abs() * unit));
            // At a sharp joint a ribbon is up to twice as wide, and it can twist between two points.
            let quad = Vec2::new(position.distance(before) + width / 4.0, 2.0 * width);
            return (self.area_between(quad, [before, position], width), 0.0);
        }
        let mut trail = 0.0;
        let mut from = position;
        for to in frame.trail(index).iter().copied().map(Vec3::from) {
            // A segment's quad is widened for its curve, by up to half its length.
            let (length, width) = (from.distance(to), size.min_element());
            trail += self.area_between(Vec2::new(length, length / 2.0) + width, [from, to], width);
            from = to;
        }
        if look.extras.axes > 0 {
            let lengths = Vec3::from(frame.extras(index).axes.map(Vec3::length)) * unit;
            size = match &look.mesh {
                Some(mesh) => Vec2::splat(2.0 * (lengths * mesh.reach()).length()),
                None => lengths.truncate(),
            };
        }
        size *= style.core_factor();
        // A quad that lies in the world can reach towards the camera.
        let reach = size.length() * (0.5 + Vec2::from(look.anchor).distance(Vec2::splat(0.5)));
        let lean = if look.is_oriented() || look.align == ppart::Align::Upright { reach } else { 0.0 };
        let depth = self.camera.depth(position);
        (self.area(size, depth - lean, depth + lean), trail)
    }

    /// The [`area`](Self::area) of a rectangle that stays within `reach` of the line between two points.
    fn area_between(&self, size: Vec2, ends: [Vec3; 2], reach: f32) -> f32 {
        let depths = Vec2::from(ends.map(|end| self.camera.depth(end)));
        self.area(size, depths.min_element() - reach, depths.max_element() + reach)
    }

    /// The area on the screen of a rectangle in the world that lies between two depths. It is never more than the view's.
    fn area(&self, size: Vec2, nearest: f32, furthest: f32) -> f32 {
        if furthest < 0.0 && !self.camera.is_flat {
            return 0.0;
        }
        // Edges are smoothed over a pixel on each side. `f32::min` also turns a NaN into the whole view.
        let [width, height] = (size * self.camera.zoom_at(nearest) + 2.0).to_array();
        let diagonal = self.camera.size.length();
        (width.min(diagonal) * height.min(diagonal)).min(self.camera.size.element_product())
    }
}
