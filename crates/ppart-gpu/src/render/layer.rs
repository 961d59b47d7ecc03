//! One emitter's frame, as it waits to be drawn.

use std::{ops::Range, sync::Arc};

use ppart_asset::{Mesh, MeshVertex};
use ppart_ir::Paint;
use ppart_sim::Instance;
use ppart_wgsl::Tally;
use wgpu::{
    BindGroup, Buffer, BufferUsages, Device, IndexFormat, RenderPass,
    util::{BufferInitDescriptor, DeviceExt},
};

use super::{
    shader::TRAIL_POINTS,
    staging::Staging,
    style::{Form, Kind, Mark, StyleUniform},
    varyings,
};
use crate::upload::LABEL;

/// Some of a frame's emitters, in the order they were added. [`Layers::ALL`] is every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    pub(super) start: usize,
    pub(super) end: usize,
    /// Whether it has those that write depth, and those that do not.
    pub(super) has: [bool; 2],
}

impl Layers {
    /// Every emitter of the frame.
    pub const ALL: Self = Self { start: 0, end: usize::MAX, has: [true; 2] };

    /// Whether there is nothing to draw.
    pub fn is_empty(self) -> bool {
        self.has == [false; 2]
    }

    /// Only those that write depth, for a game that draws them with its other opaque things.
    #[must_use]
    pub fn opaque(self) -> Self {
        Self { has: [self.has[0], false], ..self }
    }

    /// Only the others.
    #[must_use]
    pub fn blended(self) -> Self {
        Self { has: [false, self.has[1]], ..self }
    }

    /// Both, if `next` was added straight after these and is as opaque. Drawing them together can save calls.
    pub fn join(self, next: Self) -> Option<Self> {
        let has = if self.start == self.end { next.has } else { self.has };
        (self.end == next.start && (has == next.has || next.start == next.end)).then_some(Self {
            start: self.start,
            end: next.end,
            has,
        })
    }
}

pub(super) struct Layer {
    pub kind: Kind,
    pub style: StyleUniform,
    pub uniform: u32,
    pub sheet: BindGroup,
    pub paint: Option<Arc<Paint>>,
    pub mesh: Option<MeshBuffers>,
    pub source: Source,
}

pub(super) enum Source {
    /// Which of the uploaded instances, and the byte where their side numbers start.
    Cpu(Range<u32>, u64),
    Gpu {
        instances: Buffer,
        pool: Buffer,
        sides: u64,
        tally: Buffer,
    },
}

#[derive(Clone, PartialEq)]
pub(super) struct MeshBuffers {
    vertices: Buffer,
    indices: Buffer,
}

impl MeshBuffers {
    pub fn new(device: &Device, mesh: &Mesh) -> Self {
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: LABEL, contents, usage })
        };
        Self {
            vertices: buffer(bytemuck::cast_slice(mesh.vertices()), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(mesh.indices()), BufferUsages::INDEX),
        }
    }
}

/// The two triangles of each of a trail's segments, which share four vertices.
pub(super) fn trail_indices(device: &Device) -> Buffer {
    let indices: [[u16; 6]; TRAIL_POINTS] =
        std::array::from_fn(|segment| [0, 1, 2, 2, 1, 3].map(|corner| 4 * segment as u16 + corner));
    let (contents, usage) = (bytemuck::cast_slice(&indices), BufferUsages::INDEX);
    device.create_buffer_init(&BufferInitDescriptor { label: LABEL, contents, usage })
}

/// The bytes that the vertices of one particle put out, or those of one point of a ribbon.
pub(super) fn vertex_bytes(kind: Kind, mesh: Option<&MeshBuffers>) -> u64 {
    let vertices = |mark| match (mark, mesh) {
        (Mark::Trail, _) => 4 * kind.trail_points as u64,
        (Mark::Body, Some(mesh)) => mesh.vertices.size() / size_of::<MeshVertex>() as u64,
        // The ends of a strip have a third.
        _ if kind.form == Form::Ribbon => 3,
        _ => 4,
    };
    kind.marks().map(|mark| vertices(mark) * varyings::bytes(kind, mark)).sum()
}

impl Layer {
    pub fn shares_pipelines(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.paint.as_ref().map(Arc::as_ptr) == other.paint.as_ref().map(Arc::as_ptr)
    }

    /// Whether one call can draw both. Trails go under all of a layer's sprites, and cores over them.
    pub fn runs_into(&self, next: &Self) -> bool {
        let is_cpu = |layer: &Self| matches!(layer.source, Source::Cpu(..));
        let is_alike = (self.uniform, &self.sheet, &self.mesh) == (next.uniform, &next.sheet, &next.mesh);
        self.shares_pipelines(next)
            && is_alike
            && is_cpu(self)
            && is_cpu(next)
            && self.kind.marks().count() == 1
    }

    pub fn bind_buffers(&self, pass: &mut RenderPass<'_>, staging: &Staging) {
        let (instances, start, sides, side_start) = match &self.source {
            Source::Cpu(range, sides) => (&staging.buffers[0].0, range.start, &staging.buffers[1].0, *sides),
            Source::Gpu { instances, pool, sides, .. } => (instances, 0, pool, *sides),
        };
        pass.set_vertex_buffer(0, instances.slice(u64::from(start) * size_of::<Instance>() as u64..));
        if self.kind.side_bytes() > 0 {
            pass.set_vertex_buffer(1, sides.slice(side_start..));
        }
        if let Some(mesh) = &self.mesh {
            pass.set_vertex_buffer(2, mesh.vertices.slice(..));
        }
    }

    /// Draws one mark of the layers from this one to `last`, which run into each other.
    pub fn draw(&self, pass: &mut RenderPass<'_>, mark: Mark, last: &Self, trail_indices: &Buffer) {
        let (indices, arguments) = match (mark, &self.mesh) {
            (Mark::Trail, _) => {
                pass.set_index_buffer(trail_indices.slice(..), IndexFormat::Uint16);
                (Some(6 * self.kind.trail_points as u32), Tally::TRAILS)
            }
            (Mark::Body, Some(mesh)) => {
                pass.set_index_buffer(mesh.indices.slice(..), IndexFormat::Uint32);
                (Some((mesh.indices.size() / 4) as u32), Tally::MESHES)
            }
            _ => (None, Tally::SPRITES),
        };
        match (&self.source, &last.source) {
            (Source::Cpu(first, _), Source::Cpu(last, _)) => {
                let all = 0..last.end - first.start;
                match indices {
                    Some(indices) => pass.draw_indexed(0..indices, 0, all),
                    None if self.kind.form == Form::Ribbon => pass.draw(all, 0..1),
                    None => pass.draw(0..4, all),
                }
            }
            (Source::Gpu { tally, .. }, _) | (_, Source::Gpu { tally, .. }) => match indices {
                Some(_) => pass.draw_indexed_indirect(tally, 4 * arguments as u64),
                None => pass.draw_indirect(tally, 4 * arguments as u64),
            },
        }
    }
}
