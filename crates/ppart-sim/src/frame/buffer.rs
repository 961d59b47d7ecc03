//! Where instances are written: an emitter's own buffer, or one that many share.

use std::ops::Range;

use bytemuck::Zeroable;
use ppart_ir::RECORD_SLACK;
use ppart_simd::Row;

use super::{channels::Channels, instance::Instance};
use crate::error::EmitterError;

pub(crate) fn is_finite(row: &Row) -> bool {
    bytemuck::cast_ref::<Row, Instance>(row).is_finite()
}

/// Rows that stay initialised when their number falls, so that a frame never clears what it is about to write.
#[derive(Clone, Debug)]
struct Rows<T = Row> {
    all: Vec<T>,
    len: usize,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { all: Vec::new(), len: 0 }
    }
}

impl<T: Copy + Zeroable> Rows<T> {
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
        self.all.resize(len.max(self.all.len()), T::zeroed());
    }

    /// Makes room for this many rows, and says whether the memory could be had.
    #[inline]
    fn try_reserve(&mut self, most: usize) -> bool {
        most <= self.all.capacity() || self.all.try_reserve(most - self.all.len()).is_ok()
    }

    #[inline]
    fn rows(&mut self) -> &mut [T] {
        &mut self.all[..self.len]
    }
}

impl Rows {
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

/// The vectors that a channel has room for past its end, with `each` for a particle. Whole vectors of particles are written.
fn slack(each: usize) -> usize {
    RECORD_SLACK * each
}

/// A frame's rows, and any indices, from before it was put in order.
#[derive(Default)]
pub(crate) struct Unsorted {
    pub rows: Vec<Row>,
    indices: Vec<u32>,
}

/// A frame that is about to be written: a row for each particle, and the words of any channels. Each has slack.
pub(crate) struct Blank<'a> {
    pub rows: &'a mut [Row],
    pub channels: [&'a mut [u32]; 3],
}

/// One emitter's instances, and the channels beside them.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnBuffer {
    rows: Rows,
    /// Each row's index in the store. It is empty where every particle has its row, in order.
    chosen: Vec<u32>,
    /// The velocities, the extras and the trails.
    channels: [Rows<[f32; 3]>; 3],
    along: Vec<f32>,
}

impl OwnBuffer {
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.rows.instances()
    }

    pub fn channels(&self) -> Channels<'_> {
        let [velocities, extras, trails] =
            self.channels.each_ref().map(|channel| &channel.all[..channel.len]);
        Channels { velocities, extras: extras.as_flattened(), trails, along: &self.along }
    }

    /// Each instance's index in the store.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len).map(|row| self.index_of(row))
    }

    #[inline]
    pub fn index_of(&self, row: usize) -> usize {
        self.chosen.get(row).map_or(row, |&index| index as usize)
    }

    /// The memory that it has allocated.
    pub fn bytes(&self) -> usize {
        let vectors: usize = self.channels.iter().map(|channel| channel.all.capacity()).sum();
        self.rows.all.capacity() * size_of::<Row>()
            + (self.chosen.capacity() + self.along.capacity() + 3 * vectors) * size_of::<u32>()
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.rows.len = 0;
        self.chosen.clear();
        self.along.clear();
        self.channels.iter_mut().for_each(|channel| channel.len = 0);
    }

    /// Makes room for the frames of this many particles, with `each` vectors for one in each channel. Says whether the memory
    /// could be had.
    pub fn try_reserve(&mut self, particles: usize, each: [usize; 3]) -> bool {
        self.rows.try_reserve(particles + RECORD_SLACK)
            && try_reserve_total(&mut self.chosen, particles)
            && self
                .channels
                .iter_mut()
                .zip(each)
                .all(|(channel, each)| channel.try_reserve(particles * each + slack(each)))
    }

    /// Starts such a frame of `len` particles, from an emitter that will not have more than `budget` at this rate.
    #[inline]
    pub fn begin(&mut self, len: usize, budget: usize, each: [usize; 3]) -> Blank<'_> {
        self.chosen.clear();
        self.chosen.reserve(budget);
        self.rows.resize(len + RECORD_SLACK, budget + RECORD_SLACK);
        self.rows.len = len;
        for (channel, each) in self.channels.iter_mut().zip(each).filter(|&(_, each)| each > 0) {
            channel.resize(len * each + slack(each), budget * each + slack(each));
            channel.len = len * each;
        }
        let channels = self.channels.each_mut().map(|channel| bytemuck::cast_slice_mut(&mut channel.all));
        Blank { rows: &mut self.rows.all, channels }
    }

    /// Keeps the rows of a new frame that `keeps` accepts.
    #[inline]
    pub fn choose(&mut self, mut keeps: impl FnMut(usize, &Row) -> bool) {
        let len = std::mem::take(&mut self.rows.len);
        self.rows.keep(0..len, |index, row| {
            let is_kept = keeps(index, row);
            self.chosen.extend(is_kept.then_some(index as u32));
            is_kept
        });
    }

    /// Moves every row to a new place, given as pairs of the two. `before` is working memory.
    #[inline]
    pub fn reorder(&mut self, moves: impl Iterator<Item = (usize, usize)>, before: &mut Unsorted) {
        let len = self.rows.len;
        before.rows.clear();
        before.rows.extend_from_slice(self.rows.rows());
        before.indices.clear();
        before.indices.extend_from_slice(&self.chosen);
        self.chosen.resize(len, 0);
        let (rows, chosen) = (&mut self.rows.all[..len], &mut self.chosen[..len]);
        for (row, place) in moves {
            rows[place] = before.rows[row];
            chosen[place] = before.indices.get(row).copied().unwrap_or(row as u32);
        }
    }

    /// Brings the channels, which were written for every particle, into line with the rows. `before` is working memory.
    pub fn choose_channels(&mut self, each: [usize; 3], before: &mut Vec<[f32; 3]>) {
        for (channel, each) in self.channels.iter_mut().zip(each).filter(|&(_, each)| each > 0) {
            before.clear();
            before.extend_from_slice(channel.rows());
            channel.len = self.chosen.len() * each;
            for (vectors, &index) in channel.all.chunks_exact_mut(each).zip(&self.chosen) {
                vectors.copy_from_slice(&before[index as usize * each..][..each]);
            }
        }
    }

    /// Makes the rows the points of strips with these lengths.
    #[inline]
    pub fn set_strips(&mut self, lengths: impl Iterator<Item = usize>) {
        self.along.clear();
        self.along.reserve(self.chosen.capacity());
        for length in lengths {
            let last = (length - 1).max(1) as f32;
            self.along.extend((0..length as i32).map(|point| point as f32 / last));
        }
    }

    /// Makes each extra that is not finite 0, and puts each such point of a trail at its particle.
    #[cold]
    pub fn mend_channels(&mut self, points: usize) {
        self.channels[1]
            .rows()
            .as_flattened_mut()
            .iter_mut()
            .filter(|number| !number.is_finite())
            .for_each(|number| *number = 0.0);
        for (index, point) in self.channels[2].rows().iter_mut().enumerate() {
            if !point.iter().all(|part| part.is_finite()) {
                *point = self.rows.instances()[index / points].position;
            }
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
        let most = (self.budget + budget).max(self.rows.len + len) + RECORD_SLACK;
        let has_room = self.rows.try_reserve(most);
        if has_room {
            self.budget += budget;
            self.rows.resize(self.rows.len + len + RECORD_SLACK, most);
            self.rows.len -= RECORD_SLACK;
        }
        self.ends.push(self.rows.len);
        if has_room {
            Ok(())
        } else {
            Err(EmitterError::OutOfMemory { bytes: (budget * size_of::<Row>()) as u64 })
        }
    }

    /// The rows so far, and some slack.
    #[inline]
    pub(crate) fn rows(&mut self) -> &mut [Row] {
        &mut self.rows.all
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
