//! Plays a copy of an asset, and keeps count of the work.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use ppart::{Emitter, Playing};

use crate::{meter::SAMPLES, paint::POINTS, snapshot::Millis};

/// The work that a survey may do, and likewise all of an asset's trials together. Work is counted in ticks of one
/// particle, which unlike a clock are the same on every machine.
pub const BUDGET: f64 = 100_000_000.0;

/// What totalling a particle costs, in ticks.
const TOTALLING: f64 = 10.0;

/// An emitter costs about as much as this many particles, even when it has none.
const EMITTER_OVERHEAD: f64 = 20.0;

/// What one operation of a `paint` costs at one point, in ticks.
const PAINTING: f64 = 0.02;

/// An asset that has grown so much heavier than its plan allowed for that following it would take too long.
#[derive(Debug, thiserror::Error)]
#[error("it has {live} particles at {time} s, which is too many to follow at the snapshot's times")]
pub struct Overgrown {
    live: usize,
    time: Millis,
}

pub struct Run {
    pub playing: Playing,
    work: f64,
    /// The work at which to give up.
    allowance: f64,
}

impl Run {
    /// Starts at time 0.
    pub fn new(mut playing: Playing, allowance: f64) -> Result<Self> {
        // Otherwise `prev_*` would depend on the steps between the moments.
        playing.set_fixed_dt(Some(1.0 / 60.0))?;
        playing.seek(0.0)?;
        Ok(Self { playing, work: 0.0, allowance })
    }

    /// Advances in one step. `is_totalled` says whether the caller will add up the frame's particles.
    pub fn step_to(&mut self, time: Millis, is_totalled: bool) -> Result<()> {
        let step = (time.seconds() - self.playing.time()).max(0.0);
        let load_before = self.load();
        self.playing.advance(step)?;
        let live = self.playing.stats().live;
        self.work += step * load_before.min(self.load());
        if is_totalled {
            self.work += TOTALLING * live as f64;
        }
        ensure!(self.work <= self.allowance, Overgrown { live, time });
        Ok(())
    }

    /// Counts what the emitters themselves will cost up to `time`. Over many trials or a long time, that adds up.
    pub fn charge_overhead_until(&mut self, time: Millis) {
        let rates: f64 = self.playing.emitters().map(|(_, emitter)| tick_rate(emitter)).sum();
        self.work += EMITTER_OVERHEAD * rates * (time.seconds() - self.playing.time()).max(0.0);
    }

    /// Counts what it costs to paint the samples of one frame. Over many trials, that adds up too.
    pub fn charge_paint(&mut self) {
        let paints = self.playing.emitters().filter_map(|(_, emitter)| emitter.look().paint.as_ref());
        let operations: usize = paints.map(|paint| paint.graph().size()).sum();
        self.work += PAINTING * (operations * SAMPLES * usize::from(POINTS)) as f64;
    }

    /// The work so far.
    pub fn work(&self) -> f64 {
        self.work
    }

    /// What a second of playing costs now.
    pub fn load(&self) -> f64 {
        let of = |emitter: &Emitter| emitter.stats().live as f64 * tick_rate(emitter);
        self.playing.emitters().map(|(_, emitter)| of(emitter)).sum()
    }
}

/// An emitter without ticks counts as having a few.
fn tick_rate(emitter: &Emitter) -> f64 {
    emitter.profile().tick_rate().unwrap_or(10.0).into()
}

/// The times to step to: the `wanted` ones, and each multiple of `longest` before the last of them.
///
/// Short steps never have too much to replay, and they notice a swelling asset early.
pub fn steps(wanted: impl Iterator<Item = Millis>, longest: Millis) -> BTreeSet<Millis> {
    let mut times: BTreeSet<Millis> = wanted.collect();
    let last = times.last().map_or(0, |last| last.0);
    times.extend((0..last).step_by(longest.0 as usize).map(Millis));
    times
}
