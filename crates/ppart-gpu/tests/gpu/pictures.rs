//! The wgpu renderer, against the one behind `ppartc render`. `PPART_PICTURES` names a folder to keep both pictures in.

use image::{GenericImage, RgbImage};
use ppart::{
    EmitterSettings, InstanceBuffer, Playing, SimMode,
    glam::{Mat4, Vec3, Vec4},
    gpu::{Camera, GpuError, Images, Layers, Renderer, Simulator, Target},
};
use ppart_raster::{Framing, Painter};
use wgpu::{
    CompareFunction, Device, Limits, LoadOp, Operations, Queue, StoreOp, TextureFormat, TextureUsages,
};

use crate::{agreement::one_a_line, device, effect, emitter, gallery, modest_device};

const SIZE: [u32; 2] = [320, 240];
const BACKGROUND: [u8; 3] = [40, 60, 80];

/// A canvas whose depth is 0.5 everywhere.
struct Stage {
    device: Device,
    queue: Queue,
    renderer: Renderer,
    format: TextureFormat,
    calls: usize,
}

impl Stage {
    fn new((device, queue): (Device, Queue)) -> Self {
        Self {
            renderer: Renderer::new(&device, &queue),
            device,
            queue,
            format: TextureFormat::Rgba8Unorm,
            calls: 0,
        }
    }

    fn shoot(&mut self, playing: &Playing, camera: &Camera) -> RgbImage {
        self.renderer.clear();
        self.renderer
            .add(playing, &Images::load(playing.emitters().map(|(_, emitter)| emitter.look())).unwrap())
            .unwrap();
        self.develop(camera)
    }

    fn develop(&mut self, camera: &Camera) -> RgbImage {
        let Self { device, queue, renderer, .. } = self;
        let view = renderer.view(
            camera,
            &Target::new(self.format).depth(TextureFormat::Depth32Float, CompareFunction::Less),
        );
        renderer.upload();
        let size = wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 };
        let [color, depth] =
            [(self.format, TextureUsages::COPY_SRC), (TextureFormat::Depth32Float, TextureUsages::empty())]
                .map(|(format, usage)| {
                    device.create_texture(&wgpu::TextureDescriptor {
                        label: None,
                        size,
                        mip_level_count: 1,
                        sample_count: 1,
                        dimension: wgpu::TextureDimension::D2,
                        format,
                        usage: usage | TextureUsages::RENDER_ATTACHMENT,
                        view_formats: &[],
                    })
                });
        let [r, g, b] = BACKGROUND.map(|part| f64::from(part) / 255.0);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Operations {
                    load: LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(Operations { load: LoadOp::Clear(0.5), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.calls = renderer.draw(&mut pass, view, Layers::ALL);
        drop(pass);
        let (bytes, usage) =
            (u64::from(4 * SIZE[0] * SIZE[1]), wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(
            color.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        queue.submit([encoder.finish()]);
        let pixels =
            crate::download(device, queue, &buffer).chunks(4).flat_map(|pixel| pixel[..3].to_vec()).collect();
        RgbImage::from_raw(SIZE[0], SIZE[1], pixels).unwrap()
    }
}

/// What `ppartc render` draws, and the camera that it chose.
fn reference(playing: &Playing) -> (RgbImage, Camera) {
    let layers: Vec<_> = playing.emitters().map(|(_, emitter)| emitter.frame()).collect();
    let mut framing = Framing::new(playing.dimension());
    layers.iter().for_each(|layer| framing.see(layer));
    let chosen = framing.camera(SIZE[0], SIZE[1]);
    let painter = Painter::new(chosen, Vec3::ZERO, layers.iter().map(|layer| layer.style.look)).unwrap();
    let picture = painter.without_grid().with_background(BACKGROUND).paint(&layers).unwrap();

    let clip = |point: Vec3| {
        ((chosen.project(point).as_vec2() / 2.0 / ppart::glam::Vec2::new(SIZE[0] as f32, -(SIZE[1] as f32)))
            * 4.0)
            .extend(0.0)
    };
    let [x, y, z] = Vec3::AXES.map(|axis| (clip(axis * 64.0) - clip(Vec3::ZERO)).extend(0.0) / 64.0);
    let clip_from_world =
        Mat4::from_cols(x, y, z, (clip(Vec3::ZERO) + Vec3::new(-1.0, 1.0, 0.25)).extend(1.0));
    let camera = Camera::new(clip_from_world, Mat4::IDENTITY, SIZE).pixel_scale(chosen.pixel_scale() as f32);
    (RgbImage::from_raw(SIZE[0], SIZE[1], picture.pixels().concat()).unwrap(), camera)
}

/// The two must differ by under a twelfth of what was drawn, summed over the picture.
fn assert_alike(name: &str, wanted: &RgbImage, found: &RgbImage) {
    if let Some(folder) = std::env::var_os("PPART_PICTURES") {
        let mut both = RgbImage::new(2 * SIZE[0], SIZE[1]);
        both.copy_from(wanted, 0, 0).and_then(|()| both.copy_from(found, SIZE[0], 0)).unwrap();
        both.save(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
    }
    let distance = |other: &[u8]| {
        wanted.iter().zip(other.iter().cycle()).map(|(a, &b)| f64::from(a.abs_diff(b))).sum::<f64>()
    };
    let (drawn, error) = (distance(&BACKGROUND), distance(found));
    assert!(drawn > 1000.0 && error < drawn / 12.0, "{name} differs by {error} of {drawn}");
}

/// Draws a moment from the CPU's particles on a device without compute shaders, and from the GPU's.
fn assert_both_ways(all: impl IntoIterator<Item = (String, Playing)>) {
    let Some((weak, strong)) = device(Limits::downlevel_webgl2_defaults()).zip(modest_device()) else {
        return;
    };
    let mut simulator = Simulator::new(&strong.0, &strong.1).unwrap();
    let (mut weak, mut strong) = (Stage::new(weak), Stage::new(strong));
    for (name, mut playing) in all {
        let loops = playing.emitters().any(|(_, emitter)| emitter.settings().looping);
        playing.seek(if loops { 2.3 } else { 0.3 }).unwrap();
        let (wanted, camera) = reference(&playing);
        let from_cpu = weak.shoot(&playing, &camera);
        assert_alike(&name, &wanted, &from_cpu);
        simulator.adopt(&mut playing, SimMode::Gpu).unwrap();
        simulator.run([&mut playing]);
        assert_alike(&format!("{name}-gpu"), &wanted, &strong.shoot(&playing, &camera));
    }
}

#[test]
fn the_gallery_looks_as_ppartc_draws_it() {
    assert_both_ways(gallery());
}

#[test]
fn every_draw_key_looks_as_ppartc_draws_it() {
    let cases = [
        ("screen", 2, "", "blend = screen, shape = square, width = 30, height = 12, rotation = rand * 6"),
        ("multiply", 2, "", "blend = multiply, shape = circle, width = 40, height = 20"),
        (
            "anchor",
            2,
            "",
            "anchor = (0.1, 0.9), shape = square, width = 9, height = 40, align = velocity, core = #ffffff, core_scale = 0.4",
        ),
        (
            "clip",
            2,
            "bounds = { min = (-20, -15), max = (25, 30) }, bounds_margin = (99, 99), clip = true",
            "width = 25, trail = 0.2",
        ),
        (
            "sheet",
            2,
            "",
            "texture = \"leaf.png\", frames = (2, 1), frame = id, width = 40, scale = (pick(-1, 1), 1)",
        ),
        ("images", 2, "", "frames = [\"leaf.png\", \"rock.png\", \"puff.png\"], frame = id, width = 45"),
        (
            "aligned",
            3,
            "",
            "align = velocity, width = 5, height = 30, anchor = (0.5, 0), emissive = (0.2, 0.6, 0)",
        ),
        (
            "trail",
            3,
            "",
            "size_unit = world, width = 5, shape = circle, trail = 0.5, force = (0, -150, 0), align = velocity",
        ),
        (
            "boxed",
            3,
            "bounds = { min = (-20, -50, -50), max = (20, 50, 50) }, bounds_margin = (99, 99, 99), clip = true",
            "width = 14",
        ),
        ("points", 3, "render_mode = point, burst = { count = 900 }", "trail = 0.1"),
        (
            "sparks",
            2,
            "burst = { count = 900 }",
            "width = random(0.5, 3), blend = add, origin = arc(0, tau) * rand * 150",
        ),
    ];
    assert_both_ways(cases.map(|(name, dimensions, keys, look)| {
        let (tag, velocity) = (
            format!("ParticleEmitter{dimensions}D"),
            if dimensions == 2 { "arc(0, tau) * rand2 * 70" } else { "sphere(70)" },
        );
        let profile = format!("profile = {{ velocity = {velocity}, color = (1, rand, 0.3, 0.8), {look} }}");
        (
            name.into(),
            effect(&format!(
                "[A]\n[{tag}]\nspawn_rate = 25\n{}\n{profile}\n[/{tag}]\n[/A]",
                one_a_line(keys)
            )),
        )
    }));
}

/// Looks down -Z from the origin, with a quarter turn of view. The stage's depth is 2 units away.
fn perspective() -> Camera {
    Camera::new(Mat4::IDENTITY, Mat4::perspective_infinite_rh(90_f32.to_radians(), 4.0 / 3.0, 1.0), SIZE)
}

fn one_particle(keys: &str) -> Playing {
    let mut emitter = emitter(keys, EmitterSettings::default().spawn_rate(0.1));
    emitter.advance(0.1).unwrap();
    Playing::Profile(emitter.into())
}

#[test]
fn perspective_shrinks_world_sizes_alone_and_depth_hides() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let mut area = |keys: &str| {
        let picture = stage.shoot(&one_particle(&format!("color = (1, 1, 1, 1)\n{keys}")), &perspective());
        picture.pixels().filter(|pixel| pixel.0 == [255; 3]).count()
    };
    let world =
        [-1.2, -1.5, -2.5, -0.5, 1.5].map(|z| area(&format!("size_unit = world\nwidth = 0.5\nz = {z}")));
    assert_eq!(world, [50 * 50, 40 * 40, 0, 0, 0]);
    assert_eq!([-1.2, -1.9].map(|z| area(&format!("width = 10\nz = {z}"))), [100; 2]);
}

#[test]
fn an_srgb_target_shows_the_same_opaque_colour() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    stage.format = TextureFormat::Rgba8UnormSrgb;
    let picture = stage.shoot(&one_particle("color = #c86420\nwidth = 10\nz = -1.5"), &perspective());
    let found = Vec3::from(picture[(160, 120)].0.map(f32::from)).extend(0.0);
    assert!(found.abs_diff_eq(Vec4::new(200.0, 100.0, 32.0, 0.0), 1.0), "{found}");
}

#[test]
fn emitters_that_look_alike_share_one_call() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let mut crowd: Vec<_> = (0..50)
        .map(|seed| emitter("z = -1.5\nx = rand - 0.5", EmitterSettings::default().seed(seed)))
        .collect();
    crowd.push(emitter("z = -1.5\nblend = add", EmitterSettings::default()));
    let mut buffer = InstanceBuffer::new();
    ppart::advance_all(&mut crowd, 0.1, &mut buffer).unwrap();
    for (emitter, range) in crowd.iter().zip(buffer.ranges()) {
        stage.renderer.add_instances(emitter, &buffer.instances()[range], &Images::default()).unwrap();
    }
    let together = stage.develop(&perspective());
    assert_eq!(stage.calls, 2);
    assert!(together[(130, 120)].0 != BACKGROUND && together[(190, 120)].0 != BACKGROUND);
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let (_, mut leaves) = gallery().into_iter().find(|(name, _)| name == "leaves.peffect").unwrap();
    leaves.advance(0.1).unwrap();
    assert!(matches!(stage.renderer.add(&leaves, &Images::default()), Err(GpuError::Image { .. })));
    let looks = || leaves.emitters().map(|(_, emitter)| emitter.look());
    let error = Images::load_with(looks(), |_| Ok(b"GIF89a".into())).unwrap_err().to_string();
    assert!(error.contains("leaf.png") && error.contains("only PNG and JPEG"), "{error}");

    let mut plain = one_particle("x = life");
    Simulator::new(&stage.device, &stage.queue).unwrap().adopt(&mut plain, SimMode::Gpu).unwrap();
    assert_eq!(stage.renderer.add(&plain, &Images::default()), Err(GpuError::NotSimulated));
}
