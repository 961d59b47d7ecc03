//! The plain structs that C reads.

use std::{
    ffi::{CStr, c_char},
    mem::offset_of,
};

use ppart::{
    Blend, Dimension, Event, EventKind, Filter, Frame, Instance, SizeUnit,
    triangles::{Batch, Image, Vertex},
};

/// How a pixel is combined with what is behind it. Colours are premultiplied, and these are the source's and the destination's factors.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum PpartBlend {
    /// One, and one minus source alpha.
    Alpha,
    /// One, and one.
    Add,
    /// One, and one minus source colour.
    Screen,
    /// Destination colour, and one minus source alpha.
    Multiply,
    /// No blending. Discard a pixel whose alpha is under a half, and divide any other by its alpha.
    Opaque,
}

impl From<Blend> for PpartBlend {
    fn from(blend: Blend) -> Self {
        match blend {
            Blend::Add => Self::Add,
            Blend::Screen => Self::Screen,
            Blend::Multiply => Self::Multiply,
            Blend::Opaque => Self::Opaque,
            _ => Self::Alpha,
        }
    }
}

/// One particle, in 32 bytes.
#[repr(C)]
pub struct PpartInstance {
    /// In world space. In 2D, y points up and z is 0.
    pub position: [f32; 3],
    /// If it is negative, the sprite is flipped.
    pub width: f32,
    /// If it is negative, the sprite is flipped.
    pub height: f32,
    /// In radians, counter-clockwise.
    pub rotation: f32,
    /// sRGB red, green, blue and alpha, not premultiplied.
    pub color: [u8; 4],
    /// The sprite's cell in its sheet.
    pub frame: u32,
}

/// One corner of some triangles, in 36 bytes.
#[repr(C)]
pub struct PpartVertex {
    /// In world space.
    pub position: [f32; 3],
    /// In the batch's image, from (0, 0) at its top left to (1, 1) at its bottom right.
    pub uv: [f32; 2],
    /// Red, green, blue and alpha, premultiplied. A glowing particle's first three may be above 1.
    pub color: [f32; 4],
}

/// Stops the build unless C's struct lies in memory as Rust's does, since C reads Rust's arrays in place.
macro_rules! assert_same_layout {
    ($ours:ty, $theirs:ty, $($field:ident),+) => {
        const _: () = assert!(size_of::<$ours>() == size_of::<$theirs>() $(&& offset_of!($ours, $field) == offset_of!($theirs, $field))+);
    };
}

assert_same_layout!(PpartInstance, Instance, position, width, height, rotation, color, frame);
assert_same_layout!(PpartVertex, Vertex, position, uv, color);

/// One emitter's particles, for a game that draws them with a material of its own.
#[repr(C)]
pub struct PpartFrame {
    /// The name of its block in the effect. It is "" for a profile.
    pub emitter: *const c_char,
    /// In the order to draw them in.
    pub instances: *const PpartInstance,
    /// How many there are.
    pub count: usize,
    /// Its `blend` key.
    pub blend: PpartBlend,
    /// Whether its sprites lie in the XY plane.
    pub is_2d: bool,
    /// Whether widths and heights are in the world's units. Otherwise they are in pixels.
    pub has_world_sizes: bool,
    /// Whether to flip each sprite left to right.
    pub is_mirrored: bool,
}

impl PpartFrame {
    pub(crate) fn new(emitter: &CStr, frame: Frame<'_>) -> Self {
        Self {
            emitter: emitter.as_ptr(),
            instances: frame.instances.as_ptr().cast(),
            count: frame.instances.len(),
            blend: frame.style.look.blend.into(),
            is_2d: frame.style.dimension == Dimension::Two,
            has_world_sizes: frame.style.look.size_unit == SizeUnit::World,
            is_mirrored: frame.style.mirrored,
        }
    }
}

/// What can happen to a particle.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum PpartEventKind {
    /// It expired, was killed or left the bounds.
    Death,
    /// It struck a collider.
    Collision,
}

/// Something that happened to a particle.
#[repr(C)]
pub struct PpartEvent {
    /// The name of its emitter's block.
    pub emitter: *const c_char,
    /// The particle's id within that emitter.
    pub id: u64,
    /// Seconds since the player started.
    pub time: f64,
    /// What it was.
    pub kind: PpartEventKind,
    /// In world space.
    pub position: [f32; 3],
    /// In world space. For a collision, it is the one after the bounce.
    pub velocity: [f32; 3],
    /// The unit normal of the surface that it struck. For a death, it is zero.
    pub normal: [f32; 3],
}

impl PpartEvent {
    pub(crate) fn new(emitter: &CStr, event: &Event) -> Self {
        Self {
            emitter: emitter.as_ptr(),
            id: event.id,
            time: event.time,
            kind: if event.kind == EventKind::Collision {
                PpartEventKind::Collision
            } else {
                PpartEventKind::Death
            },
            position: event.position.into(),
            velocity: event.velocity.into(),
            normal: event.normal.into(),
        }
    }
}

/// The pixels of a texture, and how to sample them.
#[repr(C)]
pub struct PpartImage {
    /// The key to keep the game's texture under. The same pixels and sampling have the same id. A double holds it exactly.
    pub id: u64,
    /// A byte each of red, green, blue and alpha, premultiplied, in rows from the top.
    pub pixels: *const u8,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Whether to take the nearest pixel. Otherwise the filter is linear, and is best with mipmaps.
    pub is_nearest: bool,
    /// Whether a `uv` outside 0 to 1 wraps round. Otherwise the sampler clamps.
    pub repeats: bool,
}

impl PpartImage {
    pub(crate) fn new(image: &Image) -> Self {
        Self {
            id: image.id(),
            pixels: image.pixels().as_ptr(),
            width: image.width(),
            height: image.height(),
            is_nearest: image.filter() == Filter::Nearest,
            repeats: image.repeats(),
        }
    }
}

/// Triangles for one draw call. Draw both of their sides, and colour each pixel with the image times the vertices' colour.
#[repr(C)]
pub struct PpartBatch {
    /// The corners.
    pub vertices: *const PpartVertex,
    /// At most 65535.
    pub vertex_count: usize,
    /// Three for each triangle, counted from this batch's first vertex.
    pub indices: *const u16,
    /// At most 196608.
    pub index_count: usize,
    /// The texture.
    pub image: PpartImage,
    /// How to blend.
    pub blend: PpartBlend,
    /// Whether it should write to the depth buffer. Every batch should be tested against that buffer.
    pub writes_depth: bool,
}

impl PpartBatch {
    pub(crate) fn new(batch: Batch<'_>) -> Self {
        Self {
            vertices: batch.vertices.as_ptr().cast(),
            vertex_count: batch.vertices.len(),
            indices: batch.indices.as_ptr(),
            index_count: batch.indices.len(),
            image: PpartImage::new(batch.image),
            blend: batch.blend.into(),
            writes_depth: batch.writes_depth,
        }
    }
}
