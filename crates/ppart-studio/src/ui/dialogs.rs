//! The editor's questions: whether to save before leaving, and how to export.

use std::path::PathBuf;

use eframe::egui::{Button, DragValue, Grid, Id, Modal, TextEdit, Ui};
use ppart_raster::Shoot;

use super::{
    Editor,
    theme::{ERROR, WARNING},
};
use crate::{
    editing::{DocumentId, Project},
    preview::{Export, GifSettings, Preview},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Quit,
    Gallery,
}

pub enum Dialog {
    Leave(Leave),
    Export { path: String, settings: GifSettings },
}

impl Dialog {
    pub fn export(project: &Project, preview: &Preview) -> Self {
        let path = project.document(DocumentId::MAIN).path().with_extension("gif");
        // A one-shot has a timeline that fits it, and anything else has a long one.
        let duration = if preview.clock.length < 10.0 { preview.clock.length } else { 3.0 };
        let shoot = Shoot::new([640, 400]);
        Self::Export {
            path: path.display().to_string(),
            settings: GifSettings { path, shoot, duration, fps: 25 },
        }
    }
}

impl Editor {
    pub(super) fn dialogs(&mut self, ui: &Ui) -> Option<Leave> {
        let mut dialog = self.dialog.take()?;
        let mut leaves = None;
        let modal = Modal::new(Id::new("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(440.0);
            match &mut dialog {
                Dialog::Leave(leave) => leaves = self.ask_to_leave(ui).then_some(*leave),
                Dialog::Export { path, settings } => self.ask_to_export(ui, path, settings),
            }
        });
        self.dialog = (!modal.should_close()).then_some(dialog);
        leaves
    }

    fn ask_to_leave(&mut self, ui: &mut Ui) -> bool {
        let unsaved = self.project.documents().filter(|(_, document)| document.is_unsaved());
        let names: Vec<String> = unsaved.map(|(_, document)| document.name()).collect();
        ui.heading(if names.is_empty() { "Close this file?" } else { "Save your changes?" });
        if !names.is_empty() {
            ui.label(format!("Not saved: {}", names.join(", ")));
        }
        if self.export.is_some() {
            ui.colored_label(WARNING, "A GIF is still being exported, and closing cancels it.");
        }
        if let Some(Err(reason)) = &self.notice {
            ui.colored_label(ERROR, reason);
        }
        ui.add_space(8.0);
        let answer = ui.horizontal(|ui| {
            let saves = !names.is_empty() && ui.button("Save and close").clicked();
            let discards = ui.button(if names.is_empty() { "Close" } else { "Discard" }).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            discards || saves && self.save()
        });
        answer.inner
    }

    fn ask_to_export(&mut self, ui: &mut Ui, path: &mut String, settings: &mut GifSettings) {
        ui.heading("Export a GIF");
        Grid::new("gif").num_columns(2).show(ui, |ui| {
            let label = ui.label("File");
            ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY)).labelled_by(label.id);
            ui.end_row();
            ui.label("Size");
            ui.horizontal(|ui| {
                settings
                    .shoot
                    .size
                    .iter_mut()
                    .for_each(|side| _ = ui.add(DragValue::new(side).range(16..=4096).suffix(" px")))
            });
            ui.end_row();
            ui.label("Length");
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut settings.duration).range(0.1..=30.0).speed(0.05).suffix(" s"));
                ui.add(DragValue::new(&mut settings.fps).range(1..=50).suffix(" fps"));
                ui.checkbox(&mut settings.shoot.grid, "With a grid");
            });
            ui.end_row();
        });
        // A bare name goes beside the effect.
        let beside =
            self.project.document(DocumentId::MAIN).path().parent().map(PathBuf::from).unwrap_or_default();
        settings.path = beside.join(path.trim());
        let is_gif = settings.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif"));
        let is_there = settings.path.exists();
        if !is_gif {
            ui.colored_label(ERROR, "End the name in .gif");
        } else if is_there {
            ui.colored_label(WARNING, "That file is there already.");
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(is_gif, Button::new(if is_there { "Replace" } else { "Export" })).clicked() {
                let start = |show| {
                    Export::start(show, self.preview.mixer.clone(), settings.clone(), self.wake.clone())
                };
                self.export = self.preview.show().cloned().map(start);
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }
}
