//! What a particle carries from one tick to the next, and the other facts that the simulation needs of a program.

use crate::{Axis, Value};

/// What a carried value is for. The simulation reads or edits those that it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The integrated position, in the emitter's frame.
    Position(Axis),
    /// The integrated velocity.
    Motion(Axis),
    /// How fast the last tick moved it, where that is not the velocity.
    Stride(Axis),
    /// Seconds hidden before age 0.
    Delay,
    /// 0, or what the last tick decided: [`Role::KILLED`] or [`Role::RECYCLED`].
    Fate,
    /// 0 in free flight, [`Role::STRUCK`] in the tick that it meets a collider, and more while it rests there.
    Contact,
    /// The lifetime without any delay, where a game may edit it or there is a delay.
    Lifetime,
    /// A game's width, or NaN for the profile's.
    Width,
    /// The same for the height.
    Height,
    /// The same for the sprite's angle.
    Rotation,
    /// The same for its cell.
    Frame,
    /// A game's factor on this part of the colour.
    Tint(u8),
    /// Only the program itself reads it.
    Private,
}

impl Role {
    /// The roles that hold a game's choice in place of the profile's.
    pub const OVERRIDES: [Self; 4] = [Self::Width, Self::Height, Self::Rotation, Self::Frame];

    /// A value of [`Role::Fate`].
    pub const KILLED: f32 = 1.0;
    /// A value of [`Role::Fate`].
    pub const RECYCLED: f32 = 2.0;
    /// A value of [`Role::Contact`].
    pub const STRUCK: f32 = 1.0;
}

/// An `f32` that each particle stores, and that a tick may replace.
///
/// A tick has two halves. The first moves the particle, and the second judges where that has put it. In both, the
/// particle's age is the one that it has at the end of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    /// What it is for.
    pub role: Role,
    /// What it is at birth.
    pub first: Value,
    /// What the first half makes it.
    pub moved: Option<Value>,
    /// What the second half makes it.
    pub judged: Option<Value>,
}

impl Carried {
    /// One that no tick changes.
    pub fn fixed(role: Role, first: Value) -> Self {
        Self { role, first, moved: None, judged: None }
    }

    /// Each of its values, to follow a graph that is being rebuilt.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        [&mut self.first].into_iter().chain(&mut self.moved).chain(&mut self.judged)
    }
}

/// Bounds on a program's times, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// No particle expires younger.
    pub lifetime_min: f32,
    /// No particle gets older. It is infinite where some live for ever.
    pub lifetime_max: f32,
    /// No particle waits longer to appear.
    pub delay_max: f32,
    /// Ticks a second, for a program that has any.
    pub tick_rate: f32,
    /// Ticks from one point of a trail to the next.
    pub trail_ticks: u32,
    /// How many points a trail has.
    pub trail_points: usize,
    /// Whether a particle can be born again.
    pub recycles: bool,
}

impl Timing {
    /// The most points in a trail.
    pub const MAX_TRAIL_POINTS: usize = 7;

    /// The lifetime that prewarming and the one-shot budget go by: the longest, or a second where there is none.
    pub fn span(&self) -> f32 {
        if self.lifetime_max.is_finite() { self.lifetime_max } else { 1.0 }
    }
}
