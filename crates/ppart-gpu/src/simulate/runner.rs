//! Turns an emitter's orders into dispatches, as far as its shaders have compiled.

use std::{ops::RangeInclusive, sync::Arc};

use ppart_sim::{
    Behavior, Emitter,
    gpu::{Orders, Resident},
};
use wgpu::{Device, Queue};

use super::{
    Store,
    program::{Program, Programs},
    schedule::{Pass, Schedule},
    store::Shape,
};

/// About the operations that `mark` runs for a particle. `scan` is one workgroup, and as cheap.
const BOOKKEEPING: usize = 100;

/// All that a device which can simulate is given.
pub(super) struct Runner {
    device: Device,
    queue: Queue,
    pub programs: Programs,
    pub schedule: Schedule,
}

impl Runner {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let programs = Programs::new(device);
        let schedule = Schedule::new(device, queue, &programs.layouts.orders);
        Self { device: device.clone(), queue: queue.clone(), programs, schedule }
    }

    /// Schedules an emitter's orders. Unless it `waits`, those that need a shader which is compiling are left for later.
    pub fn take_orders(&mut self, emitter: &mut Emitter, waits: bool) {
        let (behavior, expected) = (emitter.behavior().clone(), emitter.expected_places());
        let Some(gpu) = emitter.gpu_mut() else { return };
        let room = gpu.site().room;
        gpu.awaits_shader = true;
        while let Some(next) = gpu.handovers.first() {
            let Some(old) = self.compiled(&next.old, &next.orders, waits) else { return };
            let handover = gpu.handovers.remove(0);
            self.dispatch(&handover.orders, &handover.old, &old, &mut gpu.resident, 0..=0);
            self.schedule.submit();
            let next = Store::of_mut(&mut gpu.resident).map(|store| store.handed_over(&handover, room));
            gpu.resident = next.map(|store| Box::new(store) as _);
        }
        let Some(program) = self.compiled(&behavior, &gpu.orders, waits) else { return };
        self.dispatch(&gpu.orders, &behavior, &program, &mut gpu.resident, expected..=room);
        gpu.orders.clear();
        gpu.awaits_shader = false;
    }

    /// A profile's program, if it has every pipeline that these orders need or is to be waited for.
    fn compiled(&mut self, behavior: &Arc<Behavior>, orders: &Orders, waits: bool) -> Option<Arc<Program>> {
        let (program, compiler) = (self.programs.of(behavior), &self.programs.compiler);
        let renews = orders.batches.iter().any(|batch| batch.renewal.is_some());
        let is_ready = || {
            compiler.need(&program.passes).is_some() & (!renews || compiler.need(&program.renew).is_some())
        };
        (waits || is_ready()).then_some(program)
    }

    /// Schedules some orders. If the buffers have to grow, they get a capacity in `sizes` where that is enough.
    fn dispatch(
        &mut self,
        orders: &Orders,
        behavior: &Behavior,
        program: &Program,
        resident: &mut Option<Box<dyn Resident>>,
        sizes: RangeInclusive<usize>,
    ) {
        let needed =
            orders.batches.iter().map(|batch| batch.places.end - batch.places.start).max().unwrap_or(0)
                as usize;
        if needed == 0 {
            return;
        }
        let had = Store::of_mut(resident).map_or(0, |old| old.ring.capacity as usize);
        if needed > had {
            // Growing by half keeps a rising rate from copying each frame.
            let capacity = (had + had / 2).max(*sizes.start()).min(*sizes.end()).max(needed) as u32;
            let shape = Shape::new(&self.device, &self.queue, &self.programs.layouts.buffers, behavior);
            let grown = Store::grown(
                Store::of_mut(resident).as_deref(),
                shape,
                capacity,
                orders.batches[0].places.start,
            );
            *resident = Some(Box::new(grown));
        }
        let Some(store) = Store::of_mut(resident) else { return };
        let (passes, size) = (program.passes.wait(), program.size);
        for (index, batch) in orders.batches.iter().enumerate() {
            let packed = self.schedule.pack(orders, batch, store.ring);
            let mut add = |pipeline, threads, operations| {
                self.schedule.add(packed.header, &store.bound, Pass { pipeline, threads, operations });
            };
            if batch.renewal.is_some() {
                let ticks = 1 + behavior.facts().timing.trail_points;
                add(program.renew.wait(), packed.count, size.birth + size.tick * ticks);
            }
            add(&passes.step, packed.stepped, size.birth + size.tick * (batch.ticks.len() - 1));
            if index + 1 == orders.batches.len() {
                add(&passes.mark, packed.count, BOOKKEEPING);
                add(&passes.scan, packed.count.min(1), BOOKKEEPING);
                add(&passes.draw, packed.count, size.draw);
            }
            store.last = Some(batch.clone());
        }
    }
}
