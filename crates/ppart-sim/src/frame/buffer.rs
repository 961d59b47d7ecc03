//! Where instances are written: an emitter's own buffer, or one that many share.

use std::ops::Range;

use bytemuck::Zeroable;
use ppart_simd::Row;

use super::{channels::Channels, instance::Instance};
use crate::error::EmitterError;

pub(crate) fn is_finite(row: &Row) -> bool {
    bytemuck::cast_ref::<Row, Instance>(row).is_finite()
}

/// Rows that stay initialised when their number falls, so that a frame never clears what it is about to write.
#[derive(Clone, Debug, Default)]
struct Rows {
    all: Vec<Row>,
    len: usize,
}

impl Rows {
    /// Sets the length, with room to reach `most` without allocating.
    #[inline]
    fn resize(&mut self, len: usize, most: usize) {
        if len > self.all.len() || most > self.all.capacity() {
            self.grow(len, most);
        }
        self.len = len;
    }

    #[cold]
    fn grow(&mut self, len: usize, most: usize) {
        self.all.reserve(most.saturating_sub(self.all.len()));
        self.all.resize(len.max(self.all.len()), Row::zeroed());
    }

    /// Makes room for this many rows, and says whether the memory could be had.
    #[inline]
    fn try_reserve(&mut self, most: usize) -> bool {
        most <= self.all.capacity() || self.all.try_reserve(most - self.all.len()).is_ok()
    }

    #[inline]
    fn rows(&mut self) -> &mut [Row] {
        &mut self.all[..self.len]
    }

    #[inline]
    fn instances(&self) -> &[Instance] {
        bytemuck::cast_slice(&self.all[..self.len])
    }

    /// Appends those rows of `range`, which lies at or past the length, that `keeps` accepts.
    fn keep(&mut self, range: Range<usize>, mut keeps: impl FnMut(usize, &Row) -> bool) {
        for index in range {
            if keeps(index, &self.all[index]) {
                self.all[self.len] = self.all[index];
                self.len += 1;
            }
        }
    }
}

/// One emitter's instances, and the channels beside them.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnBuffer {
    rows: Rows,
    /// Each row's index in the store. It is empty where every particle has its row, in order.
    chosen: Vec<u32>,
    velocities: Vec<[f32; 3]>,
    trails: Vec<[f32; 3]>,
}

impl OwnBuffer {
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.rows.instances()
    }

    pub fn channels(&self) -> Channels<'_> {
        Channels { velocities: &self.velocities, trails: &self.trails }
    }

    pub fn instances_mut(&mut self) -> &mut [Instance] {
        bytemuck::cast_slice_mut(self.rows.rows())
    }

    /// Each instance's index in the store.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len).map(|row| self.chosen.get(row).map_or(row, |&index| index as usize))
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.rows.len = 0;
        self.chosen.clear();
        self.velocities.clear();
        self.trails.clear();
    }

    /// Makes room for the frames of this many particles, and says whether the memory could be had.
    pub fn try_reserve(&mut self, particles: usize, velocities_each: usize, points_each: usize) -> bool {
        self.rows.try_reserve(particles)
            && try_reserve_total(&mut self.chosen, particles)
            && try_reserve_total(&mut self.velocities, particles * velocities_each)
            && try_reserve_total(&mut self.trails, particles * points_each)
    }

    /// Starts a frame of `len` particles, from an emitter that will not have more than `budget` at this rate.
    #[inline]
    pub fn begin(&mut self, len: usize, budget: usize) -> &mut [Row] {
        self.clear();
        self.chosen.reserve(budget);
        self.rows.resize(len, budget);
        self.rows.rows()
    }

    /// Keeps the rows of a new frame that `keeps` accepts.
    pub fn choose(&mut self, mut keeps: impl FnMut(usize, &Row) -> bool) {
        let len = std::mem::take(&mut self.rows.len);
        self.rows.keep(0..len, |index, row| {
            let is_kept = keeps(index, row);
            self.chosen.extend(is_kept.then_some(index as u32));
            is_kept
        });
    }

    /// Puts the chosen rows in another order, given each one's index in the store.
    pub fn replace(&mut self, rows: impl Iterator<Item = (u32, Instance)>) {
        for (row, (index, instance)) in rows.enumerate() {
            self.chosen[row] = index;
            self.instances_mut()[row] = instance;
        }
    }

    /// Fills the channels for the rows that were chosen, with room for `most` particles.
    ///
    /// `sides` has `each` vectors for every particle of the store: any velocity, and then a trail of `points`.
    pub fn set_channels(&mut self, sides: &[[f32; 3]], each: usize, points: usize, most: usize) {
        self.velocities.reserve((each - points) * most);
        self.trails.reserve(points * most);
        for (row, instance) in self.rows.instances().iter().enumerate() {
            let index = self.chosen.get(row).map_or(row, |&index| index as usize);
            let (velocity, trail) = sides[index * each..][..each].split_at(each - points);
            self.velocities.extend(velocity);
            let finite = |&point: &[f32; 3]| {
                if point.iter().all(|part| part.is_finite()) { point } else { instance.position }
            };
            self.trails.extend(trail.iter().map(finite));
        }
    }
}

/// Makes a vector's capacity at least `total`, and says whether the memory could be had.
pub(crate) fn try_reserve_total<T>(vector: &mut Vec<T>, total: usize) -> bool {
    vector.try_reserve_exact(total.saturating_sub(vector.len())).is_ok()
}

/// The instances of many emitters, one after another, for a single upload.
///
/// Keep it from frame to frame, so that it keeps its memory.
#[derive(Clone, Debug, Default)]
pub struct InstanceBuffer {
    rows: Rows,
    /// Where each emitter's instances end.
    ends: Vec<usize>,
    /// The most instances that those emitters can have at their present rates.
    budget: usize,
}

impl InstanceBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every instance: the emitters in the order they were given, and each one's particles oldest first.
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.rows.instances()
    }

    /// Where each emitter's particles are among the [`instances`](Self::instances), in the same order.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        let start = |emitter: usize| emitter.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.iter().enumerate().map(move |(emitter, &end)| start(emitter)..end)
    }

    pub(crate) fn clear(&mut self) {
        self.rows.len = 0;
        self.budget = 0;
        self.ends.clear();
    }

    /// Adds the rows of one more emitter, which has `len` particles and will not have over `budget` at its present rate.
    /// If the memory cannot be had, the emitter gets no rows, and this fails.
    #[inline]
    pub(crate) fn push(&mut self, len: usize, budget: usize) -> Result<(), EmitterError> {
        let most = (self.budget + budget).max(self.rows.len + len);
        let has_room = self.rows.try_reserve(most);
        if has_room {
            self.budget += budget;
            self.rows.resize(self.rows.len + len, most);
        }
        self.ends.push(self.rows.len);
        if has_room {
            Ok(())
        } else {
            Err(EmitterError::OutOfMemory { bytes: (budget * size_of::<Row>()) as u64 })
        }
    }

    #[inline]
    pub(crate) fn rows(&mut self) -> &mut [Row] {
        self.rows.rows()
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn rows_and_ends(&mut self) -> (&mut [Row], &[usize]) {
        (self.rows.rows(), &self.ends)
    }

    #[cold]
    pub(crate) fn hide_non_finite(&mut self) {
        let mut start = 0;
        self.rows.len = 0;
        for end in &mut self.ends {
            self.rows.keep(start..*end, |_, row| is_finite(row));
            start = std::mem::replace(end, self.rows.len);
        }
    }
}
