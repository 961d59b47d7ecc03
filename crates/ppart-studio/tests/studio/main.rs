//! The editing logic and the preview without a window, and the interface through egui_kittest.

mod building;
mod controls;
mod files;
mod from_nothing;
mod harness;
mod interface;
mod playing;
mod structure;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use ppart_studio::editing::{DocumentId, Project};
use tempfile::TempDir;

const MAIN: DocumentId = DocumentId::MAIN;

/// An effect whose profile is in `spark.ppart`.
const LINKED: &str =
    "[A]\n[ParticleEmitter2D]\nprofile = \"spark.ppart\"\nspawn_rate = 10\n[/ParticleEmitter2D]\n[/A]\n";

/// A folder of files, and the path of the first.
fn folder(files: &[(&str, &[u8])]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let first = folder.path().join(files[0].0);
    (folder, first)
}

fn text(project: &Project) -> &str {
    project.document(MAIN).text()
}

fn campfire() -> &'static str {
    let entry = ppart_gallery::GALLERY.iter().find(|entry| entry.name == "campfire").unwrap();
    std::str::from_utf8(entry.files().next().unwrap().1).unwrap()
}

fn gallery_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/gallery")
}

/// Waits for another thread. The deadline is there only so that a fault fails and does not hang.
#[track_caller]
fn until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

fn edited(text: &str, edits: impl IntoIterator<Item = ppart_syntax::Edit>) -> String {
    let (mut text, mut edits) = (text.to_owned(), Vec::from_iter(edits));
    edits.sort_by_key(|edit| edit.span);
    edits.iter().rev().for_each(|edit| text.replace_range(edit.span.start..edit.span.end, &edit.text));
    text
}
