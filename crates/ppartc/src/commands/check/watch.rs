//! `--watch`: checks again whenever a file that matters changes.
//!
//! It watches folders and not files, because many editors save by renaming a new file over the old one. It watches
//! each folder alone, so that an ignored tree of build outputs costs nothing.

use std::{
    collections::BTreeSet,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, PathOp, RecommendedWatcher, Watcher};
use ppart::Compiler;
use ppart_files::{entry_of, identity};

use super::{Args, Format, checker::Checker};
use crate::{
    Status,
    output::print,
    search::{Listing, is_asset, is_ignore_file},
};

/// One save is several events, so it waits for a pause this long.
const QUIET: Duration = Duration::from_millis(50);

/// A folder that is never quiet holds up a check no longer than this.
const PATIENCE: Duration = Duration::from_secs(1);

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub fn run(args: &Args, compiler: &Compiler) -> Result<Status> {
    let (sender, events) = mpsc::channel();
    let (mut named, mut fixed, mut shown) = (BTreeSet::new(), Vec::new(), None);
    loop {
        // Watching starts before checking, so that no change falls between the two.
        let interest = Interest::new(args, &named);
        let _watcher = interest.watch(&sender)?;
        let mut outcome = Checker::run(args, compiler, None);
        fixed.append(&mut outcome.fixed);
        named =
            outcome.reports.iter().map(|report| report.path().into()).chain(outcome.named.clone()).collect();
        let now = Interest::new(args, &named);
        if !now.folders.is_subset(&interest.folders) {
            continue;
        }

        // Fixes are changes too, and the check that they set off must not wipe out the news of them.
        let news = Some((outcome.reports.clone(), outcome.summary()));
        if news != shown || !fixed.is_empty() {
            if matches!(args.format, Format::Human) && io::stdout().is_terminal() {
                print(|out| out.write_all(CLEAR_SCREEN.as_bytes()))?;
            }
            if !outcome.print(args.format)? {
                return Ok(outcome.status(args.deny_warnings));
            }
            (outcome.fixed, shown) = (std::mem::take(&mut fixed), news);
            outcome.summarize();
            eprintln!("watching for changes; Ctrl-C stops");
        }
        now.wait(&events);
    }
}

/// What is worth watching. Paths are absolute and have no links among their folders, as those in events do.
struct Interest {
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
}

impl Interest {
    fn new(args: &Args, named: &BTreeSet<PathBuf>) -> Self {
        let files: BTreeSet<_> =
            args.paths.iter().chain(named).flat_map(|path| [entry_of(path), identity(path)]).collect();
        let parents: BTreeSet<_> = files.iter().filter_map(|file| file.parent()).collect();
        // A folder that is not there yet is waited for in the nearest one that is.
        let around =
            parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
        let searched = args.paths.iter().flat_map(|path| Listing::of(path, args.ignoring()).folders);
        let folders = searched.chain(around.map(PathBuf::from)).map(|folder| identity(&folder)).collect();
        Self { folders, files }
    }

    /// A new watcher each time, because a folder that has been replaced takes its watch with it.
    fn watch(&self, sender: &Sender<notify::Result<Event>>) -> Result<RecommendedWatcher> {
        const FAILURE: &str = "cannot watch for changes";
        let mut watcher = notify::recommended_watcher(sender.clone()).context(FAILURE)?;
        let mut wanted: Vec<_> = self.folders.iter().map(PathOp::watch_non_recursive).collect();
        while let Err(error) = watcher.update_paths(wanted) {
            // A folder that has gone, or that is closed to us, is for the check to report.
            match (&error.source.kind, &error.origin) {
                (ErrorKind::PathNotFound | ErrorKind::Io(_), Some(_)) => wanted = error.remaining,
                _ => return Err(error.source).context(FAILURE),
            }
        }
        Ok(watcher)
    }

    /// Returns once something that matters has changed, and the changes have paused.
    fn wait(&self, events: &Receiver<notify::Result<Event>>) {
        // After an error, some change may have been missed.
        let is_news = |event: &notify::Result<Event>| {
            event.as_ref().map_or(true, |event| {
                event.need_rescan()
                    || !event.kind.is_access() && event.paths.iter().any(|path| self.covers(path))
            })
        };
        events.iter().find(is_news);
        let start = Instant::now();
        while start.elapsed() < PATIENCE && events.recv_timeout(QUIET).is_ok() {}
    }

    fn covers(&self, path: &Path) -> bool {
        is_asset(path)
            || is_ignore_file(path)
            || self.files.contains(path)
            || self.folders.contains(path)
            || path.is_dir()
    }
}
