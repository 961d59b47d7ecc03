//! About how many particles an emitter has alive, worked out without running it.

use ppart_ir::Timing;

use crate::{Burst, Cause, EffectPlan, EmitterSettings, Trigger};

/// The most particles that a steady rate keeps alive, plus two. An emitter without a fixed pool must have room for them.
pub fn steady_room(spawn_rate: f32, lifetime_max: f32) -> f64 {
    f64::from((spawn_rate * lifetime_max).ceil()) + 2.0
}

/// About the steady births a second of an emitter with these settings and this `spawn_rate`. No file says how fast the game will
/// move it, so it is taken to go ten units a second.
pub fn expected_rate(settings: &EmitterSettings, spawn_rate: f32) -> f32 {
    spawn_rate + 10.0 * settings.spawn_per_distance
}

/// An emitter's births, in round numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    at_once: f64,
    per_second: f64,
    total: f64,
}

impl Flow {
    /// The births that these settings schedule.
    pub fn scheduled(settings: &EmitterSettings, timing: &Timing) -> Self {
        let (rate, cycle) = (
            f64::from(expected_rate(settings, settings.spawn_rate)),
            settings.duration.filter(|_| settings.looping),
        );
        let seconds =
            if settings.looping { f64::INFINITY } else { settings.duration.unwrap_or(timing.span().into()) };
        let steady = if rate > 0.0 {
            Self { at_once: 2.0, per_second: rate, total: rate * seconds + 2.0 }
        } else {
            Self::default()
        };
        settings.bursts.iter().filter(|burst| burst.count > 0).fold(steady, |flow, burst| {
            let count = f64::from(burst.count);
            let interval = if burst.repeat > 0 { Some(burst.every) } else { cycle };
            let is_endless = burst.repeat == Burst::FOREVER || cycle.is_some();
            flow.and(Self {
                at_once: count,
                per_second: interval.map_or(0.0, |interval| count / interval),
                total: if is_endless { f64::INFINITY } else { count * (f64::from(burst.repeat) + 1.0) },
            })
        })
    }

    /// The same births, `factor` times as many.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        if factor == 0.0 {
            Self::default()
        } else {
            Self {
                at_once: self.at_once * factor,
                per_second: self.per_second * factor,
                total: self.total * factor,
            }
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            at_once: self.at_once + other.at_once,
            per_second: self.per_second + other.per_second,
            total: self.total + other.total,
        }
    }

    /// The births that these particles cause through a trigger. Each is taken to collide three times, and to be
    /// recycled once a second if it can be.
    fn through(self, trigger: &Trigger, timing: &Timing) -> Self {
        let count = f64::from(trigger.count);
        let (at_once, per_second, each) = match trigger.cause {
            _ if self.total == 0.0 || count == 0.0 => return Self::default(),
            Cause::Living(rate) => {
                (self.at_once, self.peak(timing) * rate, rate * f64::from(timing.lifetime_max) + 1.0)
            }
            Cause::Collision => (self.at_once * 3.0, self.per_second * 3.0, 3.0),
            Cause::Birth if timing.recycles => (self.at_once, self.per_second + self.peak(timing), 1.0),
            Cause::Birth | Cause::Death => (self.at_once, self.per_second, 1.0),
        };
        let total = if timing.recycles { f64::INFINITY } else { self.total * each * count };
        Self { at_once: at_once * count, per_second: per_second * count, total }
    }

    /// The most births in any stretch of this many seconds.
    #[inline]
    pub fn within(self, seconds: f64) -> f64 {
        (self.at_once + self.per_second * seconds).min(self.total)
    }

    /// The most alive at once. Where they would pile up without end, it is a second's worth.
    #[inline]
    pub fn peak(self, timing: &Timing) -> f64 {
        if timing.lifetime_max.is_infinite() && self.total.is_finite() {
            self.total
        } else {
            self.within(timing.span().into())
        }
    }

    /// The same births, thinned out so that no more than `most` are alive.
    fn capped(self, most: f64, timing: &Timing) -> Self {
        let share = (most / self.peak(timing)).min(1.0);
        Self { at_once: self.at_once.min(most), per_second: self.per_second * share, ..self }
    }
}

impl EffectPlan {
    /// The births that each emitter is asked for, given each one's timing.
    pub fn flows(&self, timings: &[Timing]) -> Vec<Flow> {
        let scheduled =
            self.parts.iter().zip(timings).map(|(part, timing)| Flow::scheduled(&part.settings, timing));
        let mut flows: Vec<Flow> = scheduled.collect();
        for &index in &self.step_order {
            let (part, timing) = (&self.parts[index], &timings[index]);
            let admitted = flows[index].capped(self.room(part).into(), timing);
            for trigger in &part.triggers {
                flows[trigger.target] = flows[trigger.target].and(admitted.through(trigger, timing));
            }
        }
        flows
    }
}
