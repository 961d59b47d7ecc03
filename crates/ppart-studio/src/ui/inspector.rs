//! The params, the list of emitters, and the keys of the one that is chosen.

use std::mem;

use eframe::egui::{
    Align, Button, CollapsingHeader, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo,
    WidgetType, vec2,
};
use ppart_syntax::{Edit, Role, Span};

use super::{
    controls,
    theme::{ACCENT, DIM, TEXT, WARNING, plain},
};
use crate::{
    editing::{DocumentId, Gesture, Project},
    outline::{EmitterOutline, Kind, Outline, ProfileOutline, Row, Section, Starter},
    preview::{EmitterStatus, Mixer, Preview},
};

const NAME_WIDTH: f32 = 92.0;

#[derive(Default)]
pub struct Inspector {
    /// The chosen emitter, by its name, and by its place for while that is being retyped.
    chosen: (String, usize),
}

/// What the rows ask for in one frame. It is done afterwards, since an edit moves the spans of the rest.
struct Sheet<'a> {
    project: &'a Project,
    edits: Vec<(DocumentId, Edit)>,
    reveal: Option<(DocumentId, Span)>,
}

impl Inspector {
    /// Gives the place in the source that the user is working on.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &mut Project,
        preview: &mut Preview,
        gesture: Gesture,
    ) -> Option<(DocumentId, Span)> {
        let outline = project.outline(DocumentId::MAIN);
        let mut sheet = Sheet { project, edits: Vec::new(), reveal: None };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(4.0);
            if outline.top.kind == Kind::ProfileFile {
                preview
                    .status()
                    .iter()
                    .flat_map(|status| &status.emitters)
                    .for_each(|status| cpu_reason(ui, status));
                let starters = || outline.top.profile_starters(preview.camera.is_flat);
                sheet.section(ui, "Profile", DocumentId::MAIN, &outline.top, &[], Some(&starters));
                return;
            }
            if !outline.top.rows.is_empty() {
                sheet.section(ui, "Effect", DocumentId::MAIN, &outline.top, &[], None);
            }
            if let Some(emitter) = self.emitters(ui, &outline, preview, &mut sheet) {
                ui.push_id(&emitter.name, |ui| sheet.emitter(ui, &outline, emitter));
            }
        });

        let Sheet { mut edits, reveal, .. } = sheet;
        edits.retain(|(document, _)| project.is_outlined(*document));
        let mut changed = None;
        while let Some(&(document, _)) = edits.first() {
            let own: Vec<Edit> =
                edits.extract_if(.., |(other, _)| *other == document).map(|(_, edit)| edit).collect();
            changed = own
                .iter()
                .min_by_key(|edit| edit.span)
                .map(|edit| (document, (edit.span.start..edit.span.start + edit.text.len()).into()));
            project.edit(document, own, gesture);
        }
        changed.or(reveal)
    }

    fn emitters<'o>(
        &mut self,
        ui: &mut Ui,
        outline: &'o Outline,
        preview: &mut Preview,
        sheet: &mut Sheet<'_>,
    ) -> Option<&'o EmitterOutline> {
        let named = |emitter: &EmitterOutline| emitter.name == self.chosen.0;
        let mut chosen = if outline.emitters.get(self.chosen.1).is_some_and(named) {
            self.chosen.1
        } else {
            outline.emitters.iter().position(named).unwrap_or(self.chosen.1)
        };
        chosen = chosen.min(outline.emitters.len().saturating_sub(1));
        let mut mixer = mem::take(&mut preview.mixer);
        heading("Emitters").show_unindented(ui, |ui| {
            if outline.emitters.is_empty() {
                ui.colored_label(DIM, "This file has no emitter block.");
            }
            let list =
                ScrollArea::vertical().id_salt("emitters").max_height(220.0).min_scrolled_height(220.0);
            list.show_rows(ui, ui.spacing().interact_size.y, outline.emitters.len(), |ui, rows| {
                for index in rows {
                    let emitter = &outline.emitters[index];
                    let status = preview
                        .status()
                        .and_then(|status| status.emitters.iter().find(|status| status.name == emitter.name));
                    if emitter_row(ui, &emitter.name, index == chosen, status, &mut mixer) {
                        (chosen, sheet.reveal) = (index, Some((DocumentId::MAIN, emitter.span)));
                    }
                    status.inspect(|status| cpu_reason(ui, status));
                }
            });
        });
        preview.mixer = mixer;
        outline.emitters.get(chosen).inspect(|emitter| self.chosen = (emitter.name.clone(), chosen))
    }
}

fn heading(title: &str) -> CollapsingHeader {
    CollapsingHeader::new(RichText::new(title).size(14.0).color(ACCENT)).default_open(true)
}

/// Lays out a row, or only leaves room for it while it is scrolled out of sight.
fn if_in_view(ui: &mut Ui, row: impl FnOnce(&mut Ui)) {
    let id = ui.id().with("height");
    let known = ui.data(|data| data.get_temp::<f32>(id));
    match known.filter(|&height| !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(1.0, height))))
    {
        Some(height) => _ = ui.allocate_space(vec2(1.0, height)),
        None => {
            let height = ui.horizontal_top(row).response.rect.height();
            ui.data_mut(|data| data.insert_temp(id, height));
        }
    }
}

fn cpu_reason(ui: &mut Ui, status: &EmitterStatus) {
    if let Some(reason) = &status.cpu_reason {
        ui.label(RichText::new(format!("On the CPU: {}", plain(reason))).size(11.0).color(WARNING));
    }
}

/// Says whether it was chosen.
fn emitter_row(
    ui: &mut Ui,
    name: &str,
    is_chosen: bool,
    status: Option<&EmitterStatus>,
    mixer: &mut Mixer,
) -> bool {
    let color = if mixer.shows(name) { TEXT } else { DIM };
    let row = ui.horizontal(|ui| {
        for (letter, verb, names) in [("S", "Solo", &mut mixer.soloed), ("M", "Mute", &mut mixer.muted)] {
            let toggle = ui.add(Button::new(letter).selected(names.contains(name)).min_size(vec2(24.0, 0.0)));
            toggle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {name}")));
            if toggle.on_hover_text(verb).clicked() && !names.remove(name) {
                names.insert(name.into());
            }
        }
        let count = status.map(|status| format!("{} · {}", status.live, status.runs_on)).unwrap_or_default();
        let button = Button::selectable(is_chosen, RichText::new(name).color(color))
            .right_text(RichText::new(count).monospace().color(color));
        let choice = ui.add(button.truncate().min_size(vec2(ui.available_width(), 0.0)));
        choice.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
        choice.clicked()
    });
    row.inner
}

impl Sheet<'_> {
    fn emitter(&mut self, ui: &mut Ui, outline: &Outline, emitter: &EmitterOutline) {
        let main = DocumentId::MAIN;
        self.section(ui, "Emitter", main, &emitter.keys, &[], Some(&|| emitter.starters(outline)));
        if let Some(placement) = &emitter.placement {
            self.section(ui, "Placement", main, placement, &[], None);
        }
        let project = self.project;
        let mut profile = |title: &str, document, section: &Section| {
            self.section(
                ui,
                title,
                document,
                section,
                &emitter.sets,
                Some(&|| section.profile_starters(emitter.is_flat)),
            );
        };
        match &emitter.profile {
            Some(ProfileOutline::Inline(section)) => profile("Profile", main, section),
            Some(ProfileOutline::File(written)) => {
                if let Some(id) = project.linked(written) {
                    profile(
                        &format!("Profile in {}", project.document(id).name()),
                        id,
                        &project.outline(id).top,
                    );
                }
            }
            None => {}
        }
    }

    /// `overridden` has the params that are set from outside.
    fn section(
        &mut self,
        ui: &mut Ui,
        title: &str,
        document: DocumentId,
        section: &Section,
        overridden: &[String],
        starters: Option<&dyn Fn() -> Vec<Starter>>,
    ) {
        let is_current = self.project.is_outlined(document);
        heading(title).show_unindented(ui, |ui| {
            // While a large file is being parsed, a drag goes on but nothing new starts.
            if !is_current && ui.dragged_id().is_none() {
                ui.disable();
            }
            for (index, row) in section.rows.iter().enumerate() {
                let is_overridden = row.role == Role::Param && overridden.contains(&row.name);
                ui.push_id((index, &row.name), |ui| {
                    if_in_view(ui, |ui| self.row(ui, document, row, is_overridden))
                });
            }
            if section.left_out > 0 {
                ui.colored_label(
                    DIM,
                    format!("{} more lines can be edited in the source.", section.left_out),
                );
            }
            let Some(starters) = starters else { return };
            let noun = if section.kind == Kind::Emitter { "an emitter" } else { "a profile" };
            ui.menu_button(format!("+ Add {noun} key"), |ui| {
                ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                    ui.set_min_width(170.0);
                    for Starter { name, help, entry } in starters() {
                        let button =
                            ui.add_enabled(entry.is_ok(), Button::new(name)).on_hover_text(plain(&help));
                        match entry {
                            Ok(entry) if button.clicked() => self
                                .edits
                                .push((document, section.add(&self.project.outline(document).text, &entry))),
                            Ok(_) => {}
                            Err(reason) => _ = button.on_disabled_hover_text(plain(&reason)),
                        }
                    }
                });
            });
        });
        ui.separator();
    }

    fn row(&mut self, ui: &mut Ui, document: DocumentId, row: &Row, is_overridden: bool) {
        let outline = self.project.outline(document);
        let text = outline.text.as_str();
        let name = RichText::new(&row.name).color(if row.role == Role::Key {
            TEXT
        } else {
            super::highlight::DECLARED
        });
        let label =
            ui.allocate_ui_with_layout(vec2(NAME_WIDTH, 20.0), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_width(NAME_WIDTH);
                ui.add(Label::new(name).truncate().sense(Sense::click()))
            });
        let label = label.inner.on_hover_ui(|ui| {
            ui.label(match (row.key, row.role) {
                (Some(key), _) => plain(&key.explanation()),
                (_, Role::Param) => "A param, which a game or an effect can set. This is its default.".into(),
                (_, Role::Import) => "Brings in the lets of another file.".into(),
                (_, Role::Let) => "A let, which names a value for the lines below it.".into(),
                (_, Role::Key) => row.name.clone(),
            });
        });
        if label.clicked() {
            self.reveal = Some((document, row.span));
        }
        if row.role == Role::Key {
            label.context_menu(|ui| {
                if ui.button("Remove this key").clicked() {
                    self.edits.extend(row.remove(text).map(|edit| (document, edit)));
                }
            });
        }
        ui.vertical(|ui| {
            if is_overridden {
                // It can still be edited, but doing so would change nothing here.
                ui.multiply_opacity(0.45);
            }
            let note = is_overridden.then_some("set by the emitter");
            self.edits.extend(controls::value(ui, row, text, note).into_iter().map(|edit| (document, edit)));
        });
    }
}
