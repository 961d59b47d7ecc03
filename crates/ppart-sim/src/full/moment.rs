//! The facts about an emitter that change within a frame, and how a stage is given them.

use std::ops::Range;

use ppart_ir::{BLOCK, FrameInput, Io, Kernel, ParticleFeed, Pass, Register};
use ppart_simd::Simd;

use crate::{
    Emitter,
    draw::{copy, fill, vectors},
    motion::Pose,
};

/// The instant that a stage runs for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub clock: f64,
    /// What `emitter_time` reads.
    pub time: f32,
    pub pose: Pose,
    /// The tick that the carried values belong to, and the seconds until then.
    pub tick: i64,
    pub ahead: f32,
}

/// Where one of the seven numbers of the particles' poses at birth is.
pub(crate) enum PosePart {
    InColumn(usize),
    Shared(u32),
}

impl Emitter {
    #[inline]
    pub(crate) fn plain_moment(&self) -> Moment {
        Moment { clock: self.clock(), time: self.time as f32, pose: self.motion.to, tick: 0, ahead: 0.0 }
    }

    /// What the frame that is being drawn reads.
    #[inline]
    pub(crate) fn frame_input(&self, input: FrameInput) -> u32 {
        self.input_at(&self.full.as_ref().map_or_else(|| self.plain_moment(), |full| full.moment), input)
    }

    #[inline]
    pub(crate) fn input_at(&self, moment: &Moment, input: FrameInput) -> u32 {
        let settings = &self.settings;
        f32::to_bits(match input {
            FrameInput::Time => moment.time,
            FrameInput::Dt => self.dt,
            FrameInput::Ahead => moment.ahead,
            // A tick's own stages have it built in.
            FrameInput::WholeTick => 0.0,
            FrameInput::TrailPhase => {
                moment.tick.rem_euclid(self.behavior.facts.timing.trail_ticks.into()) as f32
            }
            FrameInput::Position(axis) => moment.pose.position[axis as usize],
            FrameInput::Rotation(part) => moment.pose.rotation[usize::from(part)],
            FrameInput::Scale(axis) => self.motion.scale[axis as usize],
            FrameInput::Gravity(axis) => settings.gravity[axis as usize],
            FrameInput::BoundsMin(axis) => settings.bounds.unwrap_or_default().min[axis as usize],
            FrameInput::BoundsMax(axis) => settings.bounds.unwrap_or_default().max[axis as usize],
            FrameInput::Margin(axis) => settings.bounds_margin[axis as usize],
        })
    }

    /// `part` counts in the order of [`Pose::words`].
    #[inline]
    pub(crate) fn pose_part(&self, part: usize) -> PosePart {
        match self.pool.pose_columns().nth(part) {
            Some(column) => PosePart::InColumn(column),
            None => PosePart::Shared(self.motion.shown.words()[part]),
        }
    }

    /// That number of one particle's pose.
    pub(crate) fn pose_word(&self, part: usize, index: usize) -> u32 {
        match self.pose_part(part) {
            PosePart::InColumn(column) => self.pool.get(column, index),
            PosePart::Shared(word) => word,
        }
    }

    /// Runs a pass over at most a block of particles, and returns its outputs.
    /// Their ages are those at `moment`, or zero if they are `unborn`.
    #[inline(always)]
    pub(crate) fn run_pass<'r, S: Simd>(
        &self,
        simd: S,
        (pass, kernel): (&Pass, &dyn Kernel),
        particles: Range<usize>,
        (moment, unborn): (&Moment, bool),
        registers: &'r mut [Register],
    ) -> &'r [Register] {
        let (stored, lanes) = (self.pool.table().skip(particles.start), particles.len());
        for (feed, register) in pass.feeds.iter().zip(&mut *registers) {
            let source = match *feed {
                ParticleFeed::Life if unborn => PosePart::Shared(0),
                ParticleFeed::Life => {
                    let ages = self.ages_at(moment.clock);
                    for (vector, life) in vectors::<S>(register, 0..lanes).enumerate() {
                        simd.store(life, ages.at(simd, stored, vector * S::WIDTH));
                    }
                    continue;
                }
                ParticleFeed::Origin(axis) => self.pose_part(axis as usize),
                ParticleFeed::Rotation(part) => self.pose_part(3 + usize::from(part)),
                ParticleFeed::Frame(input) => PosePart::Shared(self.input_at(moment, input)),
                ParticleFeed::Uniform(index) => PosePart::Shared(self.uniforms[index]),
            };
            match source {
                PosePart::InColumn(column) => copy(simd, register, 0..lanes, stored.column(column)),
                PosePart::Shared(word) => fill(simd, register, 0..lanes, word),
            }
        }
        kernel.run(Io { lanes, stored, registers, params: &self.settings.params });
        &registers[pass.stage.first_output()..][..pass.stage.outputs().len()]
    }
}

/// A range, a block at a time.
#[inline]
pub(super) fn blocks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(BLOCK).map(move |first| first..range.end.min(first + BLOCK))
}
