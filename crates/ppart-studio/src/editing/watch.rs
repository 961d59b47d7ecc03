//! Notices changes on disk. It watches folders and not files, because many editors save by renaming a new file over the old.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

pub struct Watch {
    _watcher: RecommendedWatcher,
    has_news: Arc<AtomicBool>,
}

impl Watch {
    /// `files` are real paths. `wake` is called on another thread when one of them changes.
    pub fn new(files: &BTreeSet<PathBuf>, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let has_news = Arc::new(AtomicBool::new(false));
        let (flag, wanted) = (has_news.clone(), files.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let matters = |path: &PathBuf| wanted.iter().any(|file| file.starts_with(path));
            // After an error, some change may have been missed.
            if event.map_or(true, |event| {
                event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
            }) {
                flag.store(true, Ordering::Release);
                wake();
            }
        })?;
        // A folder that is not there yet is waited for in the nearest one that is.
        let folders: BTreeSet<_> =
            files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir())).collect();
        folders.into_iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(Self { _watcher: watcher, has_news })
    }

    /// Once it has, make a new one: a folder that has been replaced takes its watch with it.
    pub fn has_news(&self) -> bool {
        self.has_news.load(Ordering::Acquire)
    }
}
