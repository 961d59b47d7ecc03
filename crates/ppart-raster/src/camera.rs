//! Chooses a view that holds the effect.

use ppart::{
    Dimension, Instance,
    glam::{DMat3, DVec2, DVec3, Vec3},
};

/// The 3D view looks down a little and from one side, so that all three axes show.
const PITCH: f64 = 0.42;
const YAW: f64 = -0.52;

/// The share of particles at each edge that framing may leave out. A few strays should not shrink the rest to a dot.
const STRAYS: f64 = 0.002;

/// A particle with less alpha than this is too faint to make room for.
const FAINTEST: u8 = 16;

/// The most points that one frame adds to a framing.
const POINTS_A_FRAME: usize = 4096;

/// An orthographic view, in a picture whose y points down.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    view: DMat3,
    center: DVec2,
    /// Pixels for each unit of the world.
    pub(crate) zoom: f64,
    pub(crate) size: DVec2,
}

impl Camera {
    /// Where a point of the world is in the picture.
    pub(crate) fn project(&self, point: DVec3) -> DVec2 {
        self.size / 2.0 + ((self.view * point).truncate() - self.center) * DVec2::new(self.zoom, -self.zoom)
    }
}

/// Gathers where the particles go.
pub struct Framing {
    view: DMat3,
    across: Vec<f64>,
    up: Vec<f64>,
    largest: f32,
}

impl Framing {
    /// A framing that has seen nothing.
    pub fn new(dimension: Dimension) -> Self {
        let view = match dimension {
            Dimension::Two => DMat3::IDENTITY,
            Dimension::Three => DMat3::from_rotation_x(PITCH) * DMat3::from_rotation_y(YAW),
        };
        Self { view, across: Vec::new(), up: Vec::new(), largest: 0.0 }
    }

    /// Takes in one frame.
    pub fn see(&mut self, instances: &[Instance]) {
        let sampled = instances.iter().step_by(instances.len() / POINTS_A_FRAME + 1);
        for instance in sampled.filter(|instance| instance.color[3] >= FAINTEST) {
            let point = self.view * Vec3::from(instance.position).as_dvec3();
            self.across.push(point.x);
            self.up.push(point.y);
            self.largest = self.largest.max(instance.width.max(instance.height));
        }
    }

    /// Whether it has seen no particle that would show.
    pub fn is_empty(&self) -> bool {
        self.across.is_empty()
    }

    /// The view for a picture of this many pixels.
    pub fn camera(mut self, width: u32, height: u32) -> Camera {
        let size = DVec2::new(width.into(), height.into());
        let ([left, right], [bottom, top]) = (extent(&mut self.across), extent(&mut self.up));
        let room = (size * 0.9 - f64::from(self.largest)).max(size / 4.0);
        let zoom = (room / DVec2::new(right - left, top - bottom)).min_element();
        let zoom = if zoom.is_finite() { zoom } else { room.min_element() / 2.0 };
        Camera { view: self.view, center: DVec2::new(left + right, bottom + top) / 2.0, zoom, size }
    }
}

fn extent(values: &mut [f64]) -> [f64; 2] {
    values.sort_unstable_by(f64::total_cmp);
    let strays = (values.len() as f64 * STRAYS) as usize;
    match values[strays..values.len() - strays] {
        [low, .., high] => [low, high],
        [only] => [only; 2],
        [] => [0.0; 2],
    }
}
