//! Finds out whether the renderers can draw a file's images. Checking does this; loading only reads their sizes.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use glam::UVec2;
use ppart_asset::{
    Look,
    images::{self, PixelBudget},
};

/// An image's size, or why it cannot be drawn.
type Verdict = Result<[u32; 2], String>;

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

/// What decoding each image file gave, so that one that many files share is decoded once. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Verdicts(Arc<Mutex<HashMap<PathBuf, (Stamp, Verdict)>>>);

impl Verdicts {
    fn of_file(&self, path: &Path) -> Verdict {
        let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
        let stamp = stamp.map_err(|cause| cause.to_string())?;
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, verdict)) = known().get(path).filter(|(then, _)| *then == stamp) {
            return verdict.clone();
        }
        let verdict = images::read(path).and_then(|bytes| decoded_size(&bytes));
        known().insert(path.into(), (stamp, verdict.clone()));
        verdict
    }
}

fn decoded_size(bytes: &[u8]) -> Verdict {
    images::decode(bytes, &mut PixelBudget::default()).map(|image| image.dimensions().into())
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

    /// Decodes a whole image, from `unsaved` if that is given, and counts it once towards the total.
    pub fn image(&mut self, path: &Path, unsaved: Option<&[u8]>) -> Verdict {
        let verdict = self.seen.entry(path.into()).or_insert_with(|| {
            let size = unsaved.map_or_else(|| self.verdicts.of_file(path), decoded_size)?;
            self.budget.spend(size).map(|()| size)
        });
        verdict.clone()
    }

    /// Checks a look's images, that they fit in one texture, and that each frame shows some of its image.
    /// Fails with an image and the cause.
    pub fn look<'a>(&mut self, look: &'a Look) -> Result<(), (&'a PathBuf, String)> {
        let Some(first) = look.images.first() else { return Ok(()) };
        let size = |path: &'a PathBuf| self.image(path, None).map(UVec2::from).map_err(|cause| (path, cause));
        let sizes = look.images.iter().map(size).collect::<Result<Vec<_>, _>>()?;
        images::arrange(&sizes).map_err(|cause| (first, cause))?;
        look.frames.iter().try_for_each(|frame| {
            images::cell(frame, sizes[frame.image])
                .map(drop)
                .map_err(|cause| (&look.images[frame.image], cause))
        })
    }
}
