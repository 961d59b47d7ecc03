//! Draws on a canvas, with the renderer that games use.

use ppart::{
    glam::UVec2,
    gpu::{Images, Layers, Renderer, wgpu},
    in_draw_order,
};
use web_sys::OffscreenCanvas;
use wgpu::rwh;

use super::{
    Cue, Drawn,
    budget::{Budget, Meter},
    camera::Camera,
    film::{self, Bloom, Film},
    grid::Grid,
    show::Show,
};

/// The most pixels in the picture, on a GPU and on a driver that draws with the CPU.
const HARDWARE_PIXELS: f32 = 3e6;
const SOFTWARE_PIXELS: f32 = 7e5;
/// How many of the grid's cells make half the height of the fitted view.
const CELLS_IN_REACH: f32 = 4.0;

pub struct Screen {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    bloom: Bloom,
    film: Option<Film>,
    grid: Grid,
    budget: Budget,
    most_pixels: f32,
}

/// wgpu wants a display for any surface, and a browser has just the one.
#[derive(Debug)]
struct Browser;

impl rwh::HasDisplayHandle for Browser {
    fn display_handle(&self) -> Result<rwh::DisplayHandle<'_>, rwh::HandleError> {
        Ok(rwh::DisplayHandle::web())
    }
}

#[cfg(target_family = "wasm")]
fn surface_of(instance: &wgpu::Instance, canvas: OffscreenCanvas) -> Result<wgpu::Surface<'static>, String> {
    instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas)).map_err(|error| error.to_string())
}

/// Other targets compile this crate only to lint and document it with the rest of the workspace.
#[cfg(not(target_family = "wasm"))]
fn surface_of(_: &wgpu::Instance, _: OffscreenCanvas) -> Result<wgpu::Surface<'static>, String> {
    Err("there are canvases only in a browser".into())
}

impl Screen {
    pub async fn open(canvas: OffscreenCanvas) -> Result<Self, String> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Browser)));
        let surface = surface_of(&instance, canvas)?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(|error| error.to_string())?;
        let usages = adapter.get_texture_format_features(film::LIGHT).allowed_usages;
        if !usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err("it lacks the extension EXT_color_buffer_half_float".into());
        }
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| error.to_string())?;
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Ok(Self {
            surface,
            renderer: Renderer::new(&device, &queue),
            bloom: Bloom::new(&device),
            film: None,
            grid: Grid::new().map_err(|error| error.to_string())?,
            budget: Budget::new(is_software),
            most_pixels: if is_software { SOFTWARE_PIXELS } else { HARDWARE_PIXELS },
            device,
            queue,
        })
    }

    pub(super) fn draw(&mut self, show: &Show, camera: &Camera, cue: &Cue) -> Result<Drawn, String> {
        let widest = self.device.limits().max_texture_dimension_2d as f32;
        let pixel_ratio = (cue.pixel_ratio)
            .min((self.most_pixels / camera.size.element_product()).sqrt())
            .min(widest / camera.size.max_element());

        self.renderer.clear();
        if cue.has_grid && !camera.is_flat {
            let grid =
                self.grid.frame(camera.fitted_reach / CELLS_IN_REACH).map_err(|error| error.to_string())?;
            self.renderer.add_frame(grid, &Images::default()).map_err(|error| error.to_string())?;
        }
        let drawn = self.add(show, &Meter { camera, pixel_ratio })?;
        let size = (camera.size * pixel_ratio).round().as_uvec2() >> drawn.halvings;
        self.present(camera, size.max(UVec2::ONE))?;
        Ok(drawn)
    }

    /// Gives the renderer as much of the show's frame as the budget allows.
    fn add(&mut self, show: &Show, meter: &Meter<'_>) -> Result<Drawn, String> {
        let frames: Vec<_> = show.playing.frames().collect();
        let halvings = self.budget.plan(frames.iter().copied(), meter);
        let mut drawn = Drawn { live: show.playing.stats().live, left_out: 0, halvings };
        let mut outcome = Ok(());
        in_draw_order(frames.iter().copied(), |_, frame| {
            let paid = self.budget.spend(frame, meter);
            drawn.left_out += frame.instances.len() - paid;
            if let Err(error) =
                self.renderer.add_frame(frame.with_instances(&frame.instances[..paid]), &show.images)
            {
                outcome = Err(error.to_string());
            }
        });
        outcome.map(|()| drawn)
    }

    fn present(&mut self, camera: &Camera, size: UVec2) -> Result<(), String> {
        self.film.take_if(|film| film.size != size);
        let film = self.film.get_or_insert_with(|| {
            self.surface.configure(&self.device, &configuration(size));
            Film::new(&self.device, &self.bloom, size)
        });
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture() else {
            return Err("the browser gave no picture to draw on".into());
        };
        let view = self.renderer.view(&camera.for_renderer(size), &Film::target());
        self.renderer.set_scene_depth(view, &film.scene_depth);
        self.renderer.upload();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut film.begin(&mut encoder, true), view, Layers::ALL.opaque());
        self.renderer.draw(&mut film.begin(&mut encoder, false), view, Layers::ALL);
        film.finish(&mut encoder, &picture.texture.create_view(&Default::default()));
        self.queue.submit([encoder.finish()]);
        picture.present();
        Ok(())
    }
}

fn configuration(size: UVec2) -> wgpu::SurfaceConfiguration {
    wgpu::SurfaceConfiguration {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        format: film::SHOWN,
        width: size.x,
        height: size.y,
        present_mode: wgpu::PresentMode::Fifo,
        desired_maximum_frame_latency: 2,
        alpha_mode: wgpu::CompositeAlphaMode::Auto,
        view_formats: Vec::new(),
    }
}
