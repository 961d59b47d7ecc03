//! The loops over a table's columns that are mostly bounds checks unless those are made once.

#![allow(unsafe_code)]

use ppart_ir::{BLOCK, Register};

use crate::{MAX_WIDTH, Row, Simd};

/// Reorders the first vector of each of some columns, and moves it `shift` lanes along.
#[inline(always)]
pub fn shift_columns<S: Simd>(
    simd: S,
    words: &mut [u32],
    stride: usize,
    columns: usize,
    order: S::Word,
    shift: usize,
) {
    let last = columns.checked_sub(1).and_then(|last| last.checked_mul(stride)?.checked_add(shift));
    assert!(last.is_some_and(|last| words[last..].len() >= S::WIDTH));
    let mut column = words.as_mut_ptr();
    for _ in 0..columns {
        // SAFETY: the last vector that is written lies in `words`, and every other access is before it.
        unsafe {
            let word = simd.reorder(column.cast::<S::Word>().read_unaligned(), order);
            column.add(shift).cast::<S::Word>().write_unaligned(word);
        }
        column = column.wrapping_add(stride);
    }
}

/// Copies the first `lanes` of each register to the start of its column. A whole vector must fit past those, and stays as it is.
#[inline(always)]
pub fn write_columns<S: Simd>(
    simd: S,
    words: &mut [u32],
    stride: usize,
    lanes: usize,
    columns: impl Iterator<Item = usize>,
    registers: &[Register],
) {
    static MASKS: [[u32; MAX_WIDTH]; 2] = [[u32::MAX; _], [0; _]];

    assert!(lanes <= BLOCK);
    let (whole, is_in_last) =
        (lanes / S::WIDTH, simd.load(&MASKS.as_flattened()[MAX_WIDTH - lanes % S::WIDTH..]));
    let last_start = words[(whole + 1) * S::WIDTH..].len();
    // It keeps the loop from becoming a call to `memcpy`, which is slower at this size.
    let nothing = simd.splat(std::hint::black_box(0));
    for (register, column) in registers.iter().zip(columns) {
        let start = column.wrapping_mul(stride);
        assert!(start <= last_start);
        // SAFETY: both have `whole` vectors and one more. A register has that many past a block.
        unsafe {
            let (from, to) =
                (register.0.as_ptr().cast::<S::Word>(), words.as_mut_ptr().add(start).cast::<S::Word>());
            for vector in 0..whole {
                to.add(vector).write_unaligned(simd.or(from.add(vector).read_unaligned(), nothing));
            }
            let (from, to) = (from.add(whole), to.add(whole));
            to.write_unaligned(simd.select(is_in_last, from.read_unaligned(), to.read_unaligned()));
        }
    }
}

/// Writes rows that start `stride` words apart, in order. They may overlap.
#[inline(always)]
pub fn write_rows(words: &mut [u32], stride: usize, rows: &[Row]) {
    let last = rows.len().checked_sub(1).and_then(|last| last.checked_mul(stride));
    assert!(last.is_some_and(|last| size_of_val(&words[last..]) >= size_of::<Row>()));
    for (index, &row) in rows.iter().enumerate() {
        // SAFETY: the last row lies in `words`, and the others start before it.
        unsafe { words.as_mut_ptr().add(index * stride).cast::<Row>().write_unaligned(row) };
    }
}
