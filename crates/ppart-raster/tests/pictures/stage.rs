//! A picture of 64 by 64 pixels with the world's origin in its middle, where in 2D a unit is a pixel.

use ppart::{Align, Bounds, Dimension, Frame, Instance, Look, Style, glam::Vec3};
use ppart_raster::{Camera, Framing, Painter, Picture, RasterError};

pub const SIDE: u32 = 64;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

pub fn look(edit: impl FnOnce(&mut Look)) -> Look {
    let mut look = Look::default();
    edit(&mut look);
    look
}

/// A white, upright sprite at the origin.
pub fn sprite(width: f32, height: f32) -> Instance {
    Instance { width, height, color: [255; 4], ..Instance::default() }
}

pub fn frame<'a>(look: &'a Look, dimension: Dimension, instances: &'a [Instance]) -> Frame<'a> {
    Frame::new(Style::new(look, dimension), instances)
}

/// Gives a frame what an emitter would.
pub trait With<'a> {
    /// The points are shared out evenly among the instances.
    fn with_trails(self, points: &'a [[f32; 3]]) -> Self;
    /// They count only where the look aligns to them in 3D.
    fn with_velocities(self, velocities: &'a [[f32; 3]]) -> Self;
    fn with_clip(self, corners: Option<[[f32; 3]; 2]>) -> Self;
    fn with_mirror(self, mirrored: bool) -> Self;
    fn with_points(self, points: bool) -> Self;
}

impl<'a> With<'a> for Frame<'a> {
    fn with_trails(mut self, points: &'a [[f32; 3]]) -> Self {
        self.channels.trails = points;
        self.style.trail_points = points.len() / self.instances.len().max(1);
        self
    }

    fn with_velocities(mut self, velocities: &'a [[f32; 3]]) -> Self {
        self.channels.velocities = velocities;
        self.style.has_velocity =
            self.style.look.align == Align::Velocity && self.style.dimension == Dimension::Three;
        self
    }

    fn with_clip(mut self, corners: Option<[[f32; 3]; 2]>) -> Self {
        self.style.clip = corners.map(|[min, max]| Bounds { min: min.into(), max: max.into() });
        self
    }

    fn with_mirror(mut self, mirrored: bool) -> Self {
        self.style.mirrored = mirrored;
        self
    }

    fn with_points(mut self, points: bool) -> Self {
        self.style.points = points;
        self
    }
}

pub fn flat<'a>(look: &'a Look, instances: &'a [Instance]) -> Frame<'a> {
    frame(look, Dimension::Two, instances)
}

pub fn deep<'a>(look: &'a Look, instances: &'a [Instance]) -> Frame<'a> {
    frame(look, Dimension::Three, instances)
}

pub fn camera(dimension: Dimension) -> Camera {
    let mut framing = Framing::new(dimension);
    let clip = Some([[-32.0; 3], [32.0; 3]]);
    framing.see(&frame(&Look::default(), dimension, &[]).with_clip(clip));
    framing.camera(SIDE, SIDE)
}

pub fn paint_on(background: [u8; 3], layers: &[Frame]) -> Result<Picture, RasterError> {
    let dimension = layers[0].style.dimension;
    let painter = Painter::new(camera(dimension), Vec3::ZERO, layers.iter().map(|layer| layer.style.look))?;
    painter.without_grid().with_background(background).paint(layers)
}

pub fn paint(layer: Frame) -> Picture {
    paint_on(BLACK, &[layer]).unwrap()
}

/// The pixel whose bottom left corner is `x` to the right of the picture's middle and `y` above it.
pub fn at(picture: &Picture, x: i32, y: i32) -> [u8; 3] {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    picture.pixels()[((height / 2 - 1 - y) * width + width / 2 + x) as usize]
}

/// The left, bottom, right and top edges of all that is not black, measured as [`at`] does.
pub fn extent(picture: &Picture) -> Option<[i32; 4]> {
    let (right, top) = (picture.width() as i32 / 2, picture.height() as i32 / 2);
    (-right..right)
        .flat_map(|x| (-top..top).map(move |y| (x, y)))
        .filter(|&(x, y)| at(picture, x, y) != BLACK)
        .map(|(x, y)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// How many full pixels the red of a picture adds up to.
pub fn area(picture: &Picture) -> f64 {
    picture.pixels().iter().map(|pixel| f64::from(pixel[0]) / 255.0).sum()
}

#[track_caller]
pub fn assert_near(found: [u8; 3], wanted: [u8; 3], tolerance: u8) {
    assert!(found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance), "{found:?} is not {wanted:?}");
}
