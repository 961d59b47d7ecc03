//! Turns the columns that a draw kernel has left into instances and channels, where the kernel has not done that itself.

use bytemuck::Zeroable;
use ppart_ir::{
    BLOCK, RECORD_KINDS, Register,
    math::{self, Bits, Unaligned},
};
use ppart_simd::{MAX_WIDTH, Row, Simd, write_rows};

use crate::{frame::Instance, kernels::Draw};

/// The words of an instance.
const WORDS: usize = size_of::<Row>() / size_of::<u32>();

/// The column of a word that is always zero.
static ZEROS: Register = Register([0; _]);

/// Writes the records of the first `lanes`, as `Kernel::draw` would. Returns false if any may not be finite.
#[inline(always)]
pub(super) fn write_records<S: Simd>(
    simd: S,
    draw: &Draw,
    registers: &[Register],
    lanes: usize,
    memory: [&mut [u32]; RECORD_KINDS],
) -> bool {
    let (outputs, [instance, velocity, extras, trail]) =
        (&registers[draw.routine.outputs.clone()], &draw.records.words);
    let [instances, velocities, extra_words, trails] = memory;
    // The fixed stride and the checks make an instance's loop worth a copy of its own.
    let mut finite = write_group::<S, 6>(simd, group(outputs, &instance[..WORDS]), lanes, instances, WORDS);
    if !velocity.is_empty() {
        write_group::<S, 0>(simd, group(outputs, velocity), lanes, velocities, velocity.len());
    }
    for (words, memory) in [(extras, extra_words), (trail, trails)] {
        for first in (0..words.len()).step_by(WORDS) {
            // The last group overlaps the one before it.
            let first = first.min(words.len().saturating_sub(WORDS));
            finite &= write_group::<S, WORDS>(
                simd,
                group(outputs, &words[first..]),
                lanes,
                &mut memory[first..],
                words.len(),
            );
        }
    }
    finite
}

/// The columns of the first words of a record.
#[inline(always)]
fn group<'a>(outputs: &'a [Register], words: &[Option<usize>]) -> [&'a Register; WORDS] {
    let mut columns = [&ZEROS; WORDS];
    for (column, word) in columns.iter_mut().zip(words) {
        *column = word.map_or(&ZEROS, |output| &outputs[output]);
    }
    columns
}

/// Writes eight words of each record, which are `stride` apart. Says whether the first `CHECKED` are sure to be finite.
#[inline(always)]
fn write_group<S: Simd, const CHECKED: usize>(
    simd: S,
    columns: [&Register; WORDS],
    lanes: usize,
    memory: &mut [u32],
    stride: usize,
) -> bool {
    let (mut earlier, mut sum) = (simd.splat(0), simd.splat(0));
    for vector in 0..lanes.min(BLOCK).div_ceil(S::WIDTH) {
        let (mut words, mut rows) = ([simd.splat(0); WORDS], [Row::zeroed(); MAX_WIDTH]);
        for (word, column) in words.iter_mut().zip(columns) {
            *word = Unaligned::all(&column.0)[vector].0;
        }
        simd.transpose(words, &mut rows);
        write_rows(&mut memory[vector * S::WIDTH * stride..], stride, &rows[..S::WIDTH]);
        (earlier, sum) = (simd.add(earlier, sum), words[0]);
        for &word in words.iter().take(CHECKED).skip(1) {
            sum = simd.add(sum, word);
        }
    }
    sums_are_finite(simd, earlier, sum, lanes)
}

/// Whether the first `lanes` of a register are sure to be finite.
#[inline(always)]
pub(super) fn is_finite<S: Simd>(simd: S, register: &Register, lanes: usize) -> bool {
    let (mut earlier, mut last) = (simd.splat(0), simd.splat(0));
    for word in &Unaligned::all(&register.0)[..lanes.div_ceil(S::WIDTH)] {
        (earlier, last) = (simd.add(earlier, last), word.0);
    }
    sums_are_finite(simd, earlier, last, lanes)
}

/// Given the sum of all the vectors of some `lanes` but the last, and that one. A sum is finite only if its terms are, and one that
/// overflows merely sends the frame to the exact check.
#[inline(always)]
fn sums_are_finite<S: Simd>(simd: S, earlier: S::Word, last: S::Word, lanes: usize) -> bool {
    let (all, zero) = ((1 << S::WIDTH) - 1, simd.splat(0));
    let unused = all << (lanes.wrapping_sub(1) % S::WIDTH + 1);
    let in_last = simd.mask_bits(simd.equal(simd.sub(last, last), zero)) | unused;
    simd.mask_bits(simd.equal(simd.sub(earlier, earlier), zero)) & in_last == all
}

/// Multiplies the colours of up to a block of instances. `colors` is working memory.
#[inline(always)]
pub(super) fn tint<S: Simd>(simd: S, instances: &mut [Instance], tint: [f32; 4], colors: &mut Register) {
    colors
        .0
        .iter_mut()
        .zip(&*instances)
        .for_each(|(lane, instance)| *lane = u32::from_le_bytes(instance.color));
    for word in &mut Unaligned::all_mut(&mut colors.0)[..instances.len().div_ceil(S::WIDTH)] {
        let color = Bits::new(simd, word.0);
        let mut parts = [color.float(); 4];
        for (index, part) in parts.iter_mut().enumerate() {
            *part = ((color >> (8 * index as u32) & 0xFF).signed_to_float() * tint[index] + 0.5).floor();
        }
        word.0 = math::pack_color(parts).word();
    }
    instances.iter_mut().zip(&colors.0).for_each(|(instance, lane)| instance.color = lane.to_le_bytes());
}
