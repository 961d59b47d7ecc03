//! The wgpu renderer, against the one behind `ppartc render`. `PPART_PICTURES` names a folder to keep both pictures in.

use image::{GenericImage, RgbImage};
use ppart::{
    EmitterSettings, InstanceBuffer, Lighting, Playing, PointLight, SimMode,
    glam::{Mat4, Vec3, Vec3A, Vec4},
    gpu::{Camera, Falloff, Fog, GpuError, Images, Layers, Renderer, Simulator, Target},
};
use ppart_raster::{Framing, Painter, tone_mapped};
use wgpu::{
    CompareFunction, Device, Limits, LoadOp, Operations, Queue, StoreOp, TextureFormat, TextureUsages,
};

use crate::{agreement::one_a_line, device, effect, emitter, gallery, modest_device};

const SIZE: [u32; 2] = [320, 240];
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const BACKGROUND: [u8; 3] = [40, 60, 80];

/// A canvas whose depth is 0.5 everywhere.
pub struct Stage {
    pub device: Device,
    pub queue: Queue,
    pub renderer: Renderer,
    format: TextureFormat,
    pub calls: usize,
}

impl Stage {
    pub fn new((device, queue): (Device, Queue)) -> Self {
        Self {
            renderer: Renderer::new(&device, &queue),
            device,
            queue,
            format: TextureFormat::Rgba16Float,
            calls: 0,
        }
    }

    pub fn shoot(&mut self, playing: &Playing, camera: &Camera) -> RgbImage {
        self.renderer.clear();
        self.renderer
            .add(playing, &Images::load(playing.emitters().map(|(_, emitter)| emitter.look())).unwrap())
            .unwrap();
        self.develop(camera)
    }

    pub fn develop(&mut self, camera: &Camera) -> RgbImage {
        let Self { device, queue, renderer, .. } = self;
        let size = wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 };
        let [color, depth, scene_depth] = [self.format, DEPTH, DEPTH].map(|format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT
                    | if format == DEPTH { TextureUsages::TEXTURE_BINDING } else { TextureUsages::COPY_SRC },
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        let view = renderer.view(
            camera,
            &Target::new(self.format).linear(self.format.is_srgb()).depth(DEPTH, CompareFunction::LessEqual),
        );
        renderer.set_scene_depth(view, &scene_depth);
        renderer.upload();
        let [r, g, b] = BACKGROUND.map(|part| f64::from(part) / 255.0);
        let mut encoder = device.create_command_encoder(&Default::default());
        for (depth, layers) in [(&scene_depth, Layers::ALL.opaque()), (&depth, Layers::ALL)] {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Operations {
                        load: LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                        store: StoreOp::Store,
                    },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depth,
                    depth_ops: Some(Operations { load: LoadOp::Clear(0.5), store: StoreOp::Store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            self.calls = renderer.draw(&mut pass, view, layers);
        }
        let each = self.format.block_copy_size(None).unwrap();
        let (bytes, usage) = (
            u64::from(each * SIZE[0] * SIZE[1]),
            wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
        );
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes,
            usage,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(each * SIZE[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(
            color.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        queue.submit([encoder.finish()]);
        let shown = |pixel: &[u8]| match *pixel {
            [red, green, blue, _] => [red, green, blue],
            _ => {
                let light = Vec3A::from(
                    [0, 1, 2].map(|part| half::f16::from_le_bytes(pixel.as_chunks().0[part]).to_f32()),
                );
                tone_mapped(light).to_array().map(|part| (part * 255.0 + 0.5) as u8)
            }
        };
        RgbImage::from_raw(
            SIZE[0],
            SIZE[1],
            crate::download(device, queue, &buffer).chunks(each as usize).flat_map(shown).collect(),
        )
        .unwrap()
    }
}

/// What `ppartc render` draws, and the camera that it chose.
fn reference(playing: &Playing) -> (RgbImage, Camera) {
    let layers: Vec<_> = playing.emitters().map(|(_, emitter)| emitter.frame()).collect();
    let mut framing = Framing::new(playing.dimension());
    layers.iter().for_each(|layer| framing.see(layer));
    let chosen = framing.camera(SIZE[0], SIZE[1]);
    let painter = Painter::new(chosen, Vec3::ZERO, layers.iter().map(|layer| layer.style.look)).unwrap();
    let picture = painter.without_grid().without_bloom().with_background(BACKGROUND).paint(&layers).unwrap();

    // The world's origin is well in front of the stage's depth.
    let [view, projection] = chosen.matrices(1000.0);
    let camera = Camera::new(view, Mat4::from_translation(Vec3::Z * -0.25) * projection, SIZE)
        .pixel_scale(chosen.pixel_scale() as f32);
    (RgbImage::from_raw(SIZE[0], SIZE[1], picture.pixels().concat()).unwrap(), camera)
}

/// The two must differ by under a twelfth of what was drawn, summed over the picture. They are compared at half their size,
/// because each samples a line that is thinner than a pixel in its own way.
fn assert_alike(name: &str, wanted: &RgbImage, found: &RgbImage) {
    if let Some(folder) = std::env::var_os("PPART_PICTURES") {
        let mut both = RgbImage::new(2 * SIZE[0], SIZE[1]);
        both.copy_from(wanted, 0, 0).and_then(|()| both.copy_from(found, SIZE[0], 0)).unwrap();
        both.save(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
    }
    let [wanted, found] =
        [wanted, found].map(|picture| image::imageops::thumbnail(picture, SIZE[0] / 2, SIZE[1] / 2));
    let distance = |other: &[u8]| {
        wanted.iter().zip(other.iter().cycle()).map(|(a, &b)| f64::from(a.abs_diff(b))).sum::<f64>()
    };
    let (drawn, error) = (distance(&BACKGROUND), distance(&found));
    assert!(drawn > 250.0 && error < drawn / 12.0, "{name} differs by {error} of {drawn}");
}

/// Draws a moment from the CPU's particles on a device without compute shaders, and from the GPU's.
fn assert_both_ways(all: impl IntoIterator<Item = (String, Playing)>) {
    let Some((weak, strong)) = device(Limits::downlevel_webgl2_defaults()).zip(modest_device()) else {
        return;
    };
    let mut simulator = Simulator::new(&strong.0, &strong.1).unwrap().compile_in_background(false);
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
        ("images", 2, "", "frames = [\"leaf.png\", \"cloud.png\", \"puff.png\"], frame = id, width = 45"),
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
            "facing",
            3,
            "",
            "size_unit = world, width = 14, facing = shell(1), rotation = life, shape = circle, core = #ffffff, core_scale = 0.3",
        ),
        (
            "upright",
            3,
            "",
            "align = upright, width = 12, height = 30, anchor = (0.2, 0), rotation = 0.3, lit = true",
        ),
        (
            "tumbling",
            3,
            "",
            "rotation = shell(3), width = 30, texture = \"leaf.png\", filter = nearest, blend = opaque, intensity = 1 + t",
        ),
        (
            "mesh",
            3,
            "",
            "mesh = cone, width = 25, align = velocity, texture = \"puff.png\", emissive = (0, t, 0), trail = 0.3",
        ),
        (
            "blended",
            2,
            "",
            "texture = \"leaf.png\", frames = (2, 1), frame = life * 3, frame_blend = true, width = 40",
        ),
        (
            "ribbon",
            2,
            "",
            "ribbon = true, width = 30 + t * 50, texture = \"cloud.png\", origin = (spawn_time * 900, 0)",
        ),
        (
            "paint",
            2,
            "",
            "width = 50, paint = image(\"leaf.png\", uv * 2 + life) * step(t / 2, noise(uv * 3 + rand) + 0.5)",
        ),
        ("texels", 2, "", "width = 20, color = image(\"leaf.png\", (rand, t)) + (0, 0, 0.5, 0.5)"),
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
pub fn perspective() -> Camera {
    Camera::new(Mat4::IDENTITY, Mat4::perspective_infinite_rh(90_f32.to_radians(), 4.0 / 3.0, 1.0), SIZE)
}

pub fn one_particle(keys: &str) -> Playing {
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
fn lamps_fog_and_the_scenes_depth_have_their_formulas() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let mut middle = |keys: &str, camera: Camera| {
        let particle =
            one_particle(&format!("color = #ffffff\nsize_unit = world\nwidth = 1\nz = -1.5\n{keys}"));
        f32::from(stage.shoot(&particle, &camera)[(160, 120)][0]) / 255.0
    };
    let mut lighting = Lighting::ambient(Vec3::ZERO);
    lighting.points[3] = PointLight { position: Vec3::Z * 0.5, color: Vec3::ONE, range: 1000.0 };
    let fog = |falloff| perspective().fog(Some(Fog { color: Vec4::W, falloff }));
    let behind = f32::from(BACKGROUND[0]) / 255.0;
    for (found, wanted) in [
        (middle("lit = true", perspective().lighting(lighting)), 0.25_f32.powf(1.0 / 2.2)),
        (middle("", fog(Falloff::Linear(1.0, 3.0))), 0.75),
        (middle("", fog(Falloff::ExponentialSquared(0.5))), (-0.5625_f32).exp()),
        (middle("blend = add", fog(Falloff::Exponential(1.0))), behind + (-1.5_f32).exp()),
        (middle("soft_depth = 2", perspective()), 0.25 + 0.75 * behind),
    ] {
        assert!((found - wanted).abs() < 0.01, "{found} is not {wanted}");
    }
}

#[test]
fn what_is_preloaded_compiles_nothing_when_it_is_drawn_and_goes_with_its_file() {
    let Some(mut stage) = modest_device().map(Stage::new) else { return };
    let painted = one_particle("paint = uv.x * t\nz = -1.5");
    stage.renderer.preload(&painted, &Images::default()).unwrap();
    stage.develop(&perspective());
    assert_eq!(stage.renderer.pipeline_count(), 1);
    stage.shoot(&painted, &perspective());
    assert_eq!((stage.calls, stage.renderer.pipeline_count()), (1, 1));
    drop(painted);
    stage.renderer.clear();
    assert_eq!(stage.renderer.pipeline_count(), 0);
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
