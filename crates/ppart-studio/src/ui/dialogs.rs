//! The editor's questions: whether to save before leaving, where to save, what to export and which file to name.

use eframe::egui::{Button, Id, Modal, Ui};

use super::{
    Editor,
    export::ExportForm,
    fields::Destination,
    picker::Picker,
    theme::{ERROR, WARNING},
};
use crate::{editing::DocumentId, preview::Export};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Quit,
    Gallery,
    /// For the gallery, with the system's dialog for opening a file over it.
    Open,
}

pub enum Dialog {
    Leave(Leave),
    SaveAs(Destination),
    Export(ExportForm),
    Pick(Picker),
}

impl Editor {
    pub(super) fn dialogs(&mut self, ui: &Ui) -> Option<Leave> {
        let mut dialog = self.dialog.take()?;
        let mut leaves = None;
        let modal = Modal::new(Id::new("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            match &mut dialog {
                Dialog::Leave(leave) => leaves = self.ask_to_leave(ui).then_some(*leave),
                Dialog::SaveAs(destination) => self.ask_for_name(ui, destination),
                Dialog::Pick(picker) => picker.show(ui, &mut self.project),
                Dialog::Export(form) => {
                    if let Some((settings, show)) = form.show(ui, &self.preview).zip(self.preview.show()) {
                        self.export = Some(Export::start(
                            show.clone(),
                            self.preview.mixer.clone(),
                            settings,
                            self.wake.clone(),
                        ));
                    }
                }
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
            ui.colored_label(WARNING, "An export is still being made, and closing cancels it.");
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

    fn ask_for_name(&mut self, ui: &mut Ui, destination: &mut Destination) {
        let own = self.project.document(DocumentId::MAIN).path().to_owned();
        let extension = own.extension().unwrap_or_default().to_string_lossy();
        ui.heading("Save under another name");
        let is_entered = destination.show(ui, "Save it as", &extension);
        let path = destination.path(&extension);
        let is_there = path != own && path.exists();
        match &self.notice {
            Some(Err(reason)) => ui.colored_label(ERROR, reason),
            _ => ui.colored_label(WARNING, if is_there { "That file is there already." } else { "" }),
        };
        ui.horizontal(|ui| {
            let is_clicked = ui
                .add_enabled(
                    destination.has_name(),
                    Button::new(if is_there { "Replace" } else { "Save it" }),
                )
                .clicked();
            let saves = is_clicked || is_entered && !is_there && destination.has_name();
            if ui.button("Cancel").clicked() || saves && self.save_as(&path) {
                ui.close();
            }
        });
    }
}
