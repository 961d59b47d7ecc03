//! The textures that particles are drawn in, and the passes that bloom them into a picture.

use ppart::{
    glam::UVec2,
    gpu::{Target, wgpu},
};
use wgpu::{
    BindGroup, BindingResource, Color, CommandEncoder, Device, LoadOp, RenderPass, RenderPipeline,
    TextureFormat, TextureView,
};

/// The studio's shader, so that the two previews cannot differ.
const SHADER: &str = include_str!("../../../ppart-studio/src/preview/finish.wgsl");

/// Particles are drawn as sRGB values that may pass white, so they blend as they do in `ppartc render`.
pub const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SHOWN: TextureFormat = TextureFormat::Rgba8Unorm;
/// That of `ppartc render`.
const BACKGROUND: Color = Color { r: 14.0 / 255.0, g: 16.0 / 255.0, b: 24.0 / 255.0, a: 1.0 };
/// No blur is made from a level with a shorter side than this.
const COARSEST: u32 = 16;

/// The pipelines, which serve a film of any size.
pub struct Bloom {
    sampler: wgpu::Sampler,
    excess: RenderPipeline,
    halve: RenderPipeline,
    widen: RenderPipeline,
    show: RenderPipeline,
}

impl Bloom {
    pub fn new(device: &Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = |entry, format| {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend,
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let [excess, halve, widen] = ["excess", "halve", "widen"].map(|entry| pipeline(entry, LIGHT));
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { sampler, excess, halve, widen, show: pipeline("show", SHOWN) }
    }
}

/// One triangle over the whole of a target.
struct Pass {
    pipeline: RenderPipeline,
    inputs: BindGroup,
    load: LoadOp<Color>,
}

impl Pass {
    fn run(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        let color_attachments = &attachment(target, self.load);
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.inputs, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn attachment(view: &TextureView, load: LoadOp<Color>) -> [Option<wgpu::RenderPassColorAttachment<'_>>; 1] {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    [Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })]
}

pub struct Film {
    pub size: UVec2,
    light: TextureView,
    depth: TextureView,
    /// The depth of the opaque particles alone, which soft ones read.
    pub scene_depth: TextureView,
    /// Each with its target: down through ever smaller levels, and back up.
    blurs: Vec<(Pass, TextureView)>,
    show: Pass,
}

impl Film {
    pub fn new(device: &Device, bloom: &Bloom, size: UVec2) -> Self {
        let texture = |size: UVec2, format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d {
                    width: size.x.max(1),
                    height: size.y.max(1),
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        let pass = |pipeline: &RenderPipeline, source: &TextureView, glow: Option<&TextureView>| {
            let resources = [BindingResource::TextureView(source), BindingResource::Sampler(&bloom.sampler)];
            let entries: Vec<_> = (0..)
                .zip(resources.into_iter().chain(glow.map(BindingResource::TextureView)))
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let inputs = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            });
            let load = if *pipeline == bloom.widen { LoadOp::Load } else { LoadOp::Clear(Color::BLACK) };
            Pass { pipeline: pipeline.clone(), inputs, load }
        };

        let [light, depth, scene_depth] = [LIGHT, DEPTH, DEPTH].map(|format| texture(size, format));
        let sizes = std::iter::successors(Some(size / 2), |size| {
            (size.min_element() >= COARSEST).then_some(size / 2)
        });
        let levels: Vec<_> = sizes.map(|size| texture(size, LIGHT)).collect();
        let mut blurs = vec![(pass(&bloom.excess, &light, None), levels[0].clone())];
        blurs.extend(levels.windows(2).map(|pair| (pass(&bloom.halve, &pair[0], None), pair[1].clone())));
        blurs.extend(
            levels.windows(2).rev().map(|pair| (pass(&bloom.widen, &pair[1], None), pair[0].clone())),
        );
        let show = pass(&bloom.show, &light, Some(&levels[0]));
        Self { size, light, depth, scene_depth, blurs, show }
    }

    pub fn target() -> Target {
        Target::new(LIGHT).linear(false).depth(DEPTH, wgpu::CompareFunction::LessEqual)
    }

    /// Starts on an empty picture. With `is_prepass`, depth goes to [`scene_depth`](Self::scene_depth).
    pub fn begin<'e>(&self, encoder: &'e mut CommandEncoder, is_prepass: bool) -> RenderPass<'e> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachment(&self.light, LoadOp::Clear(BACKGROUND)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: if is_prepass { &self.scene_depth } else { &self.depth },
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Blooms what has been drawn, and writes the picture to `shown`.
    pub fn finish(&self, encoder: &mut CommandEncoder, shown: &TextureView) {
        for (pass, target) in &self.blurs {
            pass.run(encoder, target);
        }
        self.show.run(encoder, shown);
    }
}
