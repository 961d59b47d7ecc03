//! Turns a block's columns into instances.

use std::mem;

use bytemuck::Zeroable;
use ppart_ir::{Output, Register};
use ppart_simd::{MAX_WIDTH, Row, Simd, Stream};

/// The column of each drawn output.
pub(super) type OutputColumns<'a> = [&'a [u32]; Output::DRAWN];

/// The column of an output that is always zero.
pub(super) static ZEROS: Register = Register([0; _]);

/// Takes rows in order.
pub(super) trait Sink {
    /// Whether the frame is too large for the cache.
    const IS_FAR: bool;

    fn put(&mut self, rows: &[Row]);
}

impl Sink for &mut [Row] {
    const IS_FAR: bool = false;

    #[inline(always)]
    fn put(&mut self, rows: &[Row]) {
        let (next, rest) = mem::take(self).split_at_mut(rows.len());
        next.copy_from_slice(rows);
        *self = rest;
    }
}

impl Sink for Stream<'_> {
    const IS_FAR: bool = true;

    #[inline(always)]
    fn put(&mut self, rows: &[Row]) {
        self.write(rows);
    }
}

/// Writes the first `lanes` of `columns`. Returns false if any may not be finite.
#[inline(always)]
pub(super) fn write_instances<S: Simd>(
    simd: S,
    columns: &OutputColumns<'_>,
    lanes: usize,
    sink: &mut impl Sink,
) -> bool {
    let [.., width, height, rotation, _, frame] = columns.map(<[u32]>::as_ptr);
    if width == height && [rotation, frame] == [ZEROS.0.as_ptr(); 2] {
        write::<S, true>(simd, columns, lanes, sink)
    } else {
        write::<S, false>(simd, columns, lanes, sink)
    }
}

/// `SQUARE` particles are upright squares without a sprite sheet, which leaves three columns unread.
#[inline(always)]
fn write<S: Simd, const SQUARE: bool>(
    simd: S,
    columns: &OutputColumns<'_>,
    lanes: usize,
    sink: &mut impl Sink,
) -> bool {
    let (whole, rest) = (lanes / S::WIDTH, lanes % S::WIDTH);
    let mut vectors = [&[][..]; Output::DRAWN];
    for (vectors, column) in vectors.iter_mut().zip(columns) {
        *vectors = &column[..lanes.next_multiple_of(S::WIDTH)];
    }
    // A sum is finite only if its terms are. One that overflows merely sends the frame to the exact check.
    let mut sums = simd.splat(0);
    for vector in 0..whole {
        let (rows, sum) = assemble::<S, SQUARE>(simd, &vectors, vector);
        sink.put(&rows[..S::WIDTH]);
        sums = simd.add(sums, sum);
    }
    let all = (1 << S::WIDTH) - 1;
    let mut finite = finite_lanes(simd, sums);
    if rest > 0 {
        let (rows, sum) = assemble::<S, SQUARE>(simd, &vectors, whole);
        sink.put(&rows[..rest]);
        finite &= finite_lanes(simd, sum) | all << rest;
    }
    finite == all
}

/// The rows of one vector, and the sum of each one's numbers.
#[inline(always)]
fn assemble<S: Simd, const SQUARE: bool>(
    simd: S,
    columns: &OutputColumns<'_>,
    vector: usize,
) -> ([Row; MAX_WIDTH], S::Word) {
    let mut words = [simd.splat(0); Output::DRAWN];
    for (word, column) in words.iter_mut().zip(columns) {
        *word = simd.load(&column[vector * S::WIDTH..]);
    }
    let [x, y, z, anchor_x, anchor_y, anchor_z, width, height, rotation, color, frame] = words;
    let (x, y, z) = (simd.add(anchor_x, x), simd.add(anchor_y, y), simd.add(anchor_z, z));
    let mut rows = [Row::zeroed(); MAX_WIDTH];
    let sum = simd.add(simd.add(x, y), simd.add(z, width));
    if SQUARE {
        simd.transpose([x, y, z, width, width, simd.splat(0), color, simd.splat(0)], &mut rows);
        return (rows, sum);
    }
    simd.transpose([x, y, z, width, height, rotation, color, frame], &mut rows);
    (rows, simd.add(sum, simd.add(height, rotation)))
}

#[inline(always)]
fn finite_lanes<S: Simd>(simd: S, word: S::Word) -> u32 {
    simd.mask_bits(simd.equal(simd.sub(word, word), simd.splat(0)))
}
