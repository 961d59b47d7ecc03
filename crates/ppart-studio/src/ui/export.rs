//! The dialog that says what to export.

use eframe::egui::{Button, DragValue, Grid, Ui};
use ppart_raster::{Background, Shoot};

use super::{
    fields::Destination,
    theme::{DIM, WARNING},
};
use crate::{
    editing::{DocumentId, Project},
    preview::{ExportSettings, Preview, Product},
};

pub struct ExportForm {
    destination: Destination,
    is_sheet: bool,
    /// Of a GIF, and of a sheet's cell.
    sizes: [[u16; 2]; 2],
    duration: f64,
    /// Whether it lasts just as long as a one-shot does.
    is_whole: bool,
    is_one_shot: bool,
    fps: u32,
    grid: [u16; 2],
    loops: bool,
    /// Whether to frame all the particles, and not just what the viewport shows.
    fits: bool,
}

impl ExportForm {
    pub fn new(project: &Project, preview: &Preview) -> Self {
        // A one-shot has a timeline that fits it, and anything else has a long one.
        let is_one_shot = preview.clock.length < 10.0;
        let view = preview.camera.size;
        Self {
            destination: Destination::new(&project.document(DocumentId::MAIN).path().with_extension("")),
            is_sheet: false,
            sizes: [
                (view * 480.0 / view.max_element()).round().to_array().map(|side| (side as u16).max(16)),
                [256; 2],
            ],
            duration: if is_one_shot { preview.clock.length } else { 3.0 },
            is_whole: is_one_shot,
            is_one_shot,
            fps: 25,
            grid: [4, 4],
            loops: !is_one_shot,
            fits: false,
        }
    }

    fn settings(&self, preview: &Preview) -> ExportSettings {
        let size = self.sizes[usize::from(self.is_sheet)];
        let (extension, product, background) = match self.is_sheet {
            true => ("png", Product::Sheet(self.grid), Background::Transparent),
            false => ("gif", Product::Gif { fps: self.fps }, Background::Color(preview.scenery.background)),
        };
        let shoot = Shoot {
            background: Some(background),
            angle: preview.camera.angle(),
            aim: (!self.fits).then(|| preview.camera.aim(size[1], preview.position)),
            bloom: preview.scenery.has_bloom,
            loops: self.loops,
            ..Shoot::new(size)
        };
        ExportSettings {
            path: self.destination.path(extension),
            shoot,
            duration: (!self.is_whole).then_some(self.duration),
            product,
        }
    }

    /// Gives what to export, once the user has asked for it.
    pub fn show(&mut self, ui: &mut Ui, preview: &Preview) -> Option<ExportSettings> {
        ui.heading("Export");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_sheet, false, "A GIF");
            ui.selectable_value(&mut self.is_sheet, true, "A transparent sprite sheet");
        });
        self.destination.show(ui, "File", if self.is_sheet { "png" } else { "gif" });
        Grid::new("export").num_columns(2).show(ui, |ui| {
            ui.label(if self.is_sheet { "Each frame" } else { "Size" });
            ui.horizontal(|ui| {
                self.sizes[usize::from(self.is_sheet)]
                    .iter_mut()
                    .for_each(|side| _ = ui.add(DragValue::new(side).range(16..=4096).suffix(" px")))
            });
            ui.end_row();
            ui.label("Length");
            ui.horizontal(|ui| {
                if self.is_one_shot {
                    ui.checkbox(&mut self.is_whole, "All of it");
                }
                ui.add_enabled(
                    !self.is_whole,
                    DragValue::new(&mut self.duration).range(0.1..=30.0).speed(0.05).suffix(" s"),
                );
                if self.is_sheet {
                    let sides = self.grid.iter_mut().zip([" columns", " rows"]);
                    sides.for_each(|(count, unit)| {
                        _ = ui.add(DragValue::new(count).range(1..=32).suffix(unit))
                    });
                } else {
                    ui.add(DragValue::new(&mut self.fps).range(1..=50).suffix(" fps"));
                }
            });
            ui.end_row();
        });
        ui.checkbox(&mut self.fits, "Zoom to hold every particle");
        ui.checkbox(&mut self.loops, "Fade the end into the start");
        let settings = self.settings(preview);
        let names: Vec<_> = settings
            .paths()
            .iter()
            .map(|path| path.file_name().unwrap_or_default().display().to_string())
            .collect();
        let is_there = settings.paths().iter().any(|path| path.exists());
        ui.colored_label(
            if is_there { WARNING } else { DIM },
            format!("This {} {}.", if is_there { "replaces" } else { "writes" }, names.join(" and ")),
        );
        ui.add_space(8.0);
        let buttons = ui.horizontal(|ui| {
            let exports = ui
                .add_enabled(
                    self.destination.has_name(),
                    Button::new(if is_there { "Replace" } else { "Export" }),
                )
                .clicked();
            if ui.button("Cancel").clicked() || exports {
                ui.close();
            }
            exports
        });
        buttons.inner.then_some(settings)
    }
}
