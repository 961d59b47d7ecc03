//! The files that a text can name: those of the gallery, all in one folder. Nothing is ever fetched.

use std::{
    io,
    path::{Path, PathBuf},
};

use ppart::files::{Files, normalize_path};
use ppart_gallery::GALLERY;
use ppart_ide::Storage;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

pub struct GalleryFiles;

fn all() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    GALLERY.iter().flat_map(|entry| entry.files())
}

fn find(path: &Path) -> Option<&'static [u8]> {
    let path = normalize_path(path);
    all().find(|(name, _)| path == Path::new(name)).map(|(_, bytes)| bytes)
}

impl Files for GalleryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        find(path).map(Vec::from).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        if normalize_path(folder).file_name().is_some() {
            return Vec::new();
        }
        let mut paths: Vec<PathBuf> = all().map(|(name, _)| folder.join(name)).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    fn version(&self, path: &Path) -> Option<u64> {
        find(path).map(|_| 0)
    }
}

impl Storage for GalleryFiles {}

/// The name, the summary and the text of each effect of the gallery, as JSON.
#[wasm_bindgen]
pub fn gallery() -> String {
    let entries = GALLERY
        .iter()
        .map(|entry| json!({ "name": entry.name, "summary": entry.summary(), "text": entry.text }));
    Value::from_iter(entries).to_string()
}

/// The bytes of one of the gallery's files, if there is one of that name.
#[wasm_bindgen(js_name = galleryFile)]
pub fn gallery_file(name: &str) -> Option<Vec<u8>> {
    GalleryFiles.read(Path::new(name)).ok()
}
