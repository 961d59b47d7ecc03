//! Runs a kernel over a block of live particles.

use std::ops::Range;

use ppart_ir::{Column, Field, Io, Kernel, Pass, Register, Turn};
use ppart_simd::Simd;

use super::write::{OutputColumns, ZEROS};
use crate::{behavior::Behavior, feed::Feeder, path::Turned};

/// Runs a pass over at most a block of particles, and returns its outputs.
#[inline(always)]
pub(super) fn run_pass<'r, S: Simd>(
    simd: S,
    feeder: &Feeder<'_>,
    (pass, kernel): (&Pass, &dyn Kernel),
    particles: Range<usize>,
    registers: &'r mut [Register],
) -> &'r [Register] {
    let (stored, lanes) = (feeder.store.table().skip(particles.start), particles.len());
    feeder.fill(simd, &pass.feeds, stored, registers, 0..lanes, 0..lanes);
    kernel.run(Io { lanes, stored, registers, params: &feeder.inputs.settings.params });
    &registers[pass.stage.first_output()..][..pass.stage.outputs().len()]
}

/// Fills the inputs of the particle kernel, and of the turn kernel if the particles are `turned`, for the particles from
/// `first` on. The lanes are as for [`Feeder::fill`].
#[inline(always)]
pub(super) fn feed_drawing<S: Simd>(
    simd: S,
    feeder: &Feeder<'_>,
    turned: Turned,
    first: usize,
    registers: &mut [Register],
    (lanes, shared_lanes): (Range<usize>, Range<usize>),
) {
    let (stages, stored) = (&feeder.inputs.behavior.stages, feeder.store.table().skip(first));
    feeder.fill(simd, &stages.particle_feeds, stored, registers, lanes.clone(), shared_lanes.clone());
    if turned != Turned::No {
        feeder.fill(
            simd,
            &stages.turn.feeds,
            stored,
            &mut registers[stages.turn.first_feed..],
            lanes,
            shared_lanes,
        );
    }
}

/// Runs those kernels, and says where each of an instance's values is.
#[inline]
pub(super) fn run_drawing<'a>(behavior: &Behavior, io: Io<'a>, turned: Turned) -> OutputColumns<'a> {
    let Io { lanes, stored, registers, params } = io;
    behavior.particle.run(Io { lanes, stored, registers, params });
    if turned != Turned::No {
        behavior.turn.run(Io { lanes, stored, registers, params });
    }
    let mut columns: OutputColumns<'a> = [&ZEROS.0; _];
    for (column, field) in columns.iter_mut().zip(&behavior.stages.fields) {
        match *field {
            Field::Zero => {}
            Field::In(Column::Stored(index)) => *column = stored.column(index as usize),
            Field::In(Column::Register(index)) => *column = &registers[index as usize].0,
        }
    }
    // Sprites that are left as they are may be square and upright, which is faster to write.
    let replaced = match turned {
        Turned::No => return columns,
        Turned::Offsets => &Turn::OUTPUTS[..3],
        Turned::OffsetsAndSprites => &Turn::OUTPUTS,
    };
    for (&output, register) in replaced.iter().zip(&registers[behavior.stages.turn.stage.first_output()..]) {
        columns[output] = &register.0;
    }
    columns
}
