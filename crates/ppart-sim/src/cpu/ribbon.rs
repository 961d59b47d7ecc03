//! Joins a frame's instances into the strips of a ribbon.

use crate::{
    frame::OwnBuffer,
    scratch::StepScratch,
    store::{Extra, Store},
};

/// Puts each strip's points together, oldest first, and says how far along each is. Returns whether any row has moved.
/// A store that `is_disordered` does not have its particles in the order of their births.
pub(super) fn link(
    buffer: &mut OwnBuffer,
    store: &Store,
    is_disordered: bool,
    scratch: &mut StepScratch,
) -> bool {
    let (strips, len) = (store.extras(Extra::Strip), buffer.instances().len());
    if len == strips.len() && !is_disordered && strips.is_sorted() {
        buffer.set_strips(strips.chunk_by(u32::eq).map(<[u32]>::len));
        return false;
    }
    let StepScratch { order, rows, .. } = scratch;
    // Each has its strip in its high half and its row in its low one.
    order.clear();
    order
        .extend(buffer.indices().zip(0..).map(|(index, row): (_, u64)| u64::from(strips[index]) << 32 | row));
    order.sort_unstable();
    let is_same_strip = |a: &u64, b: &u64| a >> 32 == b >> 32;
    if is_disordered {
        let born = |key: u64| store.birth_time(buffer.index_of(key as u32 as usize));
        order
            .chunk_by_mut(is_same_strip)
            .for_each(|strip| strip.sort_unstable_by(|&a, &b| born(a).total_cmp(&born(b)).then(a.cmp(&b))));
    }
    buffer.reorder(order.iter().enumerate().map(|(place, &key)| (key as u32 as usize, place)), rows);
    buffer.set_strips(order.chunk_by(is_same_strip).map(<[u64]>::len));
    true
}
