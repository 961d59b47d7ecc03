//! Images on the device.

use std::sync::Arc;

use ppart_asset::Look;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, Device, Extent3d, FilterMode, MipmapFilterMode,
    Queue, Sampler, SamplerBindingType, SamplerDescriptor, ShaderStages, TextureDescriptor, TextureDimension,
    TextureFormat, TextureSampleType, TextureUsages, TextureView, TextureViewDimension,
    util::{DeviceExt, TextureDataOrder},
};

use super::images::{Atlas, Cells, Images};
use crate::{
    GpuError,
    cache::Cache,
    upload::{LABEL, group, group_layout},
};

/// Cells in each row of their table. It is a texture, which any vertex shader can read.
const CELLS_A_ROW: usize = 64;

pub(super) struct Textures {
    pub layout: BindGroupLayout,
    sampler: Sampler,
    /// For the scene's depth.
    pub nearest: Sampler,
    widest: u32,
    /// For a look without images.
    blank: BindGroup,
    atlases: Cache<Atlas, TextureView>,
    sheets: Cache<Cells, BindGroup>,
}

fn texture(
    device: &Device,
    queue: &Queue,
    format: TextureFormat,
    (width, height): (u32, u32),
    levels: &[&[u8]],
) -> TextureView {
    let descriptor = TextureDescriptor {
        label: LABEL,
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        device.create_texture_with_data(queue, &descriptor, TextureDataOrder::LayerMajor, &levels.concat());
    texture.create_view(&Default::default())
}

fn bind(
    device: &Device,
    queue: &Queue,
    layout: &BindGroupLayout,
    sampler: &Sampler,
    atlas: &TextureView,
    cells: &[[f32; 4]],
) -> BindGroup {
    let mut cells = cells.to_vec();
    cells.resize(cells.len().max(1).next_multiple_of(CELLS_A_ROW), [0.0; 4]);
    let size = (CELLS_A_ROW as u32, (cells.len() / CELLS_A_ROW) as u32);
    let table = texture(device, queue, TextureFormat::Rgba32Float, size, &[bytemuck::cast_slice(&cells)]);
    let [atlas, table] = [atlas, &table].map(BindingResource::TextureView);
    group(device, layout, [atlas, table, BindingResource::Sampler(sampler)])
}

impl Textures {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let floats = |filterable| BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable },
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let bindings = [floats(true), floats(false), BindingType::Sampler(SamplerBindingType::Filtering)];
        let layout = group_layout(device, ShaderStages::VERTEX_FRAGMENT, bindings);
        let sampler = device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            ..Default::default()
        });
        let white = texture(device, queue, TextureFormat::Rgba8Unorm, (1, 1), &[&[255; 4]]);
        let (blank, widest) =
            (bind(device, queue, &layout, &sampler, &white, &[]), device.limits().max_texture_dimension_2d);
        let nearest = device.create_sampler(&SamplerDescriptor::default());
        Self { layout, sampler, nearest, widest, blank, atlases: Cache::default(), sheets: Cache::default() }
    }

    /// Uploads a look's images, unless they are there already.
    pub fn of(
        &mut self,
        device: &Device,
        queue: &Queue,
        look: &Look,
        images: &Images,
    ) -> Result<BindGroup, GpuError> {
        if look.images.is_empty() {
            return Ok(self.blank.clone());
        }
        let (atlas, cells): (&Arc<Atlas>, _) = images.sheet(look, self.widest)?;
        let sheet = self.sheets.get_or_make(cells, || {
            let levels: Vec<&[u8]> = atlas.0.iter().map(|level| &level.as_raw()[..]).collect();
            let upload =
                || texture(device, queue, TextureFormat::Rgba8Unorm, atlas.0[0].dimensions(), &levels);
            bind(device, queue, &self.layout, &self.sampler, self.atlases.get_or_make(atlas, upload), cells)
        });
        Ok(sheet.clone())
    }

    /// Frees the textures of images that have been dropped.
    pub fn sweep(&mut self) {
        self.sheets.sweep();
        self.atlases.sweep();
    }
}
