//! What a program reads from its emitter.

use std::fmt;

use crate::{Feature, PosePart, TimePart, Type};

/// A direction in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    /// The three in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

/// What the emitter supplies for all its particles at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameInput {
    /// The emitter's time in seconds.
    Time,
    /// A part of that time. Only a program that is made [for long runs](crate::Program::for_long_runs) reads it.
    TimePart(TimePart),
    /// The length of the last step.
    Dt,
    /// Seconds from now to the tick that the carried values belong to.
    Ahead,
    /// 1 in a tick that every particle has lived all through, and 0 in the part of one that newborns get.
    WholeTick,
    /// How many ticks before that one a trail last took a point.
    TrailPhase,
    /// A part of the emitter's pose now.
    Pose(PosePart),
    /// How far the game has moved the world's origin from under it.
    Shift(Axis),
    /// The sum of those moves and of its teleports, which a trail leaves out.
    Jump(Axis),
    /// An acceleration in world space.
    Gravity(Axis),
    /// The lowest corner of its bounds, in world space.
    BoundsMin(Axis),
    /// The highest corner.
    BoundsMax(Axis),
    /// How far past them a particle lives.
    Margin(Axis),
}

impl FrameInput {
    /// Every one.
    #[rustfmt::skip]
    pub const ALL: [Self; 25 + PosePart::ALL.len()] = {
        use Axis::{X, Y, Z};
        let others = [
            Self::Time, Self::Dt, Self::Ahead, Self::WholeTick, Self::TrailPhase,
            Self::TimePart(TimePart::Base), Self::TimePart(TimePart::Rest),
            Self::Shift(X), Self::Shift(Y), Self::Shift(Z),
            Self::Jump(X), Self::Jump(Y), Self::Jump(Z),
            Self::Gravity(X), Self::Gravity(Y), Self::Gravity(Z),
            Self::BoundsMin(X), Self::BoundsMin(Y), Self::BoundsMin(Z),
            Self::BoundsMax(X), Self::BoundsMax(Y), Self::BoundsMax(Z),
            Self::Margin(X), Self::Margin(Y), Self::Margin(Z),
        ];
        let (mut all, mut index) = ([Self::Time; _], 0);
        while index < others.len() + PosePart::ALL.len() {
            all[index] = if index < others.len() { others[index] } else { Self::Pose(PosePart::ALL[index - others.len()]) };
            index += 1;
        }
        all
    };

    /// Whether it changes within a step. Births, ticks and events fall between frames, so each gets its own value.
    pub fn is_momentary(self) -> bool {
        matches!(
            self,
            Self::Time
                | Self::TimePart(_)
                | Self::Dt
                | Self::Ahead
                | Self::WholeTick
                | Self::TrailPhase
                | Self::Pose(_)
                | Self::Jump(_)
                | Self::BoundsMin(_)
                | Self::BoundsMax(_)
        )
    }
}

/// What the emitter supplies for each birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BirthInput {
    /// The low 32 bits of the birth number.
    Number,
    /// The emitter's seed, mixed with anything else that should change the draws.
    Seed,
    /// The birth number modulo the budget.
    Slot,
    /// How many particles the emitter's settings allow at once.
    Budget,
    /// The moment of birth on the emitter's clock.
    Time,
    /// A part of that time, for the same programs as [`FrameInput::TimePart`].
    TimePart(TimePart),
    /// A part of the emitter's pose at that moment. A particle that another caused has that one's position.
    Pose(PosePart),
    /// The velocity that it inherits, in world space.
    Velocity(Axis),
    /// Its place in its burst.
    BurstIndex,
    /// The size of its burst.
    BurstCount,
    /// How often it has been recycled.
    Cycle,
    /// What this carried value was in the cycle before.
    Kept(u16),
    /// The param in this slot, which whatever caused the birth may have chosen.
    Param(u16),
}

/// What a program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The same for all of an emitter's particles.
    Frame(FrameInput),
    /// Fixed for the particle's life.
    Birth(BirthInput),
    /// Seconds since the particle's birth.
    Life,
    /// This one of the program's [`Carried`](crate::Carried) values.
    Carried(u16),
    /// Whether the emitter has this feature. Only a [`Template`](crate::Template) reads it.
    Feature(Feature),
}

impl Input {
    /// The type that it has.
    pub fn ty(self) -> Type {
        match self {
            Self::Birth(BirthInput::Number | BirthInput::Seed | BirthInput::TimePart(TimePart::Base))
            | Self::Frame(FrameInput::TimePart(TimePart::Base)) => Type::U32,
            Self::Feature(_) => Type::Bool,
            _ => Type::F32,
        }
    }
}

impl fmt::Display for FrameInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Frame.{self:?}")
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(input) => input.fmt(f),
            Self::Birth(input) => write!(f, "Birth.{input:?}"),
            Self::Life | Self::Carried(_) | Self::Feature(_) => write!(f, "{self:?}"),
        }
    }
}
