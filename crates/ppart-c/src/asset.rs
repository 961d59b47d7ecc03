//! Loading a file.

use std::{
    ffi::{CString, c_char, c_void},
    path::Path,
    sync::Arc,
};

use ppart::{
    Asset, Compiler, Dimension,
    files::{Disk, Files},
    triangles::{Images, unsupported_keys},
};

use crate::{
    PpartImage, PpartReadFile,
    boundary::{Outcome, array, c_string, call, create, free, lend, put, shared, text},
    files::Callback,
};

/// A flag for loading: a `.ppart` profile is for a 2D emitter. An effect says this itself.
pub const PPART_2D: u32 = 1;

/// A flag for loading: the renderer blends in linear light. It uploads the images as sRGB textures, and vertices have linear colours.
pub const PPART_LINEAR: u32 = 2;

/// A compiled profile or effect, with its images.
pub struct PpartAsset {
    pub(crate) loaded: Arc<Loaded>,
    /// They point into `loaded`.
    images: Vec<PpartImage>,
    unsupported_keys: CString,
}

/// What an asset shares with its players.
pub(crate) struct Loaded {
    pub asset: Asset,
    pub images: Images,
    /// Of each emitter, in the order to draw them in.
    pub names: Vec<CString>,
}

impl PpartAsset {
    fn new(asset: Asset, files: &dyn Files, flags: u32) -> Outcome<Self> {
        let read = |path: &Path| files.read(path);
        let images = if flags & PPART_LINEAR == 0 {
            Images::load_with(asset.looks(), read)
        } else {
            Images::load_linear(asset.looks(), read)
        }?;
        let names = match &asset {
            Asset::Profile(_) => vec![CString::default()],
            Asset::Effect(effect) => effect.names().map(c_string).collect(),
        };
        Ok(Self {
            images: images.iter().map(PpartImage::new).collect(),
            unsupported_keys: c_string(&unsupported_keys(asset.looks()).join(", ")),
            loaded: Arc::new(Loaded { asset, images, names }),
        })
    }
}

fn compiler(flags: u32) -> Outcome<Compiler> {
    if flags & !(PPART_2D | PPART_LINEAR) != 0 {
        return Err(
            format!("`flags` is {flags:#x}; it may have only PPART_2D and PPART_LINEAR, or be 0").into()
        );
    }
    Ok(Compiler::new().dimension(if flags & PPART_2D == 0 { Dimension::Three } else { Dimension::Two }))
}

/// Loads a `.ppart`, `.peffect` or `.ppartb` file from the disk, with all that it names. `flags` is usually 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_asset_load(path: *const c_char, flags: u32) -> *mut PpartAsset {
    create("ppart_asset_load", || {
        // SAFETY: the caller passes a string or null.
        let path = unsafe { text("path", path) }?;
        PpartAsset::new(compiler(flags)?.load_from(&Disk, path)?, &Disk, flags)
    })
}

/// Loads a file from its bytes, and never touches the disk. The extension of `name` says what kind it is.
///
/// Every file that it names is fetched by calling `read` with `user`. Both may be null for a file that names none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_asset_load_bytes(
    name: *const c_char,
    bytes: *const u8,
    length: usize,
    read: PpartReadFile,
    user: *mut c_void,
    flags: u32,
) -> *mut PpartAsset {
    create("ppart_asset_load_bytes", || {
        // SAFETY: the caller passes a string, `length` bytes and a callback that keeps its promises, or null.
        let (name, bytes, files) =
            unsafe { (text("name", name)?, array("bytes", bytes, length)?, Callback::new(read, user)) };
        // A game may well keep these bytes in the buffer that its callback reads the next file into.
        let bytes = bytes[..bytes.len().min(ppart_asset::compiled::MAX_BYTES + 1)].to_vec();
        PpartAsset::new(compiler(flags)?.compile_from(&files, name, bytes)?, &files, flags)
    })
}

/// Lists every image that the asset's batches can have, so that a game can upload them while it loads. The list lasts as long as the asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_asset_images(
    asset: *const PpartAsset,
    images: *mut *const PpartImage,
    count: *mut usize,
) -> bool {
    // SAFETY: the caller passes a live asset and two places to write to, or null.
    call("ppart_asset_images", || unsafe {
        lend("images", images, count, || Ok(&shared("asset", asset)?.images))
    })
}

/// Names the asset's keys that triangles cannot carry in full, as "paint, soft_depth", or "" if there are none. The text lasts as long as the asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_asset_unsupported_keys(
    asset: *const PpartAsset,
    keys: *mut *const c_char,
) -> bool {
    // SAFETY: the caller passes a live asset and a place to write to, or null.
    call("ppart_asset_unsupported_keys", || unsafe {
        put("keys", keys, shared("asset", asset)?.unsupported_keys.as_ptr())
    })
}

/// Frees an asset, which may be null. Its players go on playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_asset_free(asset: *mut PpartAsset) {
    // SAFETY: the caller gives up a live asset, or passes null.
    unsafe { free("ppart_asset_free", asset) }
}
