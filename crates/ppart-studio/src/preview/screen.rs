//! Draws the stage into a texture, with the renderer that games use.

use ppart::{
    Playing,
    glam::UVec2,
    gpu::{self, GpuError, Images, Layers, Renderer, Target, wgpu},
};

use super::{Camera, Mixer};

/// It is not sRGB, so colours blend as they do in `ppartc render`. It is also what egui wants of a texture.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.063, g: 0.067, b: 0.086, a: 1.0 };

/// The most particles from the CPU that are drawn. They share a queue with the window, which would stall behind more.
const BUDGET: usize = 1_000_000;
const SOFTWARE_BUDGET: usize = 30_000;

pub struct Screen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    is_software: bool,
    texture: Option<wgpu::TextureView>,
    /// What the texture was drawn with, while it is up to date.
    drawn: Option<(Camera, f32)>,
    /// How many particles the frame has beyond the budget.
    pub left_out: usize,
}

impl Screen {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, is_software: bool) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            renderer: Renderer::new(device, queue),
            is_software,
            texture: None,
            drawn: None,
            left_out: 0,
        }
    }

    /// The most particles that may be simulated on this device. None of those can be left out.
    pub(super) fn gpu_room(&self) -> u64 {
        if self.is_software { SOFTWARE_BUDGET as u64 } else { u64::MAX }
    }

    /// Takes a frame, which can then be drawn from any side while the next is being worked out.
    pub(super) fn load(&mut self, playing: &Playing, images: &Images, mixer: &Mixer) -> Result<(), GpuError> {
        self.renderer.clear();
        (self.drawn, self.left_out) = (None, 0);
        let shown = || playing.emitters().filter(|(name, _)| mixer.shows(name)).map(|(_, emitter)| emitter);
        let total: usize = shown().map(|emitter| emitter.instances().len()).sum();
        let budget = if self.is_software { SOFTWARE_BUDGET } else { BUDGET };
        for emitter in shown() {
            let all = emitter.instances();
            let share = if total > budget {
                (all.len() as u64 * budget as u64).div_ceil(total as u64) as usize
            } else {
                all.len()
            };
            self.left_out += all.len() - share;
            self.renderer.add_instances(emitter, &all[..share], images)?;
        }
        Ok(())
    }

    /// The picture, which is drawn again only if something has changed.
    pub fn draw(&mut self, camera: &Camera, pixels_per_point: f32) -> wgpu::TextureView {
        let widest = UVec2::splat(self.device.limits().max_texture_dimension_2d);
        let size = (camera.size * pixels_per_point).round().as_uvec2().clamp(UVec2::ONE, widest);
        let fits =
            |view: &wgpu::TextureView| UVec2::new(view.texture().width(), view.texture().height()) == size;
        let texture = self.texture.take().filter(fits).unwrap_or_else(|| self.new_texture(size));
        self.texture = Some(texture.clone());
        if self.drawn.replace((*camera, pixels_per_point)) == self.drawn {
            return texture;
        }

        // In 2D a unit is one of the game's pixels, so sizes in pixels follow the zoom.
        let pixel_scale = pixels_per_point / if camera.is_flat { camera.world_per_point() } else { 1.0 };
        let eye = gpu::Camera::new(camera.view_from_world(), camera.clip_from_view(), size)
            .pixel_scale(pixel_scale);
        let view = self.renderer.view(&eye, &Target::new(FORMAT));
        self.renderer.upload();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view: &texture,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), store: wgpu::StoreOp::Store },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        self.renderer.draw(&mut pass, view, Layers::ALL);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        texture
    }

    fn new_texture(&self, size: UVec2) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("viewport"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}
