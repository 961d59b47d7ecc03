//! Reads the values of a snapshot's columns off an emitter's frame.

use std::iter;

use ppart::{Emitter, Look, Particle};

use crate::{
    paint::PaintProbe,
    snapshot::{Column, Values},
    totals::ColumnTotals,
};

/// How many particles of a frame are samples.
pub const SAMPLES: usize = 2;

/// Measures the frames of one emitter.
pub struct Meter {
    /// It is too costly to run for any but the samples.
    paint: Option<PaintProbe>,
}

impl Meter {
    pub fn new(look: &Look) -> Self {
        Self { paint: look.paint.as_ref().map(PaintProbe::new) }
    }

    pub fn add_frame(&mut self, emitter: &Emitter, totals: &mut ColumnTotals) {
        totals.add(Column::Count, emitter.instances().len() as f64);
        for (index, particle) in emitter.particles().enumerate() {
            read(emitter, index, &particle, |column, value| totals.add(column, value));
        }
        if self.paint.is_some() {
            for (_, values) in self.samples(emitter) {
                Column::PAINT.into_iter().for_each(|column| totals.add(column, values[column]));
            }
        }
    }

    /// The ids and the values of the particles whose scrambled ids are least. Unlike a place in the list, that seldom changes when
    /// others come or go.
    pub fn samples(&mut self, emitter: &Emitter) -> Vec<(u64, Values)> {
        let mut chosen = Vec::new();
        for particle in emitter.particles().enumerate() {
            chosen.push(particle);
            chosen
                .sort_by_key(|(_, particle)| particle.id.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
            chosen.truncate(SAMPLES);
        }
        chosen.sort_by_key(|(_, particle)| particle.id);
        chosen.iter().map(|(index, particle)| (particle.id, self.values(emitter, *index, particle))).collect()
    }

    fn values(&mut self, emitter: &Emitter, index: usize, particle: &Particle) -> Values {
        let mut values = Values::default();
        read(emitter, index, particle, |column, value| values[column] = value);
        if let Some(probe) = &mut self.paint {
            let color = probe.mean_color(emitter.frame().extras(index).paint);
            iter::zip(Column::PAINT, color).for_each(|(column, part)| values[column] = part);
        }
        values
    }
}

/// Gives `note` each value that the particle at `index` has, but for its paint. One that is not finite, such as a lifetime of
/// `forever`, is 0.
fn read(emitter: &Emitter, index: usize, particle: &Particle, mut note: impl FnMut(Column, f64)) {
    let mut set = |columns: &[Column], parts: &[f32]| {
        for (&column, &part) in iter::zip(columns, parts) {
            note(column, if part.is_finite() { part.into() } else { 0.0 });
        }
    };
    let (instance, trails) = (particle.instance, emitter.trails());
    set(&[Column::Life, Column::Lifetime], &[particle.life, particle.lifetime]);
    set(&Column::POSITION, &instance.position);
    set(&[Column::Width, Column::Height], &[instance.width, instance.height]);
    set(&[Column::Rotation, Column::Frame], &[instance.rotation, instance.frame as f32]);
    set(&Column::COLOR, &instance.color.map(f32::from));
    if let Some(velocity) = emitter.velocities().get(index) {
        set(&Column::VELOCITY, velocity);
    }
    if let points @ 1.. = trails.len() / emitter.instances().len() {
        set(&Column::TRAIL, &trail_offset(instance.position, &trails[index * points..][..points]));
    }

    let has = emitter.look().extras;
    if has.stride() == 0 {
        return;
    }
    let extras = emitter.frame().extras(index);
    // A ribbon's one axis is its normal.
    let axes = if has.axes == 1 { &Column::AXES[2..] } else { &Column::AXES[..has.axes.into()] };
    iter::zip(axes, extras.axes).for_each(|(columns, axis)| set(columns, &axis.to_array()));
    if has.emissive {
        set(&Column::EMISSIVE, &extras.emissive.to_array());
    }
    if has.intensity {
        set(&[Column::Intensity], &[extras.intensity]);
    }
    set(&[Column::FrameBlend], &[extras.frame_blend]);
}

/// From a particle to the middle of its trail's points.
fn trail_offset(position: [f32; 3], trail: &[[f32; 3]]) -> [f32; 3] {
    [0, 1, 2]
        .map(|axis| trail.iter().map(|point| point[axis] - position[axis]).sum::<f32>() / trail.len() as f32)
}
