//! One emitter's particles on the CPU, and its last frame.

use std::ops::Range;

use glam::Vec3;
use ppart_asset::Sort;
use ppart_ir::{BLOCK, Register};
use ppart_simd::{Simd, Task, prefetch};

use super::{
    changes::{Change, History},
    draw::Drawing,
    edit::{Hooks, ParticleMut, delay, is_removed, lifetime},
    report::Reporter,
    spawn::Spawner,
    succession,
    tick::tick_all,
};
use crate::{
    behavior::Behavior,
    clock::Run,
    error::EmitterError,
    frame::{Frame, Handle, Instance, OwnBuffer, Particle, try_reserve_total},
    path::Waypoint,
    reload::Succession,
    scratch::{StepScratch, with_scratch},
    state::State,
    step::{Context, Executor, Slice, StepPlan, simple},
    store::{Columns, Extra, LIFETIME, Store},
};

/// Where nothing watches the dead, they may stay in the store for this many ticks before they are removed.
const TICKS_A_SWEEP: i64 = 8;

/// What only an editable emitter has.
#[derive(Clone, Default)]
struct Editing {
    hooks: Hooks,
    history: History,
}

/// What an executor has allocated for its particles, while it is on its way to another.
#[derive(Default)]
pub(crate) struct CpuMemory {
    columns: Columns,
    buffer: Option<Box<OwnBuffer>>,
}

impl CpuMemory {
    pub fn most_columns(&self) -> usize {
        self.columns.most_used()
    }

    pub fn bytes(&self) -> usize {
        self.columns.bytes() + self.buffer.as_deref().map_or(0, OwnBuffer::bytes)
    }
}

#[derive(Clone)]
pub(crate) struct CpuExecutor {
    store: Store,
    /// Made at the first frame that needs it. An emitter that is drawn straight into a shared buffer never has one.
    buffer: Option<Box<OwnBuffer>>,
    /// How many particles the last frame left out as not finite.
    non_finite: usize,
    editing: Option<Box<Editing>>,
    /// Working memory for the threads that remove a large emitter's dead.
    #[cfg(feature = "rayon")]
    death_masks: Vec<u16>,
}

impl CpuExecutor {
    pub fn new(state: &State) -> Self {
        let State { behavior, settings, births, .. } = state;
        let (features, timing) = (&behavior.facts.features, &behavior.facts.timing);
        // Working out ids and birth times suits a steady stream whose particles are only ever read a vector at a time.
        let has_other_births = features.triggered || settings.skip_when_full || !settings.bursts.is_empty();
        let is_read_singly =
            features.watched || behavior.delay_column.is_some() || settings.sort != Sort::None;
        let stores_ids =
            has_other_births || is_read_singly || behavior.is_ticked() || timing.lifetime_max.is_infinite();
        let extras = if features.editable || timing.recycles {
            Some(Extra::DataHigh)
        } else if behavior.facts.look.ribbon {
            Some(Extra::Strip)
        } else {
            stores_ids.then_some(Extra::IdHigh)
        };
        Self {
            store: Store::new(
                behavior.stages.birth.outputs().len(),
                extras,
                behavior.leaves_particles_behind,
                *births.schedule(),
            ),
            buffer: None,
            non_finite: 0,
            editing: features.editable.then(Box::default),
            #[cfg(feature = "rayon")]
            death_masks: Vec::new(),
        }
    }

    #[inline]
    pub fn store(&self) -> &Store {
        &self.store
    }

    #[inline]
    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    /// Makes room in the store for this many particles, and for their frames too if that takes much memory.
    pub fn reserve_store(&mut self, state: &State, particles: usize) -> Result<(), EmitterError> {
        StepPlan::reserve_if_large(state, self, particles)?;
        let has_room = self.store.try_reserve(particles);
        if has_room {
            Ok(())
        } else {
            Err(EmitterError::OutOfMemory { bytes: self.bytes_to_hold(state, particles) })
        }
    }

    /// Takes an emitter whose state `is_simple` to `time`.
    #[inline(always)]
    pub fn step_simply<S: Simd>(
        &mut self,
        simd: S,
        state: &mut State,
        time: f64,
        waypoints: &[Waypoint],
        scratch: &mut StepScratch,
    ) {
        let clocks = simple::begin(state, &mut self.store, time, scratch);
        self.store.remove_dead(
            simd,
            clocks.end,
            Some(state.behavior.facts.timing.lifetime_min),
            scratch.registers.one(),
        );
        self.end_simple_step(simd, state, clocks, waypoints, scratch);
    }

    /// The same, with the dead removed on rayon's threads, `job` particles at a time.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    pub fn step_simply_in_parallel<S: Simd>(
        &mut self,
        simd: S,
        state: &mut State,
        time: f64,
        scratch: &mut StepScratch,
        job: usize,
    ) {
        let clocks = simple::begin(state, &mut self.store, time, scratch);
        let shortest_life = Some(state.behavior.facts.timing.lifetime_min);
        self.store.remove_dead_in_parallel(simd, clocks.end, shortest_life, &mut self.death_masks, job);
        self.end_simple_step(simd, state, clocks, &[], scratch);
    }

    #[inline(always)]
    fn end_simple_step<S: Simd>(
        &mut self,
        simd: S,
        state: &mut State,
        clocks: Range<f64>,
        waypoints: &[Waypoint],
        scratch: &mut StepScratch,
    ) {
        let is_idle =
            simple::end(simd, state, &mut self.store, clocks, waypoints, scratch, |store, context, run| {
                let mut spawner = Spawner { store, context, hook: None };
                spawner.spawn(run);
                spawner.flush();
            });
        if is_idle && self.store.capacity() > 0 {
            self.release();
        }
    }

    /// Starts loading a small emitter's memory, which is too scattered for the CPU to foresee.
    #[inline(always)]
    pub fn prefetch(&self, state: &State) {
        if (1..=BLOCK).contains(&self.store.len()) {
            self.store.prefetch(0..self.store.len());
            prefetch(state.uniforms.words());
        }
    }

    #[inline(always)]
    pub fn drawing<'a>(&'a self, state: &'a State) -> Drawing<'a> {
        Drawing::new(state, &self.store)
    }

    /// Makes the frame that the particles have been taken to, in the emitter's own buffer.
    pub fn draw(&mut self, state: &State, scratch: &mut StepScratch) {
        self.clear_frame();
        // A prewarmed emitter has particles before its `start`.
        let has_work = !self.store.is_empty() || self.buffer.is_none() && self.store.capacity() > 0;
        if has_work && state.timeline.time >= state.settings.start {
            self.non_finite =
                Drawing::new(state, &self.store).fill(self.buffer.get_or_insert_default(), scratch);
        }
        if let Some(mut editing) = self.editing.take() {
            editing.history.record(self.frame(state), self.particles(state).map(|particle| particle.id));
            self.editing = Some(editing);
        }
    }

    #[inline]
    pub fn clear_frame(&mut self) {
        self.non_finite = 0;
        self.buffer.iter_mut().for_each(|buffer| buffer.clear());
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.buffer.as_deref().map_or(&[], OwnBuffer::instances)
    }

    pub fn frame<'a>(&'a self, state: &'a State) -> Frame<'a> {
        let channels = self.buffer.as_deref().map(OwnBuffer::channels).unwrap_or_default();
        Frame { instances: self.instances(), channels, style: state.style() }
    }

    pub fn particles<'a>(&'a self, state: &'a State) -> impl Iterator<Item = Particle> {
        let (store, behavior) = (&self.store, &*state.behavior);
        let rows = self.buffer.iter().flat_map(|buffer| buffer.indices().zip(buffer.instances()));
        rows.map(move |(index, &instance)| Particle {
            id: store.id(index),
            life: store.age(index, state.timeline.clock()) - delay(behavior, store, index),
            lifetime: lifetime(behavior, store, index),
            instance,
        })
    }

    pub fn non_finite(&self) -> usize {
        self.non_finite
    }

    pub fn set_non_finite(&mut self, count: usize) {
        self.non_finite = count;
    }

    /// Removes every particle, and gives up their memory.
    #[cold]
    pub fn release(&mut self) -> CpuMemory {
        self.clear_frame();
        #[cfg(feature = "rayon")]
        drop(std::mem::take(&mut self.death_masks));
        CpuMemory { columns: self.store.release(), buffer: self.buffer.take() }
    }

    /// Takes the memory that another of the same profile has given up. It must have none of its own.
    pub fn reuse(&mut self, memory: CpuMemory, most_columns: usize) {
        self.store.reuse(memory.columns, most_columns);
        self.buffer = memory.buffer;
    }

    /// About the memory that one particle takes. The store has an eighth to spare, and each instance has its index there.
    pub fn bytes_a_particle(state: &State, columns: usize) -> u64 {
        let fewest = state.behavior.stages.birth.outputs().len() + if state.is_simple { 1 } else { 4 };
        let words = columns.max(fewest) * 9 / 8 + 3 * state.behavior.side_vectors() + 1;
        (words * size_of::<u32>() + size_of::<Instance>()) as u64
    }

    /// Takes the live particles of `old` over, and drops those that the new code has no place for.
    pub fn succeed(
        &mut self,
        old: &mut Self,
        succession: &Succession,
        keeps_schedule: bool,
        context: &mut Context<'_>,
    ) {
        self.store.take_over(&old.store, keeps_schedule);
        if !keeps_schedule {
            self.store.set_schedule(*context.births.schedule());
        }
        succession::fill(&mut self.store, &old.store, succession, context);
        // A life that the game has cut short ends in the next frame, with its death reported.
        if succession.columns[LIFETIME].is_none() || succession.flies_again {
            self.remove_dead(context, context.inputs.timeline.progress);
        }
        if self.editing.is_some() && old.editing.is_some() {
            self.editing = old.editing.take();
        }
    }

    /// Tells a pool when those of some particles die that are dead by the end of a slice.
    #[inline]
    fn note_deaths(&self, context: &mut Context<'_>, particles: Range<usize>, earliest: f64, slice: Slice) {
        if slice.is_pooled {
            let dead = particles.filter(|&index| self.store.is_dead(index, slice.until));
            context.scratch.deaths.extend(dead.map(|index| self.store.death_clock(index).max(earliest)));
        }
    }

    /// Its hooks, if it is editable.
    pub fn hooks(&self) -> Option<&Hooks> {
        self.editing.as_deref().map(|editing| &editing.hooks)
    }

    pub fn hooks_mut(&mut self) -> Option<&mut Hooks> {
        self.editing.as_deref_mut().map(|editing| &mut editing.hooks)
    }

    /// Adds one particle at the emitter's clock, which `edit` then changes.
    pub fn add(&mut self, context: &mut Context<'_>, id: u64, edit: &mut dyn FnMut(&mut ParticleMut<'_>)) {
        let clock = context.inputs.timeline.clock();
        self.spawner(context).add_one(id, clock, edit);
    }

    /// The indices of the particles that a game can edit.
    fn editable(&self) -> impl Iterator<Item = usize> {
        let count = if self.editing.is_some() { self.store.len() } else { 0 };
        (0..count).filter(|&index| !is_removed(&self.store, index))
    }

    /// The handles of those particles, or only of the ones with this tag.
    pub fn handles(&self, tag: Option<u32>) -> impl Iterator<Item = Handle> {
        let has_tag = move |&index: &usize| tag.is_none_or(|tag| self.store.extra(Extra::Tag, index) == tag);
        self.editable().filter(has_tag).map(|index| Handle::from_id(self.store.id(index)))
    }

    pub fn edit<'a>(&'a mut self, state: &'a State, handle: Handle) -> Option<ParticleMut<'a>> {
        let index = self.editable().find(|&index| self.store.id(index) == handle.id())?;
        let (clock, tick) = (state.timeline.progress, state.timeline.tick());
        let pose = *self.store.pose();
        Some(ParticleMut::at(
            &state.behavior,
            &mut self.store,
            index,
            clock,
            (tick.clock - clock) as f32,
            &pose,
        ))
    }

    pub fn changes<'a>(&'a self, state: &'a State, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        self.editing.iter().flat_map(move |editing| editing.history.changes(state.style(), world_per_pixel))
    }

    fn spawner<'a, 'c>(&'a mut self, context: &'a mut Context<'c>) -> Spawner<'a, 'c> {
        let hook = self.editing.as_ref().and_then(|editing| editing.hooks.spawn.as_ref());
        Spawner { store: &mut self.store, context, hook }
    }

    /// Whether a slice removes its dead. They may stay for a few ticks where nothing could tell.
    #[inline]
    fn sweeps(context: &Context<'_>, slice: Slice) -> bool {
        let features = &context.inputs.behavior.facts.features;
        slice.is_last
            || features.watched
            || features.editable
            || context.inputs.settings.skip_when_full
            || context.inputs.timeline.tick().tick % TICKS_A_SWEEP == 0
    }

    #[inline]
    fn remove_dead(&mut self, context: &mut Context<'_>, clock: f64) {
        struct RemoveDead<'a> {
            store: &'a mut Store,
            clock: f64,
            shortest_life: Option<f32>,
            ages: &'a mut Register,
        }

        impl Task for RemoveDead<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                self.store.remove_dead(simd, self.clock, self.shortest_life, self.ages);
            }
        }

        let behavior = context.inputs.behavior;
        let shortest_life = behavior.shortest_life();
        if shortest_life == Some(f32::INFINITY) && !self.store.has_cut_short() {
            return;
        }
        behavior.isa.dispatch(RemoveDead {
            store: &mut self.store,
            clock,
            shortest_life,
            ages: context.scratch.registers.one(),
        });
    }
}

impl Executor for CpuExecutor {
    fn len(&self) -> usize {
        self.store.len()
    }

    fn room(&self) -> usize {
        usize::MAX
    }

    fn can_skip_ticks(&self) -> bool {
        true
    }

    fn bytes_to_hold(&self, state: &State, particles: usize) -> u64 {
        if particles <= self.store.capacity() {
            return 0;
        }
        // Side vectors, and instances that are sorted, also pass through the thread's scratch space.
        let sorted = if state.is_reordered() { size_of::<Instance>() + size_of::<u64>() } else { 0 };
        let scratch = state.behavior.side_vectors() * size_of::<[f32; 3]>() + sorted;
        particles as u64 * (Self::bytes_a_particle(state, self.store.column_count()) + scratch as u64)
    }

    fn try_reserve(&mut self, state: &State, particles: usize) -> bool {
        let sides = state.behavior.side_vectors();
        let sorted = if state.is_reordered() { particles } else { 0 };
        // The store goes last, because its capacity is what says that all of this has been done.
        let most = self.store.capacity_for(particles);
        self.buffer.get_or_insert_default().try_reserve(most, state.behavior.channel_vectors)
            && with_scratch(|scratch| {
                try_reserve_total(&mut scratch.step.sides, particles * sides)
                    && try_reserve_total(&mut scratch.step.rows.rows, sorted)
                    && try_reserve_total(&mut scratch.step.order, sorted)
            })
            && self.store.try_reserve(particles)
    }

    fn remove_all(&mut self) {
        self.store.clear();
    }

    fn restart(&mut self, state: &State) {
        self.store.clear();
        self.store.set_schedule(*state.births.schedule());
    }

    fn uniforms_changed(&mut self, behavior: &Behavior) {
        if behavior.births_read_params {
            self.store.discard_prepared();
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.store.shift_origin(offset);
    }

    fn begin_frame(&mut self, context: &mut Context<'_>) {
        let pose = context.path.end_pose();
        if context.inputs.behavior.births_read_pose && !(context.path.is_still() && pose == self.store.pose())
        {
            self.store.discard_prepared();
        }
        if context.inputs.behavior.facts.look.ribbon && context.inputs.behavior.leaves_particles_behind {
            self.store.set_teleports(context.path.teleports);
        }
        if self.store.is_empty() {
            self.store.set_pose(pose, context.inputs.timeline.clock());
        }
    }

    fn begin_slice(&mut self, context: &mut Context<'_>, slice: Slice) {
        if !self.store.is_empty() && Self::sweeps(context, slice) {
            let reporter = Reporter::new(&self.store, context);
            if reporter.is_none_or(|reporter| reporter.lives(0..self.store.len(), slice.since, slice.until)) {
                self.note_deaths(context, 0..self.store.len(), slice.since, slice);
                self.remove_dead(context, slice.until);
            }
        }
    }

    fn spawn(&mut self, context: &mut Context<'_>, run: Run) {
        self.spawner(context).spawn(run);
    }

    fn end_slice(&mut self, context: &mut Context<'_>, slice: Slice, born: usize) {
        self.spawner(context).flush();
        let (behavior, mut newborns) = (context.inputs.behavior, self.store.len() - born..self.store.len());
        if let Some(reporter) = Reporter::new(&self.store, context) {
            reporter.lives(newborns.clone(), f64::NEG_INFINITY, slice.until);
        }
        self.note_deaths(context, newborns.clone(), f64::NEG_INFINITY, slice);
        let may_have_died = behavior.shortest_life().is_none()
            || self.store.has_cut_short()
            || self.store.age(newborns.start, slice.until) >= behavior.facts.timing.lifetime_min;
        if Self::sweeps(context, slice)
            && may_have_died
            && self.store.find_dead(behavior.isa, &mut newborns, slice.until).is_some()
        {
            self.remove_dead(context, slice.until);
        }
    }

    fn before_tick(&mut self, context: &mut Context<'_>) {
        let Some(hook) = self.editing.as_ref().and_then(|editing| editing.hooks.tick.as_ref()) else {
            return;
        };
        let (behavior, clock) = (context.inputs.behavior, context.inputs.timeline.tick().clock);
        let (seconds, pose) = (
            behavior.tick_rate().recip() as f32,
            context.path.pose_on_clock(clock, &mut context.scratch.values),
        );
        for index in 0..self.store.len() {
            hook(&mut ParticleMut::at(behavior, &mut self.store, index, clock, 0.0, &pose), seconds);
        }
    }

    fn tick(&mut self, context: &mut Context<'_>, start: f64) {
        if tick_all(&mut self.store, context, start) && context.inputs.behavior.facts.timing.recycles {
            self.spawner(context).recycle(start);
        }
    }

    fn end_frame(&mut self, context: &mut Context<'_>) {
        if !context.path.is_at_rest() {
            self.store.set_pose(context.path.end_pose(), context.inputs.timeline.clock());
        }
        self.store.drop_unneeded_columns();
    }
}
