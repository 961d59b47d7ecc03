//! Copies a frame back from the GPU, for tests and tools.

use std::sync::mpsc;

use ppart_sim::{Emitter, Instance, gpu::Fetched};
use ppart_wgsl::{Columns, Tally, elapsed, to_fixed};
use wgpu::{Buffer, BufferUsages, MapMode, PollType};

use super::{Store, store::Shape};
use crate::{GpuError, upload::buffer};

fn words(Shape { device, queue, .. }: &Shape, source: &Buffer) -> Result<Vec<u32>, GpuError> {
    let failed = |cause: &dyn std::error::Error| GpuError::ReadBack { cause: cause.to_string() };
    let copy = buffer(device, source.size(), BufferUsages::COPY_DST | BufferUsages::MAP_READ);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, 0, &copy, 0, source.size());
    queue.submit([encoder.finish()]);
    let (sender, receiver) = mpsc::channel();
    copy.map_async(MapMode::Read, .., move |outcome| _ = sender.send(outcome));
    device.poll(PollType::wait_indefinitely()).map_err(|cause| failed(&cause))?;
    receiver.recv().map_err(|cause| failed(&cause))?.map_err(|cause| failed(&cause))?;
    Ok(copy.get_mapped_range(..).as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
}

pub(super) fn fetch(emitter: &mut Emitter) -> Result<(), GpuError> {
    let store = Store::of(emitter).filter(|_| emitter.gpu().is_some_and(|gpu| gpu.is_shown()));
    let Some((store, last)) = store.and_then(|store| Some((store, store.last.as_ref()?))) else {
        return Ok(());
    };
    let [pool, tally, instances] =
        [&store.pool, &store.tally, &store.instances].map(|source| words(&store.shape, source));
    let (pool, tally, instances) = (pool?, tally?, instances?);
    let (behavior, mut fetched) = (emitter.behavior(), Fetched::default());
    let (columns, each) = (Columns::of(behavior), behavior.side_vectors());
    let sides: &[[f32; 3]] =
        bytemuck::cast_slice(&pool[store.sides() as usize / 4..pool.len() - behavior.facts().texels.len()]);
    let drawn = last.places.clone().enumerate().filter(|&(index, _)| Tally::is_drawn(&tally, index));
    for (row, ((_, place), &instance)) in
        drawn.zip(bytemuck::cast_slice::<_, Instance>(&instances)).enumerate()
    {
        let word =
            |column: usize| pool[column * store.ring.capacity as usize + store.ring.slot(place) as usize];
        let id = last.next_id - u64::from((last.next_id as u32).wrapping_sub(word(columns.id)));
        let born = u64::from(word(columns.born + 1)) << 32 | u64::from(word(columns.born));
        let age = elapsed(born, to_fixed(last.frame.clock)) as f32;
        let delay = columns.delay.map_or(0.0, |column| f32::from_bits(word(column)));
        let facts = (id, age - delay, f32::from_bits(word(columns.lifetime)));
        fetched.push(facts, instance, &sides[row * each..][..each], behavior);
    }
    if let Some(gpu) = emitter.gpu_mut() {
        gpu.set_fetched(fetched);
    }
    Ok(())
}
