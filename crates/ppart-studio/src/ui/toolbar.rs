//! The bar along the top, and the banners under it.

use eframe::egui::{Align, Button, ComboBox, DragValue, Layout, ProgressBar, Ui};
use ppart::{Backend, Dimension};

use super::{
    Editor,
    dialogs::{Dialog, Leave},
    theme::{ERROR, TEXT, WARNING, banner},
};
use crate::{
    editing::{Disk, DocumentId, Project},
    outline::Kind,
    preview::Engine,
};

const ENGINES: [(Engine, &str); 5] = [
    (Engine::Cpu(Backend::Auto), "CPU: auto"),
    (Engine::Cpu(Backend::Vm), "CPU: vm"),
    (Engine::Cpu(Backend::Jit), "CPU: jit"),
    (Engine::Cpu(Backend::Reference), "CPU: reference"),
    (Engine::Gpu, "GPU"),
];

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) -> Option<Leave> {
        ui.add_space(4.0);
        let leave = ui.horizontal(|ui| {
            let leaves = ui
                .button("Gallery")
                .on_hover_text("Close this file, and start from the gallery or open another")
                .clicked();
            ui.separator();
            if ui.button("Save").on_hover_text("Ctrl+S").clicked() {
                self.save();
            }
            if ui.add_enabled(self.project.can_undo(), Button::new("Undo")).on_hover_text("Ctrl+Z").clicked()
            {
                self.step_history(Project::undo);
            }
            if ui
                .add_enabled(self.project.can_redo(), Button::new("Redo"))
                .on_hover_text("Ctrl+Shift+Z")
                .clicked()
            {
                self.step_history(Project::redo);
            }
            ui.separator();
            self.view_options(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.output(ui));
            (leaves && self.may_leave(Leave::Gallery)).then_some(Leave::Gallery)
        });
        self.banners(ui);
        ui.add_space(2.0);
        leave.inner
    }

    fn view_options(&mut self, ui: &mut Ui) {
        ui.toggle_value(&mut self.viewport.shows_grid, "Grid");
        ui.toggle_value(&mut self.viewport.shows_bounds, "Bounds")
            .on_hover_text("Blue is around the particles, and yellow is an emitter's `bounds`");
        self.preview.wants_fit |=
            ui.button("Fit").on_hover_text("Fit the view and the timeline to the effect (F)").clicked();
        if self.project.outline(DocumentId::MAIN).top.kind == Kind::ProfileFile {
            ui.separator();
            let options = &mut self.preview.options;
            ui.selectable_value(&mut options.dimension, Dimension::Two, "2D");
            ui.selectable_value(&mut options.dimension, Dimension::Three, "3D");
            let (label, speed) = (ui.label("Rate"), options.spawn_rate.max(10.0) * 0.01);
            let rate = DragValue::new(&mut options.spawn_rate)
                .range(0.0..=1e7)
                .speed(speed)
                .suffix(" /s")
                .update_while_editing(false);
            ui.add(rate)
                .labelled_by(label.id)
                .on_hover_text("Births a second, for this preview only. A profile has no rate of its own.");
        }
    }

    /// From right to left.
    fn output(&mut self, ui: &mut Ui) {
        if let Some(export) = &self.export {
            let progress = ProgressBar::new(export.progress()).desired_width(140.0).text("Exporting");
            if ui.button("Cancel export").clicked() {
                self.export = None;
            }
            ui.add(progress);
        } else if ui.add_enabled(self.preview.show().is_some(), Button::new("Export GIF…")).clicked() {
            self.dialog = Some(Dialog::export(&self.project, &self.preview));
        }
        ui.separator();
        let engine = &mut self.preview.options.engine;
        let current = ENGINES.iter().find(|(known, _)| known == engine).map_or("", |(_, name)| name);
        let choice = ComboBox::from_id_salt("backend").selected_text(current).show_ui(ui, |ui| {
            ENGINES.into_iter().for_each(|(option, name)| _ = ui.selectable_value(engine, option, name));
        });
        choice.response.labelled_by(ui.label("Backend").id);
    }

    fn banners(&mut self, ui: &mut Ui) {
        let documents = self.project.documents().filter(|(_, document)| *document.disk() != Disk::Same);
        let troubled: Vec<_> =
            documents.map(|(id, document)| (id, document.name(), document.disk().clone())).collect();
        for (id, name, disk) in troubled {
            match disk {
                Disk::Same => {}
                Disk::Missing => {
                    banner(ui, WARNING, &format!("{name} is not on disk. Saving will make it."), |_| {})
                }
                Disk::Unreadable(reason) => {
                    banner(ui, ERROR, &format!("{name} can no longer be read: {reason}"), |_| {})
                }
                Disk::Changed(_) => banner(
                    ui,
                    WARNING,
                    &format!("{name} has changed on disk, and you have unsaved edits."),
                    |ui| {
                        if ui
                            .button("Keep mine")
                            .on_hover_text("The next save replaces what is on disk")
                            .clicked()
                        {
                            self.project.keep_mine(id);
                            self.notice = None;
                        }
                        if ui.button("Load theirs").on_hover_text("Undo brings your edits back").clicked() {
                            self.project.load_theirs(id);
                            self.notice = None;
                        }
                    },
                ),
            }
        }
        if let Some((_, Err(reason))) = &self.watch {
            banner(ui, WARNING, &format!("Changes on disk will not show until you save: {reason}"), |_| {});
        }
        if let Some(notice) = self.notice.clone() {
            let (color, words) = notice.map_or_else(|words| (ERROR, words), |words| (TEXT, words));
            banner(ui, color, &words, |ui| {
                if ui.button("Dismiss").clicked() {
                    self.notice = None;
                }
            });
        }
    }
}
