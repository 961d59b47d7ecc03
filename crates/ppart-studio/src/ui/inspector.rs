//! The params, the list of emitters, and the keys of the one that is chosen.

use eframe::egui::{Align, CollapsingHeader, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use ppart_syntax::{Edit, Role};

use super::{
    adding, controls,
    emitters::{EmitterList, cpu_reason},
    fields,
    request::Requests,
    theme::{ACCENT, DIM, TEXT, plain},
};
use crate::{
    editing::{DocumentId, Language, Project},
    outline::{EmitterOutline, Kind, Outline, ProfileOutline, Row, Section, Starter},
    preview::Preview,
};

const NAME_WIDTH: f32 = 92.0;

#[derive(Default)]
pub struct Inspector {
    /// The chosen emitter, by its name, and by its place for while that is being retyped.
    chosen: (String, usize),
}

struct Sheet<'a> {
    project: &'a Project,
    requests: &'a mut Requests,
    /// The emitter whose rows these are.
    emitter: Option<&'a EmitterOutline>,
}

impl Inspector {
    /// Its place among the emitters.
    pub fn chosen(&self) -> usize {
        self.chosen.1
    }

    pub fn choose(&mut self, name: String) {
        self.chosen.0 = name;
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project, preview: &mut Preview, requests: &mut Requests) {
        let (outline, is_flat) = (project.outline(DocumentId::MAIN), preview.camera.is_flat);
        let mut sheet = Sheet { project, requests, emitter: None };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(4.0);
            if outline.top.kind == Kind::ProfileFile {
                preview
                    .status()
                    .iter()
                    .flat_map(|status| &status.emitters)
                    .for_each(|status| cpu_reason(ui, status));
                return sheet.profile(ui, "Profile", DocumentId::MAIN, &outline.top, is_flat);
            }
            let starters = || outline.effect_starters(is_flat);
            sheet.section(
                ui,
                "Effect",
                DocumentId::MAIN,
                &outline.top,
                (!outline.is_scene).then_some(&starters),
            );
            sheet.emitter = self.find_chosen(&outline);
            heading("Emitters").show_unindented(ui, |ui| {
                EmitterList { project, outline: &outline, requests: sheet.requests }.show(
                    ui,
                    self.chosen.1,
                    preview,
                );
            });
            ui.separator();
            if let Some(emitter) = sheet.emitter {
                ui.push_id(&emitter.name, |ui| sheet.emitter(ui, &outline, emitter));
            }
        });
    }

    fn find_chosen<'o>(&mut self, outline: &'o Outline) -> Option<&'o EmitterOutline> {
        let named = |emitter: &EmitterOutline| emitter.name == self.chosen.0;
        let chosen = if outline.emitters.get(self.chosen.1).is_some_and(named) {
            self.chosen.1
        } else {
            outline
                .emitters
                .iter()
                .position(named)
                .unwrap_or(self.chosen.1)
                .min(outline.emitters.len().saturating_sub(1))
        };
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

impl Sheet<'_> {
    fn emitter(&mut self, ui: &mut Ui, outline: &Outline, emitter: &EmitterOutline) {
        let (main, project) = (DocumentId::MAIN, self.project);
        self.section(ui, "Emitter", main, &emitter.keys, Some(&|| outline.emitter_starters(emitter)));
        if let Some(placement) = &emitter.placement {
            self.section(ui, "Placement", main, placement, None);
        }
        match &emitter.profile {
            Some(ProfileOutline::Inline(section)) => {
                self.profile(ui, "Profile", main, section, emitter.is_flat)
            }
            Some(ProfileOutline::File(written)) => {
                if let Some(id) = project.linked(written) {
                    self.profile(
                        ui,
                        &format!("Profile in {}", project.document(id).name()),
                        id,
                        &project.outline(id).top,
                        emitter.is_flat,
                    );
                }
            }
            None => {}
        }
    }

    fn profile(&mut self, ui: &mut Ui, title: &str, document: DocumentId, section: &Section, is_flat: bool) {
        let outline = self.project.outline(document);
        self.section(ui, title, document, section, Some(&|| outline.profile_starters(section, is_flat)));
    }

    fn section(
        &mut self,
        ui: &mut Ui,
        title: &str,
        document: DocumentId,
        section: &Section,
        starters: Option<&dyn Fn() -> Vec<Starter>>,
    ) {
        let is_current = self.project.is_outlined(document);
        heading(title).show_unindented(ui, |ui| {
            // While a large file is being parsed, a drag goes on but nothing new starts.
            if !is_current && ui.dragged_id().is_none() {
                ui.disable();
            }
            for (index, row) in section.rows.iter().enumerate() {
                ui.push_id((index, &row.name), |ui| {
                    if_in_view(ui, |ui| self.row(ui, document, section, row))
                });
            }
            if section.left_out > 0 {
                ui.colored_label(
                    DIM,
                    format!("{} more lines can be edited in the source.", section.left_out),
                );
            }
            let label = match section.kind {
                Kind::Effect => "+ Add a param or an import",
                Kind::Emitter | Kind::Nested => "+ Add an emitter key",
                _ => "+ Add a profile key",
            };
            if let Some(starters) = starters {
                adding::menu(ui, label, (self.project, document), starters, self.requests);
            }
        });
        ui.separator();
    }

    fn row(&mut self, ui: &mut Ui, document: DocumentId, section: &Section, row: &Row) {
        let outline = self.project.outline(document);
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
            ui.colored_label(DIM, "Right-click to change its form, write a formula or remove it.");
        });
        if label.clicked() {
            self.requests.reveal = Some((document, row.span));
        }
        fields::context_menu(&label, |ui| self.actions(ui, document, section, row));
        let is_overridden =
            row.role == Role::Param && self.emitter.is_some_and(|emitter| emitter.sets.contains(&row.name));
        ui.vertical(|ui| {
            if is_overridden {
                // It can still be edited, but doing so would change nothing here.
                ui.multiply_opacity(0.45);
            }
            self.requests.change(
                document,
                controls::value(ui, row, &outline.text, is_overridden.then_some("set by the emitter")),
            );
        });
    }

    /// The menu of a row's name.
    fn actions(&mut self, ui: &mut Ui, document: DocumentId, section: &Section, row: &Row) {
        let (outline, project) = (self.project.outline(document), self.project);
        let field = |ui: &mut Ui, label: &str, now: &str| {
            ui.colored_label(DIM, label);
            fields::draft(ui, ui.id().with(label), label, now, 320.0)
                .filter(|typed| !typed.trim().is_empty())
                .inspect(|_| ui.close())
        };
        if row.role.declares()
            && let Some(name) = field(ui, "Name", row.name.split('(').next().unwrap_or_default())
        {
            self.requests.attempt(document, Language::of(project, document).rename(row.span.start, &name));
        }
        let written = (row.value.start..row.span.end).into();
        if let Some(formula) = field(ui, "Formula", &outline.on_one_line(written)) {
            self.requests.change(document, Edit::replace(written, formula.trim()));
        }
        let owner = self.emitter.filter(|_| document == DocumentId::MAIN).map(|emitter| &*emitter.name);
        for (form, change) in outline.conversions(section, row, owner) {
            if ui.button(form.label()).clicked() {
                self.requests.change(document, change);
                ui.close();
            }
        }
        if ui.button(if row.role == Role::Key { "Remove this key" } else { "Remove this line" }).clicked() {
            let edits = vec![row.deletion(&outline.text)];
            match (row.role != Role::Key)
                .then(|| Language::of(project, document).objection(&edits, false))
                .flatten()
            {
                Some(_) => {
                    self.requests.refusal =
                        Some(format!("{} was not removed, since other lines need it.", row.name))
                }
                None => self.requests.change(document, edits),
            }
            ui.close();
        }
    }
}
