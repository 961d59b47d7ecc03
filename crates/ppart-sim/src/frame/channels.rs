//! What some looks need for each particle, beside its instance.

/// A frame's further values for each instance, in the same order. A channel that the look does not need is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Channels<'a> {
    /// Each instance's velocity in world space, if [`Style::has_velocity`](super::Style::has_velocity). The sprite's top
    /// points along it as the camera sees it, and the instance's rotation adds to that.
    pub velocities: &'a [[f32; 3]],
    /// Where each instance has been, in world space: [`Style::trail_points`](super::Style::trail_points) for each in
    /// turn, evenly spaced in time, from lately to longest ago.
    pub trails: &'a [[f32; 3]],
    /// The numbers that the look's `extras` describe, for each instance in turn. [`Frame::extras`](super::Frame::extras) reads them.
    pub extras: &'a [f32],
    /// How far along its strip each point of a ribbon is, from 0 at the oldest to 1 at the youngest. A strip's points follow one
    /// another, and each but the one at 0 is joined to the one before.
    pub along: &'a [f32],
}
