//! Finds out whether the renderers can draw a file's images. Checking does this; loading only reads their sizes.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use glam::UVec2;
use ppart_asset::{
    Look,
    images::{self, PixelBudget},
};

use crate::files::Files;

/// Why an image cannot be drawn.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Whether the cause is that there is no such file.
    pub is_missing: bool,
    pub cause: String,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self { is_missing: error.kind() == io::ErrorKind::NotFound, cause: error.to_string() }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { is_missing: false, cause }
    }
}

/// An image's size, or why it cannot be drawn.
pub(crate) type Verdict = Result<[u32; 2], Fault>;

/// What decoding each image gave, with the file's [version](Files::version) at the time, so that an image which many
/// files share is decoded once. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdicts(Arc<Mutex<HashMap<PathBuf, (u64, Verdict)>>>);

impl Verdicts {
    fn of_file(&self, files: &dyn Files, path: &Path) -> Verdict {
        let Some(version) = files.version(path) else { return decoded_size(&files.read(path)?) };
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, verdict)) = known().get(path).filter(|(then, _)| *then == version) {
            return verdict.clone();
        }
        let verdict = decoded_size(&files.read(path)?);
        known().insert(path.into(), (version, verdict.clone()));
        verdict
    }
}

fn decoded_size(bytes: &[u8]) -> Verdict {
    if bytes.len() as u64 > images::MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MiB", images::MAX_FILE_BYTES >> 20).into());
    }
    Ok(images::decode(bytes, &mut PixelBudget::default())?.dimensions().into())
}

/// Applies the renderers' limits to the images of one profile or effect.
pub(crate) struct ImageCheck {
    verdicts: Verdicts,
    budget: PixelBudget,
    seen: HashMap<PathBuf, Verdict>,
}

impl ImageCheck {
    pub fn new(verdicts: Verdicts) -> Self {
        Self { verdicts, budget: PixelBudget::default(), seen: HashMap::new() }
    }

    /// Decodes a whole image, and counts it once towards the total.
    pub fn image(&mut self, files: &dyn Files, path: &Path) -> Verdict {
        let verdict = self.seen.entry(path.into()).or_insert_with(|| {
            let size = self.verdicts.of_file(files, path)?;
            self.budget.spend(size)?;
            Ok(size)
        });
        verdict.clone()
    }

    /// Checks a look's images, that they fit in one texture, and that each frame shows some of its image.
    /// Fails with an image and the cause.
    pub fn look<'a>(&mut self, files: &dyn Files, look: &'a Look) -> Result<(), (&'a PathBuf, String)> {
        let Some(first) = look.images.first() else { return Ok(()) };
        let size =
            |path: &'a PathBuf| self.image(files, path).map(UVec2::from).map_err(|fault| (path, fault.cause));
        let sizes = look.images.iter().map(size).collect::<Result<Vec<_>, _>>()?;
        images::arrange(&sizes).map_err(|cause| (first, cause))?;
        look.frames.iter().try_for_each(|frame| {
            images::cell(frame, sizes[frame.image])
                .map(drop)
                .map_err(|cause| (&look.images[frame.image], cause))
        })
    }
}
