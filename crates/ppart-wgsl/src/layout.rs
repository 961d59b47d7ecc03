//! Where everything is in the shader's buffers.
//!
//! WGSL has no `f64`, so a time is a 64-bit count of 2^-40 seconds. That is fine enough for an age to round as it does on
//! the CPU. The count wraps after 194 days, so only differences are used.

use std::ops::Range;

use ppart_ir::{FrameInput, PosePart, Role};
use ppart_sim::{
    Behavior,
    gpu::{self, Batch, Orders},
};

use crate::record::{Record, records};

/// The threads in a workgroup, each of which has one particle.
pub const GROUP: u32 = 256;

/// A `Start` is at a multiple of this many words, as any device can bind a uniform there.
const HEADER_ALIGNMENT: usize = 64;

/// The bits of a time that are after the point.
const FRACTION: usize = 40;
const UNITS_A_SECOND: f64 = (1u64 << FRACTION) as f64;

records! {
    /// What a dispatch binds as its uniform.
    struct Start {
        /// The word where its batch's header is.
        header: u32,
        /// Zero, but the driver cannot know that.
        zero: u32,
        /// The number of its first workgroup, where a pass is split into several dispatches.
        first_group: u32,
        padding: u32,
    }

    /// One batch.
    struct Header {
        /// That of the first dispatch of each pass.
        start: Start,
        capacity: u32,
        /// The slot of the oldest particle, how many there are, and how many of those are older than the batch.
        first_slot: u32,
        count: u32,
        old: u32,
        /// How many of the oldest `step` leaves alone.
        skipped: u32,
        /// What turns a newborn's index into its number among the batch's births.
        birth_offset: u32,
        uniforms: u32,
        params: u32,
        param_count: u32,
        ticks: u32,
        tick_count: u32,
        runs: u32,
        run_count: u32,
        frame: u32,
        seed: u32,
        budget: u32,
        epoch: [u32; 2],
        tint: [f32; 4],
        mirrored: u32,
        shift: [f32; 3],
        shares_pose: u32,
        /// Where `renew` finds what to do.
        renewal: u32,
        /// For `renew`, the first tick as one at which a trail takes a point.
        renewal_tick: u32,
    }

    /// A tick or a frame. The value of each of `FrameInput::ALL` follows it.
    struct Instant {
        clock: [u32; 2],
        velocity: [f32; 3],
    }

    /// The two ends of a run follow it, each as the value of each of `PosePart::ALL`.
    struct Run {
        /// The number of its first birth among the batch's.
        start: u32,
        count: u32,
        id: u32,
        /// The first birth's `slot`, and the size of their burst or 0.
        slot: u32,
        burst: u32,
        tick: u32,
        early: u32,
        clock: [u32; 2],
        /// It has 32 more bits after the point than a time has, so that millions of it add up exactly.
        interval: [u32; 3],
        /// The velocities that the first and the last inherit.
        first_velocity: [f32; 3],
        last_velocity: [f32; 3],
    }
}

/// The columns of the pool buffer. Each is as long as the capacity, and the side vectors follow the last.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    /// The lifetime without any delay.
    pub lifetime: usize,
    /// The delay, if there is one.
    pub delay: Option<usize>,
    /// The low word of the birth time. The high one is in the next, and the birth stage's outputs come before.
    pub born: usize,
    /// The low half of the id.
    pub id: usize,
    /// How often the particle has been recycled.
    pub cycle: usize,
    /// Its place in any burst, which only a reload reads.
    pub burst: usize,
    /// The first of any for the pose at birth.
    pub pose: usize,
    /// How many there are.
    pub count: usize,
}

impl Columns {
    /// Those of a profile.
    pub fn of(behavior: &Behavior) -> Self {
        let (stages, born) = (behavior.stages(), behavior.stages().birth.outputs().len());
        let (lifetime, delay) = (stages.column(Role::Lifetime).unwrap_or(0), stages.column(Role::Delay));
        Self {
            lifetime,
            delay,
            born,
            id: born + 2,
            cycle: born + 3,
            burst: born + 4,
            pose: born + 5,
            count: behavior.gpu_columns(),
        }
    }
}

/// The buffer that says which particles are drawn: three sets of indirect arguments, and then for each workgroup its
/// first row and one bit for each of its particles.
pub struct Tally;

impl Tally {
    /// The word where the arguments for drawing sprites start.
    pub const SPRITES: usize = 0;
    /// The same for trails, which are indexed.
    pub const TRAILS: usize = 4;
    /// The same for meshes, which are too.
    pub const MESHES: usize = 9;
    /// The word where the first workgroup's part starts.
    pub const GROUPS: usize = 14;
    /// The words for each workgroup.
    pub const EACH: usize = 1 + GROUP as usize / 32;

    /// Its size in words.
    pub fn words(capacity: u32) -> usize {
        Self::GROUPS + capacity.div_ceil(GROUP) as usize * Self::EACH
    }

    /// Whether the particle at `index`, counted from the oldest, is drawn.
    pub fn is_drawn(words: &[u32], index: usize) -> bool {
        let (group, lane) = (index / GROUP as usize, index % GROUP as usize);
        words[Self::GROUPS + group * Self::EACH + 1 + lane / 32] >> (lane % 32) & 1 == 1
    }
}

/// The slots of the pool. A particle keeps its slot for life, and the places go round.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// How many there are.
    pub capacity: u32,
    /// A place that is in slot 0, and not after any that is alive.
    pub origin: u64,
}

impl Ring {
    /// The slot of a place.
    pub fn slot(self, place: u64) -> u32 {
        ((place - self.origin) % u64::from(self.capacity)) as u32
    }
}

/// A time as the shader has it.
pub fn to_fixed(seconds: f64) -> u64 {
    (seconds * UNITS_A_SECOND).round() as i128 as u64
}

/// The seconds from one such time to a later one. Rounding can put the later one just before the other.
pub fn elapsed(from: u64, to: u64) -> f64 {
    let span = to.wrapping_sub(from);
    if span >> 32 == u64::from(u32::MAX) { 0.0 } else { span as f64 / UNITS_A_SECOND }
}

fn split<const N: usize>(value: impl Into<u128>) -> [u32; N] {
    let value = value.into();
    std::array::from_fn(|word| (value >> (32 * word)) as u32)
}

/// A batch that has been packed.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    /// The word where its header is, which is also the uniform for a dispatch from its first workgroup on.
    pub header: u32,
    /// The threads that `step` needs.
    pub stepped: u32,
    /// The threads that `mark` and `draw` need.
    pub count: u32,
}

/// Appends one batch of `orders` to `words`.
pub fn pack(words: &mut Vec<u32>, orders: &Orders, batch: &Batch, ring: Ring) -> Packed {
    let mut section = |add: &dyn Fn(&mut Vec<u32>)| {
        let at = words.len() as u32;
        add(words);
        at
    };
    let copy = |range: &Range<usize>, words: &mut Vec<u32>| words.extend(&orders.words[range.clone()]);
    let count = (batch.places.end - batch.places.start) as u32;
    let old = batch.first_birth.saturating_sub(batch.places.start) as u32;
    let mut header = Header {
        start: Start::new(0, 0),
        capacity: ring.capacity,
        first_slot: ring.slot(batch.places.start),
        count,
        old,
        skipped: if batch.ticks.len() > 1 || batch.shift != [0.0; 3] { 0 } else { old },
        birth_offset: batch.places.start.wrapping_sub(batch.first_birth) as u32,
        uniforms: section(&|words| copy(&batch.uniforms, words)),
        params: section(&|words| copy(&batch.params, words)),
        param_count: batch.params.len() as u32,
        ticks: section(&|words| {
            orders.ticks[batch.ticks.clone()].iter().for_each(|tick| push_instant(words, tick))
        }),
        tick_count: batch.ticks.len() as u32,
        runs: section(&|words| {
            for run in &orders.runs[batch.runs.clone()] {
                push(words, Run::new(run, batch));
                words.extend(run.ends.iter().flat_map(|end| end.pose).map(f32::to_bits));
            }
        }),
        run_count: batch.runs.len() as u32,
        frame: section(&|words| push_instant(words, &batch.frame)),
        seed: batch.seed,
        budget: batch.budget,
        epoch: split(to_fixed(batch.epoch)),
        tint: batch.tint,
        mirrored: batch.mirrored.into(),
        shift: batch.shift,
        shares_pose: batch.shares_pose.into(),
        renewal: section(&|words| batch.renewal.iter().for_each(|renewal| copy(renewal, words))),
        renewal_tick: section(&|words| {
            if batch.renewal.is_some() {
                let mut tick = orders.ticks[batch.ticks.start];
                tick.inputs[input_index(FrameInput::TrailPhase)] = 0;
                push_instant(words, &tick);
            }
        }),
    };
    words.resize(words.len().next_multiple_of(HEADER_ALIGNMENT), 0);
    header.start = Start::new(words.len() as u32, 0);
    push(words, header);
    Packed { header: header.start.header, stepped: count - header.skipped, count }
}

/// Appends the uniform for a dispatch that takes the batch at `header` from `first_group` on, and returns its word.
pub fn pack_start(words: &mut Vec<u32>, header: u32, first_group: u32) -> u32 {
    let at = words.len().next_multiple_of(HEADER_ALIGNMENT);
    words.resize(at, 0);
    push(words, Start::new(header, first_group));
    at as u32
}

impl Start {
    fn new(header: u32, first_group: u32) -> Self {
        Self { header, zero: 0, first_group, padding: 0 }
    }
}

fn push(words: &mut Vec<u32>, record: impl Record) {
    words.extend_from_slice(bytemuck::cast_slice(&[record]));
}

fn push_instant(words: &mut Vec<u32>, instant: &gpu::Instant) {
    push(words, Instant { clock: split(to_fixed(instant.clock)), velocity: instant.velocity });
    words.extend(instant.inputs);
}

impl Run {
    fn new(run: &gpu::Run, batch: &Batch) -> Self {
        Self {
            start: (run.place - batch.first_birth) as u32,
            count: run.count,
            id: run.id as u32,
            slot: (run.id % u64::from(batch.budget)) as u32,
            burst: run.burst.unwrap_or(0),
            tick: run.tick as u32,
            early: run.early,
            clock: split(to_fixed(run.clock)),
            interval: split((run.interval * UNITS_A_SECOND * 2_f64.powi(32)) as u128),
            first_velocity: run.ends[0].velocity,
            last_velocity: run.ends[1].velocity,
        }
    }
}

/// The position of a frame input among an instant's.
pub(crate) fn input_index(input: FrameInput) -> usize {
    FrameInput::ALL.iter().position(|&known| known == input).expect("a verified stage reads no other")
}

/// The same layout in WGSL.
pub(crate) fn declarations() -> String {
    let constants = [
        ("GROUP", GROUP as usize),
        ("FRACTION", FRACTION),
        ("INSTANT_WORDS", Instant::WORDS),
        ("TICK_WORDS", Instant::WORDS + FrameInput::ALL.len()),
        ("POSE_WORDS", PosePart::ALL.len()),
        ("POSE_ROTATION", PosePart::Rotation(0).index()),
        ("POSE_ANGLE", PosePart::Angle.index()),
        ("RUN_ENDS", Run::WORDS),
        ("RUN_WORDS", Run::WORDS + 2 * PosePart::ALL.len()),
        ("INPUT_TIME", input_index(FrameInput::Time)),
        ("INPUT_TIME_BASE", input_index(FrameInput::TimePart(ppart_ir::TimePart::Base))),
        ("INPUT_TIME_REST", input_index(FrameInput::TimePart(ppart_ir::TimePart::Rest))),
        ("FIRST_HOUR", ppart_ir::TimePart::FIRST_HOUR as usize),
        ("INPUT_POSE", input_index(FrameInput::Pose(PosePart::ALL[0]))),
        ("TALLY_SPRITES", Tally::SPRITES),
        ("TALLY_TRAILS", Tally::TRAILS),
        ("TALLY_MESHES", Tally::MESHES),
        ("TALLY_GROUPS", Tally::GROUPS),
        ("TALLY_EACH", Tally::EACH),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
    format!("// The layout of the buffers.\n\n{constants}\n{}", declare_records())
}
