//! Draws the stage into a texture, with the renderer that games use.

use ppart::{
    Emitter, Playing,
    glam::UVec2,
    gpu::{self, GpuError, Images, Layers, Renderer, wgpu},
    in_draw_order,
};

use super::{
    Camera, Mixer, Scenery,
    finish::{Film, Finish},
    scenery,
};

/// The most particles from the CPU that are drawn. They share a queue with the window, which would stall behind more.
const BUDGET: usize = 1_000_000;
const SOFTWARE_BUDGET: usize = 30_000;

pub struct Screen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    is_software: bool,
    finish: Finish,
    film: Option<Film>,
    /// What the texture was drawn with, while it is up to date.
    drawn: Option<(Camera, Scenery, f32)>,
    floor: Option<Emitter>,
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
            finish: Finish::new(device),
            film: None,
            drawn: None,
            floor: scenery::floor().ok(),
            left_out: 0,
        }
    }

    /// The most particles that may be simulated on this device. None of those can be left out.
    pub(super) fn gpu_room(&self) -> u64 {
        if self.is_software { SOFTWARE_BUDGET as u64 } else { u64::MAX }
    }

    /// Takes a frame, which can then be drawn from any side while the next is being worked out.
    pub(super) fn load(
        &mut self,
        playing: &Playing,
        images: &Images,
        mixer: &Mixer,
        has_floor: bool,
    ) -> Result<(), GpuError> {
        self.renderer.clear();
        (self.drawn, self.left_out) = (None, 0);
        if let Some(floor) =
            self.floor.as_ref().filter(|_| has_floor && playing.dimension() == ppart::Dimension::Three)
        {
            self.renderer.add(floor, images)?;
        }
        let shown: Vec<_> =
            playing.emitters().filter(|(name, _)| mixer.shows(name)).map(|(_, emitter)| emitter).collect();
        let total: u64 = shown.iter().map(|emitter| emitter.instances().len() as u64).sum();
        let (budget, mut outcome) =
            (total.min(if self.is_software { SOFTWARE_BUDGET } else { BUDGET } as u64), Ok(()));
        in_draw_order(shown.iter().map(|emitter| emitter.frame()), |index, frame| {
            let share = (frame.instances.len() as u64 * budget).div_ceil(total.max(1)) as usize;
            self.left_out += frame.instances.len() - share;
            let added = match shown[index].is_on_gpu() {
                true => self.renderer.add(shown[index], images),
                false => self.renderer.add_frame(frame.with_instances(&frame.instances[..share]), images),
            };
            added.err().into_iter().for_each(|error| outcome = Err(error));
        });
        outcome
    }

    /// The picture, which is drawn again only if something has changed.
    pub fn draw(&mut self, camera: &Camera, scenery: &Scenery, pixels_per_point: f32) -> wgpu::TextureView {
        let widest = UVec2::splat(self.device.limits().max_texture_dimension_2d);
        let size = (camera.size * pixels_per_point).round().as_uvec2().clamp(UVec2::ONE, widest);
        self.film.take_if(|film| film.size != size);
        let film = self.film.get_or_insert_with(|| Film::new(&self.device, size));
        if self.drawn.replace((*camera, *scenery, pixels_per_point)) == self.drawn {
            return film.shown.clone();
        }

        // In 2D a unit is one of the game's pixels, so sizes in pixels follow the zoom.
        let pixel_scale = pixels_per_point / if camera.is_flat { camera.world_per_point() } else { 1.0 };
        let eye = gpu::Camera::new(camera.view_from_world(), camera.clip_from_view(), size)
            .pixel_scale(pixel_scale)
            .lighting(scenery.lighting());
        let view = self.renderer.view(&eye, &Film::target());
        self.renderer.set_scene_depth(view, &film.scene_depth);
        self.renderer.upload();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.draw(
            &mut film.expose(&mut encoder, scenery.background, true),
            view,
            Layers::ALL.opaque(),
        );
        self.renderer.draw(&mut film.expose(&mut encoder, scenery.background, false), view, Layers::ALL);
        self.finish.run(&mut encoder, film, scenery.has_bloom);
        self.queue.submit([encoder.finish()]);
        film.shown.clone()
    }
}
