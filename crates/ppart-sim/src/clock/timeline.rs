//! An emitter's time, its clock and its ticks.

use glam::Vec3;
use ppart_asset::{EmitterSettings, replay::head_start};
use ppart_ir::{Axis, Timing};

use crate::{
    error::{EmitterError, non_negative},
    path::Pose,
};

/// What `prev_*` look back by until the emitter has taken a step.
const FIRST_DT: f32 = 1.0 / 60.0;

/// The number of the tick before any has been set. It is far from every real one, and from overflowing.
const NO_TICK: i64 = i64::MIN / 2;

/// How far an emitter or an effect has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// No frame has been computed yet. Whatever changes now holds from the very start.
    Ready,
    Playing,
    JustFinished,
    Finished,
}

impl Phase {
    /// The phase after a frame. `is_over` says that nothing is alive and nothing is to come.
    #[inline]
    pub fn next(self, is_over: bool) -> Self {
        match (is_over, self.is_finished()) {
            (false, _) => Self::Playing,
            (true, false) => Self::JustFinished,
            (true, true) => Self::Finished,
        }
    }

    /// This phase, except that what had finished `before` a seek or a reload does not report finishing again.
    pub fn after(self, before: Self) -> Self {
        if before.is_finished() && self.is_finished() { Self::Finished } else { self }
    }

    #[inline]
    pub fn is_finished(self) -> bool {
        matches!(self, Self::JustFinished | Self::Finished)
    }
}

/// How the time of an emitter or an effect follows the game's.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Whether it stands still.
    pub paused: bool,
    scale: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, scale: 1.0 }
    }
}

impl Pace {
    /// Sets the factor on each step.
    pub fn set_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        non_negative("the time scale", scale.into()).map(|_| self.scale = scale)
    }

    #[inline]
    pub(crate) fn apply(self, dt: f64) -> f64 {
        if self.paused { 0.0 } else { dt * f64::from(self.scale) }
    }
}

/// The instant that a kernel runs for: a birth, a tick, an event or the end of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    pub clock: f64,
    /// What `emitter_time` reads.
    pub time: f32,
    pub pose: &'a Pose,
    /// The number of the tick that the particles' carried values belong to.
    pub tick: i64,
    /// Seconds from this instant to that tick.
    pub ahead: f32,
}

/// The number of the first tick that is not before `clock`.
pub(crate) fn first_tick_from(clock: f64, tick_rate: f64) -> i64 {
    let estimate = (clock * tick_rate).floor() as i64 - 1;
    (estimate..estimate + 4).find(|&tick| tick as f64 / tick_rate >= clock).unwrap_or(estimate)
}

/// The least number for which a test holds, given an estimate that is off by no more than rounding.
#[inline]
pub(crate) fn first_where(mut number: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..4 {
        match (holds(number.next_down()), holds(number)) {
            (true, _) => number = number.next_down(),
            (false, false) => number = number.next_up(),
            (false, true) => break,
        }
    }
    number
}

#[derive(Clone, Debug)]
struct Tick {
    number: i64,
    clock: f64,
    pose: Pose,
}

/// How far one emitter has got.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub phase: Phase,
    pub pace: Pace,
    /// Seconds since it was started, as the game counts them.
    pub time: f64,
    /// The clock that the particles have been brought to. Between frames it is usually [`clock`](Self::clock).
    pub progress: f64,
    /// The length of the last step, or the `fixed_dt`.
    pub dt: f32,
    /// The emitter's `start` setting.
    start: f64,
    head_start: f64,
    /// The one that it has after a restart. A reload can change that, and must not move the clock.
    next_head_start: f64,
    /// The tick that the particles' carried values belong to. It is never behind `progress`.
    tick: Tick,
    /// Where whatever the game moves is at the end of the frame, and where it was when that tick began.
    home: Vec3,
    home_at_tick: Vec3,
    /// The sum of the game's shifts of the origin.
    pub shift: Vec3,
    /// The sum of those and of its teleports since it started.
    pub jump: Vec3,
}

impl Timeline {
    pub fn new(settings: &EmitterSettings, timing: &Timing) -> Self {
        let head_start = head_start(settings, timing, 0.0);
        Self {
            phase: Phase::Ready,
            pace: Pace::default(),
            time: 0.0,
            progress: f64::NEG_INFINITY,
            dt: settings.fixed_dt.unwrap_or(FIRST_DT),
            start: settings.start,
            head_start,
            next_head_start: head_start,
            tick: Tick { number: NO_TICK, clock: head_start, pose: Pose::IDENTITY },
            home: Vec3::ZERO,
            home_at_tick: Vec3::ZERO,
            shift: Vec3::ZERO,
            jump: Vec3::ZERO,
        }
    }

    /// Makes any prewarming `seconds` longer, if that is finite, so that the emitter's sub-emitters are in full flow too.
    pub fn prewarm_longer(&mut self, settings: &EmitterSettings, timing: &Timing, seconds: f64) {
        self.head_start = head_start(settings, timing, seconds);
        self.next_head_start = self.head_start;
    }

    /// Goes on from where `old` has got to. It must have the same `start`.
    pub fn continue_from(&mut self, old: &Self) {
        *self = Self { next_head_start: self.next_head_start, ..old.clone() };
    }

    /// The most that its clock is ahead by, now or after a restart.
    pub fn longest_head_start(&self) -> f64 {
        self.head_start.max(self.next_head_start)
    }

    /// How far the clock is ahead of the time: any prewarming, less any `start`.
    #[inline]
    pub fn head_start(&self) -> f64 {
        self.head_start
    }

    /// What births and ticks are scheduled on.
    #[inline]
    pub fn clock(&self) -> f64 {
        self.time + self.head_start
    }

    /// The earliest time at which the clock has reached `clock`.
    #[inline]
    pub fn first_time_at(&self, clock: f64) -> f64 {
        let estimate = clock - self.head_start - (clock - clock.next_down()) / 2.0;
        first_where(estimate, |time| time + self.head_start >= clock)
    }

    pub fn restart(&mut self) {
        self.phase = Phase::Ready;
        self.time = 0.0;
        self.progress = f64::NEG_INFINITY;
        self.head_start = self.next_head_start;

        self.forget_tick();
    }

    /// Whether it is at a tick that is not before `clock`.
    pub fn has_tick_from(&self, clock: f64) -> bool {
        self.tick.number != NO_TICK && self.tick.clock >= clock
    }

    /// Leaves it at no tick.
    pub fn forget_tick(&mut self) {
        self.tick.number = NO_TICK;
    }

    /// Notes the length of a step that is about to be taken.
    #[inline]
    pub fn note_step(&mut self, dt: f64, fixed_dt: Option<f32>) {
        // A paused game steps by zero, and its particles must not shift when `prev_*` catch up with them.
        if dt > 0.0 {
            self.dt = fixed_dt.unwrap_or(dt as f32);
        }
    }

    #[inline]
    pub fn moment<'a>(&self, clock: f64, pose: &'a Pose) -> Moment<'a> {
        let time = (clock - self.head_start - self.start) as f32;
        Moment { clock, time, pose, tick: self.tick.number, ahead: (self.tick.clock - clock) as f32 }
    }

    /// A moment's `time`, before it was rounded.
    #[inline]
    pub fn time_of(&self, moment: &Moment<'_>) -> f64 {
        moment.clock - self.head_start - self.start
    }

    /// The tick that the particles' carried values belong to.
    #[inline]
    pub fn tick(&self) -> Moment<'_> {
        self.moment(self.tick.clock, &self.tick.pose)
    }

    /// Makes this the present tick. It reads the emitter as being in `pose`, and whatever the game moves at `home`.
    #[inline]
    pub fn set_tick(&mut self, tick: i64, tick_rate: f64, pose: Pose, home: Vec3) {
        self.tick = Tick { number: tick, clock: tick as f64 / tick_rate, pose };
        self.home_at_tick = home;
    }

    /// Starts a frame in which whatever the game moves goes between two positions. The present tick goes along with any
    /// jump to the first, or it would judge newborns by where the emitter has left.
    #[inline]
    pub fn set_out(&mut self, from: Vec3, to: Vec3) {
        self.move_tick(from - self.home);
        if self.tick.number == NO_TICK {
            // No particle has a trail yet, and this does not depend on where it was before a restart.
            self.jump = from;
        }
        self.home = to;
    }

    /// From where whatever the game moves ends the frame to where the present tick has it.
    #[inline]
    pub fn lag(&self, axis: Axis) -> f32 {
        self.home_at_tick.as_ref()[axis as usize] - self.home.as_ref()[axis as usize]
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.move_tick(offset);
        self.home += offset;
        self.shift += offset;
    }

    fn move_tick(&mut self, offset: Vec3) {
        self.jump += offset;
        self.home_at_tick += offset;
        self.tick.pose.position = (Vec3::from(self.tick.pose.position) + offset).into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finishing_is_reported_once() {
        let phases = [false, true, true, false].iter().scan(Phase::Ready, |phase, &is_over| {
            *phase = phase.next(is_over);
            Some(*phase)
        });
        assert!(phases.eq([Phase::Playing, Phase::JustFinished, Phase::Finished, Phase::Playing]));
        assert_eq!(Phase::JustFinished.after(Phase::Finished), Phase::Finished);
    }

    #[test]
    fn a_clock_that_is_on_a_tick_belongs_to_that_tick() {
        for tick in [-3, 0, 1, 7, 216_001_i64] {
            let clock = tick as f64 / 60.0;
            assert_eq!([clock, clock.next_up()].map(|clock| first_tick_from(clock, 60.0)), [tick, tick + 1]);
        }
    }
}
