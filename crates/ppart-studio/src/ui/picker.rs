//! Picks the file that a key names, by its picture.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use eframe::egui::{
    Align2, Color32, ColorImage, FontId, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, TextureOptions,
    Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use ppart::files::{Disk, FileKind};
use ppart_files::{Replace, Transaction};
use ppart_gallery::GALLERY;
use ppart_ide::Storage;
use ppart_raster::Picture;

use super::{
    native::FileDialog,
    theme::{ACCENT, DIM, ERROR, LINE, TEXT, WELL},
};
use crate::{
    editing::{DocumentId, Gesture, Project, written_path},
    outline::{Change, Wanted},
    preview::{Wake, Worker, file_thumbnail},
};

const PICTURE: u16 = 96;
/// Any other is found with the system's dialog.
const MAX_FILES: usize = 120;

#[derive(Clone)]
struct File {
    path: PathBuf,
    /// Those of a file from the gallery, which is written to `path` if it is picked.
    bytes: Option<&'static [u8]>,
}

impl File {
    fn picture(&self) -> Result<Picture> {
        let Some(bytes) = self.bytes else { return file_thumbnail(&self.path, [PICTURE; 2]) };
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(self.path.file_name().unwrap_or_default());
        std::fs::write(&path, bytes)?;
        file_thumbnail(&path, [PICTURE; 2])
    }
}

pub struct Picker {
    document: DocumentId,
    /// The text that the change was made for.
    text: String,
    change: Change,
    wanted: Wanted,
    files: Vec<File>,
    /// For as many of them as have been drawn.
    pictures: Vec<Option<TextureHandle>>,
    painter: Worker<File, Result<Picture>>,
    dialog: FileDialog,
    refusal: Option<String>,
}

/// Those in a document's folder and in the folders in that, and then the gallery's images and meshes.
fn files_near(document: &Path, wanted: Wanted) -> Vec<File> {
    let is_wanted =
        |path: &Path| path != document && FileKind::of(path).is_some_and(|kind| wanted.takes(kind));
    let entries = |folder: &Path| {
        let mut entries = Disk.entries(folder);
        entries.sort();
        entries
    };
    let own = entries(document.parent().unwrap_or(document));
    let below =
        own.iter().filter(|entry| entry.is_folder).take(MAX_FILES).flat_map(|folder| entries(&folder.path));
    let stored = own.iter().cloned().chain(below).filter(|entry| !entry.is_folder && is_wanted(&entry.path));
    let mut files: Vec<File> =
        stored.take(MAX_FILES).map(|entry| File { path: entry.path, bytes: None }).collect();
    for &(name, bytes) in GALLERY
        .iter()
        .flat_map(|entry| entry.named)
        .filter(|(name, _)| !FileKind::Effect.matches(Path::new(name)))
    {
        let path = document.with_file_name(name);
        if is_wanted(&path) && files.iter().all(|file| file.path != path) {
            files.push(File { path, bytes: Some(bytes) });
        }
    }
    files
}

impl Picker {
    pub fn new(project: &Project, document: DocumentId, change: Change, wanted: Wanted, wake: Wake) -> Self {
        Self {
            document,
            text: project.document(document).text().into(),
            change,
            wanted,
            files: files_near(project.document(document).path(), wanted),
            pictures: Vec::new(),
            painter: Worker::new(wake, |file: File| file.picture()),
            dialog: FileDialog::default(),
            refusal: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project) {
        self.fetch_pictures(ui);
        let home = project.document(self.document).path().to_owned();
        let mut picked = self.dialog.poll().map(|path| File { path, bytes: None });
        ui.heading("Pick a file");
        if self.files.is_empty() {
            ui.colored_label(DIM, "There is none of the right kind near this file.");
        }
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, file) in self.files.iter().enumerate() {
                    if card(
                        ui,
                        &written_path(&file.path, &home),
                        file.bytes.is_some(),
                        self.pictures.get(index).and_then(Option::as_ref),
                    ) {
                        picked = Some(file.clone());
                    }
                }
            })
        });
        self.refusal.iter().for_each(|refusal| _ = ui.colored_label(ERROR, refusal));
        ui.horizontal(|ui| {
            if ui.button("Browse…").clicked() {
                let kinds = [FileKind::Image, FileKind::Mesh, FileKind::Profile, FileKind::Effect]
                    .into_iter()
                    .filter(|&kind| self.wanted.takes(kind));
                let extensions: Vec<&str> = kinds.flat_map(FileKind::extensions).copied().collect();
                self.dialog.open(ui.ctx(), home.parent().unwrap_or(&home), &extensions);
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        match picked.map(|file| self.take(&file, project)) {
            Some(Ok(())) => ui.close(),
            Some(Err(error)) => self.refusal = Some(format!("{error:#}")),
            None => {}
        }
    }

    fn take(&self, file: &File, project: &mut Project) -> Result<()> {
        let document = project.document(self.document);
        let written = written_path(&file.path, document.path());
        ensure!(
            document.text() == self.text,
            "{} has changed meanwhile; cancel, and pick again",
            document.name()
        );
        ensure!(!written.contains(['"', '\n']), "a path cannot have a quote in it; rename that file");
        if let Some(bytes) = file.bytes {
            Transaction::default().add_shared(&file.path, bytes, Replace::Nothing).commit()?;
        }
        project.edit(self.document, self.change.with_file(&written), Gesture::Single);
        Ok(())
    }

    fn fetch_pictures(&mut self, ui: &Ui) {
        if let Some(picture) = self.painter.poll() {
            let image = picture
                .ok()
                .map(|picture| ColorImage::from_rgb([PICTURE.into(); 2], picture.pixels().as_flattened()));
            self.pictures.push(image.map(|image| ui.load_texture("file", image, TextureOptions::LINEAR)));
        }
        if let Some(file) = self.files.get(self.pictures.len()).filter(|_| !self.painter.is_busy()) {
            self.painter.start(file.clone());
        }
    }
}

/// Says whether it was clicked.
fn card(ui: &mut Ui, name: &str, is_from_gallery: bool, picture: Option<&TextureHandle>) -> bool {
    let side = f32::from(PICTURE);
    let (rect, response) = ui.allocate_exact_size(vec2(side, side + 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, WELL);
    if let Some(picture) = picture {
        painter.image(
            picture.id(),
            rect.with_max_y(rect.top() + side),
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    painter.text(
        rect.left_bottom() + vec2(5.0, -3.0),
        Align2::LEFT_BOTTOM,
        name,
        FontId::proportional(11.0),
        TEXT,
    );
    painter.rect_stroke(rect, 4, (1.0, if response.hovered() { ACCENT } else { LINE }), StrokeKind::Inside);
    let note = if is_from_gallery { ", from the gallery. It is copied beside your file" } else { "" };
    response.on_hover_text(format!("{name}{note}")).clicked()
}
