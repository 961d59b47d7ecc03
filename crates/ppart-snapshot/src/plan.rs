//! Chooses when to look at an asset.

use std::collections::BTreeSet;

use anyhow::Result;
use ppart::{Burst, EmitterSettings, Playing};

use crate::{
    compare::counterparts,
    run::{BUDGET, Run},
    snapshot::{Millis, Snapshot, Sweep},
};

/// Something that does not finish is followed for between these many seconds.
const SHORTEST: f64 = 10.0;
const LONGEST: f64 = 600.0;

/// A sweep has the most frames that keep it within this many particles.
const SWEPT_PARTICLES: usize = 10_000_000;
const FEWEST_FRAMES: usize = 4;
const MOST_FRAMES: usize = 120;

/// Births and deaths tend to fall on round times, where rounding decides what is alive. The probes come a little after.
const OFFSET: u32 = 3;

/// Where an emitter's moments lie among the times that it has particles, in percent.
const ONE_SHOT_MOMENTS: [usize; 3] = [10, 40, 75];
const ENDLESS_MOMENTS: [usize; 3] = [4, 25, 90];

/// When to look at an asset.
pub struct Plan {
    /// The frames that are totalled together.
    pub sweep: Sweep,
    /// Those of each emitter that is playing.
    pub moments: Vec<Vec<Millis>>,
    /// Whether the survey stopped early because the asset is so heavy.
    pub is_cut_short: bool,
    /// Whether the survey saw the asset finish.
    pub finishes: bool,
}

impl Plan {
    /// The times of a stored snapshot. An emitter that it lacks has no moments.
    pub fn of(stored: &Snapshot, playing: &Playing) -> Self {
        let names = playing.emitters().map(|(name, _)| name);
        let moments = counterparts(names, &stored.emitters)
            .map(|index| index.map_or_else(Vec::new, |index| stored.emitters[index].moments().collect()));
        Self { sweep: stored.sweep, moments: moments.collect(), is_cut_short: false, finishes: false }
    }

    /// Plays a copy of an asset through, to find times that suit it.
    pub fn survey(playing: &Playing) -> Result<Self> {
        let Survey { sightings, length, peak, finishes, is_cut_short } = Survey::of(playing)?;
        let shares = if finishes { ONE_SHOT_MOMENTS } else { ENDLESS_MOMENTS };
        let moments = sightings.iter().map(|times| {
            let chosen = shares.iter().filter_map(|share| times.get(times.len() * share / 100).copied());
            chosen.collect::<BTreeSet<_>>().into_iter().collect()
        });
        let frames = (SWEPT_PARTICLES / peak.max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES) as u32;
        // An odd spacing keeps the frames from beating in time with a round period.
        let sweep = Sweep { frames, every: Millis(length.0.div_ceil(frames) | 1) };
        Ok(Self { sweep, moments: moments.collect(), is_cut_short, finishes })
    }
}

struct Survey {
    /// For each emitter, the times at which it had particles.
    sightings: Vec<Vec<Millis>>,
    /// How long there is something new to see.
    length: Millis,
    /// The most particles alive at once.
    peak: usize,
    finishes: bool,
    is_cut_short: bool,
}

impl Survey {
    fn of(playing: &Playing) -> Result<Self> {
        let cues: Vec<f64> = playing.emitters().flat_map(|(_, emitter)| cues(emitter.settings())).collect();
        let probes: BTreeSet<u32> = cues.iter().map(|&cue| Millis::from_seconds(cue).0 + OFFSET).collect();
        let settling = 2.0 * playing.time_to_fill();
        let settled_after =
            |seconds: f64| Millis::from_seconds((seconds + settling).clamp(SHORTEST, LONGEST));
        let mut horizon = settled_after(cues.into_iter().fold(0.0, f64::max));

        let mut sightings = vec![Vec::new(); playing.emitters().count()];
        let (mut time, mut peak, mut work) = (Millis(OFFSET), 0, 0.0);
        let mut run = Run::new(playing.clone(), f64::INFINITY)?;
        loop {
            let step = time.seconds() - run.playing.time();
            run.playing.advance(step)?;
            let playing = &run.playing;
            for ((_, emitter), times) in playing.emitters().zip(&mut sightings) {
                if !emitter.instances().is_empty() {
                    // A `delay` or a rare trigger can bring an emitter in later than any setting tells.
                    if times.is_empty() && time > horizon {
                        horizon = settled_after(time.seconds());
                    }
                    times.push(time);
                }
            }
            let live = playing.stats().live;
            peak = peak.max(live);
            work += run.load() * step;
            let has_seen_all = time >= horizon && !sightings.iter().any(Vec::is_empty);
            if playing.is_finished() || has_seen_all || time.seconds() >= LONGEST || work > BUDGET {
                break;
            }
            let next = next_probe(time, live, run.load());
            time = Millis(probes.range(time.0 + 1..next).next().copied().unwrap_or(next));
        }

        let finishes = run.playing.is_finished();
        let length = if finishes { time } else { time.min(horizon) };
        let is_cut_short = !finishes && time < horizon;
        sightings.iter_mut().for_each(|times| times.retain(|&time| time <= length));
        Ok(Self { sightings, length, peak, finishes, is_cut_short })
    }
}

/// The steps lengthen as time goes on, and with the number of particles, but none overshoots the budget by much.
fn next_probe(time: Millis, live: usize, load: f64) -> u32 {
    let hundredths = (1 + time.0 / 10_000) as usize * (1 + live / 100_000);
    let affordable = (100.0 * BUDGET / 4.0 / load) as usize;
    time.0 + 10 * hundredths.min(affordable).clamp(1, 25) as u32
}

/// The times at which an emitter's settings make something happen.
fn cues(settings: &EmitterSettings) -> impl Iterator<Item = f64> {
    let bursts = settings.bursts.iter().flat_map(|burst| {
        let repeats = if burst.repeat == Burst::FOREVER { 1 } else { burst.repeat };
        [burst.at, burst.at + burst.every * f64::from(repeats)]
    });
    let times = [Some(0.0), settings.duration, settings.end].into_iter().flatten().chain(bursts);
    times.map(|time| settings.start + time).filter(|&time| time < LONGEST)
}
