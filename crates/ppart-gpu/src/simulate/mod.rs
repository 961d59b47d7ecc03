//! Carries out what emitters on the GPU have ordered.

mod fetch;
mod program;
mod store;

use ppart_asset::SimMode;
use ppart_sim::{Behavior, Emitter, EmitterError, gpu::Offer};
use ppart_wgsl::{GROUP, Packed};
use wgpu::{BindGroup, BufferUsages, ComputePipeline, Device, Queue};

use self::program::{Layouts, Program};
pub(crate) use self::store::Store;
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
                self.program(emitter);
            }
        });
        Ok(())
    }

    fn program(&mut self, emitter: &Emitter) -> Program {
        let behavior = emitter.behavior();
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
        let batches = emitter.gpu().map_or(&[][..], |gpu| &gpu.orders.batches);
        let most = batches.iter().map(|batch| batch.places.end - batch.places.start).max().unwrap_or(0);
        let program = (most > 0).then(|| {
            Store::make_room(emitter, most as usize, &self.device, &self.queue, &self.layouts.buffers);
            self.program(emitter)
        });
        let Some(gpu) = emitter.gpu_mut() else { return };
        if let Some((program, store)) = program.zip(Store::of_mut(&mut gpu.resident)) {
            for (index, batch) in gpu.orders.batches.iter().enumerate() {
                let Packed { header, stepped, count } =
                    ppart_wgsl::pack(&mut self.words, &gpu.orders, batch, store.ring);
                let drawn = if index + 1 == gpu.orders.batches.len() { count } else { 0 };
                let passes = [
                    (&program.step, stepped),
                    (&program.mark, drawn),
                    (&program.scan, drawn.min(1)),
                    (&program.draw, drawn),
                ];
                self.dispatches.extend(passes.into_iter().filter(|&(_, threads)| threads > 0).map(
                    |(pipeline, threads)| Dispatch {
                        pipeline: pipeline.clone(),
                        buffers: store.bound.clone(),
                        header,
                        threads,
                    },
                ));
                store.last = Some(batch.clone());
                if self.words.len() > MAX_WORDS {
                    self.submit();
                }
            }
        }
        gpu.orders.clear();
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
