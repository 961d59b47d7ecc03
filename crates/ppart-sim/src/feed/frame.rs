//! The inputs that are the same for all of an emitter's particles.

use glam::Vec3;
use ppart_asset::EmitterSettings;
use ppart_ir::{FrameInput, evaluate};

use crate::{
    behavior::Behavior,
    clock::{Moment, Timeline},
};

/// All of an emitter that its kernels can read.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub behavior: &'a Behavior,
    pub settings: &'a EmitterSettings,
    pub timeline: &'a Timeline,
    /// The bounds move with an effect, and not only when the game sets them.
    pub bounds_follow: bool,
    pub uniforms: &'a [u32],
}

impl Inputs<'_> {
    /// The bits of a fact about the emitter at a moment.
    #[inline]
    pub fn frame(&self, moment: &Moment, input: FrameInput) -> u32 {
        let settings = self.settings;
        // Bounds are read where they were when the tick began, so that the frame rate has no bearing on them.
        let at_tick = |corner: Vec3| if self.bounds_follow { corner + self.timeline.lag() } else { corner };
        f32::to_bits(match input {
            FrameInput::Time => moment.time,
            FrameInput::TimePart(part) => return part.of(self.timeline.time_of(moment)),
            FrameInput::Dt => self.timeline.dt,
            FrameInput::Ahead => moment.ahead,
            // A tick's own stages have it built in.
            FrameInput::WholeTick => 0.0,
            FrameInput::TrailPhase => {
                moment.tick.rem_euclid(self.behavior.facts.timing.trail_ticks.into()) as f32
            }
            FrameInput::Pose(part) => moment.pose.part(part),
            FrameInput::Shift(axis) => self.timeline.shift[axis as usize],
            FrameInput::Gravity(axis) => settings.gravity[axis as usize],
            FrameInput::BoundsMin(axis) => at_tick(settings.bounds.unwrap_or_default().min)[axis as usize],
            FrameInput::BoundsMax(axis) => at_tick(settings.bounds.unwrap_or_default().max)[axis as usize],
            FrameInput::Margin(axis) => settings.bounds_margin[axis as usize],
        })
    }
}

/// The values that a profile computes once a frame. They are kept for as long as nothing that they read changes.
#[derive(Clone, Debug)]
pub(crate) struct Uniforms {
    words: Box<[u32]>,
    /// A new frame needs them computed.
    is_stale: bool,
    is_invalid: bool,
}

impl Uniforms {
    pub fn new(behavior: &Behavior) -> Self {
        Self { words: vec![0; behavior.stages.uniforms.len()].into(), is_stale: true, is_invalid: true }
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    #[inline]
    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Whether a setting that they read has changed since they were computed.
    #[inline]
    pub fn is_invalid(&self) -> bool {
        self.is_invalid
    }

    /// Notes that a param or another setting has changed.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
        self.is_invalid = true;
    }

    /// Computes them for a frame that ends at `moment`. `values` is working memory.
    pub fn refresh(&mut self, inputs: Inputs<'_>, moment: &Moment, values: &mut Vec<u32>) {
        let stages = &inputs.behavior.stages;
        values.resize(stages.frame.size().max(values.len()), 0);
        evaluate(&stages.frame, |input| inputs.frame(moment, input), &inputs.settings.params, values);
        self.words.iter_mut().zip(&stages.uniforms).for_each(|(word, value)| *word = values[value.index()]);
        self.is_stale = inputs.behavior.uniforms_follow_frame;
        self.is_invalid = false;
    }
}
