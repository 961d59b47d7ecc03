//! The live particles of one emitter on the CPU, dense and oldest first.
//!
//! A particle stores only what cannot be worked out. While every birth is a steady one at the present rate, its time and
//! the high half of its id follow from the low half. While the emitter stands still, all share one pose. The store adds
//! the columns when a birth or a move needs them, and gives them up once those particles have died.

mod ages;
mod columns;
mod deaths;
mod layout;
mod newborn;

use std::{convert::Infallible, ops::Range};

use glam::Vec3;
use ppart_ir::{Axis, PosePart, Register, Table};
use ppart_simd::{Simd, prefetch};

pub(crate) use self::{
    ages::Ages,
    layout::{Extra, LIFETIME},
    newborn::{InBurst, Newborn},
};
use self::{
    columns::Columns,
    deaths::Sweep,
    layout::{BirthFacts, Layout},
};
use crate::{
    clock::{Schedule, first_where},
    path::{Pose, Turned},
};

/// Births to compute at once when fewer are due. A slow emitter then runs its birth kernel once in many frames.
pub(crate) const LOOK_AHEAD: usize = 16;

/// Where one part of the particles' poses at birth is.
#[derive(Clone, Copy)]
pub(crate) enum PoseWord {
    InColumn(usize),
    Shared(u32),
}

/// Particles are known by their index, counted from the oldest.
///
/// A birth goes through three calls: [`prepare`](Self::prepare), [`set_kernel_columns`](Self::set_kernel_columns) and
/// [`admit`](Self::admit). Between them it is *prepared*: in the lanes after the live ones, where it may wait for frames.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    columns: Columns,
    layout: Layout,
    /// Particles stay where they were born (world space), and do not follow the emitter.
    leaves_particles_behind: bool,
    prepared: u32,
    /// One past the id of the last birth that was prepared, while ids are not stored in full.
    end_id: u64,
    /// The birth times, while they are not stored.
    schedule: Schedule,
    /// The emitter's pose at the last frame. Particles that store no pose of their own have this one.
    pose: Pose,
    /// What drawing has to apply of it.
    turned: Turned,
    /// For each of [`BirthFacts::OF_POSE`], a clock after which no particle was born that needs it. They are rounded up.
    needed_until: [f32; BirthFacts::OF_POSE.len()],
}

impl Store {
    /// An empty store, which keeps the extra columns up to `extras` from the start.
    pub fn new(
        kernel_columns: usize,
        extras: Option<Extra>,
        leaves_particles_behind: bool,
        schedule: Schedule,
    ) -> Self {
        let mut layout = Layout::new(kernel_columns);
        if let Some(last) = extras {
            layout.add_extras(last);
            layout.facts = BirthFacts::Time;
        }
        Self {
            columns: Columns::default(),
            layout,
            leaves_particles_behind,
            prepared: 0,
            end_id: schedule.first(),
            schedule,
            pose: Pose::IDENTITY,
            turned: Turned::No,
            needed_until: [f32::NEG_INFINITY; _],
        }
    }

    /// Takes a copy of the particles in `old`, with zeros in the kernel's columns. It must be empty.
    pub fn take_over(&mut self, old: &Self, keeps_schedule: bool) {
        let (wanted, schedule, leaves_particles_behind) =
            (self.layout, self.schedule, self.leaves_particles_behind);
        let [kernel_columns, old_columns] = [wanted, old.layout].map(|layout| layout.extra(Extra::IdHigh));
        let columns = old.columns.with_other_front(old_columns..old.layout.count(), kernel_columns);
        *self = Self {
            columns,
            layout: old.layout.after(kernel_columns),
            leaves_particles_behind,
            prepared: 0,
            ..*old
        };
        if !leaves_particles_behind {
            self.layout.facts = self.layout.facts.min(BirthFacts::Time);
        }
        if wanted.has(Extra::IdHigh) || !keeps_schedule {
            self.store_ids();
            self.schedule = schedule;
        }
        if wanted.has(Extra::DataHigh) {
            self.add_extras(Extra::DataHigh);
        }
    }

    /// A particle's birth, as far as the store knows it.
    pub fn newborn(&self, index: usize) -> Newborn {
        let (pose, extra) =
            (
                self.birthplace(index),
                |extra| if self.layout.has(extra) { self.extra(extra, index) } else { 0 },
            );
        Newborn {
            id: self.id(index),
            clock: self.birth_time(index),
            pose,
            site: pose.position,
            velocity: [0.0; 3],
            burst: InBurst::unpack(extra(Extra::Burst)),
            params: (0, 0),
            cycle: extra(Extra::Cycle),
            reborn: None,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.columns.capacity()
    }

    /// The most particles that it can have without allocating, at the present rate.
    #[inline]
    pub fn most_particles(&self) -> usize {
        if self.stores_ids() { self.capacity() } else { self.capacity().min(self.schedule.budget as usize) }
    }

    pub fn column_count(&self) -> usize {
        self.layout.count()
    }

    /// Every column, from the oldest particle on.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        self.columns.table()
    }

    /// Some particles, a block at a time.
    #[inline]
    pub fn blocks(&self, particles: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        self.columns.blocks(particles)
    }

    /// Starts loading these particles into the cache.
    #[inline(always)]
    pub fn prefetch(&self, particles: Range<usize>) {
        for column in 0..self.layout.count() {
            prefetch(&self.table().column(column)[particles.clone()]);
        }
    }

    #[inline]
    pub fn word(&self, column: usize, index: usize) -> u32 {
        self.columns.get(column, index)
    }

    #[inline]
    pub fn number(&self, column: usize, index: usize) -> f32 {
        f32::from_bits(self.word(column, index))
    }

    #[inline]
    pub fn set_number(&mut self, column: usize, index: usize, number: f32) {
        self.column_mut(column)[index] = number.to_bits();
    }

    /// A column from the oldest particle on, and whatever follows it.
    #[inline]
    pub fn column_mut(&mut self, column: usize) -> &mut [u32] {
        self.columns.column_mut(column)
    }

    /// The store must have been made with this column.
    #[inline]
    pub fn extra(&self, extra: Extra, index: usize) -> u32 {
        self.word(self.layout.extra(extra), index)
    }

    pub fn set_extra(&mut self, extra: Extra, index: usize, word: u32) {
        self.column_mut(self.layout.extra(extra))[index] = word;
    }

    /// The next of `particles` that has `wanted` in a column. It leaves the range starting after that one.
    pub fn find(&self, particles: &mut Range<usize>, column: Option<usize>, wanted: f32) -> Option<usize> {
        const RUN: usize = 16;

        let column = self.table().column(column?);
        // Looking at a run at a time lets the compiler use vectors.
        let has = |run: &[u32]| run.iter().fold(false, |found, &word| found | (word == wanted.to_bits()));
        let run = particles.start + RUN * column[particles.clone()].chunks(RUN).position(has)?;
        let index = (run..particles.end).find(|&index| column[index] == wanted.to_bits())?;
        particles.start = index + 1;
        Some(index)
    }

    #[inline]
    fn stores_ids(&self) -> bool {
        self.layout.has(Extra::IdHigh)
    }

    #[inline]
    pub fn id(&self, index: usize) -> u64 {
        let low_half = self.word(self.layout.id_low(), index);
        if self.stores_ids() {
            u64::from(self.extra(Extra::IdHigh, index)) << 32 | u64::from(low_half)
        } else {
            self.end_id - u64::from((self.end_id as u32).wrapping_sub(low_half))
        }
    }

    /// The clock at a particle's birth.
    #[inline]
    pub fn birth_time(&self, index: usize) -> f64 {
        match self.layout.time() {
            Some([low, high]) => {
                f64::from_bits(u64::from(self.word(high, index)) << 32 | u64::from(self.word(low, index)))
            }
            None => self.schedule.birth_time(self.id(index)),
        }
    }

    /// Seconds from a particle's birth to `clock`, as kernels read them.
    #[inline]
    pub fn age(&self, index: usize, clock: f64) -> f32 {
        (clock - self.birth_time(index)) as f32
    }

    #[inline(always)]
    pub fn ages_at(&self, clock: f64) -> Ages {
        let schedule =
            (self.layout.facts == BirthFacts::None).then(|| self.schedule.birth_times(self.end_id));
        Ages { clock, ids: self.layout.id_low(), schedule }
    }

    /// The emitter's pose at the last frame.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Where to find one part of the particles' poses at birth.
    #[inline(always)]
    pub fn pose_word(&self, part: PosePart) -> PoseWord {
        let columns = self.layout.pose();
        if columns.start + part.index() < columns.end {
            PoseWord::InColumn(columns.start + part.index())
        } else {
            PoseWord::Shared(self.pose.part(part).to_bits())
        }
    }

    /// One particle's pose at birth, or in local space the emitter's now.
    pub fn birthplace(&self, index: usize) -> Pose {
        bytemuck::cast(PosePart::ALL.map(|part| match self.pose_word(part) {
            PoseWord::InColumn(column) => self.word(column, index),
            PoseWord::Shared(word) => word,
        }))
    }

    /// How much of their poses drawing may have to apply to the particles.
    #[inline]
    pub fn turned(&self) -> Turned {
        match self.layout.facts {
            BirthFacts::None | BirthFacts::Time | BirthFacts::Position => self.turned,
            BirthFacts::Rotation if self.turned != Turned::OffsetsAndSprites => Turned::Offsets,
            _ => Turned::OffsetsAndSprites,
        }
    }

    /// Notes that the emitter is in `pose` at `clock`. Particles in world space keep the poses that they have.
    pub fn set_pose(&mut self, pose: Pose, clock: f64) {
        if self.leaves_particles_behind && !self.is_empty() {
            self.note_other_pose(&pose, clock);
        }
        self.pose = pose;
        self.turned = pose.turned();
    }

    /// Notes that a particle which is born by `clock` may have this pose, and not the shared one.
    #[inline]
    fn note_other_pose(&mut self, pose: &Pose, clock: f64) {
        let parts = self.pose.parts_that_differ(pose);
        if parts > 0 {
            let level = BirthFacts::level_for(parts);
            self.needed_until[level] = self.needed_until[level].max((clock as f32).next_up());
            self.store_facts(BirthFacts::OF_POSE[level]);
        }
    }

    /// Moves the emitter, and the place of every birth.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.prepared = 0;
        self.pose.position = (Vec3::from(self.pose.position) + offset).into();
        for axis in Axis::ALL {
            if let PoseWord::InColumn(column) = self.pose_word(PosePart::Position(axis)) {
                for index in 0..self.len() {
                    self.set_number(column, index, self.number(column, index) + offset[axis as usize]);
                }
            }
        }
    }

    /// Notes that later steady births follow another schedule.
    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.prepared = 0;
        if self.is_empty() {
            self.end_id = schedule.first();
        } else {
            self.store_facts(BirthFacts::Time);
            self.end_id = self.end_id.max(schedule.first());
        }
        self.schedule = schedule;
    }

    /// Makes particles store their whole ids and their birth times from now on. It must come before any birth that is
    /// not the steady one whose number is its id.
    #[inline]
    pub fn store_ids(&mut self) {
        if !self.stores_ids() {
            self.add_id_column();
        }
    }

    /// The same, and their places in their bursts too.
    #[inline]
    pub fn store_bursts(&mut self) {
        self.store_ids();
        self.add_extras(Extra::Burst);
    }

    /// Adds columns of zeros up to `last`. The ids must be stored already.
    #[inline]
    fn add_extras(&mut self, last: Extra) {
        let before = self.layout;
        self.layout.add_extras(last);
        for column in before.id_low()..self.layout.id_low() {
            self.prepared = 0;
            self.columns.insert(column);
        }
    }

    #[cold]
    fn add_id_column(&mut self) {
        self.store_facts(BirthFacts::Time);
        let ids: Vec<u64> = (0..self.len()).map(|index| self.id(index)).collect();
        self.columns.insert(self.layout.extra(Extra::IdHigh));
        self.layout.add_extras(Extra::IdHigh);
        self.prepared = 0;
        for (index, id) in ids.into_iter().enumerate() {
            self.set_extra(Extra::IdHigh, index, (id >> 32) as u32);
        }
    }

    #[inline]
    fn store_facts(&mut self, wanted: BirthFacts) {
        if self.layout.facts < wanted {
            self.add_fact_columns(wanted);
        }
    }

    /// Adds columns, and fills them in for the live particles.
    #[cold]
    fn add_fact_columns(&mut self, wanted: BirthFacts) {
        let (before, len) = (self.layout, self.len());
        self.prepared = 0;
        self.layout.facts = wanted;
        self.columns.extend_to(self.layout.count());
        if len == 0 {
            return;
        }
        if let (None, Some([low, high])) = (before.time(), self.layout.time()) {
            for index in 0..len {
                let bits = self.schedule.birth_time(self.id(index)).to_bits();
                self.column_mut(low)[index] = bits as u32;
                self.column_mut(high)[index] = (bits >> 32) as u32;
            }
        }
        for (column, part) in self.layout.pose().zip(*self.pose.parts()).skip(before.pose().len()) {
            self.column_mut(column)[..len].fill(part.to_bits());
        }
    }

    /// Gives up the columns that no live particle needs any more.
    #[inline]
    pub fn drop_unneeded_columns(&mut self) {
        // Where ids are stored, the first particle need not be the oldest.
        if self.layout.facts == BirthFacts::None || self.stores_ids() {
            return;
        }
        let needed = if self.is_empty() {
            BirthFacts::None
        } else if let Some(level) =
            self.needed_until.iter().rposition(|&until| self.birth_time(0) <= until.into())
        {
            BirthFacts::OF_POSE[level]
        } else if !self.schedule.covers(self.id(0)) {
            BirthFacts::Time
        } else {
            BirthFacts::None
        };
        self.layout.facts = self.layout.facts.min(needed);
    }

    /// How many births are prepared, if the first of them has this id, and otherwise 0.
    #[inline]
    pub fn prepared_from(&self, id: u64) -> usize {
        if self.prepared > 0 && self.id(self.len()) == id { self.prepared as usize } else { 0 }
    }

    #[inline]
    pub fn discard_prepared(&mut self) {
        self.prepared = 0;
    }

    /// Prepares up to a block of births in place of any prepared before, with every column that no kernel computes.
    /// `expected` is about the most particles that the emitter will have.
    #[inline]
    pub fn prepare(&mut self, newborns: impl ExactSizeIterator<Item = Newborn> + Clone, expected: usize) {
        if self.leaves_particles_behind {
            for newborn in newborns.clone() {
                self.note_other_pose(&newborn.birthplace(), newborn.clock);
            }
        }
        let Ok(()) = self.grow(expected, newborns.len(), |size| Ok::<_, Infallible>(vec![0; size]));
        self.columns.make_way(self.layout.count(), newborns.len());
        self.prepared = newborns.len() as u32;

        let layout = self.layout;
        self.fill(layout.id_low(), newborns.clone().map(|newborn| newborn.id as u32));
        if self.stores_ids() {
            self.fill(layout.extra(Extra::IdHigh), newborns.clone().map(|newborn| (newborn.id >> 32) as u32));
        } else if let Some(first) = newborns.clone().next() {
            self.end_id = first.id + newborns.len() as u64;
        }
        if let Some([low, high]) = layout.time() {
            self.fill(low, newborns.clone().map(|newborn| newborn.clock.to_bits() as u32));
            self.fill(high, newborns.clone().map(|newborn| (newborn.clock.to_bits() >> 32) as u32));
        }
        for (part, column) in layout.pose().enumerate() {
            let of = |newborn: Newborn| {
                newborn.site.get(part).copied().unwrap_or_else(|| newborn.pose.parts()[part])
            };
            self.fill(column, newborns.clone().map(|newborn| of(newborn).to_bits()));
        }
        if layout.has(Extra::Burst) {
            self.fill(
                layout.extra(Extra::Burst),
                newborns.clone().map(|newborn| InBurst::pack(newborn.burst)),
            );
        }
        // A recycled particle keeps its tag and its data, and counts one more cycle.
        for column in layout.extra(Extra::Cycle)..layout.id_low() {
            let step = u32::from(column == layout.extra(Extra::Cycle));
            for (index, newborn) in (self.len()..).zip(newborns.clone()) {
                let word = newborn.reborn.map_or(0, |earlier| self.word(column, earlier).wrapping_add(step));
                self.column_mut(column)[index] = word;
            }
        }
    }

    #[inline]
    fn fill(&mut self, column: usize, words: impl Iterator<Item = u32>) {
        self.prepared_mut(column).iter_mut().zip(words).for_each(|(lane, word)| *lane = word);
    }

    #[inline]
    fn prepared_mut(&mut self, column: usize) -> &mut [u32] {
        let (len, prepared) = (self.len(), self.prepared as usize);
        &mut self.column_mut(column)[len..][..prepared]
    }

    /// Gives the prepared births the birth kernel's outputs.
    pub fn set_kernel_columns(&mut self, outputs: &[Register]) {
        for (column, register) in outputs.iter().enumerate() {
            let lanes = self.prepared_mut(column);
            lanes.copy_from_slice(&register.0[..lanes.len()]);
        }
    }

    /// Makes the next prepared births live, and gives their indices.
    #[inline]
    pub fn admit(&mut self, count: usize) -> Range<usize> {
        self.prepared -= count as u32;
        self.columns.push_back(count);
        self.len() - count..self.len()
    }

    /// Puts the last particles in the places of those at `indices`, one each.
    pub fn move_last_to(&mut self, indices: &[usize]) {
        if indices.is_empty() {
            return;
        }
        self.prepared = 0;
        self.columns.drop_back(indices.len());
        for column in 0..self.layout.count() {
            for (from, &to) in (self.len()..).zip(indices) {
                self.column_mut(column)[to] = self.word(column, from);
            }
        }
    }

    /// Makes room for this many particles, and says whether the memory could be had.
    pub fn try_reserve(&mut self, particles: usize) -> bool {
        self.grow(particles, 0, bytemuck::allocation::try_zeroed_vec).is_ok()
    }

    /// The capacity that it has once it has made room for this many particles.
    pub fn capacity_for(&self, particles: usize) -> usize {
        self.grown_capacity(particles, 0).map_or(self.capacity(), Columns::rounded_capacity)
    }

    /// Makes sure of room for `expected` particles, and for `count` more than are alive.
    #[inline]
    fn grow<E>(
        &mut self,
        expected: usize,
        count: usize,
        zeroed: impl FnOnce(usize) -> Result<Vec<u32>, E>,
    ) -> Result<(), E> {
        let Some(capacity) = self.grown_capacity(expected, count) else { return Ok(()) };
        self.prepared = 0;
        self.columns.relocate(self.layout.count(), capacity, zeroed)
    }

    /// The capacity to grow to for that, unless the present one is enough.
    #[inline]
    fn grown_capacity(&self, expected: usize, count: usize) -> Option<usize> {
        let (needed, capacity) =
            (expected.saturating_add(LOOK_AHEAD).max(self.len() + count), self.capacity());
        // The slack keeps slides rare. Growing by half keeps a rising rate from allocating in each frame.
        (needed > capacity).then(|| needed.saturating_add(expected / 8).max(capacity + capacity / 2))
    }

    #[inline]
    pub fn is_dead(&self, index: usize, clock: f64) -> bool {
        self.number(LIFETIME, index) < self.age(index, clock)
    }

    /// The first clock at which a particle is dead.
    pub fn death_clock(&self, index: usize) -> f64 {
        let lifetime = self.number(LIFETIME, index);
        let estimate = self.birth_time(index) + f64::from(lifetime).midpoint(lifetime.next_up().into());
        if estimate.is_finite() {
            first_where(estimate, |clock| self.is_dead(index, clock))
        } else {
            estimate
        }
    }

    /// Removes the particles that are dead at `clock`. With a `shortest_life`, it looks only at those that are older.
    #[inline(always)]
    pub fn remove_dead<S: Simd>(&mut self, simd: S, clock: f64, shortest_life: Option<f32>) {
        self.sweep(clock, shortest_life, S::WIDTH).run(simd, &mut self.columns);
    }

    /// The same on rayon's threads, `job` particles at a time. `masks` is working memory.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    pub fn remove_dead_in_parallel<S: Simd>(
        &mut self,
        simd: S,
        clock: f64,
        shortest_life: Option<f32>,
        masks: &mut Vec<u16>,
        job: usize,
    ) {
        self.sweep(clock, shortest_life, S::WIDTH).run_in_parallel(simd, &mut self.columns, masks, job);
    }

    #[inline(always)]
    fn sweep(&self, clock: f64, shortest_life: Option<f32>, width: usize) -> Sweep {
        /// Looking at this many vectors costs less than searching among them.
        const FEW: usize = 4;

        let (mut low, mut high) = (0, self.len().div_ceil(width));
        if let Some(shortest_life) = shortest_life {
            // Births that were made late are a little out of order.
            let latest = clock - f64::from(shortest_life) + 1e-4;
            while high - low > FEW {
                let middle = low.midpoint(high);
                if self.birth_time(middle * width) <= latest {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
        }
        Sweep { ages: self.ages_at(clock), len: self.len(), columns: self.layout.count(), vectors: high }
    }

    /// Removes every particle, and keeps the memory.
    pub fn clear(&mut self) {
        self.columns.clear();
        self.prepared = 0;
        self.layout.facts = if self.stores_ids() { BirthFacts::Time } else { BirthFacts::None };
        self.needed_until = [f32::NEG_INFINITY; _];
    }

    /// Removes every particle, and frees the memory.
    pub fn release(&mut self) {
        self.clear();
        self.columns = Columns::default();
    }
}

#[cfg(test)]
mod tests;
