//! The live particles of one emitter on the CPU, dense and oldest first.
//!
//! A particle stores only what cannot be worked out. While every birth is a steady one at the present rate, its time and
//! the high half of its id follow from the low half. While the emitter stands still, all share one pose. The store adds
//! the columns when a birth or a move needs them, and gives them up once those particles have died.

mod ages;
mod births;
mod columns;
mod deaths;
mod facts;
mod layout;
mod newborn;
mod search;
mod sweep;

use std::ops::Range;

use ppart_ir::{Posture, Register, Table};
use ppart_simd::{Isa, Simd};

use self::layout::{BirthFacts, Layout};
pub(crate) use self::{
    ages::Ages,
    columns::Columns,
    layout::{Extra, LIFETIME},
    newborn::{Birth, InBurst, Newborn},
};
use crate::{clock::Schedule, path::Pose};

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
    posture: Posture,
    /// For each of [`BirthFacts::OF_POSE`], a clock after which no particle was born that needs it. They are rounded up.
    needed_until: [f32; BirthFacts::OF_POSE.len()],
    /// Any particle whose life has been cut short is among this many from the front, and is dead by this clock.
    cut_short: (u32, f32),
    /// It is added to each newborn's strip, and changes at each teleport.
    strip_offset: u32,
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
            posture: Posture::Upright,
            needed_until: [f32::NEG_INFINITY; _],
            cut_short: (0, f32::NEG_INFINITY),
            strip_offset: 0,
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
        if let Some(last) = [Extra::DataHigh, Extra::Strip].into_iter().find(|&extra| wanted.has(extra)) {
            self.add_extras(last);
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
            strip: 0,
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
        self.columns.prefetch(self.layout.count(), particles);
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

    /// The same for every particle.
    #[inline]
    pub fn extras(&self, extra: Extra) -> &[u32] {
        &self.table().column(self.layout.extra(extra))[..self.len()]
    }

    pub fn set_extra(&mut self, extra: Extra, index: usize, word: u32) {
        self.column_mut(self.layout.extra(extra))[index] = word;
    }

    /// The next of `particles` that has `wanted` in a column. It leaves the range starting after that one.
    #[inline]
    pub fn find(
        &self,
        isa: Isa,
        particles: &mut Range<usize>,
        column: Option<usize>,
        wanted: f32,
    ) -> Option<usize> {
        isa.dispatch(search::Equal {
            column: self.table().column(column?),
            particles,
            number: wanted,
            is_wanted: true,
        })
    }

    /// The same for the next that has anything but zero there.
    #[inline]
    pub fn find_nonzero(
        &self,
        isa: Isa,
        particles: &mut Range<usize>,
        column: Option<usize>,
    ) -> Option<usize> {
        isa.dispatch(search::Equal {
            column: self.table().column(column?),
            particles,
            number: 0.0,
            is_wanted: false,
        })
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
    #[inline(always)]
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

    /// Gives up to a block of particles new values in some columns, one register for each.
    #[inline(always)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        columns: &[usize],
        particles: Range<usize>,
        registers: &[Register],
    ) {
        self.columns.write(simd, columns.iter().copied(), particles, registers);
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

    /// Removes every particle, and keeps the memory.
    pub fn clear(&mut self) {
        self.columns.clear();
        self.prepared = 0;
        self.layout.facts = if self.stores_ids() { BirthFacts::Time } else { BirthFacts::None };
        self.needed_until = [f32::NEG_INFINITY; _];
        self.cut_short = (0, f32::NEG_INFINITY);
    }

    /// Removes every particle, and gives up the memory.
    pub fn release(&mut self) -> Columns {
        self.clear();
        std::mem::take(&mut self.columns)
    }

    /// Takes the memory that another store has given up, and makes sure that `most_columns` fit. It must have none of its own.
    pub fn reuse(&mut self, columns: Columns, most_columns: usize) {
        self.columns = columns;
        self.columns.resize(self.layout.count(), most_columns);
    }
}

#[cfg(test)]
mod tests;
