//! A steady rate that follows the time, or the distance that the emitter travels.
//!
//! The clock is cut into *spans*, in each of which the rate is constant. Those of a formula are on a fixed grid, so its births are the
//! same at any frame rate and on a seek. A span also ends where the game changes a param or the emitter's velocity.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use ppart_asset::{EffectPlan, EmitterSettings, Part};

use crate::path::{Pose, Travel};

/// Spans a second. A time that is written with two decimals is on the edge of one.
const GRID: f64 = 100.0;

#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Ramp {
    /// The emitter's effect and its index there, and that effect's params.
    block: Option<(Arc<EffectPlan>, usize)>,
    params: Vec<f32>,
    /// Working memory for the block's formulas.
    values: Vec<u32>,
    /// The rate, or `None` while it is the block's formula of time.
    pub steady: Option<f32>,
    per_distance: f32,
    /// The game's factor on both.
    pub scale: f32,
    /// The clock when `emitter_time` is 0.
    pub epoch: f64,
    /// How the game has moved it since a clock.
    travel: (Travel, f64),
}

impl Ramp {
    /// One call takes at most this many seconds of a formula, since it has to go through every span.
    pub const LONGEST_JUMP: f64 = 86_400.0;

    /// That of an emitter whose settings need one.
    pub fn new(settings: &EmitterSettings) -> Self {
        Self {
            block: None,
            params: Vec::new(),
            values: Vec::new(),
            steady: Some(settings.spawn_rate),
            per_distance: settings.spawn_per_distance,
            scale: 1.0,
            epoch: 0.0,
            travel: (Travel::NONE, 0.0),
        }
    }

    /// Makes it that of the emitter at `index` in an effect.
    pub fn follow(&mut self, plan: &Arc<EffectPlan>, index: usize, params: &[f32]) {
        self.block = Some((plan.clone(), index));
        params.clone_into(&mut self.params);
        self.steady = self.steady.filter(|_| !plan.parts[index].has_ramp());
    }

    fn part(&self) -> Option<&Part> {
        self.block.as_ref().map(|(plan, index)| &plan.parts[*index])
    }

    pub fn counts_distance(&self) -> bool {
        self.per_distance > 0.0
    }

    /// Whether it counts the way that its block's `position` takes it.
    fn follows_own_path(&self) -> bool {
        self.counts_distance() && self.part().is_some_and(|part| part.position.follows_time())
    }

    /// Whether its spans are on the grid.
    pub fn has_formula(&self) -> bool {
        self.steady.is_none() || self.follows_own_path()
    }

    /// Whether it gives the rates that another does.
    pub fn is_like(&self, other: &Self) -> bool {
        fn formulas(ramp: &Ramp) -> impl PartialEq {
            let part = ramp.part().filter(|_| ramp.has_formula());
            (
                part.map(|part| {
                    (&part.spawn_rate, ramp.follows_own_path().then_some(&part.position), &ramp.params)
                }),
                ramp.steady,
                ramp.per_distance,
            )
        }
        formulas(self) == formulas(other)
    }

    /// Notes how the game moves the emitter from a clock on, and says whether that is a change.
    pub fn set_travel(&mut self, travel: Travel, clock: f64) -> bool {
        let is_same = travel.velocity == self.travel.0.velocity
            && (!self.follows_own_path() || travel.frame.at([0.0; 3]) == self.travel.0.frame.at([0.0; 3]));
        if !is_same {
            self.travel = (travel, clock);
        }
        !is_same
    }

    /// Forgets how it has been moved.
    pub fn restart(&mut self) {
        self.travel = (Travel::NONE, 0.0);
    }

    /// The rate in the span that starts at a clock, and the clock at that span's end.
    pub fn span_from(&mut self, clock: f64) -> (f32, f64) {
        let line = (clock * GRID).round();
        let line = if line / GRID > clock { line - 1.0 } else { line };
        let ((travel, since), has_formula) = (self.travel, self.has_formula());
        let mut end = if has_formula { (line + 1.0) / GRID } else { f64::INFINITY };
        let mut velocity = DVec3::from(travel.velocity);
        if clock < since {
            (velocity, end) = (DVec3::ZERO, end.min(since));
        }
        let (mut rate, follows_own_path) = (self.steady.unwrap_or(0.0), self.follows_own_path());
        if let Some((plan, index)) = &self.block {
            let (part, time) = (&plan.parts[*index], |share: f64| (line + share) / GRID - self.epoch);
            if let Some(formula) = part.spawn_rate.as_ref().filter(|_| self.steady.is_none()) {
                rate = formula
                    .evaluate(&self.params, time(0.5), &mut self.values)
                    .next()
                    .unwrap_or(0.0)
                    .max(0.0);
            }
            if follows_own_path {
                let [from, to] = [0.0, 1.0]
                    .map(|share| offset(part, &travel.frame, &self.params, time(share), &mut self.values));
                velocity += (to - from) * GRID;
            }
        }
        let speed = (velocity * travel.axes.as_dvec3()).length();
        // A rate that is not a number counts as none.
        let rate = (f64::from(rate) + f64::from(self.per_distance) * speed) * f64::from(self.scale);
        (if rate > 0.0 { rate.min(1e9) as f32 } else { 0.0 }, end)
    }
}

/// From an effect in `frame` to its emitter at a time, in world space.
fn offset(part: &Part, frame: &Pose, params: &[f32], time: f64, values: &mut Vec<u32>) -> DVec3 {
    let mut position = part.position.evaluate(params, time, values);
    Vec3::from(frame.to_world(std::array::from_fn(|_| position.next().unwrap_or(0.0)))).as_dvec3()
}
