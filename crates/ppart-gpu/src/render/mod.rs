//! Draws particles from the CPU and from the GPU alike.

mod budget;
mod camera;
mod fog;
mod images;
mod layer;
mod pipelines;
mod shader;
mod staging;
mod style;
mod textures;
mod varyings;

use ppart_asset::Mesh;
use ppart_sim::{AsEmitter, Emitter, Frame, Instance, Style};
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages, Device, Queue, RenderPass,
    ShaderStages, TextureView,
};

use self::{
    budget::VertexBudget,
    camera::Eye,
    layer::{Layer, MeshBuffers, Source},
    pipelines::{Canvas, Pipelines},
    staging::Staging,
    style::{Form, Kind, StyleUniform},
    textures::Textures,
};
pub use self::{
    camera::{Camera, Target},
    fog::{Falloff, Fog},
    images::Images,
    layer::Layers,
};
use crate::{
    Emitters, GpuError,
    cache::Cache,
    simulate::Store,
    upload::{UNIFORM_BYTES, Upload, WINDOW, group, group_layout},
};

/// Draws particles into a render pass of the game's own. It needs no compute shaders and no storage buffers.
///
/// Each frame, [`clear`](Self::clear) it, [`add`](Self::add) the emitters, make a [`view`](Self::view) for each camera,
/// [`upload`](Self::upload), and [`draw`](Self::draw). Submit that frame before uploading the next.
pub struct Renderer {
    device: Device,
    queue: Queue,
    pipelines: Pipelines,
    textures: Textures,
    meshes: Cache<Mesh, MeshBuffers>,
    trail_indices: Buffer,
    layers: Vec<Layer>,
    budget: VertexBudget,
    views: Vec<Viewpoint>,
    staging: Staging,
    uniforms: (Vec<u8>, Upload),
    uniform_layout: BindGroupLayout,
    bound_uniforms: Option<BindGroup>,
}

/// A camera and its target, for one frame.
#[derive(Clone, Copy, Debug)]
pub struct View(usize);

struct Viewpoint {
    target: Target,
    uniform: u32,
    scene_depth: Option<TextureView>,
    /// It is made only in a frame that has soft particles.
    bound_depth: Option<BindGroup>,
}

impl Viewpoint {
    fn canvas(&self) -> Canvas {
        (self.target, self.scene_depth.is_some())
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
            pipelines: Pipelines::new(device, [uniform_layout.clone(), textures.layout.clone()]),
            textures,
            meshes: Cache::default(),
            trail_indices: layer::trail_indices(device),
            layers: Vec::new(),
            budget: VertexBudget::new(device),
            views: Vec::new(),
            staging: Staging::new(device),
            uniforms: (Vec::new(), Upload::new(device, BufferUsages::UNIFORM)),
            uniform_layout,
            bound_uniforms: None,
        }
    }

    /// Chooses whether shaders compile on a thread of their own. By default they do not, and [`upload`](Self::upload) waits
    /// for them.
    ///
    /// In the background, [`draw`](Self::draw) leaves out whatever has no shader yet. OpenGL and browsers always wait.
    #[must_use]
    pub fn compile_in_background(mut self, in_background: bool) -> Self {
        self.pipelines.compile_in_background(in_background);
        self
    }

    /// Sets the most bytes that the vertices of a frame may put out. [`add`](Self::add) refuses an emitter that would pass it.
    ///
    /// By default there is a limit only on Arm's Mali GPUs, which are lost when a render pass needs over 180 MB. It is 120 MB.
    #[must_use]
    pub fn limit_vertex_memory(mut self, bytes: Option<u64>) -> Self {
        self.budget.limit = bytes;
        self
    }

    /// Call it while loading, with an emitter or a player of each file, so that no later frame has to wait for a shader.
    ///
    /// It sends their images and meshes to the device. Each [`upload`](Self::upload) from then on compiles their shaders for any
    /// target that it has a view of and has not had before.
    pub fn preload(&mut self, emitters: &impl Emitters, images: &Images) -> Result<(), GpuError> {
        let mut outcome = Ok(());
        emitters.each(&mut |emitter| {
            let style = emitter.frame().style;
            self.pipelines.preload(Kind::of(&style), style.look.paint.as_ref());
            self.mesh(&style);
            if let Err(error) = self.textures.of(&self.device, &self.queue, style.look, images) {
                outcome = Err(error);
            }
        });
        outcome
    }

    /// How many pipelines it holds. A frame in which this rises has compiled a shader, or started to.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.all().count()
    }

    /// Whether a shader is still compiling in the background. A loading screen can stay up until none is.
    pub fn is_compiling(&self) -> bool {
        self.pipelines.all().any(|pipeline| pipeline.is_pending())
    }

    /// Whether nothing of these emitters would be left out of the frame's views for want of a shader, its own or a
    /// simulator's. Any that they lack are compiled next. A game can hold a short effect back until this is so.
    pub fn is_ready_for(&mut self, emitters: &impl Emitters) -> bool {
        let mut is_ready = true;
        emitters.each(&mut |emitter| {
            is_ready &= !emitter.gpu().is_some_and(|gpu| gpu.awaits_shader);
            if !self.pipelines.is_in_background() {
                return;
            }
            let style = emitter.frame().style;
            let (kind, paint) = (Kind::of(&style), style.look.paint.as_ref());
            for canvas in self.views.iter().map(Viewpoint::canvas) {
                self.pipelines.prepare(canvas, kind, paint);
                kind.marks()
                    .for_each(|mark| is_ready &= self.pipelines.need(canvas, kind, mark, paint).is_some());
            }
        });
        is_ready
    }

    /// Starts a frame. The [`Layers`] and [`View`]s of the last one mean nothing from here on.
    pub fn clear(&mut self) {
        self.layers.clear();
        self.budget.clear();
        self.views.clear();
        self.staging.clear();
        self.uniforms.0.clear();
        self.textures.sweep();
        self.meshes.sweep();
        self.pipelines.sweep();
    }

    /// Adds the last frame of an emitter, or of a player's emitters in their order. A 2D one is drawn at its own z.
    pub fn add(&mut self, emitters: &impl Emitters, images: &Images) -> Result<Layers, GpuError> {
        let (start, mut outcome) = (self.layers.len(), Ok(()));
        emitters.each_frame(&mut |emitter, frame| {
            if outcome.is_ok() {
                outcome = self.add_layer(Some(emitter), frame, images);
            }
        });
        outcome.map(|()| self.layers_since(start))
    }

    /// The same for one emitter whose `instances` `advance_all` has written to a shared buffer.
    pub fn add_instances(
        &mut self,
        emitter: &impl AsEmitter,
        instances: &[Instance],
        images: &Images,
    ) -> Result<Layers, GpuError> {
        let (start, emitter) = (self.layers.len(), emitter.as_emitter());
        self.add_layer(Some(emitter), emitter.frame().with_instances(instances), images)
            .map(|()| self.layers_since(start))
    }

    /// The same for any frame on the CPU.
    pub fn add_frame(&mut self, frame: Frame<'_>, images: &Images) -> Result<Layers, GpuError> {
        let start = self.layers.len();
        self.add_layer(None, frame, images).map(|()| self.layers_since(start))
    }

    fn layers_since(&self, start: usize) -> Layers {
        let has = [true, false].map(|writes_depth| {
            self.layers[start..].iter().any(|layer| layer.kind.writes_depth == writes_depth)
        });
        Layers { start, end: self.layers.len(), has }
    }

    /// `emitter` is read only for the buffers of particles that are on the GPU.
    fn add_layer(
        &mut self,
        emitter: Option<&Emitter>,
        frame: Frame<'_>,
        images: &Images,
    ) -> Result<(), GpuError> {
        let gpu = emitter.and_then(Emitter::gpu);
        if !gpu.map_or(!frame.instances.is_empty(), |gpu| gpu.is_shown() && !gpu.awaits_shader) {
            return Ok(());
        }
        let sheet = self.textures.of(&self.device, &self.queue, frame.style.look, images)?;
        let kind = Kind::of(&frame.style);
        let mesh = self.mesh(&frame.style).filter(|_| kind.form == Form::Mesh);
        let particles = gpu.map_or(frame.instances.len(), |gpu| gpu.places().count()) as u64;
        self.budget.spend(|| particles * layer::vertex_bytes(kind, mesh.as_ref()))?;
        let source = match gpu {
            None => match self.staging.add(&frame, kind)? {
                (range, _) if range.is_empty() => return Ok(()),
                (range, sides) => Source::Cpu(range, sides),
            },
            Some(gpu) => {
                let store = emitter
                    .and_then(Store::of)
                    .filter(|_| gpu.orders.batches.is_empty())
                    .ok_or(GpuError::NotSimulated)?;
                if *store.device() != self.device {
                    return Err(GpuError::OtherDevice);
                }
                let [instances, pool, tally] =
                    [&store.instances, &store.pool, &store.tally].map(Buffer::clone);
                Source::Gpu { instances, pool, sides: store.sides(), tally }
            }
        };
        let style = StyleUniform::of(&frame.style);
        let shared = self.layers.last().filter(|last| last.style == style).map(|last| last.uniform);
        let uniform = shared.unwrap_or_else(|| self.push_uniform(bytemuck::bytes_of(&style)));
        self.layers.push(Layer {
            kind,
            style,
            uniform,
            sheet,
            paint: frame.style.look.paint.clone(),
            mesh,
            source,
        });
        Ok(())
    }

    fn mesh(&mut self, style: &Style<'_>) -> Option<MeshBuffers> {
        let mesh = style.look.mesh.as_ref()?;
        Some(self.meshes.get_or_make(mesh, || MeshBuffers::new(&self.device, mesh)).clone())
    }

    fn push_uniform(&mut self, bytes: &[u8]) -> u32 {
        let at = self.uniforms.0.len();
        self.uniforms.0.extend_from_slice(bytes);
        self.uniforms.0.resize(at + bytes.len().next_multiple_of(UNIFORM_BYTES as usize), 0);
        at as u32
    }

    /// Adds a camera that the frame is drawn from.
    pub fn view(&mut self, camera: &Camera, target: &Target) -> View {
        let uniform = self.push_uniform(bytemuck::bytes_of(&Eye::new(camera, target)));
        self.views.push(Viewpoint { target: *target, uniform, scene_depth: None, bound_depth: None });
        View(self.views.len() - 1)
    }

    /// Gives a view the depth of its opaque things, which `soft_depth` fades against. Call it before [`upload`](Self::upload).
    ///
    /// The texture has the target's size and samples, can be bound, and is not the pass's own writable attachment.
    pub fn set_scene_depth(&mut self, view: View, depth: &TextureView) {
        self.views.get_mut(view.0).into_iter().for_each(|view| view.scene_depth = Some(depth.clone()));
    }

    /// Sends the frame to the device, and makes any pipeline that it is the first to need.
    pub fn upload(&mut self) {
        let Self { device, queue, .. } = self;
        self.staging.upload(device, queue);
        if self.uniforms.1.write(device, queue, &self.uniforms.0) || self.bound_uniforms.is_none() {
            let windows = [size_of::<Eye>(), size_of::<StyleUniform>()]
                .map(|bytes| self.uniforms.1.window(bytes as u64));
            self.bound_uniforms = Some(group(device, &self.uniform_layout, windows));
        }
        let has_soft = self.layers.iter().any(|layer| layer.kind.is_soft);
        for view in &mut self.views {
            self.pipelines.prepare_preloaded(view.canvas());
            for alike in self.layers.chunk_by(Layer::shares_pipelines) {
                self.pipelines.prepare(view.canvas(), alike[0].kind, alike[0].paint.as_ref());
            }
            let bind = |depth| {
                let resources =
                    [BindingResource::TextureView(depth), BindingResource::Sampler(&self.textures.nearest)];
                group(device, self.pipelines.depth_layout(view.target), resources)
            };
            view.bound_depth = view.scene_depth.as_ref().filter(|_| has_soft).map(bind);
        }
    }

    /// Draws some layers that have been uploaded, the opaque ones first, and returns how many draw calls that took. Neighbours on
    /// the CPU that look alike share a call. It sets the pipeline, the index buffer, and the first three bind groups and vertex buffers.
    ///
    /// # Panics
    ///
    /// It may if the view or the layers have been added since the last [`upload`](Self::upload).
    pub fn draw(&self, pass: &mut RenderPass<'_>, view: View, layers: Layers) -> usize {
        let (view, mut calls) = (&self.views[view.0], 0);
        let all = self.layers.get(layers.start..layers.end.min(self.layers.len())).unwrap_or_default();
        let runs = |writes_depth: bool| {
            all.chunk_by(Layer::runs_into).filter(move |run| run[0].kind.writes_depth == writes_depth)
        };
        for run in [true, false]
            .into_iter()
            .zip(layers.has)
            .filter(|&(_, is_wanted)| is_wanted)
            .flat_map(|(writes_depth, _)| runs(writes_depth))
        {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            pass.set_bind_group(0, self.bound_uniforms.as_ref(), &[view.uniform, first.uniform]);
            pass.set_bind_group(1, &first.sheet, &[]);
            if let Some(depth) = view.bound_depth.as_ref().filter(|_| first.kind.is_soft) {
                pass.set_bind_group(2, depth, &[]);
            }
            first.bind_buffers(pass, &self.staging);
            for mark in first.kind.marks() {
                if let Some(pipeline) =
                    self.pipelines.need(view.canvas(), first.kind, mark, first.paint.as_ref())
                {
                    pass.set_pipeline(pipeline);
                    first.draw(pass, mark, last, &self.trail_indices);
                    calls += 1;
                }
            }
        }
        calls
    }
}
