//! The live particles' columns.

use std::ops::Range;

use ppart_ir::{BLOCK, STRIP, Table};
use ppart_simd::prefetch;

use crate::{full::Raw, motion::Pose};

/// How much of its birth each particle has to store, and the columns that this takes. Each level includes the
/// ones before it. An emitter with a steady rate that stands still needs nothing, however it is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Remembered {
    Nothing = 0,
    /// The birth time, in two halves.
    Time = 2,
    Position = 5,
    Rotation = 9,
}

/// The stored column that the birth stage fills with lifetimes.
pub(crate) const LIFETIME: usize = 0;

/// Lanes in a cache line.
const LINE: usize = 16;

/// Births to compute at once when fewer are due. A slow emitter then runs its birth kernel once in many frames.
pub(crate) const LOOK_AHEAD: usize = 16;

/// Columns of 32-bit words: the birth stage's outputs, any [`Raw`] ones, the birth number's low half, and what is remembered.
///
/// The live particles are one dense run of lanes, oldest first. Deaths move its start and births its end,
/// and it slides back when it reaches the end of the columns.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    /// The columns, then a strip of padding so that any of them can be read a strip at a time.
    words: Vec<u32>,
    stride: usize,
    start: usize,
    len: usize,
    /// Lanes after the live ones that hold births which are not due yet.
    prepared: usize,
    /// How many columns come before the birth number, and how many of those are raw.
    stored: usize,
    raw: usize,
    remembered: Remembered,
}

impl Pool {
    pub fn new(stored: usize) -> Self {
        Self {
            words: Vec::new(),
            stride: 0,
            start: 0,
            len: 0,
            prepared: 0,
            stored,
            raw: 0,
            remembered: Remembered::Nothing,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn prepared(&self) -> usize {
        self.prepared
    }

    #[inline]
    pub fn remembered(&self) -> Remembered {
        self.remembered
    }

    #[inline]
    pub fn number_column(&self) -> usize {
        self.stored
    }

    #[inline]
    pub fn has_raw_columns(&self) -> bool {
        self.raw > 0
    }

    #[inline]
    pub fn raw_column(&self, raw: Raw) -> usize {
        self.stored - self.raw + raw as usize
    }

    /// Inserts the first `count` raw columns, full of zeros.
    pub fn add_raw_columns(&mut self, count: usize) {
        let at = self.stored * self.stride;
        self.words.splice(at..at, std::iter::repeat_n(0, count * self.stride));
        (self.stored, self.raw, self.prepared) = (self.stored + count, count, 0);
    }

    /// One word of the particle at `index`, counted from the oldest.
    #[inline]
    pub fn get(&self, column: usize, index: usize) -> u32 {
        self.words[column * self.stride + self.start + index]
    }

    /// The same, as an `f32`.
    #[inline]
    pub fn number(&self, column: usize, index: usize) -> f32 {
        f32::from_bits(self.get(column, index))
    }

    #[inline]
    pub fn set(&mut self, column: usize, index: usize, word: u32) {
        self.column_mut(column)[index] = word;
    }

    /// A column from the oldest particle on, and whatever follows it.
    #[inline]
    pub fn column_mut(&mut self, column: usize) -> &mut [u32] {
        &mut self.words[column * self.stride + self.start..]
    }

    /// Puts the last particles in the places of those at `indices`, one each.
    pub fn move_last_to(&mut self, indices: &[usize]) {
        self.len -= indices.len();
        for column in 0..self.columns() {
            (self.len..).zip(indices).for_each(|(from, &to)| self.set(column, to, self.get(column, from)));
        }
    }

    /// The columns of the birth time's low and high halves, when it is remembered.
    #[inline]
    pub fn time_columns(&self) -> [usize; 2] {
        [self.stored + 1, self.stored + 2]
    }

    /// The remembered columns of the pose, in the order of [`Pose::words`].
    #[inline]
    pub fn pose_columns(&self) -> Range<usize> {
        self.stored + 3..self.columns()
    }

    #[inline]
    pub fn columns(&self) -> usize {
        self.stored + 1 + self.remembered as usize
    }

    /// Every column, from the oldest particle on.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        Table { words: &self.words[self.start..], stride: self.stride }
    }

    /// The words of [`table`](Self::table), and its stride.
    #[inline]
    pub fn table_mut(&mut self) -> (&mut [u32], usize) {
        (&mut self.words[self.start..], self.stride)
    }

    /// Some particles in blocks. Where there are many, the first is cut short so that the rest start on cache lines.
    #[inline]
    pub fn blocks(&self, particles: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let lane = self.words.as_ptr().addr() / size_of::<u32>() + self.start + particles.start;
        let skew = if particles.len() > 4 * BLOCK { lane % LINE } else { 0 };
        (0..particles.len() + skew).step_by(BLOCK).map(move |first| {
            particles.start + first.saturating_sub(skew)
                ..particles.end.min(particles.start + first + BLOCK - skew)
        })
    }

    /// Starts loading these particles into the cache.
    #[inline(always)]
    pub fn prefetch(&self, particles: Range<usize>) {
        for column in 0..self.columns() {
            prefetch(&self.table().column(column)[particles.clone()]);
        }
    }

    /// Sets the birth time of the particle at `index`, counted from the oldest. It may be a prepared one.
    pub fn set_birth_time(&mut self, index: usize, time: f64) {
        for (column, half) in self.time_columns().into_iter().zip([time.to_bits(), time.to_bits() >> 32]) {
            self.set(column, index, half as u32);
        }
    }

    /// Drops the first lanes, after the survivors have been moved out of them.
    #[inline]
    pub fn drop_front(&mut self, count: usize) {
        self.start += count;
        self.len -= count;
    }

    /// Makes the next prepared births live.
    #[inline]
    pub fn admit(&mut self, count: usize) {
        self.prepared -= count;
        self.len += count;
    }

    pub fn discard_prepared(&mut self) {
        self.prepared = 0;
    }

    /// Adds lanes after the live ones, in place of any prepared before, for [`prepared_mut`](Self::prepared_mut) to
    /// fill. `budget` is the most particles that the present rate keeps alive.
    pub fn prepare(&mut self, count: usize, budget: usize) {
        self.reserve(budget, count);
        if self.start + self.len + count > self.stride {
            for first in (0..self.columns()).map(|column| column * self.stride) {
                self.words.copy_within(first + self.start..first + self.start + self.len, first);
            }
            self.start = 0;
        }
        self.prepared = count;
    }

    /// Makes sure of room for `budget` particles, and for `count` more than are alive. Prepared lanes may be lost.
    pub fn reserve(&mut self, budget: usize, count: usize) {
        let needed = (budget + LOOK_AHEAD).max(self.len + count);
        if needed > self.stride {
            // The slack keeps slides rare. Growing by half keeps a rising rate from allocating each frame.
            self.relocate((needed + budget / 8).max(self.stride + self.stride / 2));
        }
    }

    pub fn prepared_mut(&mut self, column: usize) -> &mut [u32] {
        &mut self.words[column * self.stride + self.start + self.len..][..self.prepared]
    }

    fn relocate(&mut self, capacity: usize) {
        // An odd number of cache lines, so that the columns do not compete for cache sets.
        let stride = (capacity.div_ceil(LINE) | 1) * LINE;
        let mut words = vec![0; self.columns() * stride + STRIP];
        if !self.is_empty() {
            for (column, lanes) in words.chunks_mut(stride).take(self.columns()).enumerate() {
                lanes[..self.len].copy_from_slice(&self.table().column(column)[..self.len]);
            }
        }
        (self.words, self.stride, self.start) = (words, stride, 0);
    }

    /// Remembers at least `wanted`. The live particles get `pose` in any new column of the pose.
    pub fn remember(&mut self, wanted: Remembered, pose: &Pose) {
        let known = self.pose_columns().len();
        self.prepared = 0;
        self.remembered = self.remembered.max(wanted);
        let size = self.columns() * self.stride + STRIP;
        if self.words.len() < size {
            self.words.reserve_exact(size - self.words.len());
            self.words.resize(size, 0);
        }
        for (column, word) in self.pose_columns().zip(pose.words()).skip(known) {
            self.words[column * self.stride + self.start..][..self.len].fill(word);
        }
    }

    pub fn forget_beyond(&mut self, wanted: Remembered) {
        self.remembered = self.remembered.min(wanted);
    }

    /// Empties the pool and keeps its memory.
    pub fn clear(&mut self) {
        (self.start, self.len, self.prepared, self.remembered) = (0, 0, 0, Remembered::Nothing);
    }

    /// Empties the pool and frees its memory.
    pub fn release(&mut self) {
        *self = Self { raw: self.raw, ..Self::new(self.stored) };
    }
}
