//! One emitter's buffers. The emitter owns them, so they go when it finishes or is dropped.

use std::{any::Any, ops::Range, sync::Arc};

use ppart_sim::{
    Behavior, Emitter, Instance,
    gpu::{Batch, Handover, Resident},
};
use ppart_wgsl::{Ring, Tally};
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferUsages, Device, Queue};

use crate::upload::{buffer, group};

pub(crate) struct Store {
    /// The columns, each instance's side vectors, and then the profile's texels.
    pub pool: Buffer,
    pub tally: Buffer,
    pub instances: Buffer,
    pub(super) bound: BindGroup,
    pub(super) ring: Ring,
    /// The last batch that was run.
    pub(super) last: Option<Batch>,
    pub(super) shape: Shape,
}

/// What stays the same when the buffers are replaced.
#[derive(Clone)]
pub(super) struct Shape {
    pub device: Device,
    pub queue: Queue,
    layout: BindGroupLayout,
    columns: u64,
    /// The words of the pool for each particle.
    words: u64,
    texels: Arc<[u32]>,
}

impl Shape {
    pub fn new(device: &Device, queue: &Queue, layout: &BindGroupLayout, behavior: &Behavior) -> Self {
        let (columns, words) = (behavior.gpu_columns() as u64, behavior.gpu_words() as u64);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: layout.clone(),
            columns,
            words,
            texels: behavior.facts().texels.clone(),
        }
    }
}

impl Store {
    pub fn of(emitter: &Emitter) -> Option<&Self> {
        (emitter.gpu()?.resident.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(super) fn of_mut(resident: &mut Option<Box<dyn Resident>>) -> Option<&mut Self> {
        (resident.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    pub fn device(&self) -> &Device {
        &self.shape.device
    }

    /// The byte of the pool where the side vectors start.
    pub fn sides(&self) -> u64 {
        4 * self.shape.columns * u64::from(self.ring.capacity)
    }

    fn new(shape: Shape, ring: Ring) -> Self {
        let (device, capacity) = (&shape.device, u64::from(ring.capacity));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let (first_texel, texels) = (4 * shape.words * capacity, bytemuck::cast_slice(&shape.texels));
        let pool = buffer(device, first_texel + texels.len() as u64, usage | BufferUsages::VERTEX);
        shape.queue.write_buffer(&pool, first_texel, texels);
        let tally = buffer(device, 4 * Tally::words(ring.capacity) as u64, usage | BufferUsages::INDIRECT);
        let instances = buffer(device, size_of::<Instance>() as u64 * capacity, usage | BufferUsages::VERTEX);
        let bound = group(device, &shape.layout, [&pool, &tally, &instances].map(Buffer::as_entire_binding));
        Self { pool, tally, instances, bound, ring, last: None, shape }
    }

    /// Larger buffers with the particles of any `old` ones, whose first slot is for the place `origin`.
    pub(super) fn grown(old: Option<&Self>, shape: Shape, capacity: u32, origin: u64) -> Self {
        let new = Self::new(shape, Ring { capacity, origin });
        if let Some((old, last)) = old.and_then(|old| Some((old, old.last.as_ref()?))) {
            old.move_to(&new, origin..last.places.end, (0..old.shape.columns).map(Some));
        }
        new
    }

    /// Buffers for the code that a reload has brought, with those columns that stay the same. They hold at most `room`.
    pub(super) fn handed_over(&self, Handover { new, sources, places, .. }: &Handover, room: usize) -> Self {
        let shape = Shape::new(&self.shape.device, &self.shape.queue, &self.shape.layout, new);
        let ring = Ring { capacity: self.ring.capacity.min(room as u32).max(1), origin: places.start };
        let next = Self { last: self.last.clone(), ..Self::new(shape, ring) };
        self.move_to(&next, places.clone(), sources.iter().map(|source| source.map(|column| column as u64)));
        next
    }

    /// Copies the particles in these places to the first slots of `new`, given the source of each of its columns.
    fn move_to(&self, new: &Self, places: Range<u64>, sources: impl Iterator<Item = Option<u64>>) {
        if places.is_empty() {
            return;
        }
        let [from, to] = [self, new].map(|store| u64::from(store.ring.capacity));
        let (first, count) = (u64::from(self.ring.slot(places.start)), places.end - places.start);
        let unwrapped = count.min(from - first);
        let mut encoder = self.shape.device.create_command_encoder(&Default::default());
        for (column, old) in
            (0..).zip(sources).filter_map(|(column, source): (u64, _)| Some((column, source?)))
        {
            for (source, target, count) in [(first, 0, unwrapped), (0, unwrapped, count - unwrapped)] {
                let (source, target) = (4 * (old * from + source), 4 * (column * to + target));
                encoder.copy_buffer_to_buffer(&self.pool, source, &new.pool, target, 4 * count);
            }
        }
        self.shape.queue.submit([encoder.finish()]);
    }
}

impl Resident for Store {
    fn duplicate(&self) -> Box<dyn Resident> {
        let copy = Self { last: self.last.clone(), ..Self::new(self.shape.clone(), self.ring) };
        let mut encoder = self.shape.device.create_command_encoder(&Default::default());
        for (from, to) in
            [(&self.pool, &copy.pool), (&self.tally, &copy.tally), (&self.instances, &copy.instances)]
        {
            encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
        }
        self.shape.queue.submit([encoder.finish()]);
        Box::new(copy)
    }
}
