//! Where particles are seen from, and what they are drawn on.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4};
use ppart_asset::Lighting;
use wgpu::{CompareFunction, TextureFormat};

use super::Fog;

/// Where particles are seen from. It may have any projection, with depth running either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    view_from_world: Mat4,
    clip_from_view: Mat4,
    viewport: UVec2,
    pixel_scale: f32,
    lighting: Lighting,
    fog: Option<Fog>,
}

impl Camera {
    /// `viewport` is in the target's pixels.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4, viewport: impl Into<UVec2>) -> Self {
        Self {
            view_from_world,
            clip_from_view,
            viewport: viewport.into(),
            pixel_scale: 1.0,
            lighting: Lighting::default(),
            fog: None,
        }
    }

    /// Sets how many of the target's pixels make one pixel of a particle's size, such as a window's scale factor.
    #[must_use]
    pub fn pixel_scale(self, pixel_scale: f32) -> Self {
        Self { pixel_scale, ..self }
    }

    /// Sets the light on particles with `lit = true`, which is otherwise that of `ppartc render`.
    #[must_use]
    pub fn lighting(self, lighting: Lighting) -> Self {
        Self { lighting, ..self }
    }

    /// Sets the fog that 3D particles are seen through.
    #[must_use]
    pub fn fog(self, fog: Option<Fog>) -> Self {
        Self { fog, ..self }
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

    /// Tests particles against a depth attachment. Only opaque 3D ones write to it, and a mesh needs it to hide its own back.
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
    position: [f32; 3],
    has_perspective: u32,
    back: [f32; 3],
    lamp_count: u32,
    distance_from_depth: [f32; 4],
    fog_color: [f32; 4],
    fog_parts: [[f32; 4]; 2],
    ambient: [f32; 3],
    fog_falloff: u32,
    suns: [[[f32; 4]; 2]; 2],
    lamps: [[[f32; 4]; 2]; 16],
}

impl Eye {
    pub fn new(camera: &Camera, target: &Target) -> Self {
        let [right, up] = [0, 1]
            .map(|axis| camera.view_from_world.row(axis).truncate() * camera.clip_from_view.row(axis)[axis]);
        // Which way along its own Z the camera looks.
        let has_perspective = camera.clip_from_view.z_axis.w != 0.0;
        let is_reversed =
            matches!(target.depth, Some((_, CompareFunction::Greater | CompareFunction::GreaterEqual)));
        let [_, _, depth, w] = camera.clip_from_view.z_axis.to_array();
        let ahead = if has_perspective {
            w
        } else if is_reversed {
            -depth
        } else {
            depth
        }
        .signum();
        let [_, _, of_depth, of_w] = camera.clip_from_view.inverse().to_cols_array_2d();

        let (fog_falloff, fog_parts) = camera.fog.map(|fog| fog.falloff.parts()).unwrap_or_default();
        let fog_color = camera.fog.map_or(Vec4::ZERO, |fog| fog.color);
        let (Lighting { ambient, directional, points, .. }, mut lamps) =
            (camera.lighting, [[[0.0; 4]; 2]; 16]);
        let lit = points.iter().filter(|lamp| lamp.color != Vec3::ZERO && lamp.range > 0.0);
        for (slot, lamp) in lamps.iter_mut().zip(lit.clone()) {
            *slot = [lamp.position.extend(lamp.range.recip()), lamp.color.extend(0.0)].map(Vec4::into);
        }
        Self {
            position: camera.view_from_world.inverse().w_axis.truncate().into(),
            has_perspective: has_perspective.into(),
            back: (camera.view_from_world.row(2).truncate().normalize_or_zero() * -ahead).into(),
            lamp_count: lit.count() as u32,
            distance_from_depth: [of_depth[2] * ahead, of_w[2] * ahead, of_depth[3], of_w[3]],
            fog_color: fog_color
                .truncate()
                .powf(if target.linear { 1.0 } else { 1.0 / 2.2 })
                .extend(fog_color.w)
                .into(),
            fog_parts: fog_parts.map(|part| part.extend(0.0).into()),
            ambient: ambient.into(),
            fog_falloff,
            suns: directional.map(|sun| [sun.direction, sun.color].map(|part| part.extend(0.0).into())),
            lamps,
            clip_from_world: (camera.clip_from_view * camera.view_from_world).to_cols_array(),
            right: right.normalize_or_zero().into(),
            focal: up.length() * camera.viewport.y as f32 / 2.0,
            up: up.normalize_or_zero().into(),
            pixel_scale: camera.pixel_scale,
            viewport: camera.viewport.as_vec2().into(),
            is_linear: target.linear.into(),
            brightest: if is_float(target.format) { 8192.0 } else { 1.0 },
        }
    }
}
