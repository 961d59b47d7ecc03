//! How an effect's emitters are placed, and what each causes in the others.

use std::array;

use crate::{EmitterSettings, Formula, Param, Stretch, quaternion};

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
    /// Those two, if they follow the effect's params or the time: a quaternion, the stretch's scale and then its skew. The fields
    /// above then have them at the start.
    pub turn: Option<Formula>,
    /// Whether that rotation and that stretch act on its sprites too. In a Perro scene they act only on places.
    pub carries_sprites: bool,
    /// Its spawn rate, if that follows the effect's params or the time.
    pub spawn_rate: Option<Formula>,
    /// The count of each of its bursts, if any follows the effect's params.
    pub burst_counts: Option<Formula>,
    /// Its gravity, if that does.
    pub gravity: Option<Formula>,
    /// Its tint, if that does.
    pub tint: Option<Formula>,
    /// Those of its params that follow the effect's: each one's slot, and their values.
    pub params: (Vec<usize>, Formula),
    /// Its sub-emitters.
    pub triggers: Vec<Trigger>,
}

impl Part {
    /// How many numbers [`Part::turn`] gives.
    pub const TURN_NUMBERS: usize = 13;

    /// Its rotation and its stretch at a reading of its `emitter_time`. `scratch` is working memory.
    #[inline]
    pub fn turn_at(&self, params: &[f32], time: f64, scratch: &mut Vec<u32>) -> ([f32; 4], Stretch) {
        let Some(turn) = &self.turn else { return (self.rotation, self.stretch) };
        let mut numbers = turn.evaluate(params, time, scratch);
        let mut next = |_| numbers.next().unwrap_or(0.0) + 0.0;
        let rotation = quaternion::normalized(array::from_fn(&mut next));
        let stretch = Stretch { scale: array::from_fn(&mut next), skew: array::from_fn(&mut next) };
        (if rotation.iter().all(|part| part.is_finite()) { rotation } else { quaternion::UPRIGHT }, stretch)
    }

    /// Whether its spawn rate follows the time.
    pub fn has_ramp(&self) -> bool {
        self.spawn_rate.as_ref().is_some_and(Formula::follows_time)
    }

    /// Its spawn rate, if that is a formula. For one that follows the time it is about the highest, which sizes its memory.
    pub fn rate_with(&self, params: &[f32], scratch: &mut Vec<u32>) -> Option<f32> {
        const SAMPLES: u32 = 100;
        let (rate, seconds) = (self.spawn_rate.as_ref()?, self.settings.duration.unwrap_or(10.0));
        // They are closest together at the start, where a flash of births is likeliest.
        let times = (0..=SAMPLES * u32::from(self.has_ramp()))
            .map(|step| seconds * (f64::from(step) / f64::from(SAMPLES)).powi(2));
        Some(times.filter_map(|time| rate.evaluate(params, time, scratch).next()).fold(0.0, f32::max))
    }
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
