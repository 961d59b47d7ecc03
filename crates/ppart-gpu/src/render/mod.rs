//! Draws particles from the CPU and from the GPU alike.

mod camera;
mod images;
mod pipelines;
mod style;
mod textures;

use std::ops::Range;

use ppart_sim::{AsEmitter, Emitter, Frame, Instance};
use ppart_wgsl::Tally;
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferUsages, Device, Queue, RenderPass, ShaderStages};

use self::{
    camera::Eye,
    pipelines::{Mark, Pipelines},
    style::{Kind, StyleUniform},
    textures::Textures,
};
pub use self::{
    camera::{Camera, Target},
    images::Images,
};
use crate::{
    Emitters, GpuError,
    simulate::Store,
    upload::{UNIFORM_BYTES, Upload, WINDOW, group, group_layout, pipeline_layout},
};

/// Draws particles into a render pass of the game's own. It needs no compute shaders and no storage buffers.
///
/// Each frame, [`clear`](Self::clear) it, [`add`](Self::add) the emitters, make a [`view`](Self::view) for each camera,
/// [`upload`](Self::upload), and [`draw`](Self::draw). Submit that frame before uploading the next.
pub struct Renderer {
    device: Device,
    queue: Queue,
    largest_buffer: u64,
    pipelines: Pipelines,
    textures: Textures,
    layers: Vec<Layer>,
    targets: Vec<Target>,
    /// What is uploaded, each with its buffer.
    instances: (Vec<Instance>, Upload),
    sides: (Vec<[f32; 3]>, Upload),
    uniforms: (Vec<u8>, Upload),
    uniform_layout: BindGroupLayout,
    bound_uniforms: Option<BindGroup>,
}

/// Some of a frame's emitters, in the order they were added. [`Layers::ALL`] is every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    start: usize,
    end: usize,
}

impl Layers {
    /// Every emitter of the frame.
    pub const ALL: Self = Self { start: 0, end: usize::MAX };

    /// Whether there is nothing to draw.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Both, if `next` was added straight after these. Drawing them together can save calls.
    pub fn join(self, next: Self) -> Option<Self> {
        (self.end == next.start).then_some(Self { start: self.start, end: next.end })
    }
}

/// A camera and its target, for one frame.
#[derive(Clone, Copy, Debug)]
pub struct View {
    target: Target,
    uniform: u32,
}

/// One emitter's frame.
struct Layer {
    kind: Kind,
    style: StyleUniform,
    uniform: u32,
    sheet: BindGroup,
    source: Source,
}

enum Source {
    /// Which of the uploaded instances, and the byte where their side vectors start.
    Cpu(Range<u32>, u64),
    Gpu {
        instances: Buffer,
        pool: Buffer,
        sides: u64,
        tally: Buffer,
    },
}

impl Layer {
    /// Whether one call can draw both. Trails go under all of a layer's sprites, and cores over them.
    fn runs_into(&self, next: &Self) -> bool {
        let is_cpu = |layer: &Self| matches!(layer.source, Source::Cpu(..));
        let is_alike = (self.kind, self.uniform, &self.sheet) == (next.kind, next.uniform, &next.sheet);
        is_alike && is_cpu(self) && is_cpu(next) && self.kind.marks().count() == 1
    }
}

impl Renderer {
    /// A renderer for this device.
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let (textures, uniform_layout) =
            (Textures::new(device, queue), group_layout(device, ShaderStages::VERTEX_FRAGMENT, [WINDOW; 2]));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            largest_buffer: device.limits().max_buffer_size,
            pipelines: Pipelines::new(device, pipeline_layout(device, [&uniform_layout, &textures.layout])),
            textures,
            layers: Vec::new(),
            targets: Vec::new(),
            instances: (Vec::new(), Upload::new(device, BufferUsages::VERTEX)),
            sides: (Vec::new(), Upload::new(device, BufferUsages::VERTEX)),
            uniforms: (Vec::new(), Upload::new(device, BufferUsages::UNIFORM)),
            uniform_layout,
            bound_uniforms: None,
        }
    }

    /// Starts a frame. The [`Layers`] and [`View`]s of the last one mean nothing from here on.
    pub fn clear(&mut self) {
        self.layers.clear();
        self.targets.clear();
        self.instances.0.clear();
        self.sides.0.clear();
        self.uniforms.0.clear();
        self.textures.sweep();
    }

    /// Adds the last frame of an emitter, or of a player's emitters in their order. A 2D one is drawn at its own z.
    pub fn add(&mut self, emitters: &impl Emitters, images: &Images) -> Result<Layers, GpuError> {
        let (start, mut outcome) = (self.layers.len(), Ok(()));
        emitters.each(&mut |emitter| {
            if outcome.is_ok() {
                outcome = self.add_layer(emitter, emitter.frame(), images);
            }
        });
        outcome.map(|()| Layers { start, end: self.layers.len() })
    }

    /// The same for one emitter whose `instances` `advance_all` has written to a shared buffer.
    pub fn add_instances(
        &mut self,
        emitter: &impl AsEmitter,
        instances: &[Instance],
        images: &Images,
    ) -> Result<Layers, GpuError> {
        let (start, emitter) = (self.layers.len(), emitter.as_emitter());
        self.add_layer(emitter, emitter.frame().with_instances(instances), images)
            .map(|()| Layers { start, end: self.layers.len() })
    }

    /// `emitter` is read only for the buffers of particles that are on the GPU.
    fn add_layer(&mut self, emitter: &Emitter, frame: Frame<'_>, images: &Images) -> Result<(), GpuError> {
        if !emitter.gpu().map_or(!frame.instances.is_empty(), |gpu| gpu.is_shown()) {
            return Ok(());
        }
        let sheet = self.textures.of(&self.device, &self.queue, frame.style.look, images)?;
        let kind = Kind::of(&frame.style);
        let source = match emitter.gpu() {
            None => self.stage(&frame, kind)?,
            Some(gpu) => {
                let store = Store::of(emitter)
                    .filter(|_| gpu.orders.batches.is_empty())
                    .ok_or(GpuError::NotSimulated)?;
                let [instances, pool, tally] =
                    [&store.instances, &store.pool, &store.tally].map(Buffer::clone);
                Source::Gpu { instances, pool, sides: store.sides(), tally }
            }
        };
        let style = StyleUniform::of(&frame.style);
        let shared = self.layers.last().filter(|last| last.style == style).map(|last| last.uniform);
        let uniform = shared.unwrap_or_else(|| self.push_uniform(bytemuck::bytes_of(&style)));
        self.layers.push(Layer { kind, style, uniform, sheet, source });
        Ok(())
    }

    /// Copies instances for the upload, with their side vectors laid out as a GPU's own are.
    fn stage(&mut self, frame: &Frame<'_>, kind: Kind) -> Result<Source, GpuError> {
        let Frame { instances, channels, .. } = *frame;
        let (first, sides) = (self.instances.0.len(), size_of_val(&self.sides.0[..]) as u64);
        let (end, count) = (first + instances.len(), instances.len() as u64);
        if ((end * size_of::<Instance>()) as u64).max(sides + count * kind.side_bytes()) > self.largest_buffer
        {
            return Err(GpuError::FrameTooLarge { limit: self.largest_buffer });
        }
        self.instances.0.extend_from_slice(instances);
        for (index, instance) in instances.iter().enumerate().filter(|_| kind.side_bytes() > 0) {
            let velocity =
                kind.has_velocity.then(|| channels.velocities.get(index).copied().unwrap_or_default());
            let point = |point| frame.trail(index).get(point).copied().unwrap_or(instance.position);
            self.sides.0.extend(velocity.into_iter().chain((0..kind.trail_points).map(point)));
        }
        Ok(Source::Cpu(first as u32..end as u32, sides))
    }

    fn push_uniform(&mut self, bytes: &[u8]) -> u32 {
        let at = self.uniforms.0.len();
        self.uniforms.0.extend_from_slice(bytes);
        self.uniforms.0.resize(at + UNIFORM_BYTES as usize, 0);
        at as u32
    }

    /// Adds a camera that the frame is drawn from.
    pub fn view(&mut self, camera: &Camera, target: &Target) -> View {
        self.targets.push(*target);
        View { target: *target, uniform: self.push_uniform(bytemuck::bytes_of(&Eye::new(camera, target))) }
    }

    /// Sends the frame to the device, and makes any pipeline that it is the first to need.
    pub fn upload(&mut self) {
        let Self { device, queue, .. } = self;
        self.instances.1.write(device, queue, bytemuck::cast_slice(&self.instances.0));
        self.sides.1.write(device, queue, bytemuck::cast_slice(&self.sides.0));
        if self.uniforms.1.write(device, queue, &self.uniforms.0) || self.bound_uniforms.is_none() {
            let windows = [size_of::<Eye>(), size_of::<StyleUniform>()]
                .map(|bytes| self.uniforms.1.window(bytes as u64));
            self.bound_uniforms = Some(group(device, &self.uniform_layout, windows));
        }
        for alike in self.layers.chunk_by(|layer, next| layer.kind == next.kind) {
            self.targets.iter().for_each(|&target| self.pipelines.prepare(device, target, alike[0].kind));
        }
    }

    /// Draws some layers that have been uploaded, and returns how many draw calls that took. Neighbours on the CPU that
    /// look alike share a call. It sets the pipeline, and the first two bind groups and vertex buffers.
    ///
    /// # Panics
    ///
    /// It may if the view or the layers have been added since the last [`upload`](Self::upload).
    pub fn draw(&self, pass: &mut RenderPass<'_>, view: View, layers: Layers) -> usize {
        let layers = self.layers.get(layers.start..layers.end.min(self.layers.len())).unwrap_or_default();
        let mut calls = 0;
        for alike in layers.chunk_by(Layer::runs_into) {
            let (first, last) = (&alike[0], &alike[alike.len() - 1]);
            pass.set_bind_group(0, self.bound_uniforms.as_ref(), &[view.uniform, first.uniform]);
            pass.set_bind_group(1, &first.sheet, &[]);
            let (instances, start, sides, side_start) = match &first.source {
                Source::Cpu(range, sides) => (&self.instances.1.0, range.start, &self.sides.1.0, *sides),
                Source::Gpu { instances, pool, sides, .. } => (instances, 0, pool, *sides),
            };
            pass.set_vertex_buffer(0, instances.slice(u64::from(start) * size_of::<Instance>() as u64..));
            if first.kind.side_bytes() > 0 {
                pass.set_vertex_buffer(1, sides.slice(side_start..));
            }
            for mark in first.kind.marks() {
                pass.set_pipeline(
                    self.pipelines.get(view.target, first.kind, mark).expect("`upload` comes before `draw`"),
                );
                let (vertices, arguments) = if mark == Mark::Trail {
                    (6 * first.kind.trail_points as u32, Tally::TRAILS)
                } else {
                    (4, Tally::SPRITES)
                };
                match &last.source {
                    Source::Cpu(range, _) => pass.draw(0..vertices, 0..range.end - start),
                    Source::Gpu { tally, .. } => pass.draw_indirect(tally, 4 * arguments as u64),
                }
                calls += 1;
            }
        }
        calls
    }
}
