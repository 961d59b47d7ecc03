//! The output of the simulation: what renderers and culling read.

mod buffer;
mod channels;
mod extras;
mod instance;
mod order;
mod style;

use glam::{Vec3, Vec4};
use ppart_asset::{Bounds, SizeUnit};

pub(crate) use self::buffer::{Blank, OwnBuffer, Unsorted, is_finite, try_reserve_total};
pub use self::{
    buffer::InstanceBuffer,
    channels::Channels,
    extras::ParticleExtras,
    instance::{Handle, Instance, Particle},
    order::in_draw_order,
    style::Style,
};

/// One emitter's particles at one time, with all that it takes to draw them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// In the order to draw them in. A negative width or height flips the sprite about its anchor.
    pub instances: &'a [Instance],
    /// What the look needs beside each instance.
    pub channels: Channels<'a>,
    /// How to draw them.
    pub style: Style<'a>,
}

/// A loose bound on what a frame covers, for culling against any camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// A box in world space.
    pub bounds: Bounds,
    /// How many pixels sprites may reach past it. It is 0 if they are sized in world units.
    pub pixels: f32,
}

impl Extent {
    /// A box, and how many pixels sprites may reach past it.
    pub fn new(bounds: Bounds, pixels: f32) -> Self {
        Self { bounds, pixels }
    }

    /// The extent of two frames together.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.bounds.union(other.bounds), self.pixels.max(other.pixels))
    }
}

impl<'a> Frame<'a> {
    /// A frame with empty channels.
    pub fn new(style: Style<'a>, instances: &'a [Instance]) -> Self {
        Self { instances, channels: Channels::default(), style }
    }

    /// This frame with its emitter's range of an [`InstanceBuffer`] as its instances.
    #[must_use]
    pub fn with_instances(self, instances: &'a [Instance]) -> Self {
        Self { instances, ..self }
    }

    /// The trail of the instance at `index`, which is empty if it has none.
    pub fn trail(&self, index: usize) -> &'a [[f32; 3]] {
        let points = self.style.trail_points;
        self.channels.trails.get(index * points..(index + 1) * points).unwrap_or_default()
    }

    /// The box around an instance's position and its trail's points, if it has a trail.
    pub(crate) fn trail_bounds(&self, index: usize) -> Option<Bounds> {
        let point = |&point: &[f32; 3]| Bounds::new(point.into(), point.into());
        let trail = Some(self.trail(index)).filter(|trail| !trail.is_empty())?;
        Some(trail.iter().map(point).fold(point(&self.instances[index].position), Bounds::union))
    }

    /// The box that holds every instance with its size and its trail, unless there are none.
    ///
    /// `world_per_pixel` turns sizes in pixels into the units of positions. It is 1 for an unzoomed 2D camera, and it
    /// is not read for `size_unit = world`.
    pub fn bounds(&self, world_per_pixel: f32) -> Option<Bounds> {
        let cover = |(index, instance)| {
            self.style.cover(instance, self.extras(index).axes, self.trail_bounds(index), world_per_pixel)
        };
        self.instances.iter().enumerate().map(cover).reduce(Bounds::union)
    }

    /// What the instances cover at most, unless there are none. It takes every sprite to be as large as the largest, so
    /// it is looser than [`bounds`](Self::bounds), and several times as quick.
    pub fn extent(&self) -> Option<Extent> {
        // The fourth lane has the width.
        let (mut low, mut high, mut tallest) = (Vec4::INFINITY, Vec4::NEG_INFINITY, 0.0);
        for instance in self.instances {
            let (lanes, height) =
                (Vec3::from(instance.position).extend(instance.width), instance.height.abs());
            low = low.min(lanes);
            high = high.max(lanes);
            tallest = if height > tallest { height } else { tallest };
        }
        let (mut min, mut max) = (low.truncate(), high.truncate());
        for &point in self.channels.trails {
            min = min.min(point.into());
            max = max.max(point.into());
        }
        let mut reach = self.style.far_corner().length() * high.w.max(-low.w).max(tallest);
        if self.style.look.is_oriented() {
            reach = reach.max(self.longest_axes().dot(self.style.far_share()));
        }
        let (margin, pixels) =
            if self.style.look.size_unit == SizeUnit::World { (reach, 0.0) } else { (0.0, reach) };
        (!self.instances.is_empty()).then(|| Extent::new(Bounds::new(min - margin, max + margin), pixels))
    }

    /// The greatest length of each of the instances' axes.
    fn longest_axes(&self) -> Vec3 {
        let (layout, mut squares) = (self.style.look.extras, [0.0; 3]);
        for own in self.channels.extras.chunks_exact(layout.stride()) {
            for (most, &axis) in squares.iter_mut().zip(own.as_chunks().0).take(layout.axes.into()) {
                *most = Vec3::from_array(axis).length_squared().max(*most);
            }
        }
        squares.map(f32::sqrt).into()
    }
}

#[cfg(test)]
mod tests {
    use ppart_asset::{Dimension, Look};

    use super::*;

    const SPRITE: Instance = Instance {
        position: [10.0, 0.0, 0.0],
        width: 4.0,
        height: 2.0,
        rotation: 0.0,
        color: [255; 4],
        frame: 0,
    };

    fn flat(min: [f32; 2], max: [f32; 2]) -> Option<Bounds> {
        Some(Bounds::new(Vec3::new(min[0], min[1], 0.0), Vec3::new(max[0], max[1], 0.0)))
    }

    #[test]
    fn bounds_follow_the_anchor_the_mirror_the_core_and_the_trail() {
        let mut look = Look::default();
        look.anchor = [0.0, 0.5];
        let mut frame = Frame::new(Style::new(&look, Dimension::Two), &[SPRITE]);
        assert_eq!(frame.bounds(1.0), flat([10.0, -1.0], [14.0, 1.0]));
        frame.style.mirrored = true;
        assert_eq!(frame.bounds(0.5), flat([8.0, -0.5], [10.0, 0.5]));

        let mut cored = look.clone();
        cored.core = Some([1.0; 4]);
        cored.core_scale = 2.0;
        let mut frame =
            Frame::new(Style { trail_points: 1, ..Style::new(&cored, Dimension::Two) }, &[SPRITE]);
        assert_eq!(frame.bounds(1.0), flat([8.0, -2.0], [16.0, 2.0]));
        frame.channels.trails = &[[0.0; 3]];
        assert_eq!(frame.bounds(1.0), flat([-4.0, -4.0], [16.0, 4.0]));
    }

    #[test]
    fn the_extent_holds_the_bounds_at_any_angle() {
        let mut look = Look::default();
        look.anchor = [1.0, -0.5];
        for step in 0..16 {
            let sprites = [Instance { rotation: step as f32 * 0.4, ..SPRITE }];
            let frame = Frame::new(Style::new(&look, Dimension::Two), &sprites);
            let (Extent { bounds, pixels }, exact) = (frame.extent().unwrap(), frame.bounds(1.0).unwrap());
            assert!(
                (bounds.min - pixels).cmple(exact.min).all() && (bounds.max + pixels).cmpge(exact.max).all()
            );
        }
        assert_eq!(Frame::new(Style::new(&look, Dimension::Two), &[]).extent(), None);
    }
}
