//! What an emitter asks of its GPU. Its size follows the frames, the ticks and the bursts, and not the particles.

use std::{ops::Range, sync::Arc};

use ppart_ir::{FrameInput, PosePart};

use crate::behavior::Behavior;

/// Work in the order it must be done.
#[derive(Clone, Debug, Default)]
pub struct Orders {
    /// A frame makes one, and a long frame several. The last is the one to draw.
    pub batches: Vec<Batch>,
    /// The uniforms and params of every batch.
    pub words: Vec<u32>,
    /// The ticks of every batch.
    pub ticks: Vec<Instant>,
    /// The births of every batch.
    pub runs: Vec<Run>,
    /// The last batch is still being written.
    pub(super) is_open: bool,
}

impl Orders {
    /// Forgets them, and keeps the memory.
    pub fn clear(&mut self) {
        self.batches.clear();
        self.words.clear();
        self.ticks.clear();
        self.runs.clear();
        self.is_open = false;
    }
}

/// A reload that the GPU has still to carry out.
#[derive(Clone)]
pub struct Handover {
    /// What it has to do first, with the old code.
    pub orders: Orders,
    /// The old code.
    pub old: Arc<Behavior>,
    /// For each of the new code's columns, the old one to copy.
    pub sources: Vec<Option<usize>>,
    /// The new code.
    pub new: Arc<Behavior>,
    /// The places of the particles that may be alive.
    pub places: Range<u64>,
}

/// Births and ticks that one dispatch can do, since no particle depends on another.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The places of the particles that may be alive at its end.
    pub places: Range<u64>,
    /// The place of its first birth.
    pub first_birth: u64,
    /// Which of [`Orders::words`] are its uniforms.
    pub uniforms: Range<usize>,
    /// Which are its params.
    pub params: Range<usize>,
    /// Which of [`Orders::ticks`] are its. The first is the one that older particles are at already.
    pub ticks: Range<usize>,
    /// Which of [`Orders::runs`] are its.
    pub runs: Range<usize>,
    /// The emitter's seed.
    pub seed: u32,
    /// The budget of its steady births.
    pub budget: u32,
    /// The clock when `emitter_time` is 0.
    pub epoch: f64,
    /// The frame that it ends in.
    pub frame: Instant,
    /// The factor on each colour in that frame.
    pub tint: [f32; 4],
    /// Whether each sprite's width is negated, for a renderer that flips them all.
    pub mirrored: bool,
    /// How far to move the particles that are older than it, before anything else.
    pub shift: [f32; 3],
    /// Whether every particle was born in the pose of its frame, so that none has to read its own.
    pub shares_pose: bool,
    /// If it follows a reload, which of [`Orders::words`] say what its older particles need first. Those are whether to fly
    /// them again, whether to start their trails, and for each column whether it has been copied.
    pub renewal: Option<Range<usize>>,
    /// The id of the next birth.
    pub next_id: u64,
}

/// A tick or a frame.
#[derive(Clone, Copy, Debug)]
pub struct Instant {
    /// The clock then.
    pub clock: f64,
    /// The value of each of [`FrameInput::ALL`].
    pub inputs: [u32; FrameInput::ALL.len()],
    /// What a particle that a tick recycles inherits.
    pub velocity: [f32; 3],
}

/// Births that are evenly spaced in time and along a line. A burst is one with no spacing.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The place of the first.
    pub place: u64,
    /// Its id.
    pub id: u64,
    /// How many there are.
    pub count: u32,
    /// The clock at the first.
    pub clock: f64,
    /// Seconds from one to the next.
    pub interval: f64,
    /// The size of the burst that they are, if they are one.
    pub burst: Option<u32>,
    /// The tick that they are brought to, counted in their batch.
    pub tick: usize,
    /// How many are born before that tick, and not on it.
    pub early: u32,
    /// Where the first and the last are born.
    pub ends: [Birthplace; 2],
}

/// The emitter at one birth.
#[derive(Clone, Copy, Debug)]
pub struct Birthplace {
    /// The value of each of [`PosePart::ALL`].
    pub pose: [f32; PosePart::ALL.len()],
    /// The velocity that the particle inherits.
    pub velocity: [f32; 3],
}
