//! A profile's compute pipelines.

use ppart_sim::Behavior;
use wgpu::{
    BindGroupLayout, BindingType, BufferBindingType, ComputePipeline, ComputePipelineDescriptor, Device,
    PipelineLayout, ShaderModule, ShaderModuleDescriptor, ShaderSource, ShaderStages,
};

use crate::upload::{LABEL, WINDOW, group_layout, pipeline_layout};

/// The bindings that every profile's shader has.
pub(super) struct Layouts {
    pub orders: BindGroupLayout,
    pub buffers: BindGroupLayout,
    both: PipelineLayout,
}

impl Layouts {
    pub fn new(device: &Device) -> Self {
        let storage = |read_only| BindingType::Buffer {
            ty: BufferBindingType::Storage { read_only },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let orders = group_layout(device, ShaderStages::COMPUTE, [WINDOW, storage(true)]);
        let buffers = group_layout(device, ShaderStages::COMPUTE, [storage(false); 3]);
        Self { both: pipeline_layout(device, [&orders, &buffers]), orders, buffers }
    }
}

#[derive(Clone)]
pub(super) struct Program {
    pub step: ComputePipeline,
    pub mark: ComputePipeline,
    pub scan: ComputePipeline,
    pub draw: ComputePipeline,
    module: ShaderModule,
}

impl Program {
    pub fn new(device: &Device, layouts: &Layouts, behavior: &Behavior) -> Self {
        let source = ShaderSource::Wgsl(ppart_wgsl::shader(behavior).into());
        let module = device.create_shader_module(ShaderModuleDescriptor { label: LABEL, source });
        let [step, mark, scan, draw] =
            ["step", "mark", "scan", "draw"].map(|entry| pipeline(device, layouts, &module, entry));
        Self { step, mark, scan, draw, module }
    }

    /// Only a reload needs this one, so it is made then.
    pub fn renew(&self, device: &Device, layouts: &Layouts) -> ComputePipeline {
        pipeline(device, layouts, &self.module, "renew")
    }
}

fn pipeline(device: &Device, layouts: &Layouts, module: &ShaderModule, entry: &str) -> ComputePipeline {
    device.create_compute_pipeline(&ComputePipelineDescriptor {
        label: LABEL,
        layout: Some(&layouts.both),
        module,
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    })
}
