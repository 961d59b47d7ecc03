//! What a device must have for particles to be simulated on it.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

use ppart_sim::gpu::CpuReason;
use ppart_wgsl::GROUP;
use wgpu::{BufferUsages, Device, ErrorFilter};

use crate::{GpuError, upload::buffer};

/// Fails if the device has no compute shaders, or too weak ones.
pub(super) fn check_compute(device: &Device) -> Result<(), GpuError> {
    let limits = device.limits();
    let needs = [
        ("max_compute_invocations_per_workgroup", limits.max_compute_invocations_per_workgroup, GROUP),
        ("max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x, GROUP),
        ("max_compute_workgroups_per_dimension", limits.max_compute_workgroups_per_dimension, 1),
        ("max_compute_workgroup_storage_size", limits.max_compute_workgroup_storage_size, 8 * GROUP),
        ("max_storage_buffers_per_shader_stage", limits.max_storage_buffers_per_shader_stage, 4),
    ];
    match needs.into_iter().find(|(_, found, needed)| found < needed) {
        Some((limit, found, needed)) => Err(GpuError::NoCompute { limit, found, needed }),
        None => Ok(()),
    }
}

/// The most bytes that one of an emitter's buffers may have, or why no emitter can go on this device.
pub(super) fn largest_buffer(device: &Device) -> Result<u64, CpuReason> {
    check_compute(device).map_err(|_| CpuReason::NoCompute)?;
    if !has_indirect_draws(device) {
        return Err(CpuReason::NoIndirectDraws);
    }
    let limits = device.limits();
    // The shader's indices have 32 bits.
    Ok(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into()))
}

/// Only an adapter can be asked, and a device does not lead back to its adapter. But one without them refuses this buffer.
fn has_indirect_draws(device: &Device) -> bool {
    let scope = device.push_error_scope(ErrorFilter::Validation);
    drop(buffer(device, 4, BufferUsages::INDIRECT));
    // Only a browser's WebGPU answers later, and that always has them.
    !matches!(pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Some(_)))
}
