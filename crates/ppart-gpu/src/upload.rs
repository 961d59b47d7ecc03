//! Buffers that are written afresh each frame, and the bindings that go with them.

use wgpu::{
    BindGroup, BindGroupDescriptor, BindGroupEntry, BindGroupLayout, BindGroupLayoutDescriptor,
    BindGroupLayoutEntry, BindingResource, BindingType, Buffer, BufferBinding, BufferBindingType,
    BufferDescriptor, BufferSize, BufferUsages, Device, PipelineLayout, PipelineLayoutDescriptor, Queue,
    ShaderStages,
};

/// What a GPU debugger calls everything here.
pub(crate) const LABEL: Option<&str> = Some("ppart");

/// Any device can bind a uniform at a multiple of this many bytes.
pub(crate) const UNIFORM_BYTES: u64 = 256;

pub(crate) fn buffer(device: &Device, size: u64, usage: BufferUsages) -> Buffer {
    device.create_buffer(&BufferDescriptor { label: LABEL, size, usage, mapped_at_creation: false })
}

/// A buffer that grows to fit what is written to it.
pub(crate) struct Upload(pub Buffer);

impl Upload {
    pub fn new(device: &Device, usage: BufferUsages) -> Self {
        Self(buffer(device, 4 * UNIFORM_BYTES, usage | BufferUsages::COPY_DST))
    }

    /// Says whether the buffer is a new one, which has to be bound again.
    pub fn write(&mut self, device: &Device, queue: &Queue, bytes: &[u8]) -> bool {
        let grows = bytes.len() as u64 > self.0.size();
        if grows {
            let size = (bytes.len() as u64).next_power_of_two().min(device.limits().max_buffer_size);
            self.0 = buffer(device, size, self.0.usage());
        }
        if !bytes.is_empty() {
            queue.write_buffer(&self.0, 0, bytes);
        }
        grows
    }

    /// A uniform that each use gives its own offset.
    pub fn window(&self, bytes: u64) -> BindingResource<'_> {
        BindingResource::Buffer(BufferBinding { buffer: &self.0, offset: 0, size: BufferSize::new(bytes) })
    }
}

pub(crate) const WINDOW: BindingType =
    BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size: None };

pub(crate) fn group_layout<const N: usize>(
    device: &Device,
    visibility: ShaderStages,
    types: [BindingType; N],
) -> BindGroupLayout {
    let entries: [_; N] = std::array::from_fn(|index| BindGroupLayoutEntry {
        binding: index as u32,
        visibility,
        ty: types[index],
        count: None,
    });
    device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: LABEL, entries: &entries })
}

pub(crate) fn pipeline_layout<const N: usize>(
    device: &Device,
    groups: [&BindGroupLayout; N],
) -> PipelineLayout {
    let bind_group_layouts = &groups.map(Some);
    device.create_pipeline_layout(&PipelineLayoutDescriptor {
        label: LABEL,
        bind_group_layouts,
        immediate_size: 0,
    })
}

pub(crate) fn group<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: [BindingResource<'_>; N],
) -> BindGroup {
    let entries: [_; N] = std::array::from_fn(|index| BindGroupEntry {
        binding: index as u32,
        resource: resources[index].clone(),
    });
    device.create_bind_group(&BindGroupDescriptor { label: LABEL, layout, entries: &entries })
}
