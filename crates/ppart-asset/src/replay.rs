//! How much of the past a frame has to replay, and whether that is too much work for one call.
//!
//! The simulation asks this of every frame. The compiler asks it of an effect's first, so an effect that compiles can start.

use ppart_ir::{Stages, Timing};

use crate::{Burst, EffectPlan, EmitterSettings, Facts, Flow};

/// The most births at one rate. Below it, an `f64` gives each birth a time of its own.
pub const MAX_BIRTHS: f64 = (1u64 << 50) as f64;

/// The most work in one call. The unit is one tick of one particle.
const MAX_WORK: f64 = 2e9;

/// A frame that replays no more seconds than this is never refused for its work.
const ORDINARY_SECONDS: f64 = 1.0;

/// A tick of more operations than this counts as several.
const OPERATIONS_A_TICK: f64 = 500.0;

/// The work of looking at a trigger or a burst in each slice, and at an idle emitter in each stretch.
const GLANCE: f64 = 25.0;

/// The shortest stretch, in seconds.
const STRETCH: f64 = 0.25;

/// The stretch for a fixed pool that overflows, which keeps the births and deaths that it has to put in order few.
const POOL_STRETCH: f64 = 1.0 / 30.0;

/// Such a pool depends on all its past. That is replayed if it is no more work than this, and otherwise this many seconds.
const POOL_WORK: f64 = MAX_WORK / 4.0;
const POOL_LOOKBACK: f64 = 60.0;

/// The work of one birth in a full pool, where each is made on its own.
const POOL_BIRTH: f64 = 300.0;

/// How long ago a particle that is still alive can have been born.
#[inline]
pub fn memory(facts: &Facts) -> f64 {
    if facts.timing.recycles || facts.features.editable { f64::INFINITY } else { longest_stay(&facts.timing) }
}

/// The longest time from a birth to its death, with a margin for the rounding of ages.
#[inline]
pub(crate) fn longest_stay(timing: &Timing) -> f64 {
    (f64::from(timing.lifetime_max) + f64::from(timing.delay_max)) * (1.0 + 4.0 * f64::from(f32::EPSILON))
}

/// How far an emitter's clock is ahead of its time: any prewarming, less any `start`.
///
/// Prewarming also covers `children`, the longest lookback of its sub-emitters, so that those are in full flow too.
pub fn head_start(settings: &EmitterSettings, timing: &Timing, children: f64) -> f64 {
    let longer = if children.is_finite() { children } else { 0.0 };
    let prewarm = f64::from(timing.span()) + f64::from(timing.delay_max) + longer;
    (if settings.looping && settings.prewarm { prewarm } else { 0.0 }) - settings.start
}

/// For each emitter of an effect, the longest lookback of its sub-emitters. Its own is its `memory` more than that.
pub fn lookbacks_of_children(plan: &EffectPlan, memory: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut children = vec![0.0; plan.parts.len()];
    for &index in plan.step_order.iter().rev() {
        let triggers = plan.parts[index].triggers.iter().filter(|trigger| trigger.count > 0);
        children[index] =
            triggers.map(|trigger| memory(trigger.target) + children[trigger.target]).fold(0.0, f64::max);
    }
    children
}

/// The operations that take one particle through a tick. It is `None` where particles do not move in ticks.
pub fn tick_operations(stages: &Stages) -> Option<usize> {
    let halves = stages.mover.iter().chain(&stages.judge);
    halves.map(|half| half.pass.stage.graph().size()).reduce(|mover, judge| mover + judge)
}

/// What decides the work of replaying one active emitter.
#[derive(Clone, Copy, Debug)]
pub struct Load<'a> {
    /// Its settings.
    pub settings: &'a EmitterSettings,
    /// Its profile.
    pub facts: &'a Facts,
    /// Its births, with those that others cause.
    pub flow: Flow,
    /// See [`tick_operations`].
    pub tick_operations: Option<usize>,
    /// How many triggers it has.
    pub triggers: usize,
    /// Nothing that is born longer ago than this has any bearing on the present, here or in its sub-emitters.
    pub lookback: f64,
    /// See [`head_start`].
    pub head_start: f64,
    /// The work of one slice without its particles.
    pub upkeep: f64,
    /// How far it has got, unless it starts from before its first birth.
    pub progress: Option<Progress>,
}

/// How far an emitter has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The time that its particles have been brought to.
    pub time: f64,
    /// How many it has.
    pub particles: usize,
}

impl Load<'_> {
    /// The upkeep on the CPU, where a slice takes about as long as ticking this many particles.
    pub const CPU_UPKEEP: f64 = 100.0;

    /// The times between which it can have births, when it starts afresh.
    fn birth_times(&self) -> (f64, f64) {
        let settings = self.settings;
        if self.facts.features.triggered {
            return (f64::NEG_INFINITY, f64::INFINITY);
        }
        let last_of = |burst: &Burst| match burst.repeat {
            Burst::FOREVER => f64::INFINITY,
            repeat => burst.at + f64::from(repeat) * burst.every,
        };
        let steady = if settings.spawn_rate > 0.0 { self.facts.timing.span().into() } else { 0.0 };
        let last = match settings.duration {
            _ if settings.looping => f64::INFINITY,
            Some(duration) => duration,
            None => settings.bursts.iter().map(last_of).fold(steady, f64::max),
        };
        (-self.head_start, last - self.head_start)
    }
}

/// What one emitter has to do in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// The seconds that it is taken through.
    pub seconds: f64,
    /// About the most particles that it has on the way.
    pub alive: f64,
    /// The work of that, in ticks of single particles.
    pub work: f64,
}

/// How the emitters that play together get to the end of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Replay {
    end: f64,
    /// The `max_particles` of their effect.
    pool: Option<u32>,
    /// How many there are, active or not.
    emitters: usize,
    /// The time of the first birth that any prewarmed emitter makes.
    earliest: f64,
    stretch: f64,
    extra_lookback: f64,
    /// Whether a pool may skip a birth.
    may_skip: bool,
}

impl Replay {
    /// For a frame that ends at the time `end`. `loads` has the active ones among all the `emitters`.
    #[inline]
    pub fn new<'a>(
        end: f64,
        pool: Option<u32>,
        emitters: usize,
        loads: impl Iterator<Item = Load<'a>>,
    ) -> Self {
        let mut replay = Self {
            end,
            pool,
            emitters,
            earliest: 0.0,
            stretch: STRETCH,
            extra_lookback: 0.0,
            may_skip: false,
        };
        let (mut overflows, mut total) = (false, 0.0);
        for Load { settings, facts: Facts { timing, features, .. }, flow, head_start, .. } in loads {
            let needs_no_stretches = timing.lifetime_min.is_infinite() && emitters == 1;
            let stretch = if needs_no_stretches { f64::INFINITY } else { f64::from(timing.span()) / 4.0 };
            replay.earliest = replay.earliest.min(-head_start);
            replay.stretch = replay.stretch.max(stretch);
            let peak = flow.peak(timing);
            overflows |= peak > settings.max_particles.into();
            total += peak;
            // The estimate leaves out how births bunch up.
            replay.may_skip |=
                (settings.skip_when_full || pool.is_some()) && (features.triggered || timing.delay_max > 0.0);
        }
        if overflows || pool.is_some_and(|most| total > most.into()) {
            replay.stretch = POOL_STRETCH;
            replay.extra_lookback = POOL_LOOKBACK;
            replay.may_skip = true;
        }
        replay
    }

    /// The same from the very start, if a pool needs that and it can be afforded.
    #[inline]
    #[must_use]
    pub fn with_whole_past<'a>(self, loads: impl Iterator<Item = Load<'a>>) -> Self {
        let whole = Self { extra_lookback: f64::INFINITY, ..self };
        let work = |load: Load<'_>| {
            let Demand { seconds, alive, work } = whole.demand(&load);
            let turnovers = seconds / f64::from(load.facts.timing.lifetime_min) + 1.0;
            let idle = (whole.end - whole.start_of(&load)) / whole.stretch * load.upkeep;
            work + idle + load.flow.within(seconds).min(alive * turnovers) * POOL_BIRTH
        };
        if self.may_skip && loads.map(work).sum::<f64>() <= POOL_WORK { whole } else { self }
    }

    /// The time at the end of the frame.
    #[inline]
    pub fn end(&self) -> f64 {
        self.end
    }

    /// The length of a stretch in seconds.
    #[inline]
    pub fn stretch(&self) -> f64 {
        self.stretch
    }

    /// Births before this time do not matter to an emitter with this lookback.
    #[inline]
    pub fn horizon(&self, lookback: f64) -> f64 {
        (self.end - lookback - self.extra_lookback).max(self.earliest)
    }

    /// The time that an emitter has to be taken from.
    #[inline]
    fn start_of(&self, load: &Load<'_>) -> f64 {
        load.progress.map_or(f64::NEG_INFINITY, |progress| progress.time).max(self.horizon(load.lookback))
    }

    /// What one of the emitters has to do.
    #[inline]
    pub fn demand(&self, load: &Load<'_>) -> Demand {
        let Load { settings, facts, flow, .. } = *load;
        let start = self.start_of(load);
        let ((first_birth, last_birth), held) = match load.progress {
            Some(progress) => ((f64::NEG_INFINITY, f64::INFINITY), progress.particles as f64),
            None => (load.birth_times(), 0.0),
        };
        let last = settings.end.map_or(self.end, |end| self.end.min(end + settings.start));
        let seconds = (last - start.max(first_birth)).max(0.0);
        let born = if last_birth < start { 0.0 } else { flow.within(seconds.min(memory(facts))) };
        let alive = (held + born).min(settings.max_particles.min(self.pool.unwrap_or(u32::MAX)).into());

        let tick_rate = load.tick_operations.map_or(0.0, |_| facts.timing.tick_rate.into());
        let slices = seconds * self.stretch.recip().max(tick_rate);
        let weight = (load.tick_operations.unwrap_or(0) as f64 / OPERATIONS_A_TICK).max(1.0);
        let glances = (load.triggers + settings.bursts.len()) as f64;
        Demand { seconds, alive, work: slices * ((alive + load.upkeep) * weight + glances * GLANCE) }
    }

    /// The same for a later frame of the same emitters.
    #[inline]
    #[must_use]
    pub fn ending_at(self, end: f64) -> Self {
        Self { end, ..self }
    }

    /// The longest step that takes an emitter through one short stretch, with nothing skipped. It is 0 before it has started.
    #[inline]
    pub fn longest_ordinary_step(&self, load: &Load<'_>) -> f64 {
        // It is for the rounding between times and clocks.
        const MARGIN: f64 = 1e-3;

        let has_started = load.progress.is_some_and(|progress| progress.time > self.earliest + MARGIN);
        if has_started { self.stretch.min(ORDINARY_SECONDS).min(load.lookback) - MARGIN } else { 0.0 }
    }

    /// Refuses the frame if it is too much work.
    ///
    /// An ordinary frame from the very start is judged by its prewarming alone, so its length makes no difference.
    #[inline]
    pub fn admit<'a>(
        &self,
        is_from_start: bool,
        loads: impl Iterator<Item = Load<'a>>,
    ) -> Result<(), Excess> {
        let is_first_frame = is_from_start && self.end <= ORDINARY_SECONDS;
        let judged = Self { end: if is_first_frame { 0.0 } else { self.end }, ..*self };
        let (mut start, mut work) = (judged.end, 0.0);
        let (mut heaviest, mut heaviest_work) = (0, 0.0);
        for (index, load) in loads.enumerate() {
            let own = judged.demand(&load).work;
            start = start.min(judged.start_of(&load));
            work += own;
            if own > heaviest_work {
                (heaviest, heaviest_work) = (index, own);
            }
        }
        let seconds = judged.end - start;
        // Every emitter goes through every stretch, even where it has nothing to do.
        work += seconds / self.stretch * self.emitters as f64 * GLANCE;
        if seconds > ORDINARY_SECONDS && work > MAX_WORK {
            return Err(Excess { seconds, factor: work / MAX_WORK, heaviest });
        }
        Ok(())
    }
}

/// Why a frame is refused.
#[derive(Clone, Copy, Debug)]
pub struct Excess {
    /// The seconds that it would replay.
    pub seconds: f64,
    /// How many times the limit its work is.
    pub factor: f64,
    /// The place among the loads of the one with the most work.
    pub heaviest: usize,
}
