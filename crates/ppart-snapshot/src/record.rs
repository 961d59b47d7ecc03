//! Plays an asset, and notes what it shows.

use std::{collections::BTreeSet, iter};

use anyhow::{Result, ensure};
use ppart::{Emitter, Playing};

use crate::{
    keys::{ReadImage, keys},
    plan::{BUDGET, Plan, load, rewind},
    snapshot::{Column, Label, Millis, Row, Section, Snapshot, Statistic, Values},
    totals::Totals,
};

/// How many particles are written out at each moment.
const SAMPLES: usize = 2;

/// No step is longer, so that none has too much to replay, and a swelling asset is noticed early.
const LONGEST_STEP: u32 = 250;

/// What totalling a particle costs, in ticks.
const TOTALLING: f64 = 10.0;

/// The work at which to give up. An asset stays well within it at times that were planned for it.
const MOST_WORK: f64 = 5.0 * BUDGET;

/// An asset that has grown so much heavier than its plan allowed for that following it would take too long.
#[derive(Debug, thiserror::Error)]
#[error("it has {live} particles at {time} s, which is too many to follow at the snapshot's times")]
pub struct Overgrown {
    live: usize,
    time: Millis,
}

/// Plays an asset from its start. `flags` are those that it was set up with.
pub fn record(
    playing: &mut Playing,
    flags: Vec<String>,
    plan: &Plan,
    read_image: ReadImage<'_>,
) -> Result<Snapshot> {
    let sweep: BTreeSet<Millis> = plan.sweep.times().collect();
    let mut times: BTreeSet<Millis> = sweep.iter().chain(plan.moments.iter().flatten()).copied().collect();
    times.extend((0..times.last().map_or(0, |last| last.0)).step_by(LONGEST_STEP as usize).map(Millis));

    let mut recorders: Vec<Recorder> = plan.moments.iter().map(|_| Recorder::new()).collect();
    let mut work = 0.0;
    rewind(playing)?;
    for time in times {
        let (step, load_before) = ((time.seconds() - playing.time()).max(0.0), load(playing));
        playing.advance(step)?;
        let live = playing.stats().live;
        work += step * load_before.min(load(playing));
        if sweep.contains(&time) {
            work += TOTALLING * live as f64;
        }
        ensure!(work <= MOST_WORK, Overgrown { live, time });
        for (((_, emitter), recorder), moments) in playing.emitters().zip(&mut recorders).zip(&plan.moments) {
            if sweep.contains(&time) {
                recorder.sweep.add_frame(emitter);
            }
            if moments.contains(&time) {
                recorder.add_moment(emitter, time);
            }
        }
    }

    let sections = playing.emitters().zip(recorders).map(|((name, emitter), recorder)| {
        Ok(Section { name: name.into(), keys: keys(emitter, read_image)?, rows: recorder.finish() })
    });
    Ok(Snapshot { flags, sweep: plan.sweep, emitters: sections.collect::<Result<_>>()? })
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

struct ColumnTotals([Totals; Column::ALL.len()]);

impl ColumnTotals {
    const NONE: Self = Self([Totals::NONE; Column::ALL.len()]);

    fn add_frame(&mut self, emitter: &Emitter) {
        let [count, of_particles @ ..] = &mut self.0;
        count.add(emitter.instances().len() as f64);
        for (_, Values([_, values @ ..])) in particles(emitter) {
            iter::zip(&mut *of_particles, values).for_each(|(totals, value)| totals.add(value));
        }
    }

    fn get(&self, statistic: Statistic) -> Values {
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
