//! How births get into a store.

use std::{convert::Infallible, ops::Range};

use ppart_ir::Register;
use ppart_simd::Simd;

use super::{Birth, Extra, InBurst, Newborn, Store};

impl Store {
    /// Makes births live if they are prepared and take their pose from the emitter's, and says whether they were.
    #[inline]
    pub fn try_admit(&mut self, first_id: u64, count: usize) -> bool {
        let is_ready = self.layout.pose().is_empty() && self.prepared_from(first_id) >= count;
        if is_ready {
            self.admit(count);
        }
        is_ready
    }

    /// How many births are prepared, if the first of them has this id, and otherwise 0.
    #[inline]
    pub fn prepared_from(&self, id: u64) -> usize {
        if self.prepared > 0 && self.id(self.len()) == id { self.prepared as usize } else { 0 }
    }

    #[inline]
    pub fn discard_prepared(&mut self) {
        self.prepared = 0;
    }

    /// Notes how often the emitter has been teleported. No strip of a ribbon goes on across a change.
    #[inline]
    pub fn set_teleports(&mut self, count: u32) {
        let offset = count.wrapping_mul(0x9E37_79B9);
        if std::mem::replace(&mut self.strip_offset, offset) != offset {
            self.prepared = 0;
        }
    }

    /// Makes sure of the columns for a newborn's pose. Call it before it is prepared, or else give it its pose once it is live.
    #[inline]
    pub fn expect(&mut self, newborn: &Newborn) {
        if self.leaves_particles_behind {
            self.note_other_pose(&newborn.pose, newborn.site, || newborn.clock);
        }
    }

    /// Prepares up to a block of births in place of any prepared before, with every column that no kernel computes.
    /// `expected` is about the most particles that the emitter will have.
    #[inline]
    pub fn prepare<'b>(
        &mut self,
        newborns: impl ExactSizeIterator<Item = Birth<'b>> + Clone,
        expected: usize,
    ) {
        let Ok(()) = self.grow(expected, newborns.len(), |size| Ok::<_, Infallible>(vec![0; size]));
        self.columns.make_way(self.layout.count(), newborns.len());
        self.prepared = newborns.len() as u32;

        let layout = self.layout;
        self.fill(layout.id_low(), newborns.clone().map(|newborn| newborn.id as u32));
        if self.stores_ids() {
            self.fill(layout.extra(Extra::IdHigh), newborns.clone().map(|newborn| (newborn.id >> 32) as u32));
        } else if let Some(first) = newborns.clone().next() {
            self.end_id = first.id + newborns.len() as u64;
        }
        if let Some([low, high]) = layout.time() {
            self.fill(low, newborns.clone().map(|newborn| newborn.clock.to_bits() as u32));
            self.fill(high, newborns.clone().map(|newborn| (newborn.clock.to_bits() >> 32) as u32));
        }
        for (part, column) in layout.pose().enumerate() {
            if part < 3 {
                self.fill(column, newborns.clone().map(|newborn| newborn.rest.site[part].to_bits()));
            } else {
                self.fill(column, newborns.clone().map(|newborn| newborn.rest.pose.parts()[part].to_bits()));
            }
        }
        if layout.has(Extra::Burst) {
            self.fill(
                layout.extra(Extra::Burst),
                newborns.clone().map(|newborn| InBurst::pack(newborn.rest.burst)),
            );
        }
        if layout.has(Extra::Strip) {
            let offset = self.strip_offset;
            self.fill(
                layout.extra(Extra::Strip),
                newborns.clone().map(|newborn| newborn.rest.strip.wrapping_add(offset)),
            );
        }
        // A recycled particle keeps its tag and its data, and counts one more cycle.
        for column in layout.extra(Extra::Cycle)..layout.id_low() {
            let step = u32::from(column == layout.extra(Extra::Cycle));
            for (index, newborn) in (self.len()..).zip(newborns.clone()) {
                let word =
                    newborn.rest.reborn.map_or(0, |earlier| self.word(column, earlier).wrapping_add(step));
                self.column_mut(column)[index] = word;
            }
        }
    }

    #[inline]
    fn fill(&mut self, column: usize, words: impl Iterator<Item = u32>) {
        self.prepared_mut(column).iter_mut().zip(words).for_each(|(lane, word)| *lane = word);
    }

    #[inline]
    fn prepared_mut(&mut self, column: usize) -> &mut [u32] {
        let (len, prepared) = (self.len(), self.prepared as usize);
        &mut self.column_mut(column)[len..][..prepared]
    }

    /// Gives the prepared births the birth kernel's outputs.
    #[inline(always)]
    pub fn set_kernel_columns<S: Simd>(&mut self, simd: S, outputs: &[Register]) {
        self.columns.write(simd, 0.., self.len()..self.len() + self.prepared as usize, outputs);
    }

    /// Makes the next prepared births live, and gives their indices.
    #[inline]
    pub fn admit(&mut self, count: usize) -> Range<usize> {
        self.prepared -= count as u32;
        self.columns.push_back(count);
        self.len() - count..self.len()
    }
}
