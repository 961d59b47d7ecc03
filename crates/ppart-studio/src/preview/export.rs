//! GIFs and the gallery's pictures, drawn on the CPU as `ppartc render` draws them.

use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use anyhow::{Result, ensure};
use ppart::{Effect, Playing};
use ppart_files::{Replace, Transaction};
use ppart_gallery::Entry;
use ppart_raster::{Picture, Shoot, Subject};

use super::{Mixer, Show, Wake, Worker};
use crate::editing::copy_from_gallery;

#[derive(Clone, Debug)]
pub struct GifSettings {
    pub path: PathBuf,
    pub shoot: Shoot,
    pub duration: f64,
    pub fps: u32,
}

#[derive(Default)]
struct Progress {
    steps: AtomicUsize,
    is_cancelled: AtomicBool,
}

/// Something playing that counts its steps, and stops when it is told to.
struct Watched(Playing, Arc<Progress>);

impl Deref for Watched {
    type Target = Playing;

    fn deref(&self) -> &Playing {
        &self.0
    }
}

impl DerefMut for Watched {
    fn deref_mut(&mut self) -> &mut Playing {
        &mut self.0
    }
}

impl Subject for Watched {
    type Error = anyhow::Error;

    fn step(&mut self, dt: f64) -> Result<()> {
        ensure!(!self.1.is_cancelled.load(Relaxed), "it was cancelled");
        self.1.steps.fetch_add(1, Relaxed);
        Ok(self.0.advance(dt)?)
    }

    fn jump(&mut self, time: f64) -> Result<()> {
        Ok(self.0.seek(time)?)
    }
}

/// A GIF that is being made. Dropping it gives up.
pub struct Export {
    worker: Worker<(), Result<String>>,
    progress: Arc<Progress>,
    frames: f64,
}

impl Export {
    pub fn start(show: Show, mixer: Mixer, settings: GifSettings, wake: Wake) -> Self {
        let (progress, frames) = (Arc::new(Progress::default()), settings.duration * f64::from(settings.fps));
        let shared = progress.clone();
        let mut worker = Worker::new(wake, move |()| {
            let mut playing = show.play()?;
            if let (Playing::Effect(player), ppart::Asset::Effect(effect)) = (&mut playing, &show.asset) {
                // A hidden emitter still plays, since it may trigger one that shows.
                for name in effect.names().filter(|name| !mixer.shows(name)) {
                    player.emitter_mut(name).map_or(Ok(()), |emitter| emitter.set_opacity(0.0))?;
                }
            }
            let GifSettings { path, shoot, duration, fps } = &settings;
            let gif = shoot.gif(&mut Watched(playing, shared.clone()), Some(*duration), *fps)?;
            ensure!(!shared.is_cancelled.load(Relaxed), "it was cancelled");
            Transaction::default()
                .protect(show.asset.files())
                .add(path, &*gif.result, Replace::Anything)
                .commit()?;
            let caveat = if gif.is_empty { ", but no particle shows in it" } else { "" };
            Ok(format!(
                "Wrote {}: {} frames, {} KiB{caveat}",
                path.display(),
                gif.frames,
                gif.result.len().div_ceil(1024)
            ))
        });
        worker.start(());
        Self { worker, progress, frames }
    }

    /// About how much is done, from 0 to 1. The frames are played twice, and the first pass paints nothing.
    pub fn progress(&self) -> f32 {
        (self.progress.steps.load(Relaxed) as f64 / self.frames - 1.0).clamp(0.0, 1.0) as f32
    }

    /// What to tell the user, once it is over.
    pub fn poll(&mut self) -> Option<Result<String>> {
        self.worker.poll()
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

/// A picture of a gallery effect. The painter reads images from the disk, so it is unpacked for a moment.
pub fn thumbnail(entry: &Entry, size: [u16; 2]) -> Result<Picture> {
    let folder = tempfile::tempdir()?;
    let effect = Effect::load(copy_from_gallery(entry, &folder.path().join(entry.name))?)?;
    let mut playing = Watched(super::build::preview_of(&effect)?, Arc::default());
    Ok(Shoot::new(size).still(&mut playing)?.result)
}
