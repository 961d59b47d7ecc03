//! Makes a frame's instances and channels from a store.

use std::ops::Range;

use ppart_asset::Sort;
use ppart_ir::{BLOCK, RECORD_SLACK, Register};
use ppart_simd::{Row, Simd, Stream, Task};

use super::{
    edit::delay,
    ribbon,
    sort::sort_by_depth,
    write::{self, write_records},
};
use crate::{
    clock::Moment,
    feed::Feeder,
    frame::{Blank, Instance, OwnBuffer, is_finite},
    scratch::{Registers, StepScratch},
    state::State,
    store::Store,
};

/// A larger emitter's instances (over 8 MiB) would leave the cache before a renderer read them, so they bypass it.
const CACHED_PARTICLES: usize = 1 << 18;

/// The registers that a block of rows takes, with its slack.
const ROW_REGISTERS: usize = ((BLOCK + RECORD_SLACK) * size_of::<Row>()).div_ceil(size_of::<Register>());

/// An emitter's particles at the end of the frame that it has been taken through.
pub(crate) struct Drawing<'a> {
    state: &'a State,
    store: &'a Store,
    moment: Moment<'a>,
}

impl<'a> Drawing<'a> {
    #[inline(always)]
    pub(super) fn new(state: &'a State, store: &'a Store) -> Self {
        Self { state, store, moment: state.timeline.moment(state.timeline.clock(), store.pose()) }
    }

    #[inline(always)]
    pub(super) fn feeder(&self) -> Feeder<'_> {
        Feeder { inputs: self.state.inputs(), store: self.store, moment: &self.moment, at_birth: false }
    }

    /// Computes some particles into the first of `rows`, and may write over a few more. Returns false if any may not be finite.
    #[inline(always)]
    pub fn write_rows<S: Simd>(
        &self,
        simd: S,
        particles: Range<usize>,
        rows: &mut [Row],
        registers: &mut Registers,
    ) -> bool {
        self.write(simd, particles, Blank { rows, channels: [&mut [], &mut [], &mut []] }, registers)
    }

    /// The same with any channels. It also returns false if an extra or a trail is not finite.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        particles: Range<usize>,
        blank: Blank<'_>,
        registers: &mut Registers,
    ) -> bool {
        let (behavior, Blank { rows, channels: [velocities, extras, trails] }) =
            (&*self.state.behavior, blank);
        let (feeder, draw) = (self.feeder(), behavior.kernels.draw(self.store.posture()));
        let (aside, registers) =
            registers.at_least(ROW_REGISTERS + behavior.kernels.registers).split_at_mut(ROW_REGISTERS);
        let (is_far, mut finite) = (self.store.len() > CACHED_PARTICLES, true);
        for block in self.store.blocks(particles.clone()) {
            let (first, lanes, rows) = (block.start, block.len(), &mut rows[block.start - particles.start..]);
            if is_far {
                self.store.prefetch(block.end..particles.end.min(first + 2 * BLOCK));
            }
            let is_in_place = !is_far && rows.len() >= lanes + RECORD_SLACK;
            let written: &mut [u32] =
                if is_in_place { bytemuck::cast_slice_mut(rows) } else { bytemuck::cast_slice_mut(aside) };
            let velocities = &mut velocities[first * draw.records.words[1].len()..];
            let extras = &mut extras[first * draw.records.words[2].len()..];
            let trails = &mut trails[first * draw.records.words[3].len()..];
            finite &= if feeder.run(simd, &draw.routine, block, registers, |kernel, io| {
                kernel.draw(io, [written, velocities, extras, trails])
            }) {
                write::is_finite(simd, &registers[draw.routine.outputs.start], lanes)
            } else {
                write_records(simd, draw, registers, lanes, [written, velocities, extras, trails])
            };
            if !self.state.looks_as_computed() {
                self.apply_appearance(
                    simd,
                    bytemuck::cast_slice_mut(&mut written[..lanes * size_of::<Row>() / size_of::<u32>()]),
                    &mut registers[0],
                );
            }
            if is_far {
                Stream::new(rows).write(&bytemuck::cast_slice(aside)[..lanes]);
            } else if !is_in_place {
                rows[..lanes].copy_from_slice(&bytemuck::cast_slice(aside)[..lanes]);
            }
        }
        finite
    }

    /// Tints and mirrors up to a block of instances. `colors` is working memory.
    #[inline(always)]
    fn apply_appearance<S: Simd>(&self, simd: S, instances: &mut [Instance], colors: &mut Register) {
        let State { settings, timeline, appearance, .. } = self.state;
        let tint = appearance.tint(settings.tint, timeline.time);
        if tint != [1.0; 4] {
            write::tint(simd, instances, tint, colors);
        }
        if appearance.is_mirrored() {
            // A renderer flips every sprite of a mirrored emitter, which their poses have done already.
            instances.iter_mut().for_each(|instance| instance.width = -instance.width);
        }
    }

    /// Makes the whole frame in the emitter's own buffer. Returns how many particles it left out as not finite.
    pub(super) fn fill(&self, buffer: &mut OwnBuffer, scratch: &mut StepScratch) -> usize {
        struct Compute<'a>(&'a Drawing<'a>, Blank<'a>, &'a mut Registers);

        impl Task for Compute<'_> {
            type Output = bool;

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) -> bool {
                self.0.write(simd, 0..self.0.store.len(), self.1, self.2)
            }
        }

        let State { behavior, settings, .. } = self.state;
        let (len, each) = (self.store.len(), behavior.channel_vectors);
        let blank = buffer.begin(len, self.store.most_particles(), each);
        let finite = behavior.isa.dispatch(Compute(self, blank, &mut scratch.registers));
        let needs_choosing = !finite || self.may_be_delayed();
        let non_finite = if needs_choosing { self.choose_rows(buffer) } else { 0 };
        let mut is_reordered = settings.sort != Sort::None;
        if behavior.facts.look.ribbon {
            is_reordered = ribbon::link(buffer, self.store, behavior.facts.timing.recycles, scratch);
        } else if is_reordered {
            sort_by_depth(buffer, self.store, self.state.appearance.view(), behavior.isa, scratch);
        }
        if buffer.instances().len() < len || is_reordered {
            buffer.choose_channels(each, &mut scratch.sides);
        }
        if !finite {
            buffer.mend_channels(each[2]);
        }
        non_finite
    }

    /// Whether any particle may still be waiting to appear. The last is the youngest, unless they are recycled,
    /// edited or triggered.
    fn may_be_delayed(&self) -> bool {
        let (behavior, youngest) = (&self.state.behavior, self.store.len().checked_sub(1));
        let is_young =
            |index| self.store.age(index, self.moment.clock) <= behavior.facts.timing.delay_max + 1e-3;
        behavior.delay_column.is_some()
            && (behavior.memory().is_infinite()
                || behavior.facts.features.triggered
                || youngest.is_some_and(is_young))
    }

    /// Leaves out the particles that are still delayed or are not finite, and returns how many are not finite.
    fn choose_rows(&self, buffer: &mut OwnBuffer) -> usize {
        let mut non_finite = 0;
        buffer.choose(|index, row| {
            let has_appeared =
                self.store.age(index, self.moment.clock) >= delay(&self.state.behavior, self.store, index);
            non_finite += usize::from(has_appeared && !is_finite(row));
            has_appeared && is_finite(row)
        });
        non_finite
    }
}
