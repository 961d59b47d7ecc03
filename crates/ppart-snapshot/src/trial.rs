//! Further runs of an asset: late in its life, on the move, and with other params.
//!
//! A snapshot lists its trials, so which ones are chosen is free to change. What each one does is part of the format.

use std::{collections::BTreeSet, fmt};

use anyhow::Result;
use ppart::{
    Dimension, Param, ParamValue, Playing, Transform,
    glam::{Quat, Vec3},
};

use crate::{
    meter::Meter,
    record::LONGEST_STEP,
    run::{Run, steps},
    snapshot::{Column, Millis, Statistic, Sweep, Values, exact_list},
    totals::ColumnTotals,
};

/// The most trials in a snapshot.
pub const MAX_TRIALS: usize = 64;

/// Nearly ten minutes. The spacing is far from any round period, so the frames fall all over a cycle.
pub const LATE: Sweep = Sweep { frames: 40, every: Millis(14_771) };

/// A late trial takes longer steps, because it has so far to go.
const LONGEST_LATE_STEP: Millis = Millis(1000);

/// One way to play an asset. Each emitter gets one row for it, with the means over a sweep.
#[derive(Clone, Debug, PartialEq)]
pub enum Trial {
    /// As it is, with a sweep of its own that goes on long after the snapshot's.
    Late(Sweep),
    /// While it moves and turns.
    Moving,
    /// With a param set to a value.
    Param(String, ParamValue),
}

/// What a trial showed.
pub struct Outcome {
    /// For each emitter, over the frames that were reached.
    pub means: Vec<Values>,
    pub frames: u32,
    pub work: f64,
    /// Why it stopped early, if it did.
    pub failure: Option<anyhow::Error>,
}

/// What its rows start with.
impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Late(_) => f.write_str("late"),
            Self::Moving => f.write_str("moving"),
            Self::Param(name, value) => write!(f, "{name}={}", exact_list(value.parts())),
        }
    }
}

impl Trial {
    /// Each end of a param's range. One that has no range is tried with every part changed: 0 to 1, and others halved.
    pub(crate) fn of_param(param: &Param) -> Vec<Self> {
        // Only a compiled file can have such a name, and a row's label could not hold it.
        if !is_param_name(&param.name) {
            return Vec::new();
        }
        let changed = |&part: &f32| if part == 0.0 { 1.0 } else { part / 2.0 };
        let mut values: Vec<Vec<f32>> = match param.range {
            Some(ends) => ends.map(|end| vec![end]).into(),
            None => vec![param.default.iter().map(changed).collect()],
        };
        values.dedup();
        let values = values.iter().filter_map(|parts| ParamValue::from_slice(parts));
        values.map(|value| Self::Param(param.name.clone(), value)).collect()
    }

    /// Whether its rows leave out a column. A moving trial is about where particles go, not how their sprites turn.
    pub(crate) fn omits(&self, column: Column) -> bool {
        *self == Self::Moving && column == Column::Rotation
    }

    /// Words for a message, such as "with heat=2".
    pub(crate) fn circumstances(&self) -> String {
        match self {
            Self::Late(sweep) => format!("over its first {} s", sweep.end()),
            Self::Moving => "while it moves".into(),
            Self::Param(..) => format!("with {self}"),
        }
    }

    /// Plays a copy of an asset that has not started. `sweep` is the snapshot's own.
    pub(crate) fn run(&self, asset: &Playing, sweep: Sweep, allowance: f64) -> Outcome {
        let mut totals: Vec<ColumnTotals> = asset.emitters().map(|_| ColumnTotals::NONE).collect();
        let mut meters: Vec<Meter> =
            asset.emitters().map(|(_, emitter)| Meter::new(emitter.look())).collect();
        let mut frames = 0;
        let mut work = 0.0;
        let played = self.start(asset, allowance).and_then(|mut run| {
            let played = self.play(&mut run, sweep, |playing| {
                for (((_, emitter), meter), totals) in playing.emitters().zip(&mut meters).zip(&mut totals) {
                    meter.add_frame(emitter, totals);
                }
                frames += 1;
            });
            work = run.work();
            played
        });
        let means = totals.iter().map(|totals| {
            let mut means = totals.get(Statistic::Mean);
            Column::ALL
                .into_iter()
                .filter(|&column| self.omits(column))
                .for_each(|column| means[column] = 0.0);
            means
        });
        Outcome { means: means.collect(), frames, work, failure: played.err() }
    }

    fn start(&self, asset: &Playing, allowance: f64) -> Result<Run> {
        let mut playing = asset.clone();
        if let Self::Param(name, value) = self {
            playing.set_named_param(name, *value)?;
        }
        Run::new(playing, allowance)
    }

    /// Shows `look` each frame of the sweep.
    fn play(&self, run: &mut Run, sweep: Sweep, mut look: impl FnMut(&Playing)) -> Result<()> {
        let (sweep, longest_step) = match self {
            Self::Late(own) => (*own, LONGEST_LATE_STEP),
            _ => (sweep, LONGEST_STEP),
        };
        let frames: BTreeSet<Millis> = sweep.times().collect();
        let start = run.playing.transform();
        // A 2D emitter must stay in its plane.
        let is_flat =
            run.playing.emitters().any(|(_, emitter)| emitter.profile().dimension() == Dimension::Two);
        let dimension = if is_flat { Dimension::Two } else { Dimension::Three };
        for time in steps(sweep.times(), longest_step) {
            if *self == Self::Moving && time > Millis(0) {
                run.playing.move_to(on_path(start, dimension, time))?;
            }
            let is_frame = frames.contains(&time);
            run.charge_overhead_until(time);
            run.step_to(time, is_frame)?;
            if is_frame {
                look(&run.playing);
                run.charge_paint();
            }
        }
        Ok(())
    }
}

pub fn is_param_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// Where a moving trial has an asset at some time. It goes in a straight line, and turns towards half a turn.
///
/// There is no sine in this, because that differs between platforms. The emitter normalises the rotation.
fn on_path(start: Transform, dimension: Dimension, time: Millis) -> Transform {
    let (velocity, turn) = match dimension {
        Dimension::Two => (Vec3::new(60.0, 30.0, 0.0), Vec3::new(0.0, 0.0, 0.25)),
        Dimension::Three => (Vec3::new(1.0, 0.5, -0.25), Vec3::new(0.0625, 0.125, 0.25)),
    };
    let seconds = time.seconds() as f32;
    let [x, y, z] = (turn * seconds).to_array();
    Transform::new(start.position + velocity * seconds, Quat::from_xyzw(x, y, z, 1.0)).with_scale(start.scale)
}
