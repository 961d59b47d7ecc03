//! Plays an asset, and notes what it shows.

use std::{collections::BTreeSet, iter};

use anyhow::Result;
use ppart::{Emitter, Playing};

use crate::{
    plan::Plan,
    run::{Run, steps},
    snapshot::{Column, Label, Millis, Row, Statistic, Values},
    totals::Totals,
};

/// How many particles are written out at each moment.
const SAMPLES: usize = 2;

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
    let mut recorders: Vec<Recorder> = plan.moments.iter().map(|_| Recorder::new()).collect();
    let mut run = Run::new(asset.clone(), allowance)?;
    for time in steps(sweep.iter().chain(plan.moments.iter().flatten()).copied(), LONGEST_STEP) {
        run.step_to(time, sweep.contains(&time))?;
        for (((_, emitter), recorder), moments) in
            run.playing.emitters().zip(&mut recorders).zip(&plan.moments)
        {
            if sweep.contains(&time) {
                recorder.sweep.add_frame(emitter);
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
    sweep: ColumnTotals,
    moments: Vec<Row>,
}

impl Recorder {
    fn new() -> Self {
        Self { sweep: ColumnTotals::NONE, moments: Vec::new() }
    }

    fn add_moment(&mut self, emitter: &Emitter, time: Millis) {
        let mut totals = ColumnTotals::NONE;
        totals.add_frame(emitter);
        self.moments.push(Row { label: Label::Mean(time), values: totals.get(Statistic::Mean) });
        // A lone particle is its own mean.
        if emitter.instances().len() > 1 {
            let rows = samples(emitter).into_iter();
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

pub struct ColumnTotals([Totals; Column::ALL.len()]);

impl ColumnTotals {
    pub const NONE: Self = Self([Totals::NONE; Column::ALL.len()]);

    pub fn add_frame(&mut self, emitter: &Emitter) {
        let [count, of_particles @ ..] = &mut self.0;
        count.add(emitter.instances().len() as f64);
        for (_, Values([_, values @ ..])) in particles(emitter) {
            iter::zip(&mut *of_particles, values).for_each(|(totals, value)| totals.add(value));
        }
    }

    pub fn get(&self, statistic: Statistic) -> Values {
        Values(self.0.map(|totals| totals.get(statistic))).rounded()
    }
}

/// The particles whose scrambled ids are least. Unlike a place in the list, that seldom changes when others come or go.
fn samples(emitter: &Emitter) -> Vec<(u64, Values)> {
    let mut chosen = Vec::new();
    for particle in particles(emitter) {
        chosen.push(particle);
        chosen.sort_by_key(|(id, _)| id.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        chosen.truncate(SAMPLES);
    }
    chosen.sort_by_key(|(id, _)| *id);
    chosen
}

/// Each particle's id and values. One that is not finite, such as a lifetime of `forever`, is 0.
fn particles(emitter: &Emitter) -> impl Iterator<Item = (u64, Values)> {
    let (velocities, trails) = (emitter.velocities(), emitter.trails());
    let points = trails.len().checked_div(emitter.instances().len()).unwrap_or(0);
    emitter.particles().enumerate().map(move |(index, particle)| {
        let (instance, mut values) = (particle.instance, Values::default());
        let mut set = |columns: &[Column], parts: &[f32]| {
            for (&column, &part) in iter::zip(columns, parts).filter(|(_, part)| part.is_finite()) {
                values[column] = part.into();
            }
        };
        set(&[Column::Life, Column::Lifetime], &[particle.life, particle.lifetime]);
        set(&Column::POSITION, &instance.position);
        set(&[Column::Width, Column::Height], &[instance.width, instance.height]);
        set(&[Column::Rotation, Column::Frame], &[instance.rotation, instance.frame as f32]);
        set(&Column::COLOR, &instance.color.map(f32::from));
        set(&Column::VELOCITY, velocities.get(index).unwrap_or(&[0.0; 3]));
        set(&Column::TRAIL, &trail_offset(instance.position, &trails[index * points..][..points]));
        (particle.id, values)
    })
}

/// From a particle to the middle of its trail's points.
fn trail_offset(position: [f32; 3], trail: &[[f32; 3]]) -> [f32; 3] {
    [0, 1, 2].map(|axis| {
        trail.iter().map(|point| point[axis] - position[axis]).sum::<f32>() / trail.len().max(1) as f32
    })
}
