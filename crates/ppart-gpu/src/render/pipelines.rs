//! The render pipelines, each made once.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use ppart_asset::{Blend, MeshVertex};
use ppart_ir::Paint;
use ppart_sim::Instance;
use wgpu::{
    BindGroupLayout, BindingType, BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState,
    ColorWrites, DepthStencilState, Device, FragmentState, MultisampleState, PrimitiveState,
    PrimitiveTopology, RenderPipeline, RenderPipelineDescriptor, ShaderModuleDescriptor, ShaderSource,
    ShaderStages, TextureSampleType, TextureViewDimension, VertexBufferLayout, VertexState, VertexStepMode,
};

use super::{
    Target,
    shader::Variant,
    style::{Form, Kind, Mark},
};
use crate::{
    cache::Cache,
    compile::{Compiler, Job},
    upload::{LABEL, group_layout, pipeline_layout},
};

/// A target, and whether its view has the scene's depth to read.
pub(super) type Canvas = (Target, bool);

type Pipeline = Arc<Job<RenderPipeline>>;

pub(super) struct Pipelines {
    maker: Arc<Maker>,
    plain: Family,
    /// These go when their profile does.
    painted: Cache<Paint, Family>,
    /// The canvases that all the preloaded kinds have been made for.
    ready: HashSet<Canvas>,
    compiler: Compiler,
}

/// The pipelines of one `paint`, or of none.
#[derive(Clone, Default)]
struct Family {
    /// A copy, so that the profile's own is not kept alive.
    paint: Option<Arc<Paint>>,
    made: HashMap<(Target, Variant), Pipeline>,
    preloaded: HashSet<Kind>,
}

struct Maker {
    device: Device,
    /// For the uniforms and the images.
    layouts: [BindGroupLayout; 2],
    /// For the scene's depth, without and with multisampling.
    depth_layouts: [BindGroupLayout; 2],
}

fn key((target, has_scene_depth): Canvas, kind: Kind, mark: Mark) -> (Target, Variant) {
    (
        target,
        Variant { kind, mark, scene_depth: (kind.is_soft && has_scene_depth).then_some(target.samples > 1) },
    )
}

impl Family {
    fn prepare(&mut self, maker: &Arc<Maker>, compiler: &Compiler, canvas: Canvas, kind: Kind) {
        for key @ (target, variant) in kind.marks().map(|mark| key(canvas, kind, mark)) {
            self.made.entry(key).or_insert_with(|| {
                let (maker, paint) = (maker.clone(), self.paint.clone());
                let pipeline = Job::new(move || maker.make(target, variant, paint.as_deref()));
                compiler.start(&pipeline);
                pipeline
            });
        }
    }
}

impl Pipelines {
    pub fn new(device: &Device, layouts: [BindGroupLayout; 2]) -> Self {
        let depth_layouts = [false, true].map(|multisampled| {
            let (sample_type, view_dimension) =
                (TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
            group_layout(
                device,
                ShaderStages::FRAGMENT,
                [
                    BindingType::Texture { sample_type, view_dimension, multisampled },
                    BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
                ],
            )
        });
        Self {
            maker: Arc::new(Maker { device: device.clone(), layouts, depth_layouts }),
            plain: Family::default(),
            painted: Cache::default(),
            ready: HashSet::new(),
            compiler: Compiler::default(),
        }
    }

    /// Forgets the pipelines that the last compiler had started, since those would never finish.
    pub fn compile_in_background(&mut self, in_background: bool) {
        self.compiler = Compiler::new(&self.maker.device, in_background);
        for family in self.painted.values_mut().chain([&mut self.plain]) {
            family.made.retain(|_, pipeline| !pipeline.is_pending());
        }
        self.ready.clear();
    }

    pub fn is_in_background(&self) -> bool {
        self.compiler.is_in_background()
    }

    pub fn depth_layout(&self, target: Target) -> &BindGroupLayout {
        &self.maker.depth_layouts[usize::from(target.samples > 1)]
    }

    /// A pipeline that a frame needs, if it has been prepared and has compiled.
    pub fn need(
        &self,
        canvas: Canvas,
        kind: Kind,
        mark: Mark,
        paint: Option<&Arc<Paint>>,
    ) -> Option<&RenderPipeline> {
        let family = paint.map_or(Some(&self.plain), |paint| self.painted.get(paint))?;
        self.compiler.need(family.made.get(&key(canvas, kind, mark))?)
    }

    pub fn prepare(&mut self, canvas: Canvas, kind: Kind, paint: Option<&Arc<Paint>>) {
        family(&mut self.plain, &mut self.painted, paint).prepare(&self.maker, &self.compiler, canvas, kind);
    }

    /// Notes a kind for [`prepare_preloaded`](Self::prepare_preloaded).
    pub fn preload(&mut self, kind: Kind, paint: Option<&Arc<Paint>>) {
        if family(&mut self.plain, &mut self.painted, paint).preloaded.insert(kind) {
            self.ready.clear();
        }
    }

    pub fn prepare_preloaded(&mut self, canvas: Canvas) {
        if self.ready.insert(canvas) {
            for family in self.painted.values_mut().chain([&mut self.plain]) {
                for kind in family.preloaded.clone() {
                    family.prepare(&self.maker, &self.compiler, canvas, kind);
                }
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Pipeline> {
        self.painted.values().chain([&self.plain]).flat_map(|family| family.made.values())
    }

    pub fn sweep(&mut self) {
        self.painted.sweep();
    }
}

/// A new `paint` starts with the pipelines of any that is the same, so a reload compiles only what an edit has changed.
fn family<'a>(
    plain: &'a mut Family,
    painted: &'a mut Cache<Paint, Family>,
    paint: Option<&Arc<Paint>>,
) -> &'a mut Family {
    let Some(paint) = paint else { return plain };
    let is_same = |family: &&Family| family.paint.as_ref() == Some(paint);
    let twin = if painted.get(paint).is_none() { painted.values().find(is_same).cloned() } else { None };
    let blank = || Family { paint: Some(Paint::clone(paint).into()), ..Family::default() };
    painted.get_or_make(paint, || twin.unwrap_or_else(blank))
}

impl Maker {
    fn make(&self, target: Target, variant: Variant, paint: Option<&Paint>) -> RenderPipeline {
        let (Self { device, layouts: [uniforms, images], .. }, Variant { kind, mark, scene_depth }) =
            (self, variant);
        let source = ShaderSource::Wgsl(variant.text(paint).into());
        let module = &device.create_shader_module(ShaderModuleDescriptor { label: LABEL, source });
        let layout = match scene_depth {
            Some(is_multisampled) => {
                pipeline_layout(device, [uniforms, images, &self.depth_layouts[usize::from(is_multisampled)]])
            }
            None => pipeline_layout(device, [uniforms, images]),
        };
        let (attributes, each) = (
            variant.attributes(),
            if kind.form == Form::Ribbon { VertexStepMode::Vertex } else { VertexStepMode::Instance },
        );
        let strides = [
            (size_of::<Instance>() as u64, each),
            (kind.side_bytes(), each),
            (size_of::<MeshVertex>() as u64, VertexStepMode::Vertex),
        ];
        let buffers: Vec<_> =
            (attributes.iter().zip(strides).filter(|(attributes, _)| !attributes.is_empty()))
                .map(|(attributes, (array_stride, step_mode))| VertexBufferLayout {
                    array_stride,
                    step_mode,
                    attributes,
                })
                .collect();
        let is_list = mark == Mark::Trail || kind.form == Form::Mesh;
        let color = ColorTargetState {
            format: target.format,
            blend: Some(blending(kind.blend_of(mark))),
            write_mask: ColorWrites::ALL,
        };
        device.create_render_pipeline(&RenderPipelineDescriptor {
            label: LABEL,
            layout: Some(&layout),
            vertex: VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: PrimitiveState {
                topology: if is_list {
                    PrimitiveTopology::TriangleList
                } else {
                    PrimitiveTopology::TriangleStrip
                },
                ..Default::default()
            },
            depth_stencil: target.depth.map(|(format, compare)| DepthStencilState {
                format,
                depth_write_enabled: Some(kind.writes_depth && mark == Mark::Body),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(FragmentState {
                module,
                entry_point: Some("fill"),
                compilation_options: Default::default(),
                targets: &[Some(color)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// For premultiplied colours. Only `alpha` covers what is behind it, so the others leave the target's alpha alone.
fn blending(blend: Blend) -> BlendState {
    let sum =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let color = match blend {
        Blend::Add => sum(BlendFactor::One, BlendFactor::One),
        Blend::Screen => sum(BlendFactor::One, BlendFactor::OneMinusSrc),
        Blend::Multiply => sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        _ => return BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    };
    BlendState { color, alpha: sum(BlendFactor::Zero, BlendFactor::One) }
}
