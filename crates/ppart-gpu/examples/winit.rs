//! Plays an effect in a plain winit window, which is all that any engine on wgpu has to do.
//!
//!     cargo run -p ppart-gpu --example winit [FILE.peffect]

use std::{env, sync::Arc, time::Instant};

use anyhow::{Context, Result};
use ppart::{
    Dimension, Effect, Player, SimMode,
    glam::{Mat4, Quat, Vec3},
    gpu::{Camera, Images, Layers, Renderer, Simulator, Target},
};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Meshes need one.
fn depth_texture(device: &wgpu::Device, config: &wgpu::SurfaceConfiguration) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: config.width, height: config.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

struct Game {
    depth: wgpu::TextureView,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    simulator: Simulator,
    renderer: Renderer,
    images: Images,
    player: Player,
    last_frame: Instant,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop, effect: &Effect) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("ppart"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let size = window.inner_size();
        let mut config = surface
            .get_default_config(&adapter, size.width, size.height)
            .context("the adapter cannot draw here")?;
        // Without the suffix, particles blend as they do in `ppartc render`.
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);

        // ANCHOR: setup
        let (mut simulator, renderer) = (Simulator::new(&device, &queue)?, Renderer::new(&device, &queue));
        let (images, mut player) = (Images::load(effect.looks())?, effect.play()?);
        simulator.adopt(&mut player, SimMode::Gpu)?;
        // ANCHOR_END: setup
        for (name, emitter) in effect.names().zip(player.emitters()) {
            println!(
                "{name}: {}",
                emitter.cpu_reason().map_or("on the GPU".into(), |reason| format!("on the CPU, as {reason}"))
            );
        }
        Ok(Self {
            depth: depth_texture(&device, &config),
            window,
            surface,
            config,
            device,
            queue,
            simulator,
            renderer,
            images,
            player,
            last_frame: Instant::now(),
        })
    }

    fn camera(&self) -> Camera {
        let (width, height) = (self.config.width as f32, self.config.height as f32);
        let (view, projection) = if self
            .player
            .emitters()
            .all(|emitter| emitter.profile().dimension() == Dimension::Two)
        {
            (
                Mat4::IDENTITY,
                Mat4::orthographic_rh(-width / 2.0, width / 2.0, -height / 2.0, height / 2.0, -1.0, 1.0),
            )
        } else {
            let eye = Quat::from_rotation_y(self.player.time() as f32 * 0.2) * Vec3::new(0.0, 1.6, 4.5);
            (Mat4::look_at_rh(eye, Vec3::Y, Vec3::Y), Mat4::perspective_rh(0.8, width / height, 0.1, 200.0))
        };
        Camera::new(view, projection, [self.config.width, self.config.height])
    }

    fn frame(&mut self) -> Result<()> {
        let (wgpu::CurrentSurfaceTexture::Success(surface)
        | wgpu::CurrentSurfaceTexture::Suboptimal(surface)) = self.surface.get_current_texture()
        else {
            self.surface.configure(&self.device, &self.config);
            return Ok(());
        };
        let (camera, target) =
            (self.camera(), Target::new(self.config.format).depth(DEPTH, wgpu::CompareFunction::LessEqual));
        let dt = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let Self { simulator, renderer, images, player, .. } = self;
        if player.is_finished() {
            player.restart();
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &surface.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });

        // ANCHOR: frame
        player.advance(dt)?;
        simulator.run([&mut *player]);
        renderer.clear();
        renderer.add(player, images)?;
        let view = renderer.view(&camera, &target);
        renderer.upload();
        renderer.draw(&mut pass, view, Layers::ALL);
        // ANCHOR_END: frame

        drop(pass);
        self.queue.submit([encoder.finish()]);
        surface.present();
        Ok(())
    }
}

struct App {
    effect: Effect,
    game: Result<Option<Game>>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.game = Game::new(event_loop, &self.effect).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(game)) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(size) => {
                (game.config.width, game.config.height) = (size.width.max(1), size.height.max(1));
                game.surface.configure(&game.device, &game.config);
                game.depth = depth_texture(&game.device, &game.config);
            }
            WindowEvent::RedrawRequested => match game.frame() {
                Ok(()) => game.window.request_redraw(),
                Err(error) => self.game = Err(error),
            },
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.game.is_err() {
            event_loop.exit();
        }
    }
}

fn main() -> Result<()> {
    let campfire = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery/campfire.peffect");
    let mut app =
        App { effect: Effect::load(env::args_os().nth(1).unwrap_or(campfire.into()))?, game: Ok(None) };
    EventLoop::new()?.run_app(&mut app)?;
    app.game.map(drop)
}
