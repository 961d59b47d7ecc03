//! Makes a frame's instances and channels from a store.

use std::ops::Range;

use ppart_asset::Sort;
use ppart_ir::{BLOCK, Io};
use ppart_simd::{Row, Simd, Stream, Task};

use super::{
    edit::delay,
    kernels::{feed_drawing, run_drawing, run_pass},
    write::{Sink, write_instances},
};
use crate::{
    clock::Moment,
    feed::Feeder,
    frame::{Instance, OwnBuffer, is_finite},
    scratch::{AtDepth, Registers, StepScratch},
    state::State,
    store::Store,
};

/// A larger emitter's instances (over 8 MiB) would leave the cache before a renderer read them, so they bypass it.
const CACHED_PARTICLES: usize = 1 << 18;

/// An emitter's particles at the end of the frame that it has been taken through.
pub(crate) struct Drawing<'a> {
    state: &'a State,
    store: &'a Store,
    moment: Moment,
}

impl<'a> Drawing<'a> {
    #[inline(always)]
    pub(super) fn new(state: &'a State, store: &'a Store) -> Self {
        Self { state, store, moment: state.timeline.moment(state.timeline.clock(), *store.pose()) }
    }

    #[inline(always)]
    pub(super) fn feeder(&self) -> Feeder<'_> {
        Feeder { inputs: self.state.inputs(), store: self.store, moment: &self.moment, at_birth: false }
    }

    /// Computes the particles from index `first` on, one for each of `rows`. Returns false if any may not be finite.
    #[inline(always)]
    pub fn write_rows<S: Simd>(
        &self,
        simd: S,
        first: usize,
        rows: &mut [Row],
        registers: &mut Registers,
    ) -> bool {
        let particles = first..first + rows.len();
        if self.store.len() > CACHED_PARTICLES {
            self.write_to(simd, particles, &mut Stream::new(rows), registers)
        } else {
            self.write_to(simd, particles, &mut &mut *rows, registers)
        }
    }

    #[inline(always)]
    fn write_to<S: Simd, K: Sink>(
        &self,
        simd: S,
        particles: Range<usize>,
        sink: &mut K,
        registers: &mut Registers,
    ) -> bool {
        let (feeder, behavior, turned) = (self.feeder(), &*self.state.behavior, self.store.turned());
        let registers = registers.at_least(behavior.registers);
        let (mut finite, mut shared_lanes) = (true, particles.len().min(BLOCK));
        for block in self.store.blocks(particles.clone()) {
            let (first, lanes) = (block.start, block.len());
            if K::IS_FAR {
                self.store.prefetch(block.end..particles.end.min(first + 2 * BLOCK));
            }
            feed_drawing(
                simd,
                &feeder,
                turned,
                first,
                registers,
                (0..lanes, 0..std::mem::take(&mut shared_lanes)),
            );
            let io = Io {
                lanes,
                stored: self.store.table().skip(first),
                registers,
                params: &self.state.settings.params,
            };
            finite &= write_instances(simd, &run_drawing(behavior, io, turned), lanes, sink);
        }
        finite
    }

    /// Makes the whole frame in the emitter's own buffer. Returns how many particles it left out as not finite.
    pub(super) fn fill(&self, buffer: &mut OwnBuffer, scratch: &mut StepScratch) -> usize {
        let State { behavior, settings, timeline, appearance, .. } = self.state;
        let rows = buffer.begin(self.store.len(), self.store.most_particles());
        let finite = behavior.isa.dispatch(Compute { drawing: self, rows, scratch });
        let needs_choosing = !finite || settings.sort == Sort::Depth || behavior.delay_column.is_some();
        let non_finite = if needs_choosing { self.choose_rows(buffer) } else { 0 };
        if settings.sort == Sort::Depth {
            self.sort_by_depth(buffer, &mut scratch.depths);
        }
        apply_tint(buffer.instances_mut(), appearance.tint(settings.tint, timeline.time));
        if appearance.is_mirrored() {
            // A renderer flips every sprite of a mirrored emitter, which their poses have done already.
            buffer.instances_mut().iter_mut().for_each(|instance| instance.width = -instance.width);
        }
        if behavior.sides().is_some() {
            let points = behavior.facts.timing.trail_points;
            buffer.set_channels(&scratch.sides, behavior.side_vectors(), points, self.store.most_particles());
        }
        non_finite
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

    /// Puts the furthest first.
    fn sort_by_depth(&self, buffer: &mut OwnBuffer, depths: &mut Vec<AtDepth>) {
        let view = self.state.appearance.view();
        depths.clear();
        depths.extend(buffer.indices().zip(buffer.instances()).map(|(index, &instance)| {
            let [x, y, z] = instance.position;
            // Adding zero makes a tie of 0 and -0.
            let depth = x * view.x + y * view.y + z * view.z + 0.0;
            AtDepth { depth, id: self.store.id(index), index: index as u32, instance }
        }));
        depths.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.id.cmp(&b.id)));
        buffer.replace(depths.iter().map(|sorted| (sorted.index, sorted.instance)));
    }
}

fn apply_tint(instances: &mut [Instance], tint: [f32; 4]) {
    if tint != [1.0; 4] {
        for instance in instances {
            instance.color =
                std::array::from_fn(|part| (f32::from(instance.color[part]) * tint[part] + 0.5) as u8);
        }
    }
}

/// Computes a row for every particle, and puts their side vectors in the scratch space. Says whether every row is finite.
struct Compute<'a> {
    drawing: &'a Drawing<'a>,
    rows: &'a mut [Row],
    scratch: &'a mut StepScratch,
}

impl Task for Compute<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let Self { drawing, rows, scratch } = self;
        let behavior = &*drawing.state.behavior;
        if let Some(sides) = behavior.sides() {
            scratch.sides.clear();
            for first in (0..rows.len()).step_by(BLOCK) {
                let (block, registers) =
                    (first..rows.len().min(first + BLOCK), scratch.registers.at_least(behavior.registers));
                let (vectors, _) =
                    run_pass(simd, &drawing.feeder(), sides, block.clone(), registers).as_chunks::<3>();
                for lane in 0..block.len() {
                    scratch.sides.extend(
                        vectors
                            .iter()
                            .map(|vector| vector.each_ref().map(|part| f32::from_bits(part.0[lane]))),
                    );
                }
            }
        }
        drawing.write_rows(simd, 0, rows, &mut scratch.registers)
    }
}
