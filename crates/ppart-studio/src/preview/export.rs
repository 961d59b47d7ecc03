//! GIFs and sprite sheets, drawn on the CPU as `ppartc render` draws them.

use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use anyhow::{Result, ensure};
use ppart::Playing;
use ppart_files::{Replace, Transaction};
use ppart_raster::{Shoot, Subject};

use super::{Mixer, Show, Wake, Worker};

/// What a progress bar takes the length of a one-shot to be.
const USUAL_SECONDS: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct ExportSettings {
    pub path: PathBuf,
    pub shoot: Shoot,
    /// Without one, it has all of a one-shot.
    pub duration: Option<f64>,
    pub product: Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Gif {
        fps: u32,
    },
    /// A PNG with this many columns and rows, and its atlas beside it.
    Sheet([u16; 2]),
}

impl ExportSettings {
    /// The files that it writes.
    pub fn paths(&self) -> Vec<PathBuf> {
        let atlas = matches!(self.product, Product::Sheet(_)).then(|| self.path.with_extension("json"));
        [self.path.clone()].into_iter().chain(atlas).collect()
    }

    fn frames(&self) -> f64 {
        match self.product {
            Product::Gif { fps } => self.duration.unwrap_or(USUAL_SECONDS) * f64::from(fps),
            Product::Sheet([columns, rows]) => f64::from(columns) * f64::from(rows),
        }
    }
}

#[derive(Default)]
struct Progress {
    steps: AtomicUsize,
    is_cancelled: AtomicBool,
}

/// Something playing that counts its steps, and stops when it is told to.
pub(super) struct Watched(Playing, Arc<Progress>);

impl From<Playing> for Watched {
    fn from(playing: Playing) -> Self {
        Self(playing, Arc::default())
    }
}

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

/// One that is being made. Dropping it gives up.
pub struct Export {
    worker: Worker<(), Result<String>>,
    progress: Arc<Progress>,
    frames: f64,
}

impl Export {
    pub fn start(show: Show, mixer: Mixer, settings: ExportSettings, wake: Wake) -> Self {
        let (progress, frames) = (Arc::new(Progress::default()), settings.frames());
        let shared = progress.clone();
        let mut worker = Worker::new(wake, move |()| {
            let mut playing = show.play()?;
            if let (Playing::Effect(player), ppart::Asset::Effect(effect)) = (&mut playing, &show.asset) {
                // A hidden emitter still plays, since it may trigger one that shows.
                for name in effect.names().filter(|name| !mixer.shows(name)) {
                    player.emitter_mut(name).map_or(Ok(()), |emitter| emitter.set_opacity(0.0))?;
                }
            }
            let (ExportSettings { path, shoot, duration, product }, watched) =
                (&settings, &mut Watched(playing, shared.clone()));
            let (contents, frames, is_empty) = match *product {
                Product::Gif { fps } => {
                    let gif = shoot.gif(watched, *duration, fps)?;
                    (vec![gif.result], gif.frames, gif.is_empty)
                }
                Product::Sheet(grid) => {
                    let sheet = shoot.sheet(
                        watched,
                        *duration,
                        grid,
                        &path.file_name().unwrap_or_default().to_string_lossy(),
                    )?;
                    (vec![sheet.result.0, sheet.result.1.into()], sheet.frames, sheet.is_empty)
                }
            };
            ensure!(!shared.is_cancelled.load(Relaxed), "it was cancelled");
            let (mut files, kibibytes) = (Transaction::default(), contents[0].len().div_ceil(1024));
            files.protect(show.asset.files());
            settings
                .paths()
                .into_iter()
                .zip(contents)
                .for_each(|(path, bytes)| _ = files.add(path, bytes, Replace::Anything));
            files.commit()?;
            let caveat = if is_empty { ", but no particle shows in it" } else { "" };
            Ok(format!("Wrote {}: {frames} frames, {kibibytes} KiB{caveat}", path.display()))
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
