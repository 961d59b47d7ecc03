//! Writes down the births and the ticks of an emitter that is on a GPU.

use std::{any::Any, mem, ops::Range, sync::Arc};

use glam::Vec3;
use ppart_ir::FrameInput;

use super::{
    cohorts::Cohorts,
    fetched::Fetched,
    orders::{self, Batch, Birthplace, Handover, Instant, Orders},
    placement::Site,
};
use crate::{
    behavior::Behavior,
    clock::{Moment, Run, RunKind},
    path::Pose,
    reload::Succession,
    state::State,
    step::{Context, Executor, Slice},
    store::Newborn,
};

/// A moving emitter's path is followed in straight pieces of this many seconds, or from birth to birth if that is longer.
const PIECE: f64 = 1.0 / 2048.0;

/// The most ticks, runs, and ticks of single particles in one batch. They keep each thread of a dispatch short.
const MAX_TICKS: usize = 256;
const MAX_RUNS: usize = 4096;
const MAX_WORK: usize = 1 << 26;

/// The buffers that a GPU keeps for one emitter.
pub trait Resident: Any + Send + Sync {
    /// A copy with particles of its own.
    fn duplicate(&self) -> Box<dyn Resident>;
}

impl Clone for Box<dyn Resident> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// The CPU's side of an emitter that is on a GPU.
#[derive(Clone)]
pub struct GpuExecutor {
    /// What the GPU has still to do.
    pub orders: Orders,
    /// The reloads that come before those.
    pub handovers: Vec<Handover>,
    /// Its particles, once it has had any.
    pub resident: Option<Box<dyn Resident>>,
    /// The simulator has left its orders for later, since their shader is still compiling.
    pub awaits_shader: bool,
    cohorts: Cohorts,
    /// The pose of the latest birth, which every particle from this place on has.
    shared_pose: (Pose, u64),
    /// How far the particles have still to be moved.
    shift: Vec3,
    site: Site,
    is_shown: bool,
    fetched: Fetched,
}

impl GpuExecutor {
    pub(crate) fn new(site: Site) -> Self {
        let (orders, cohorts, fetched) = Default::default();
        Self {
            orders,
            handovers: Vec::new(),
            resident: None,
            awaits_shader: false,
            cohorts,
            shared_pose: (Pose::IDENTITY, 0),
            shift: Vec3::ZERO,
            site,
            is_shown: false,
            fetched,
        }
    }

    /// The places of the particles that may be alive. Each birth takes the next place, counted from the first.
    pub fn places(&self) -> Range<u64> {
        self.cohorts.places()
    }

    /// Whose buffers it has, and how large they may grow.
    pub fn site(&self) -> Site {
        self.site
    }

    /// Whether the last frame has anything to draw.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    /// Lets the emitter answer for its last frame as one on the CPU does.
    pub fn set_fetched(&mut self, fetched: Fetched) {
        self.fetched = fetched;
    }

    /// The last frame if a tool has read it back, and otherwise an empty one.
    pub(crate) fn fetched(&self) -> &Fetched {
        &self.fetched
    }

    /// Notes that the particles have been taken through a frame.
    pub(crate) fn show(&mut self, state: &State) {
        self.clear_frame();
        // A prewarmed emitter has particles before its `start`.
        self.is_shown = state.timeline.time >= state.settings.start && self.cohorts.len() > 0;
    }

    pub(crate) fn clear_frame(&mut self) {
        self.is_shown = false;
        self.fetched = Fetched::default();
    }

    /// Removes every particle, and frees their buffers.
    pub(crate) fn release(&mut self) {
        *self = Self::new(self.site);
    }

    /// Takes the live particles of `old` over, for an emitter that is in `pose` and has `new` code.
    pub(crate) fn succeed(
        &mut self,
        old: &mut Self,
        succession: Succession,
        new: Arc<Behavior>,
        context: &mut Context<'_>,
    ) {
        *self = Self { site: self.site, ..mem::replace(old, Self::new(self.site)) };
        let needs = [succession.flies_again, succession.flies_again || succession.starts_trails];
        let Succession { old, columns, .. } = succession;
        let (kept, first_part) = (old.kept_pose(), old.gpu_columns() - old.kept_pose().len());
        let pose_parts = new
            .kept_pose()
            .iter()
            .map(|part| Some(first_part + kept.iter().position(|known| known == part)?));
        let facts = (old.stages.birth.outputs().len()..first_part).map(Some);
        let sources: Vec<Option<usize>> = columns.into_iter().chain(facts).chain(pose_parts).collect();
        let words: Vec<u32> =
            needs.into_iter().chain(sources.iter().map(Option::is_some)).map(u32::from).collect();
        self.handovers.push(Handover {
            orders: mem::take(&mut self.orders),
            old,
            sources,
            new,
            places: self.places(),
        });
        self.end_frame(context);
        let first = self.orders.words.len();
        self.orders.words.extend(words);
        self.batch().renewal = Some(first..self.orders.words.len());
    }

    /// Makes sure that a batch is open and has room for more.
    fn open_batch(&mut self, context: &Context<'_>) {
        let is_full = |batch: &Batch| {
            let ticks = batch.ticks.len();
            ticks >= MAX_TICKS || batch.runs.len() >= MAX_RUNS || (ticks - 1) * self.cohorts.len() >= MAX_WORK
        };
        if self.orders.is_open && !self.orders.batches.last().is_some_and(is_full) {
            return;
        }
        self.close_batch();
        let (orders, inputs) = (&mut self.orders, context.inputs);
        // A batch that only drew has been overtaken.
        if let Some(idle) = orders
            .batches
            .pop_if(|last| last.runs.is_empty() && last.ticks.len() == 1 && last.renewal.is_none())
        {
            self.shift += Vec3::from(idle.shift);
            orders.words.truncate(idle.uniforms.start);
            orders.ticks.truncate(idle.ticks.start);
        }
        let tick = instant(context, &inputs.timeline.tick(), [0.0; 3]);
        let uniforms = orders.words.len()..orders.words.len() + inputs.uniforms.len();
        orders.words.extend(inputs.uniforms);
        orders.words.extend(inputs.params.iter().map(|param| param.to_bits()));
        orders.batches.push(Batch {
            places: self.cohorts.places(),
            first_birth: self.cohorts.places().end,
            params: uniforms.end..orders.words.len(),
            uniforms,
            ticks: orders.ticks.len()..orders.ticks.len() + 1,
            runs: orders.runs.len()..orders.runs.len(),
            seed: inputs.settings.seed,
            budget: context.births.schedule().budget,
            epoch: inputs.timeline.head_start() + inputs.settings.start,
            frame: tick,
            tint: [1.0; 4],
            mirrored: context.appearance.is_mirrored(),
            shift: mem::take(&mut self.shift).into(),
            shares_pose: false,
            renewal: None,
            next_id: context.births.next_id(),
        });
        orders.ticks.push(tick);
        orders.is_open = true;
    }

    fn batch(&mut self) -> &mut Batch {
        self.orders.batches.last_mut().expect("a batch has been opened")
    }

    fn close_batch(&mut self) {
        if mem::take(&mut self.orders.is_open) {
            self.batch().places = self.places();
        }
    }

    /// Adds the timeline's tick to the open batch. It began at the clock `start`.
    fn record_tick(&mut self, context: &mut Context<'_>, start: f64) {
        let recycles = context.inputs.behavior.facts.timing.recycles;
        let velocity = if recycles { context.newborn(0, start).velocity } else { [0.0; 3] };
        self.orders.ticks.push(instant(context, &context.inputs.timeline.tick(), velocity));
        self.batch().ticks.end += 1;
    }

    /// Records `count` births that are `interval` apart, from the first of `ends` to the last.
    fn record_run(
        &mut self,
        context: &mut Context<'_>,
        ends: [Newborn; 2],
        count: u32,
        interval: f64,
        burst: Option<u32>,
    ) {
        self.open_batch(context);
        let first = &ends[0];
        // With nothing alive, the ticks may have jumped.
        if self.cohorts.len() == 0 && context.inputs.behavior.is_ticked() {
            self.record_tick(context, first.clock);
        }
        let [first_is_early, last_is_early] =
            ends.map(|end| end.clock < context.inputs.timeline.tick().clock);
        let run = orders::Run {
            place: self.places().end,
            id: first.id,
            count,
            clock: first.clock,
            interval,
            burst,
            tick: self.batch().ticks.len() - 1,
            early: if first_is_early { count - u32::from(!last_is_early) } else { 0 },
            ends: ends.map(|end| Birthplace { pose: *end.birthplace().parts(), velocity: end.velocity }),
        };
        let [from, to] = ends.map(|end| end.birthplace());
        if from != to || to != self.shared_pose.0 {
            self.shared_pose = (to, run.place + if from == to { 0 } else { count.into() });
        }
        self.batch().runs.end += 1;
        self.orders.runs.push(run);
        self.cohorts.add(first.clock, interval, count.into());
    }

    fn retire(&mut self, context: &Context<'_>, slice: Slice) {
        self.cohorts.retire(slice.until - context.inputs.behavior.memory());
    }
}

fn instant(context: &Context<'_>, moment: &Moment<'_>, velocity: [f32; 3]) -> Instant {
    Instant {
        clock: moment.clock,
        inputs: FrameInput::ALL.map(|input| context.inputs.frame(moment, input)),
        velocity,
    }
}

impl Executor for GpuExecutor {
    fn len(&self) -> usize {
        self.cohorts.len()
    }

    fn room(&self) -> usize {
        self.site.room
    }

    /// Every tick of a replay is kept in memory until the device has been given it.
    fn upkeep(&self) -> f64 {
        1000.0
    }

    /// A dispatch takes each particle through ticks that follow one another.
    fn can_skip_ticks(&self) -> bool {
        false
    }

    fn bytes_to_hold(&self, _: &State, _: usize) -> u64 {
        0
    }

    fn try_reserve(&mut self, _: &State, _: usize) -> bool {
        true
    }

    fn remove_all(&mut self) {
        self.cohorts.clear();
        self.orders.clear();
        // The buffers are still laid out for the old code.
        if !mem::take(&mut self.handovers).is_empty() {
            self.resident = None;
        }
        self.shared_pose.1 = self.places().start;
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.shift += offset;
        self.shared_pose.0.position = (Vec3::from(self.shared_pose.0.position) + offset).into();
    }

    fn begin_frame(&mut self, _: &mut Context<'_>) {}

    fn begin_slice(&mut self, context: &mut Context<'_>, slice: Slice) {
        self.retire(context, slice);
    }

    fn spawn(&mut self, context: &mut Context<'_>, Run { first_id, count, kind }: Run) {
        match kind {
            RunKind::Burst { clock, size, source, .. } => {
                let first =
                    context.newborn(first_id, clock).asked_by(source.as_ref(), context.births, context.path);
                self.record_run(context, [first; 2], count, 0.0, Some(size));
            }
            RunKind::Steady { first_number } => {
                let (schedule, id_step) = (context.births.schedule(), context.births.id_step());
                let each = if context.path.is_still() {
                    count
                } else {
                    ((PIECE / schedule.interval()) as u32).max(2)
                };
                for first in (0..count).step_by(each as usize) {
                    let last = count.min(first.saturating_add(each)) - 1;
                    let ends = [first, last].map(u64::from).map(|index| {
                        context.newborn(
                            first_id.wrapping_add(index * id_step),
                            schedule.birth_time(first_number + index),
                        )
                    });
                    self.record_run(context, ends, last + 1 - first, schedule.interval(), None);
                }
            }
        }
    }

    fn end_slice(&mut self, context: &mut Context<'_>, slice: Slice, _: usize) {
        self.retire(context, slice);
    }

    fn before_tick(&mut self, context: &mut Context<'_>) {
        self.open_batch(context);
    }

    fn tick(&mut self, context: &mut Context<'_>, start: f64) {
        self.record_tick(context, start);
    }

    /// Ends the frame's last batch with what drawing needs.
    fn end_frame(&mut self, context: &mut Context<'_>) {
        let pose = *context.path.end_pose();
        self.open_batch(context);
        let is_shared = self.shared_pose.0 == pose && self.shared_pose.1 <= self.places().start;
        let (timeline, batch) = (context.inputs.timeline, self.batch());
        batch.shares_pose = is_shared && !context.inputs.behavior.facts.timing.recycles;
        batch.frame = instant(context, &timeline.moment(timeline.clock(), &pose), [0.0; 3]);
        batch.tint = context.appearance.tint(context.inputs.settings.tint, timeline.time);
        batch.next_id = context.births.next_id();
        // Those that follow the frame are known only now.
        let uniforms = batch.uniforms.clone();
        self.orders.words[uniforms].copy_from_slice(context.inputs.uniforms);
        self.close_batch();
    }
}
