//! Recovers images that Bevy's asset processor has converted.
//!
//! In `AssetMode::Processed`, `puff.png` keeps its name but may hold another format, and a shipped game has no original.

use std::io::Cursor;

use bevy::{
    asset::{AssetPath, LoadContext, RenderAssetUsages},
    image::{CompressedImageFormats, ImageSampler, ImageType},
    prelude::*,
};
use image::ImageFormat;

/// How each kind of GPU texture file starts, and its extension.
const GPU_FORMATS: [(&[u8], &str); 3] = [(b"sB", "basis"), (b"\xABKTX 20", "ktx2"), (b"DDS ", "dds")];

/// The image as a PNG, if the file is named as a PNG or a JPEG but holds something else that Bevy can decode.
pub(crate) async fn recover_image(
    path: &AssetPath<'static>,
    bytes: &[u8],
    context: &mut LoadContext<'_>,
) -> Option<Vec<u8>> {
    let is_readable = |format| matches!(format, Ok(ImageFormat::Png | ImageFormat::Jpeg));
    if !is_readable(ImageFormat::from_path(path.path())) || is_readable(image::guess_format(bytes)) {
        return None;
    }
    let image = match GPU_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        // Bevy's own loader would keep it compressed for the GPU, and packing an atlas needs the pixels.
        Some(&(_, extension)) => {
            let (kind, usage) = (ImageType::Extension(extension), RenderAssetUsages::MAIN_WORLD);
            Image::from_buffer(bytes, kind, CompressedImageFormats::NONE, true, ImageSampler::Default, usage)
                .ok()?
        }
        None => context.load_builder().load_value::<Image>(path.clone()).await.ok()?.take(),
    };
    let mut png = Cursor::new(Vec::new());
    image.try_into_dynamic().ok()?.into_rgba8().write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}
