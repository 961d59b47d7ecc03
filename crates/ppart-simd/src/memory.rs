//! Hints to the cache, for work that would otherwise wait on main memory. None changes a result.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use crate::Row;

const CACHE_LINE: usize = 64;

/// Starts loading `items` into the second-level cache, which leaves the first to the kernels' registers.
#[inline(always)]
pub fn prefetch<T>(items: &[T]) {
    let lines = items.as_ptr().cast::<i8>();
    let (mut line, end) =
        (lines.map_addr(|address| address & !(CACHE_LINE - 1)), items.as_ptr_range().end.cast());
    while line < end {
        prefetch_line(line);
        line = line.wrapping_add(CACHE_LINE);
    }
}

/// The same for the first `lanes` of some columns.
#[inline(always)]
pub fn prefetch_columns(words: &[u32], stride: usize, columns: usize, lanes: usize) {
    const LANES_A_LINE: usize = CACHE_LINE / size_of::<u32>();

    let mut column = words.as_ptr();
    for _ in 0..columns {
        for pair in 0..lanes / (2 * LANES_A_LINE) + 1 {
            prefetch_line(column.wrapping_add(2 * pair * LANES_A_LINE).cast());
            prefetch_line(column.wrapping_add((2 * pair + 1) * LANES_A_LINE).cast());
        }
        column = column.wrapping_add(stride);
    }
}

#[inline(always)]
fn prefetch_line(_address: *const i8) {
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor changes memory.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        _mm_prefetch::<_MM_HINT_T1>(_address);
    }
}

/// Writes rows straight to main memory, without reading their cache lines first or pushing others out.
pub struct Stream<'a> {
    rows: &'a mut [Row],
}

impl<'a> Stream<'a> {
    /// Borrows `rows` until every write has landed.
    pub fn new(rows: &'a mut [Row]) -> Self {
        Self { rows }
    }

    /// Writes the next rows.
    #[inline(always)]
    pub fn write(&mut self, from: &[Row]) {
        let (to, rest) = std::mem::take(&mut self.rows).split_at_mut(from.len());
        self.rows = rest;
        #[cfg(not(target_arch = "x86_64"))]
        to.copy_from_slice(from);
        #[cfg(target_arch = "x86_64")]
        for (to, &from) in
            bytemuck::cast_slice_mut::<_, __m128i>(to).iter_mut().zip(bytemuck::cast_slice(from))
        {
            // SAFETY: `to` is aligned and exclusive, and nothing can reach it again before `drop` has fenced.
            unsafe { _mm_stream_si128(to, from) };
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Drop for Stream<'_> {
    fn drop(&mut self) {
        // SAFETY: SSE is part of x86-64.
        unsafe { _mm_sfence() };
    }
}
