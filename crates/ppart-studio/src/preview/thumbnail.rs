//! Small pictures of the gallery's effects, and of the files that a key can name.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ppart::{Burst, Compiler, Effect, EmitterSettings, Playing, files::FileKind};
use ppart_gallery::Entry;
use ppart_raster::{Angle, Background, Picture, Shoot};

use super::{build::preview_of, export::Watched};
use crate::editing::copy_from_gallery;

/// The painter reads images from the disk, so the effect is unpacked for a moment.
pub fn thumbnail(entry: &Entry, size: [u16; 2]) -> Result<Picture> {
    let folder = tempfile::tempdir()?;
    file_thumbnail(&copy_from_gallery(entry, &folder.path().join(entry.name))?, size)
}

/// An image or a mesh is drawn as one particle.
pub fn file_thumbnail(path: &Path, size: [u16; 2]) -> Result<Picture> {
    let (key, angle) = match FileKind::of(path) {
        Some(FileKind::Effect) => {
            return Ok(Shoot::new(size).still(&mut Watched::from(preview_of(&Effect::load(path)?)?))?.result);
        }
        Some(FileKind::Image) => ("size_unit = world\ntexture", Angle::Front),
        Some(FileKind::Mesh) => ("mesh", Angle::Oblique),
        _ => bail!("it has nothing to show"),
    };
    let text = format!(
        "{key} = \"{}\"\nwidth = 1\ncolor = #ffffff",
        path.file_name().context("it has no name")?.display()
    );
    let profile =
        Compiler::new().compile(path.with_extension("ppart"), text).ok().context("it cannot be read")?;
    let playing = Playing::Profile(profile.emitter(EmitterSettings::bursting([Burst::new(1)]))?.into());
    let shoot = Shoot {
        angle,
        time: Some(0.0),
        background: Some(Background::Color([44, 46, 56])),
        ..Shoot::new(size)
    };
    Ok(shoot.still(&mut Watched::from(playing))?.result)
}
