//! Columns of 32-bit words, with a dense run of live lanes that slides along them.

use std::ops::Range;

use ppart_ir::{BLOCK, Register, STRIP, Table};
use ppart_simd::{Simd, prefetch_columns, write_columns};

/// Lanes in a cache line.
const LINE: usize = 16;

/// Deaths move the start of the live lanes, and births their end. They slide back when they reach the end of the columns.
///
/// It does not know how many columns are in use, so methods that touch them all are told.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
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

    /// The memory that it has allocated.
    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u32>()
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
        let (mut first, mut size) = (lanes.start, BLOCK - skew);
        std::iter::from_fn(move || {
            let block = first..lanes.end.min(first + size);
            (first, size) = (block.end, BLOCK);
            (!block.is_empty()).then_some(block)
        })
    }

    /// Fills up to a block of `lanes` in some columns from the start of one register for each.
    #[inline(always)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        columns: impl Iterator<Item = usize>,
        lanes: Range<usize>,
        registers: &[Register],
    ) {
        write_columns(
            simd,
            &mut self.words[self.start + lanes.start..],
            self.stride,
            lanes.len(),
            columns,
            registers,
        );
    }

    /// Fills some lanes of some columns, each with its own one of `words`.
    #[inline(always)]
    pub fn fill(&mut self, columns: Range<usize>, lanes: Range<usize>, words: &[u32]) {
        let mut first = columns.start * self.stride + self.start + lanes.start;
        for &word in words.iter().take(columns.len()) {
            if lanes.len() == 1 {
                self.words[first] = word;
            } else {
                self.words[first..first + lanes.len()].fill(word);
            }
            first += self.stride;
        }
    }

    /// Starts loading some lanes of the first columns into the cache.
    #[inline(always)]
    pub fn prefetch(&self, columns: usize, lanes: Range<usize>) {
        prefetch_columns(&self.words[self.start + lanes.start..], self.stride, columns, lanes.len());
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

    /// The most columns that have been in use since it was last resized.
    pub fn most_used(&self) -> usize {
        self.words.len().saturating_sub(STRIP).checked_div(self.stride).unwrap_or(0)
    }

    /// Makes it this many columns, with the memory for at least `most`.
    pub fn resize(&mut self, columns: usize, most: usize) {
        self.extend_to(columns.max(most));
        self.words.truncate(columns * self.stride + STRIP);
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
