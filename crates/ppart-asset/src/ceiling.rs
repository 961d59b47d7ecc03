//! The most particles that an emitter can have alive. A [`Flow`](crate::Flow) is an estimate, and this is a bound.
//!
//! Everything follows from one question: how many births can an emitter have in a *window*, which is any span of time of
//! some length, with both its ends? Those that are alive together were born in a window of the longest lifetime. A
//! sub-emitter's births in a window come from its parents' births in a wider one.

use std::collections::HashMap;

use ppart_ir::{FrameInput, Input, Program, Range, Role, Timing, Value, analyze};

use crate::{Burst, Cause, EffectPlan, EmitterSettings, Facts, Trigger, replay::longest_stay, steady_room};

/// The most times of bursts that are gone through one by one. With more, every burst is taken to overlap every other.
const MAX_LISTED: f64 = 512.0;

/// After this many windows, the rest are widened to powers of two, so that a web of triggers takes little time.
const MAX_EXACT_WINDOWS: usize = 20_000;

/// Times that are meant to be equal may differ by this part.
const ROUNDING: f64 = 1e-9;

/// What a bound needs to know of a profile.
#[derive(Clone, Copy, Debug)]
pub struct Lifespan {
    /// Bounds on its times.
    pub timing: Timing,
    /// Whether a particle can be gone before the shortest lifetime is up.
    may_die_young: bool,
    /// Whether its first collision is sure to kill it.
    dies_on_impact: bool,
}

impl Lifespan {
    /// That of a program with these facts.
    pub fn of(program: &Program, facts: &Facts) -> Self {
        let fate = program.roots().carried.iter().find(|carried| carried.role == Role::Fate);
        Self {
            timing: facts.timing,
            may_die_young: fate.is_some() || facts.features.editable,
            dies_on_impact: fate
                .and_then(|fate| fate.judged)
                .is_some_and(|fate| is_killed_once_struck(program, fate)),
        }
    }

    /// The least and the greatest time from a birth to its death.
    fn stay(&self) -> (f64, f64) {
        let least = f64::from(self.timing.lifetime_min) * (1.0 - 4.0 * f64::from(f32::EPSILON));
        let most = if self.timing.recycles { f64::INFINITY } else { longest_stay(&self.timing) };
        (if self.may_die_young { 0.0 } else { least }, most)
    }

    /// The most particles alive at once in a looping emitter with this rate.
    pub fn ceiling_at(&self, spawn_rate: f32) -> f64 {
        if spawn_rate > 0.0 { times_within(self.stay().1, spawn_rate.into()) } else { 0.0 }
    }
}

/// Whether a tick's verdict, `fate`, is to kill every particle that has collided.
fn is_killed_once_struck(program: &Program, fate: Value) -> bool {
    let carried = &program.roots().carried;
    let read = |input| match input {
        // A particle that has collided is past its delay, so this stands for the age since then.
        Input::Life => Range::new(f32::MIN_POSITIVE, f32::MAX),
        Input::Frame(FrameInput::Ahead) => Range::only(0.0),
        Input::Carried(slot) => match carried[usize::from(slot)].role {
            Role::Delay => Range::only(0.0),
            Role::Collided => Range::new(1.0, 2.0),
            Role::Impact => Range::new(0.0, f32::INFINITY),
            _ => Range::ANY,
        },
        _ => Range::ANY,
    };
    let mut ranges = Vec::new();
    analyze(program.graph(), read, (&[], Range::ANY), &mut ranges);
    ranges[fate.index()] == Range::only(Role::KILLED)
}

/// The most particles that each emitter of an effect can have alive.
pub struct Ceilings<'a> {
    plan: &'a EffectPlan,
    lifespans: &'a [Lifespan],
    /// Each emitter's highest steady rate.
    rates: Vec<f64>,
    /// Its bursts, with their highest counts.
    bursts: Vec<Vec<Burst>>,
    /// The triggers that aim at each emitter, with the emitter that each belongs to.
    causes: Vec<Vec<(usize, &'a Trigger)>>,
    is_prewarmed: bool,
    /// The answers so far, by emitter and by the bits of the window.
    known: HashMap<(usize, u64), f64>,
}

impl<'a> Ceilings<'a> {
    /// `lifespans` has that of each emitter.
    pub fn new(plan: &'a EffectPlan, lifespans: &'a [Lifespan]) -> Self {
        let mut causes = vec![Vec::new(); plan.parts.len()];
        for (parent, part) in plan.parts.iter().enumerate() {
            part.triggers.iter().for_each(|trigger| causes[trigger.target].push((parent, trigger)));
        }
        let rates = plan.parts.iter().map(|part| match &part.spawn_rate {
            // The game may move it at any speed.
            _ if part.settings.spawn_per_distance > 0.0 => f64::INFINITY,
            Some(formula) => highest(formula.ranges(&plan.params, emitting_times(&part.settings))[0]),
            None => part.settings.spawn_rate.into(),
        });
        let is_prewarmed = plan.parts.iter().any(|part| part.settings.prewarm);
        let bursts = plan.parts.iter().map(|part| {
            let counts = part.burst_counts.iter().flat_map(|counts| counts.ranges(&plan.params, Range::ANY));
            let mut bursts = part.settings.bursts.clone();
            bursts
                .iter_mut()
                .zip(counts)
                .for_each(|(burst, count)| burst.count = Burst::count_for(count.high));
            bursts
        });
        Self {
            plan,
            lifespans,
            bursts: bursts.collect(),
            rates: rates.collect(),
            causes,
            is_prewarmed,
            known: HashMap::new(),
        }
    }

    /// The highest steady rate of an emitter. It is infinite if it follows a param that has no range, or a distance.
    pub fn rate(&self, index: usize) -> f64 {
        self.rates[index]
    }

    /// The most particles that an emitter can have alive, with those that wait out a `delay`. It may be infinite.
    pub fn alive(&mut self, index: usize) -> f64 {
        self.births(index, self.lifespans[index].stay().1).min(self.pool(index))
    }

    fn pool(&self, index: usize) -> f64 {
        let part = &self.plan.parts[index];
        let has_pool = part.settings.skip_when_full || self.plan.max_particles.is_some();
        if has_pool { self.plan.room(part).into() } else { f64::INFINITY }
    }

    /// The most births that an emitter admits in a window. A recycled particle does not count again.
    fn births(&mut self, index: usize, window: f64) -> f64 {
        let (settings, lifespan) = (&self.plan.parts[index].settings, self.lifespans[index]);
        let end = settings.end.filter(|_| !self.is_prewarmed).unwrap_or(f64::INFINITY);
        let is_exact = self.known.len() < MAX_EXACT_WINDOWS;
        let window = if is_exact { window } else { window.log2().ceil().exp2() }.min(end);
        if let Some(&known) = self.known.get(&(index, window.to_bits())) {
            return known;
        }
        let mut births = steady(settings, &lifespan.timing, self.rates[index], window);
        births += bursts(settings, &self.bursts[index], end, window);
        for cause in 0..self.causes[index].len() {
            let (parent, trigger) = self.causes[index][cause];
            births += product(self.firings(parent, trigger.cause, window), trigger.count.into());
        }
        // A place in a pool is not free again until its particle has died.
        let turnovers = times_within(window, lifespan.stay().0.recip());
        births = births.min(product(self.pool(index), turnovers));
        self.known.insert((index, window.to_bits()), births);
        births
    }

    /// The most times that the particles of an emitter fire a trigger in a window.
    fn firings(&mut self, index: usize, cause: Cause, window: f64) -> f64 {
        let (timing, (least, most)) = (self.lifespans[index].timing, self.lifespans[index].stay());
        let (delay, tick_rate) = (f64::from(timing.delay_max), f64::from(timing.tick_rate));
        // A particle collides once a tick at most, and is recycled once a tick at most.
        let each_tick = Repetition { rate: tick_rate, jitter: 1.0 / tick_rate };
        match cause {
            Cause::Birth if timing.recycles => self.repeated(index, each_tick, window),
            Cause::Birth => self.births(index, window + delay),
            Cause::Death if least.is_infinite() => 0.0,
            Cause::Death => {
                let through_the_pool = self.alive(index) + self.births(index, window);
                self.births(index, window + (most - least)).min(through_the_pool)
            }
            Cause::Collision if self.lifespans[index].dies_on_impact => {
                self.firings(index, Cause::Death, window)
            }
            Cause::Collision => self.repeated(index, each_tick, window),
            Cause::Living(rate) if timing.recycles => {
                self.repeated(index, Repetition { rate: rate + tick_rate, ..each_tick }, window)
            }
            Cause::Living(rate) => self.repeated(index, Repetition { rate, jitter: 0.0 }, window),
        }
    }

    /// The most firings in a window of a trigger that fires again and again in each life. It is the least of three bounds.
    fn repeated(&mut self, index: usize, Repetition { rate, jitter }: Repetition, window: f64) -> f64 {
        let (timing, most) = (self.lifespans[index].timing, self.lifespans[index].stay().1);
        // The first firings of all the particles come as their births do, and so do the second, and so on.
        let as_births = self.births(index, window + f64::from(timing.delay_max) + 2.0 * jitter);
        let by_number = product(as_births, times_within(most + jitter, rate));
        // Each particle that is alive at some time in the window fires at its rate.
        let alive = self.alive(index);
        let present = self.births(index, window + most).min(alive + self.births(index, window));
        let by_particle = product(present, times_within(window.min(most) + jitter, rate));
        // Only so many are alive at once, and each may fire at the very ends of its part of the window.
        let by_time = product(alive, product(window, rate)) + product(present, 1.0 + (jitter * rate).ceil());
        by_number.min(by_particle).min(by_time)
    }
}

/// Firings at most `rate` times a second, each up to `jitter` seconds from its regular time.
#[derive(Clone, Copy)]
struct Repetition {
    rate: f64,
    jitter: f64,
}

/// A product in which zero times infinity is zero.
fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// How often something that happens at a steady rate can happen in a window.
fn times_within(window: f64, rate: f64) -> f64 {
    match rate {
        0.0 => 1.0,
        f64::INFINITY => f64::INFINITY,
        _ => (window * rate * (1.0 + ROUNDING)).floor() + 1.0,
    }
}

/// What `emitter_time` can be at a steady birth.
fn emitting_times(settings: &EmitterSettings) -> Range {
    let last = settings.duration.filter(|_| !settings.looping).or(settings.end);
    Range::new(if settings.prewarm { f32::MIN } else { 0.0 }, last.map_or(f32::MAX, |last| last as f32))
}

/// The top of a rate's range.
fn highest(rate: Range) -> f64 {
    let high = rate.high.max(0.0);
    // No emitter takes such a rate, so it comes from a param without a range.
    if high > 1e18 { f64::INFINITY } else { high.into() }
}

/// The most steady births in a window.
fn steady(settings: &EmitterSettings, timing: &Timing, rate: f64, window: f64) -> f64 {
    let total = match settings.duration {
        _ if rate == 0.0 => 0.0,
        _ if settings.looping => f64::INFINITY,
        Some(duration) => times_within(duration, rate),
        None => steady_room(rate as f32, timing.span()),
    };
    times_within(window, rate).min(total)
}

/// The most births in a window from the bursts that come before `end`.
fn bursts(settings: &EmitterSettings, all: &[Burst], end: f64, window: f64) -> f64 {
    let bursts = || all.iter().filter(|burst| burst.count > 0 && burst.at <= end);
    let times = |burst: &Burst| times_in_one_pass(burst, settings.duration, end);
    let cycle = settings.duration.filter(|_| settings.looping);
    let window = window * (1.0 + ROUNDING);
    if bursts().map(times).sum::<f64>() > MAX_LISTED {
        // A new cycle may follow the last time of the old one sooner than `every` would.
        let passes = cycle.map_or(1.0, |cycle| (window / cycle).ceil() + 1.0);
        let most = |burst: &Burst| {
            let by_rate = times_within(window, burst.every.recip()) + passes - 1.0;
            f64::from(burst.count) * by_rate.min(product(times(burst), passes))
        };
        return bursts().map(most).sum();
    }
    let each_time = |burst: &Burst| {
        let Burst { at, every, count, .. } = *burst;
        (0..times(burst) as u32).map(move |time| (at + f64::from(time) * every, f64::from(count)))
    };
    let mut listed: Vec<(f64, f64)> = bursts().flat_map(each_time).collect();
    listed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(cycle) = cycle else { return fullest(&listed, window) };
    let in_a_cycle = listed.iter().map(|&(_, count)| count).sum();
    let two_cycles: Vec<_> = [0.0, cycle]
        .iter()
        .flat_map(|start| listed.iter().map(move |&(at, count)| (start + at, count)))
        .collect();
    let rest = if window.is_finite() { window % cycle } else { 0.0 };
    product(in_a_cycle, ((window - rest) / cycle).round()) + fullest(&two_cycles, rest)
}

/// How often a burst happens in one `duration`, or in all where there is none.
fn times_in_one_pass(burst: &Burst, duration: Option<f64>, end: f64) -> f64 {
    let written = if burst.repeat == Burst::FOREVER { f64::INFINITY } else { f64::from(burst.repeat) + 1.0 };
    // A time that equals the duration belongs to the next pass.
    let last = duration.map_or(end, |duration| (duration * (1.0 - 1e-12)).min(end));
    match last - burst.at {
        ..0.0 => 0.0,
        _ if burst.repeat == 0 => 1.0,
        seconds => written.min((seconds / burst.every * (1.0 + 1e-14)).floor() + 1.0),
    }
}

/// The highest sum of counts in a window, given times in order and their counts.
fn fullest(listed: &[(f64, f64)], window: f64) -> f64 {
    let (mut first, mut sum, mut most) = (0, 0.0, 0.0_f64);
    for &(time, count) in listed {
        sum += count;
        while time - listed[first].0 > window {
            sum -= listed[first].1;
            first += 1;
        }
        most = most.max(sum);
    }
    most
}
