//! Words as whole vectors, so that a loop over them needs no bounds checks.

use bytemuck::{Pod, Zeroable};

/// A vector that may start at any lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Unaligned<W>(pub W);

impl<W: Pod> Unaligned<W> {
    const LANES: usize = size_of::<W>() / size_of::<u32>();

    /// The whole vectors at the start of some words.
    #[inline(always)]
    pub fn all(words: &[u32]) -> &[Self] {
        bytemuck::cast_slice(&words[..words.len() / Self::LANES * Self::LANES])
    }

    /// The same, to change.
    #[inline(always)]
    pub fn all_mut(words: &mut [u32]) -> &mut [Self] {
        let whole = words.len() / Self::LANES * Self::LANES;
        bytemuck::cast_slice_mut(&mut words[..whole])
    }
}
