//! The viewport's textures, and the passes that turn what was drawn in them into a picture.

use ppart::{
    glam::UVec2,
    gpu::{Target, wgpu},
};
use wgpu::{
    BindingResource, CommandEncoder, Device, LoadOp, RenderPass, RenderPipeline, TextureFormat, TextureView,
};

/// Particles are drawn as sRGB values that may pass white, so they blend as they do in `ppartc render`.
const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// It is what egui wants of a texture.
const SHOWN: TextureFormat = TextureFormat::Rgba8Unorm;
/// No blur is made from a level with a shorter side than this.
const COARSEST: u32 = 16;

pub(super) struct Film {
    pub size: UVec2,
    light: TextureView,
    depth: TextureView,
    /// The depth of the opaque particles alone, which soft ones read.
    pub scene_depth: TextureView,
    /// Each is half as large as the one before.
    blurs: Vec<TextureView>,
    pub shown: TextureView,
}

fn attachment(
    view: &TextureView,
    load: LoadOp<wgpu::Color>,
) -> [Option<wgpu::RenderPassColorAttachment<'_>>; 1] {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    [Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })]
}

impl Film {
    pub fn new(device: &Device, size: UVec2) -> Self {
        let texture = |size: UVec2, format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("viewport"),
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
        let sizes = std::iter::successors(Some(size / 2), |size| {
            (size.min_element() >= COARSEST).then_some(size / 2)
        });
        let [light, depth, scene_depth, shown] =
            [LIGHT, DEPTH, DEPTH, SHOWN].map(|format| texture(size, format));
        Self {
            size,
            light,
            depth,
            scene_depth,
            blurs: sizes.map(|size| texture(size, LIGHT)).collect(),
            shown,
        }
    }

    pub fn target() -> Target {
        Target::new(LIGHT).linear(false).depth(DEPTH, wgpu::CompareFunction::LessEqual)
    }

    /// Starts on an empty picture. With `is_prepass`, depth goes to [`scene_depth`](Self::scene_depth).
    pub fn expose<'e>(
        &self,
        encoder: &'e mut CommandEncoder,
        background: [u8; 3],
        is_prepass: bool,
    ) -> RenderPass<'e> {
        let [r, g, b] = background.map(|byte| f64::from(byte) / 255.0);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachment(&self.light, LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 })),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: if is_prepass { &self.scene_depth } else { &self.depth },
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

pub(super) struct Finish {
    device: Device,
    sampler: wgpu::Sampler,
    excess: RenderPipeline,
    halve: RenderPipeline,
    widen: RenderPipeline,
    show: RenderPipeline,
}

impl Finish {
    pub fn new(device: &Device) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("finish.wgsl"));
        let pipeline = |entry, format| {
            let target = wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            };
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
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let [excess, halve, widen] = ["excess", "halve", "widen"].map(|entry| pipeline(entry, LIGHT));
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler =
            device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() });
        Self { device: device.clone(), sampler, excess, halve, widen, show: pipeline("show", SHOWN) }
    }

    /// Fills the film's [`shown`](Film::shown) texture.
    pub fn run(&self, encoder: &mut CommandEncoder, film: &Film, has_bloom: bool) {
        if !has_bloom {
            let color_attachments = &attachment(&film.blurs[0], LoadOp::Clear(wgpu::Color::BLACK));
            encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            return self.pass(encoder, &self.show, &film.light, Some(&film.blurs[0]), &film.shown);
        }
        self.pass(encoder, &self.excess, &film.light, None, &film.blurs[0]);
        film.blurs.windows(2).for_each(|pair| self.pass(encoder, &self.halve, &pair[0], None, &pair[1]));
        film.blurs
            .windows(2)
            .rev()
            .for_each(|pair| self.pass(encoder, &self.widen, &pair[1], None, &pair[0]));
        self.pass(encoder, &self.show, &film.light, Some(&film.blurs[0]), &film.shown);
    }

    fn pass(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &RenderPipeline,
        source: &TextureView,
        glow: Option<&TextureView>,
        target: &TextureView,
    ) {
        let resources = [BindingResource::TextureView(source), BindingResource::Sampler(&self.sampler)]
            .into_iter()
            .chain(glow.map(BindingResource::TextureView));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let load = if *pipeline == self.widen { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::BLACK) };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachment(target, load),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
