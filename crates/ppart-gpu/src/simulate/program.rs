//! The compute pipelines of each profile.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use ppart_ir::ShaderSize;
use ppart_sim::Behavior;
use wgpu::{
    BindGroupLayout, BindingType, BufferBindingType, ComputePipeline, ComputePipelineDescriptor, Device,
    PipelineLayout, ShaderModule, ShaderModuleDescriptor, ShaderSource, ShaderStages,
};

use crate::{
    cache::Cache,
    compile::{Compiler, Job},
    upload::{LABEL, WINDOW, group_layout, pipeline_layout},
};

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

/// One shader, whose pipelines may still be compiling.
pub(super) struct Program {
    pub size: ShaderSize,
    pub passes: Arc<Job<Passes>>,
    /// Only a reload needs this one, so it is compiled then.
    pub renew: Arc<Job<ComputePipeline>>,
}

/// The pipelines that an ordinary frame runs.
pub(super) struct Passes {
    pub step: ComputePipeline,
    pub mark: ComputePipeline,
    pub scan: ComputePipeline,
    pub draw: ComputePipeline,
    module: ShaderModule,
}

impl Program {
    fn new(device: &Device, layout: &PipelineLayout, text: Arc<str>, size: ShaderSize) -> Self {
        let pipeline = {
            let (device, layout) = (device.clone(), layout.clone());
            move |module: &ShaderModule, entry| {
                device.create_compute_pipeline(&ComputePipelineDescriptor {
                    label: LABEL,
                    layout: Some(&layout),
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    cache: None,
                })
            }
        };
        let passes = Job::new({
            let (device, pipeline) = (device.clone(), pipeline.clone());
            move || {
                let source = ShaderSource::Wgsl((*text).into());
                let module = device.create_shader_module(ShaderModuleDescriptor { label: LABEL, source });
                let [step, mark, scan, draw] =
                    ["step", "mark", "scan", "draw"].map(|entry| pipeline(&module, entry));
                Passes { step, mark, scan, draw, module }
            }
        });
        let renew = Job::new({
            let passes = passes.clone();
            move || pipeline(&passes.wait().module, "renew")
        });
        Self { size, passes, renew }
    }
}

/// The programs of the profiles that are alive.
pub(super) struct Programs {
    device: Device,
    pub layouts: Layouts,
    by_profile: Cache<Behavior, Arc<Program>>,
    /// Profiles that print the same shader share it, so a reload compiles only what an edit has changed.
    by_text: HashMap<Arc<str>, Weak<Program>>,
    pub compiler: Compiler,
}

impl Programs {
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            layouts: Layouts::new(device),
            by_profile: Cache::default(),
            by_text: HashMap::new(),
            compiler: Compiler::new(device, true),
        }
    }

    /// Forgets every program, since one that the last compiler had started would never finish.
    pub fn compile_in_background(&mut self, in_background: bool) {
        (self.by_profile, self.by_text) = Default::default();
        self.compiler = Compiler::new(&self.device, in_background);
    }

    /// A profile's program. The first call starts to compile it.
    pub fn of(&mut self, behavior: &Arc<Behavior>) -> Arc<Program> {
        let Self { device, layouts, by_profile, by_text, compiler } = self;
        let find = || {
            let text: Arc<str> = ppart_wgsl::shader(behavior).into();
            by_text.get(&text).and_then(Weak::upgrade).unwrap_or_else(|| {
                let size = ShaderSize::of(behavior.stages(), &behavior.facts().timing);
                let program = Arc::new(Program::new(device, &layouts.both, text.clone(), size));
                by_text.insert(text, Arc::downgrade(&program));
                compiler.start(&program.passes);
                program
            })
        };
        by_profile.get_or_make(behavior, find).clone()
    }

    pub fn is_compiling(&self) -> bool {
        self.by_profile.values().any(|program| program.passes.is_pending() || program.renew.is_pending())
    }

    pub fn sweep(&mut self) {
        self.by_profile.sweep();
        self.by_text.retain(|_, program| program.strong_count() > 0);
    }
}
