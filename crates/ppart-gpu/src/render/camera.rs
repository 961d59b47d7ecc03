//! Where particles are seen from, and what they are drawn on.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2};
use wgpu::{CompareFunction, TextureFormat};

/// Where particles are seen from. It may have any projection, with depth running either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    view_from_world: Mat4,
    clip_from_view: Mat4,
    viewport: UVec2,
    pixel_scale: f32,
}

impl Camera {
    /// `viewport` is in the target's pixels.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4, viewport: impl Into<UVec2>) -> Self {
        Self { view_from_world, clip_from_view, viewport: viewport.into(), pixel_scale: 1.0 }
    }

    /// Sets how many of the target's pixels make one pixel of a particle's size, such as a window's scale factor.
    #[must_use]
    pub fn pixel_scale(self, pixel_scale: f32) -> Self {
        Self { pixel_scale, ..self }
    }
}

/// The attachments of the render pass that particles are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) format: TextureFormat,
    pub(super) depth: Option<(TextureFormat, CompareFunction)>,
    pub(super) samples: u32,
    linear: bool,
}

fn is_float(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat)
}

impl Target {
    /// One colour attachment, without depth or multisampling.
    ///
    /// An sRGB or floating-point format is given linear light. Any other is given sRGB values and blends them as they
    /// are, which is what `ppartc render` shows.
    pub fn new(format: TextureFormat) -> Self {
        Self { format, depth: None, samples: 1, linear: format.is_srgb() || is_float(format) }
    }

    /// Tests particles against a depth attachment. They never write to it.
    #[must_use]
    pub fn depth(self, format: TextureFormat, compare: CompareFunction) -> Self {
        Self { depth: Some((format, compare)), ..self }
    }

    /// Sets the samples in each pixel.
    #[must_use]
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Says whether the attachment holds linear light, where its format suggests otherwise.
    #[must_use]
    pub fn linear(self, linear: bool) -> Self {
        Self { linear, ..self }
    }
}

/// `Eye` in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Eye {
    clip_from_world: [f32; 16],
    right: [f32; 3],
    focal: f32,
    up: [f32; 3],
    pixel_scale: f32,
    viewport: [f32; 2],
    is_linear: u32,
    brightest: f32,
}

impl Eye {
    pub fn new(camera: &Camera, target: &Target) -> Self {
        let [right, up] = [0, 1]
            .map(|axis| camera.view_from_world.row(axis).truncate() * camera.clip_from_view.row(axis)[axis]);
        Self {
            clip_from_world: (camera.clip_from_view * camera.view_from_world).to_cols_array(),
            right: right.normalize_or_zero().into(),
            focal: up.length() * camera.viewport.y as f32 / 2.0,
            up: up.normalize_or_zero().into(),
            pixel_scale: camera.pixel_scale,
            viewport: camera.viewport.as_vec2().into(),
            is_linear: target.linear.into(),
            // In linear light, that is still well within a half float.
            brightest: if is_float(target.format) { 32.0 } else { 1.0 },
        }
    }
}
