//! The bar along the top.

use eframe::egui::{Align, Button, ComboBox, DragValue, Layout, ProgressBar, Slider, Ui};
use ppart::{Backend, Dimension};

use super::{
    Editor,
    dialogs::{Dialog, Leave},
    export::ExportForm,
    fields::{self, Destination},
};
use crate::{
    editing::{DocumentId, Project},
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
            let opens = ui.button("Open…").clicked();
            ui.separator();
            if ui.button("Save").on_hover_text("Ctrl+S").clicked() {
                self.save();
            }
            if ui.button("Save as…").clicked() {
                self.notice = None;
                self.dialog =
                    Some(Dialog::SaveAs(Destination::new(self.project.document(DocumentId::MAIN).path())));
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
            leaves
                .then_some(Leave::Gallery)
                .or(opens.then_some(Leave::Open))
                .filter(|&leave| self.may_leave(leave))
        });
        ui.add_space(2.0);
        leave.inner
    }

    fn view_options(&mut self, ui: &mut Ui) {
        ui.toggle_value(&mut self.viewport.shows_grid, "Grid");
        ui.toggle_value(&mut self.viewport.shows_bounds, "Bounds")
            .on_hover_text("Blue is around the particles, and yellow is an emitter's `bounds`");
        ui.toggle_value(&mut self.viewport.shows_guides, "Handles")
            .on_hover_text("The chosen emitter's handles, spawn shape and colliders, and each vector param");
        let mut roams = self.preview.roaming > 0.0;
        if ui
            .toggle_value(&mut roams, "Move")
            .on_hover_text("Move the effect along a path, to see its trail")
            .changed()
        {
            self.preview.set_roaming(roams);
        }
        fields::menu(&ui.button("Scene"), |ui| self.scenery(ui));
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

    fn scenery(&mut self, ui: &mut Ui) {
        let (scenery, is_deep) = (&mut self.preview.scenery, !self.preview.camera.is_flat);
        ui.checkbox(&mut scenery.has_bloom, "Bloom");
        ui.add_enabled_ui(is_deep, |ui| {
            ui.checkbox(&mut scenery.has_floor, "Solid floor");
            ui.add(Slider::new(&mut scenery.brightness, 0.0..=2.0).text("Light"));
            ui.add(Slider::new(&mut scenery.sun[0], -180.0..=180.0).suffix("°").text("Its bearing"));
            ui.add(Slider::new(&mut scenery.sun[1], 0.0..=90.0).suffix("°").text("Its height"));
        });
        ui.label("Background");
        super::controls::rgb_picker(ui, ui.id().with("background"), &mut scenery.background);
    }

    /// From right to left.
    fn output(&mut self, ui: &mut Ui) {
        if let Some(export) = &self.export {
            let progress = ProgressBar::new(export.progress()).desired_width(140.0).text("Exporting");
            if ui.button("Cancel export").clicked() {
                self.export = None;
            }
            ui.add(progress);
        } else if ui.add_enabled(self.preview.show().is_some(), Button::new("Export…")).clicked() {
            self.dialog = Some(Dialog::Export(ExportForm::new(&self.project, &self.preview)));
        }
        ui.separator();
        let engine = &mut self.preview.options.engine;
        let current = ENGINES.iter().find(|(known, _)| known == engine).map_or("", |(_, name)| name);
        let choice = ComboBox::from_id_salt("backend").selected_text(current).show_ui(ui, |ui| {
            ENGINES.into_iter().for_each(|(option, name)| _ = ui.selectable_value(engine, option, name));
        });
        choice.response.labelled_by(ui.label("Backend").id);
    }
}
