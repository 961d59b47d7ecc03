//! The inputs that are the same for all of an emitter's particles.

use std::mem;

use glam::Vec3;
use ppart_asset::EmitterSettings;
use ppart_ir::{Axis, FrameInput, Posture, evaluate};

use crate::{
    behavior::Behavior,
    clock::{Moment, Timeline},
};

/// All of an emitter that its kernels can read.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub behavior: &'a Behavior,
    pub settings: &'a EmitterSettings,
    /// Its params, and any points that the game has supplied.
    pub params: &'a [f32],
    pub timeline: &'a Timeline,
    /// The bounds move with an effect, and not only when the game sets them.
    pub bounds_follow: bool,
    pub uniforms: &'a [u32],
}

impl Inputs<'_> {
    /// The bits of a fact about the emitter at a moment.
    #[inline(always)]
    pub fn frame(&self, moment: &Moment<'_>, input: FrameInput) -> u32 {
        let settings = self.settings;
        // Bounds are read where they were when the tick began, so that the frame rate has no bearing on them.
        let at_tick = |corner: &Vec3, axis: Axis| {
            let part = corner.as_ref()[axis as usize];
            if self.bounds_follow { part + self.timeline.lag(axis) } else { part }
        };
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
            FrameInput::Shift(axis) => self.timeline.shift.as_ref()[axis as usize],
            FrameInput::Jump(axis) => self.timeline.jump.as_ref()[axis as usize],
            FrameInput::Gravity(axis) => settings.gravity.as_ref()[axis as usize],
            FrameInput::BoundsMin(axis) => {
                at_tick(settings.bounds.as_ref().map_or(&Vec3::ZERO, |bounds| &bounds.min), axis)
            }
            FrameInput::BoundsMax(axis) => {
                at_tick(settings.bounds.as_ref().map_or(&Vec3::ZERO, |bounds| &bounds.max), axis)
            }
            FrameInput::Margin(axis) => settings.bounds_margin.as_ref()[axis as usize],
        })
    }
}

/// The values that a profile computes once a frame. They are kept for as long as nothing that they read changes.
#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Uniforms {
    /// Their values, and then those that their inputs had when they were computed.
    words: Box<[u32]>,
    count: u32,
    posture: Posture,
    /// A new frame needs them computed.
    is_stale: bool,
    is_invalid: bool,
}

impl Uniforms {
    pub fn new(behavior: &Behavior) -> Self {
        let count = behavior.stages.uniforms.len();
        Self {
            words: vec![0; count + behavior.kernels.frame(Posture::Stretched).inputs.len()].into(),
            count: count as u32,
            posture: Posture::Upright,
            is_stale: true,
            is_invalid: true,
        }
    }

    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words[..self.count as usize]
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

    /// Brings them up to date for a frame that ends at `moment`. `values` is working memory.
    pub fn refresh(&mut self, inputs: Inputs<'_>, moment: &Moment<'_>, values: &mut Vec<u32>) {
        let (posture, kernels) = (moment.pose.posture(), &inputs.behavior.kernels);
        let (frame, (words, seen)) = (kernels.frame(posture), self.words.split_at_mut(self.count as usize));
        let mut has_changed =
            mem::take(&mut self.is_invalid) | (mem::replace(&mut self.posture, posture) != posture);
        for (seen, &input) in seen.iter_mut().zip(&frame.inputs) {
            let now = inputs.frame(moment, input);
            has_changed |= mem::replace(seen, now) != now;
        }
        if has_changed {
            // There is room for any posture from the start, so that no later frame allocates.
            values.resize(inputs.behavior.stages.frame.size().max(frame.graph.size()).max(values.len()), 0);
            evaluate(&frame.graph, |input| inputs.frame(moment, input), inputs.params, values);
            words.iter_mut().zip(&frame.uniforms).for_each(|(word, value)| *word = values[value.index()]);
        }
        self.is_stale = !seen.is_empty();
    }
}
