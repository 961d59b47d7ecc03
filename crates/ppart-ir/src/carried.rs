//! What a particle carries from one tick to the next, and the other facts that the simulation needs of a program.

use crate::{Axis, Value};

/// What a carried value is for. The simulation reads or edits those that it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The integrated position, in the emitter's frame.
    Position(Axis),
    /// The integrated velocity.
    Motion(Axis),
    /// How fast the position changes at the end of the last tick, where that can differ from the velocity.
    Stride(Axis),
    /// The same just before that tick's strike.
    Arrival(Axis),
    /// What gravity and an inherited velocity add to the position, in world space, where that is carried apart.
    DriftPosition(Axis),
    /// What they add to the velocity.
    DriftMotion(Axis),
    /// What they add to the stride.
    DriftStride(Axis),
    /// What they add to the arrival.
    DriftArrival(Axis),
    /// How fast the whole stride changes, for a game that edits the particle.
    Bend(Axis),
    /// 0 if the last tick went straight whatever the forces, and otherwise 1.
    Curved,
    /// The last tick's `speed_scale`.
    SpeedScale(Axis),
    /// The seconds from the last tick's strike to its end, which are infinite if it had none.
    Impact,
    /// One of the numbers that a collision event tells of that strike.
    Report,
    /// 0 until the first strike, and then more.
    Collided,
    /// The last direction that it moved in.
    Facing(Axis),
    /// One of the numbers of its trail.
    Trail,
    /// Seconds hidden before age 0.
    Delay,
    /// 0, or what the last tick decided: [`Role::KILLED`], [`Role::RECYCLED`] or [`Role::RECYCLED_NEXT`].
    Fate,
    /// 0 in free flight, [`Role::STRUCK`] in the tick that it meets a collider, and [`Role::RESTING`] while it stays there.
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
    /// Where in its emitter's frame a sub-emitter's particle was born in local space, for a game that edits it.
    Site(Axis),
    /// One of the numbers through which it meets the game's own world; see [`world`].
    World(u8),
}

/// The parts of [`Role::World`].
///
/// A tick's first half reads two planes from them, each as a normal and an offset in world space. What it gives for the first
/// [`SEGMENT`](world::SEGMENT) is never stored: it is where the particle starts and ends the tick, in world space.
pub mod world {
    /// How many numbers a segment has.
    pub const SEGMENT: u8 = 6;
    /// The first number of each plane.
    pub const PLANES: [u8; 2] = [0, 4];
    /// 1 if there are planes to meet, and otherwise 0.
    pub const IS_HIT: u8 = 8;
    /// Which plane the last tick struck, as a tick gives it.
    pub const STRUCK: u8 = 9;
    /// The two halves of the game's id for the surface that it last struck.
    pub const ID: [u8; 2] = [10, 11];
    /// How many there are.
    pub const PARTS: u8 = 12;

    /// Whether a tick gives this one a value.
    pub fn is_output(part: u8) -> bool {
        part < SEGMENT || part == STRUCK
    }
}

impl Role {
    /// The roles that hold a game's choice in place of the profile's.
    pub const OVERRIDES: [Self; 4] = [Self::Width, Self::Height, Self::Rotation, Self::Frame];

    /// A value of [`Role::Fate`].
    pub const KILLED: f32 = 1.0;
    /// A value of [`Role::Fate`].
    pub const RECYCLED: f32 = 2.0;
    /// A value of [`Role::Fate`]: the next tick is to recycle it.
    pub const RECYCLED_NEXT: f32 = 3.0;
    /// A value of [`Role::Contact`].
    pub const STRUCK: f32 = 1.0;
    /// A value of [`Role::Contact`].
    pub const RESTING: f32 = 2.0;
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
