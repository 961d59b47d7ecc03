//! Puts a frame's instances in order of depth: the furthest first, and by id where they tie.

use glam::Vec3;
use ppart_ir::{
    BLOCK, Register,
    math::{Lanes, Pair, Unaligned},
};
use ppart_simd::{Isa, Simd, Task};

use crate::{
    frame::{Instance, OwnBuffer},
    scratch::StepScratch,
    store::Store,
};

pub(super) fn sort_by_depth(
    buffer: &mut OwnBuffer,
    store: &Store,
    view: Vec3,
    isa: Isa,
    scratch: &mut StepScratch,
) {
    let StepScratch { registers, order, rows, .. } = scratch;
    // Adding zero makes a tie of 0 and -0.
    let depth = |&Instance { position: [x, y, z], .. }: &Instance| {
        (x * view.x + y * view.y + z * view.z + 0.0).to_bits()
    };
    let (instances, len) = (buffer.instances(), buffer.instances().len());
    if len <= BLOCK
        && let [depths, places, ..] = registers.at_least(2)
    {
        depths.0.iter_mut().zip(instances).for_each(|(lane, instance)| *lane = depth(instance));
        isa.dispatch(Rank { depths: &depths.0[..len], all: depths, places });
        // A tie gives two the same place, which leaves the sum short.
        if places.0[..len].iter().sum::<u32>() as usize == len * len.saturating_sub(1) / 2 {
            return buffer.reorder((0..len).zip(&places.0).map(|(row, &place)| (row, place as usize)), rows);
        }
    }
    order.clear();
    // Plain numbers sort fastest, so each has its depth in its high half and its row in its low one.
    order.extend(instances.iter().map(depth).zip(0_u32..).map(|(depth, row)| {
        let furthest_first = depth ^ (!depth as i32 >> 31) as u32 >> 1;
        u64::from(furthest_first) << 32 | u64::from(row)
    }));
    order.sort_unstable();
    for tied in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|&key| store.id(buffer.index_of(key as u32 as usize)));
    }
    buffer.reorder(order.iter().enumerate().map(|(place, &key)| (key as u32 as usize, place)), rows);
}

/// Counts the particles that are further than each. For a block or less, comparing every pair in vectors beats any sort.
struct Rank<'a> {
    depths: &'a [u32],
    /// The register that those start.
    all: &'a Register,
    places: &'a mut Register,
}

impl Task for Rank<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        if const { 4 * S::WIDTH <= ppart_ir::STRIP } {
            self.rank(Pair(Pair(simd)))
        } else {
            self.rank(Pair(simd))
        }
    }
}

impl Rank<'_> {
    #[inline(always)]
    fn rank<L: Lanes<Word: bytemuck::Pod>>(self, lanes: L) {
        let count = size_of_val(self.depths).div_ceil(size_of::<L::Word>());
        for (place, own) in
            Unaligned::all_mut(&mut self.places.0).iter_mut().zip(Unaligned::all(&self.all.0)).take(count)
        {
            // A mask that is set is -1, so this is the opposite of one more than the count.
            let mut further = lanes.splat(u32::MAX);
            for &other in self.depths {
                further = lanes.int_add(further, lanes.less(own.0, lanes.splat(other)));
            }
            place.0 = lanes.xor(further, lanes.splat(u32::MAX));
        }
    }
}
