//! Plays an asset, and notes what it shows.

use std::collections::BTreeSet;

use anyhow::Result;
use ppart::{Emitter, Playing};

use crate::{
    meter::Meter,
    plan::Plan,
    run::{Run, steps},
    snapshot::{Label, Millis, Row, Statistic},
    totals::ColumnTotals,
};

pub const LONGEST_STEP: Millis = Millis(250);

/// What an asset showed when it was played as it is.
pub struct Samples {
    /// Each emitter's table.
    pub rows: Vec<Vec<Row>>,
    /// The asset after its last frame.
    pub played: Playing,
    pub work: f64,
}

/// Plays a copy of an asset that has not started.
pub fn sample(asset: &Playing, plan: &Plan, allowance: f64) -> Result<Samples> {
    let sweep: BTreeSet<Millis> = plan.sweep.times().collect();
    let mut recorders: Vec<Recorder> = asset.emitters().map(|(_, emitter)| Recorder::new(emitter)).collect();
    let mut run = Run::new(asset.clone(), allowance)?;
    for time in steps(sweep.iter().chain(plan.moments.iter().flatten()).copied(), LONGEST_STEP) {
        run.step_to(time, sweep.contains(&time))?;
        for (((_, emitter), recorder), moments) in
            run.playing.emitters().zip(&mut recorders).zip(&plan.moments)
        {
            if sweep.contains(&time) {
                recorder.meter.add_frame(emitter, &mut recorder.sweep);
            }
            if moments.contains(&time) {
                recorder.add_moment(emitter, time);
            }
        }
    }
    let rows = recorders.into_iter().map(Recorder::finish).collect();
    Ok(Samples { rows, work: run.work(), played: run.playing })
}

/// Gathers one emitter's table.
struct Recorder {
    meter: Meter,
    sweep: ColumnTotals,
    moments: Vec<Row>,
}

impl Recorder {
    fn new(emitter: &Emitter) -> Self {
        Self { meter: Meter::new(emitter.look()), sweep: ColumnTotals::NONE, moments: Vec::new() }
    }

    fn add_moment(&mut self, emitter: &Emitter, time: Millis) {
        let mut totals = ColumnTotals::NONE;
        self.meter.add_frame(emitter, &mut totals);
        self.moments.push(Row { label: Label::Mean(time), values: totals.get(Statistic::Mean) });
        // A lone particle is its own mean.
        if emitter.instances().len() > 1 {
            let rows = self.meter.samples(emitter).into_iter();
            self.moments.extend(
                rows.map(|(id, values)| Row { label: Label::Sample(time, id), values: values.rounded() }),
            );
        }
    }

    fn finish(self) -> Vec<Row> {
        let sweep = Statistic::ALL
            .map(|statistic| Row { label: Label::Sweep(statistic), values: self.sweep.get(statistic) });
        sweep.into_iter().chain(self.moments).collect()
    }
}
