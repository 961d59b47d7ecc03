//! Cuts work into dispatches and submissions that are short enough for any system.
//!
//! A system resets a GPU that stays busy for too long. Metal times each command buffer, and may allow it well under a
//! second. So it is not enough for each dispatch to be short: the sum of those that are submitted together must be too.

use ppart_sim::gpu::{Batch, Orders};
use ppart_wgsl::{GROUP, Packed, Ring};
use wgpu::{BindGroup, BindGroupLayout, BufferUsages, ComputePipeline, Device, Queue};

use crate::upload::{Upload, group};

/// The most shader operations in one submission. A GPU that does 100 billion a second takes 43 ms.
const MAX_WORK: u64 = 1 << 32;

/// Fewer threads than this leave most of a GPU idle, so they take as long as this many.
const FEWEST_THREADS: u64 = 1024;

/// Orders are sent once they have this many words, so that a long seek never needs a large buffer.
const MAX_WORDS: usize = 1 << 20;

/// One entry point over some particles.
pub(super) struct Pass<'a> {
    pub pipeline: &'a ComputePipeline,
    pub threads: u32,
    /// The most operations that each thread runs.
    pub operations: usize,
}

struct Dispatch {
    pipeline: ComputePipeline,
    buffers: BindGroup,
    /// The word of the orders that tells it its batch and its first workgroup.
    start: u32,
    groups: u32,
    work: u64,
}

/// The dispatches that have yet to be submitted, and the words that they read.
pub(super) struct Schedule {
    device: Device,
    queue: Queue,
    layout: BindGroupLayout,
    most_groups: u32,
    words: Vec<u32>,
    orders: Upload,
    bound_orders: Option<BindGroup>,
    dispatches: Vec<Dispatch>,
}

impl Schedule {
    pub fn new(device: &Device, queue: &Queue, layout: &BindGroupLayout) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: layout.clone(),
            most_groups: device.limits().max_compute_workgroups_per_dimension,
            words: Vec::new(),
            orders: Upload::new(device, BufferUsages::STORAGE | BufferUsages::UNIFORM),
            bound_orders: None,
            dispatches: Vec::new(),
        }
    }

    /// Begins a batch, whose passes are to be added next.
    pub fn pack(&mut self, orders: &Orders, batch: &Batch, ring: Ring) -> Packed {
        if self.words.len() > MAX_WORDS {
            self.submit();
        }
        ppart_wgsl::pack(&mut self.words, orders, batch, ring)
    }

    /// Adds a pass over the batch at `header`. No particle depends on another, so a long one is split between them.
    pub fn add(&mut self, header: u32, buffers: &BindGroup, pass: Pass<'_>) {
        let (all, operations) = (pass.threads.div_ceil(GROUP), pass.operations as u64);
        let most_threads = (MAX_WORK / operations).max(FEWEST_THREADS);
        let each = (most_threads / u64::from(GROUP)).min(self.most_groups.into()) as u32;
        for first in (0..all).step_by(each as usize) {
            let groups = each.min(all - first);
            self.dispatches.push(Dispatch {
                pipeline: pass.pipeline.clone(),
                buffers: buffers.clone(),
                start: if first == 0 {
                    header
                } else {
                    ppart_wgsl::pack_start(&mut self.words, header, first)
                },
                groups,
                work: (u64::from(groups) * u64::from(GROUP)).max(FEWEST_THREADS) * operations,
            });
        }
    }

    /// Submits all that has been added, and does not wait for it.
    pub fn submit(&mut self) {
        let Self { device, queue, layout, orders, .. } = self;
        if self.dispatches.is_empty() {
            return self.words.clear();
        } else if orders.write(device, queue, bytemuck::cast_slice(&self.words)) {
            self.bound_orders = None;
        }
        let bind = || group(device, layout, [orders.window(16), orders.0.as_entire_binding()]);
        let bound_orders = &*self.bound_orders.get_or_insert_with(bind);
        let mut waiting = self.dispatches.drain(..).peekable();
        while waiting.peek().is_some() {
            let mut encoder = device.create_command_encoder(&Default::default());
            let (mut pass, mut work) = (encoder.begin_compute_pass(&Default::default()), 0);
            while let Some(next) = waiting.next_if(|next| work == 0 || work + next.work <= MAX_WORK) {
                pass.set_pipeline(&next.pipeline);
                pass.set_bind_group(0, bound_orders, &[4 * next.start]);
                pass.set_bind_group(1, &next.buffers, &[]);
                pass.dispatch_workgroups(next.groups, 1, 1);
                work += next.work;
            }
            drop(pass);
            queue.submit([encoder.finish()]);
        }
        self.words.clear();
    }
}
