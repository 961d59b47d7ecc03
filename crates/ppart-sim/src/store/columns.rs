//! Columns of 32-bit words, with a dense run of live lanes that slides along them.

use std::ops::Range;

use ppart_ir::{BLOCK, STRIP, Table};

/// Lanes in a cache line.
const LINE: usize = 16;

/// Deaths move the start of the live lanes, and births their end. They slide back when they reach the end of the columns.
///
/// It does not know how many columns are in use, so methods that touch them all are told.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    /// The columns, and then a strip of padding so that any of them can be read a strip at a time.
    words: Vec<u32>,
    stride: usize,
    start: usize,
    len: usize,
}

impl Columns {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.stride
    }

    /// Every column, from the first live lane on.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        Table { words: &self.words[self.start..], stride: self.stride }
    }

    /// The words of [`table`](Self::table), and its stride.
    #[inline]
    pub fn table_mut(&mut self) -> (&mut [u32], usize) {
        (&mut self.words[self.start..], self.stride)
    }

    #[inline]
    pub fn get(&self, column: usize, lane: usize) -> u32 {
        self.words[column * self.stride + self.start + lane]
    }

    /// A column from the first live lane on, and whatever follows it.
    #[inline]
    pub fn column_mut(&mut self, column: usize) -> &mut [u32] {
        &mut self.words[column * self.stride + self.start..]
    }

    /// Some lanes in blocks. Where there are many, the first is cut short so that the rest start on cache lines.
    #[inline]
    pub fn blocks(&self, lanes: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let lane = self.words.as_ptr().addr() / size_of::<u32>() + self.start + lanes.start;
        let skew = if lanes.len() > 4 * BLOCK { lane % LINE } else { 0 };
        (0..lanes.len() + skew).step_by(BLOCK).map(move |first| {
            lanes.start + first.saturating_sub(skew)..lanes.end.min(lanes.start + first + BLOCK - skew)
        })
    }

    /// Makes the lanes after the live ones live.
    #[inline]
    pub fn push_back(&mut self, count: usize) {
        self.len += count;
    }

    pub fn drop_back(&mut self, count: usize) {
        self.len -= count;
    }

    #[inline]
    pub fn drop_front(&mut self, count: usize) {
        self.start += count;
        self.len -= count;
    }

    /// Drops every lane, and keeps the memory.
    pub fn clear(&mut self) {
        self.start = 0;
        self.len = 0;
    }

    /// Slides the live lanes back if fewer than `lanes` follow them. The capacity must hold both.
    #[inline]
    pub fn make_way(&mut self, columns: usize, lanes: usize) {
        if self.start + self.len + lanes > self.stride {
            for first in (0..columns).map(|column| column * self.stride) {
                self.words.copy_within(first + self.start..first + self.start + self.len, first);
            }
            self.start = 0;
        }
    }

    /// Rounds a capacity up to an odd number of cache lines, so that the columns do not compete for cache sets.
    pub fn rounded_capacity(capacity: usize) -> usize {
        (capacity.div_ceil(LINE) | 1) * LINE
    }

    /// Moves the live lanes to columns of at least this capacity. `zeroed` allocates, and may refuse.
    pub fn relocate<E>(
        &mut self,
        columns: usize,
        capacity: usize,
        zeroed: impl FnOnce(usize) -> Result<Vec<u32>, E>,
    ) -> Result<(), E> {
        let stride = Self::rounded_capacity(capacity);
        let mut words = zeroed(columns.saturating_mul(stride).saturating_add(STRIP))?;
        if self.len > 0 {
            for (column, lanes) in words.chunks_mut(stride).take(columns).enumerate() {
                lanes[..self.len].copy_from_slice(&self.table().column(column)[..self.len]);
            }
        }
        *self = Self { words, stride, start: 0, len: self.len };
        Ok(())
    }

    /// Makes sure that there are this many columns. Memory that fewer once took is used again.
    pub fn extend_to(&mut self, columns: usize) {
        let size = columns * self.stride + STRIP;
        if self.stride > 0 && self.words.len() < size {
            self.words.reserve_exact(size - self.words.len());
            self.words.resize(size, 0);
        }
    }

    /// A copy of the `kept` columns, after `front` columns of zeros.
    pub fn with_other_front(&self, kept: Range<usize>, front: usize) -> Self {
        let mut words = vec![0; front * self.stride];
        if self.stride > 0 {
            words.extend_from_slice(&self.words[kept.start * self.stride..kept.end * self.stride + STRIP]);
        }
        Self { words, ..*self }
    }

    /// Inserts a column of zeros before the one at `column`.
    pub fn insert(&mut self, column: usize) {
        let at = column * self.stride;
        self.words.splice(at..at, std::iter::repeat_n(0, self.stride));
    }
}
