//! How an effect's emitters are placed, and what each causes in the others.

use crate::{EmitterSettings, Formula, Param, Stretch};

/// An effect without its profiles.
#[derive(Clone, Debug, PartialEq)]
pub struct EffectPlan {
    /// Its own `param`s.
    pub params: Vec<Param>,
    /// Its emitters, in file order.
    pub parts: Vec<Part>,
    /// Their indices, each before any that it triggers.
    pub step_order: Vec<usize>,
    /// The most particles alive in all of them together.
    pub max_particles: Option<u32>,
}

impl EffectPlan {
    /// The most emitters in one effect.
    pub const MAX_PARTS: usize = 1024;

    /// The most particles that one of its emitters can have alive.
    pub fn room(&self, part: &Part) -> u32 {
        part.settings.max_particles.min(self.max_particles.unwrap_or(u32::MAX))
    }
}

/// One emitter of an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The name of its block.
    pub name: String,
    /// Its settings when the effect's params have their defaults. Its bounds are relative to the effect's origin.
    pub settings: EmitterSettings,
    /// Its x, y and z in the effect.
    pub position: Formula,
    /// Its rotation in the effect.
    pub rotation: [f32; 4],
    /// What its own scale and its parents' do to it, before that rotation.
    pub stretch: Stretch,
    /// Whether that rotation and that stretch act on its sprites too. In a Perro scene they act only on places.
    pub carries_sprites: bool,
    /// Its spawn rate, if that follows the effect's params.
    pub spawn_rate: Option<Formula>,
    /// Those of its params that follow the effect's: each one's slot, and their values.
    pub params: (Vec<usize>, Formula),
    /// Its sub-emitters.
    pub triggers: Vec<Trigger>,
}

/// What happens to a particle that makes a sub-emitter emit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// It appears.
    Birth,
    /// It expires or is killed.
    Death,
    /// It strikes a collider.
    Collision,
    /// It lives, at this many births a second.
    Living(f64),
}

/// Births in one emitter that another's particles cause.
#[derive(Debug, PartialEq, educe::Educe)]
#[educe(Clone)]
pub struct Trigger {
    /// When they happen.
    pub cause: Cause,
    /// Which of [`EffectPlan::parts`] has them.
    pub target: usize,
    /// How many there are each time.
    pub count: u32,
    /// How much of the parent's velocity they get.
    pub inherit_velocity: f32,
    /// Each param slot that it sets, and which of the values that the parent exports goes there.
    pub params: Vec<(u16, usize)>,
}
