//! The render pipelines, each made when it is first needed.

use std::collections::HashMap;

use ppart_asset::Blend;
use ppart_sim::Instance;
use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, ColorTargetState, ColorWrites,
    DepthStencilState, Device, FragmentState, MultisampleState, PipelineLayout, PrimitiveState,
    PrimitiveTopology, RenderPipeline, RenderPipelineDescriptor, ShaderModule, ShaderModuleDescriptor,
    ShaderSource, VertexAttribute, VertexBufferLayout, VertexFormat, VertexState, VertexStepMode,
    vertex_attr_array,
};

use super::{Target, style::Kind};
use crate::upload::LABEL;

/// The points of a trail that the shader takes. A shorter one repeats its last.
const TRAIL_POINTS: usize = 7;

/// One thing that is drawn for each particle. They go on in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    Trail,
    Sprite,
    Core,
}

impl Kind {
    pub fn marks(self) -> impl Iterator<Item = Mark> {
        let extras = !self.is_points;
        let marks = [
            (Mark::Trail, extras && self.trail_points > 0),
            (Mark::Sprite, true),
            (Mark::Core, extras && self.has_core),
        ];
        marks.into_iter().filter_map(|(mark, is_drawn)| is_drawn.then_some(mark))
    }
}

pub(super) struct Pipelines {
    module: ShaderModule,
    layout: PipelineLayout,
    made: HashMap<(Target, Kind, Mark), RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device, layout: PipelineLayout) -> Self {
        let text =
            concat!(include_str!("common.wgsl"), include_str!("sprite.wgsl"), include_str!("trail.wgsl"));
        let module = device.create_shader_module(ShaderModuleDescriptor {
            label: LABEL,
            source: ShaderSource::Wgsl(text.into()),
        });
        Self { module, layout, made: HashMap::new() }
    }

    pub fn get(&self, target: Target, kind: Kind, mark: Mark) -> Option<&RenderPipeline> {
        self.made.get(&(target, kind, mark))
    }

    pub fn prepare(&mut self, device: &Device, target: Target, kind: Kind) {
        for mark in kind.marks() {
            if self.get(target, kind, mark).is_none() {
                self.made.insert((target, kind, mark), self.make(device, target, kind, mark));
            }
        }
    }

    fn make(&self, device: &Device, target: Target, kind: Kind, mark: Mark) -> RenderPipeline {
        let vector = |location: usize, index: usize| VertexAttribute {
            format: VertexFormat::Float32x3,
            offset: 12 * index as u64,
            shader_location: location as u32,
        };
        let point = |point: usize| {
            vector(4 + point, usize::from(kind.has_velocity) + point.min(kind.trail_points - 1))
        };
        let mut own = vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Uint32].to_vec();
        let mut sides = Vec::new();
        match mark {
            Mark::Trail => sides.extend((0..TRAIL_POINTS).map(point)),
            _ if kind.has_velocity => sides.push(vector(4, 0)),
            // The shader has a velocity either way, and ignores this one.
            _ => own.push(vector(4, 0)),
        }
        let layouts = [(size_of::<Instance>() as u64, &own), (kind.side_bytes(), &sides)];
        let buffers: Vec<_> = (layouts.into_iter().filter(|(_, attributes)| !attributes.is_empty()))
            .map(|(array_stride, attributes)| VertexBufferLayout {
                array_stride,
                step_mode: VertexStepMode::Instance,
                attributes,
            })
            .collect();
        let (vertex, fragment, topology, blend) = match mark {
            Mark::Trail => ("trail", "fill_trail", PrimitiveTopology::TriangleList, kind.blend),
            Mark::Sprite => ("sprite", "fill_sprite", PrimitiveTopology::TriangleStrip, kind.blend),
            Mark::Core => ("core", "fill_sprite", PrimitiveTopology::TriangleStrip, Blend::Alpha),
        };
        let color = ColorTargetState {
            format: target.format,
            blend: Some(blending(blend)),
            write_mask: ColorWrites::ALL,
        };
        device.create_render_pipeline(&RenderPipelineDescriptor {
            label: LABEL,
            layout: Some(&self.layout),
            vertex: VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: PrimitiveState { topology, ..Default::default() },
            depth_stencil: target.depth.map(|(format, compare)| DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(FragmentState {
                module: &self.module,
                entry_point: Some(fragment),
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
