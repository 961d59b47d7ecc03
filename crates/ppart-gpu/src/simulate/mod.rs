//! Carries out what emitters on the GPU have ordered.

mod fetch;
mod program;
mod store;

use std::{ops::RangeInclusive, sync::Arc};

use ppart_asset::SimMode;
use ppart_sim::{
    Behavior, Emitter, EmitterError,
    gpu::{Offer, Orders, Resident},
};
use ppart_wgsl::{GROUP, Packed};
use wgpu::{BindGroup, BufferUsages, ComputePipeline, Device, Queue};

pub(crate) use self::store::Store;
use self::{
    program::{Layouts, Program},
    store::Shape,
};
use crate::{
    Emitters, GpuError,
    cache::Cache,
    upload::{Upload, group},
};

/// Orders are sent once they have this many words, so that a long seek never needs a large buffer.
const MAX_WORDS: usize = 1 << 20;

/// Simulates particles in compute shaders, on the game's own device and queue.
///
/// An emitter that it has [adopted](Self::adopt) takes every call as before, but only notes down its births and ticks.
/// [`run`](Self::run) then does that work. The particles stay on the GPU for a `Renderer`, so the emitter's own
/// `instances` are empty.
pub struct Simulator {
    device: Device,
    queue: Queue,
    layouts: Layouts,
    programs: Cache<Behavior, Program>,
    words: Vec<u32>,
    orders: Upload,
    bound_orders: Option<BindGroup>,
    dispatches: Vec<Dispatch>,
}

struct Dispatch {
    pipeline: ComputePipeline,
    buffers: BindGroup,
    header: u32,
    threads: u32,
}

impl Simulator {
    /// Fails if the device cannot run compute shaders.
    pub fn new(device: &Device, queue: &Queue) -> Result<Self, GpuError> {
        let limits = device.limits();
        let needs = [
            ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, GROUP),
            ("max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x, GROUP),
            ("max_compute_workgroups_per_dimension", limits.max_compute_workgroups_per_dimension, 1),
            ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size, 8 * GROUP),
            ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 4),
        ];
        if let Some((limit, found, needed)) = needs.into_iter().find(|(_, found, needed)| found < needed) {
            return Err(GpuError::NoCompute { limit, found, needed });
        }
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            layouts: Layouts::new(device),
            programs: Cache::default(),
            words: Vec::new(),
            orders: Upload::new(device, BufferUsages::STORAGE | BufferUsages::UNIFORM),
            bound_orders: None,
            dispatches: Vec::new(),
        })
    }

    /// Moves emitters onto the GPU. With [`SimMode::Default`] those go whose own `sim_mode` is `gpu` or `hybrid`, and any
    /// other `choice` is in place of that. The choice outlasts a reload.
    ///
    /// An emitter that needs the CPU stays there, and its `cpu_reason` says why. One that is playing goes on from the
    /// frame that a seek gives. The first emitter of each profile compiles its shader, so adopt one while loading.
    pub fn adopt(&mut self, emitters: &mut impl Emitters, choice: SimMode) -> Result<(), EmitterError> {
        let limits = self.device.limits();
        let most_threads =
            u64::from(limits.max_compute_workgroups_per_dimension).pow(2).saturating_mul(GROUP.into());
        let largest_buffer = (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size))
            .min(most_threads.saturating_mul(size_of::<ppart_sim::Instance>() as u64))
            // The shader's indices have 32 bits.
            .min(u32::MAX.into());
        emitters.offer(Offer { choice, largest_buffer })?;
        emitters.each(&mut |emitter| {
            if emitter.gpu().is_some() {
                self.program(emitter.behavior());
            }
        });
        Ok(())
    }

    fn program(&mut self, behavior: &Arc<Behavior>) -> Program {
        self.programs.get_or_make(behavior, || Program::new(&self.device, &self.layouts, behavior)).clone()
    }

    /// Submits all that these emitters have ordered since their last turn, and does not wait for it. Call it each frame,
    /// between advancing and drawing. Emitters on the CPU are passed over.
    pub fn run<'a, E: Emitters + 'a>(&mut self, all: impl IntoIterator<Item = &'a mut E>) {
        self.programs.sweep();
        all.into_iter().for_each(|emitters| emitters.each_mut(&mut |emitter| self.take_orders(emitter)));
        self.submit();
    }

    fn take_orders(&mut self, emitter: &mut Emitter) {
        if emitter.gpu().is_none() {
            return;
        }
        let (behavior, expected) = (emitter.behavior().clone(), emitter.expected_places());
        let Some(gpu) = emitter.gpu_mut() else { return };
        let room = gpu.room();
        for handover in std::mem::take(&mut gpu.handovers) {
            self.dispatch(&handover.orders, &handover.old, &mut gpu.resident, 0..=0);
            self.submit();
            let next = Store::of_mut(&mut gpu.resident).map(|store| store.handed_over(&handover, room));
            gpu.resident = next.map(|store| Box::new(store) as _);
        }
        self.dispatch(&gpu.orders, &behavior, &mut gpu.resident, expected..=room);
        gpu.orders.clear();
    }

    /// Queues the work in some orders. If the buffers have to grow, they get a capacity in `sizes` where that is enough.
    fn dispatch(
        &mut self,
        orders: &Orders,
        behavior: &Arc<Behavior>,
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
            let shape = Shape::new(&self.device, &self.queue, &self.layouts.buffers, behavior);
            let grown = Store::grown(
                Store::of_mut(resident).as_deref(),
                shape,
                capacity,
                orders.batches[0].places.start,
            );
            *resident = Some(Box::new(grown));
        }
        let (program, Some(store)) = (self.program(behavior), Store::of_mut(resident)) else { return };
        for (index, batch) in orders.batches.iter().enumerate() {
            let Packed { header, stepped, count } =
                ppart_wgsl::pack(&mut self.words, orders, batch, store.ring);
            let drawn = if index + 1 == orders.batches.len() { count } else { 0 };
            let renew = batch.renewal.as_ref().map(|_| program.renew(&self.device, &self.layouts));
            let passes = renew.iter().map(|renew| (renew, count)).chain([
                (&program.step, stepped),
                (&program.mark, drawn),
                (&program.scan, drawn.min(1)),
                (&program.draw, drawn),
            ]);
            self.dispatches.extend(passes.filter(|&(_, threads)| threads > 0).map(|(pipeline, threads)| {
                Dispatch { pipeline: pipeline.clone(), buffers: store.bound.clone(), header, threads }
            }));
            store.last = Some(batch.clone());
            if self.words.len() > MAX_WORDS {
                self.submit();
            }
        }
    }

    fn submit(&mut self) {
        let Self { device, queue, orders, .. } = self;
        if self.dispatches.is_empty() {
            return self.words.clear();
        } else if orders.write(device, queue, bytemuck::cast_slice(&self.words)) {
            self.bound_orders = None;
        }
        let bind = || group(device, &self.layouts.orders, [orders.window(16), orders.0.as_entire_binding()]);
        let (bound_orders, row) = (
            &*self.bound_orders.get_or_insert_with(bind),
            device.limits().max_compute_workgroups_per_dimension,
        );
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, buffers, header, threads } in self.dispatches.drain(..) {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, bound_orders, &[4 * header]);
            pass.set_bind_group(1, &buffers, &[]);
            let groups = threads.div_ceil(GROUP);
            let rows = groups.div_ceil(row);
            pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        self.words.clear();
    }

    /// Runs the emitters, waits for the GPU, and copies their frame back. Until they next advance, their `instances`,
    /// `particles`, `trails` and `snapshot` are then as on the CPU. It is for tests and tools, and too slow for a game.
    pub fn read_back(&mut self, emitters: &mut impl Emitters) -> Result<(), GpuError> {
        self.run([&mut *emitters]);
        let mut outcome = Ok(());
        emitters.each_mut(&mut |emitter| outcome = outcome.clone().and_then(|()| fetch::fetch(emitter)));
        outcome
    }
}
