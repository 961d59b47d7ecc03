//! The list of emitters, and what can be done to each.

use eframe::egui::{Button, Response, RichText, ScrollArea, Ui, WidgetInfo, WidgetType, vec2};
use ppart_compiler::language::EmitterKey;

use super::{
    fields,
    request::Requests,
    theme::{DIM, TEXT, WARNING, plain},
};
use crate::{
    editing::{DocumentId, Language, Project},
    outline::{Change, EmitterOutline, Outline, TEMPLATES},
    preview::{EmitterStatus, Mixer, Preview},
};

const CAUSES: [(EmitterKey, &str); 4] = [
    (EmitterKey::OnBirth, "at each birth"),
    (EmitterKey::OnDeath, "at each death"),
    (EmitterKey::OnCollide, "at each collision"),
    (EmitterKey::WhileAlive, "all through each life"),
];

pub struct EmitterList<'a> {
    pub project: &'a Project,
    pub outline: &'a Outline,
    pub requests: &'a mut Requests,
}

impl EmitterList<'_> {
    pub fn show(&mut self, ui: &mut Ui, chosen: usize, preview: &mut Preview) {
        let (outline, mut mixer) = (self.outline, std::mem::take(&mut preview.mixer));
        let list = ScrollArea::vertical().id_salt("emitters").max_height(220.0).min_scrolled_height(220.0);
        list.show_rows(ui, ui.spacing().interact_size.y, outline.emitters.len(), |ui, rows| {
            for index in rows {
                let emitter = &outline.emitters[index];
                let playing = preview.status().into_iter().flat_map(|status| &status.emitters);
                let statuses: Vec<_> = playing.filter(|status| emitter.plays(&status.name)).collect();
                let (row, more) = ui
                    .push_id(&emitter.name, |ui| {
                        row(ui, &emitter.name, index == chosen, &statuses, &mut mixer)
                    })
                    .inner;
                if row.clicked() {
                    (self.requests.choice, self.requests.reveal) =
                        (Some(emitter.name.clone()), Some((DocumentId::MAIN, emitter.span)));
                }
                fields::context_menu(&row, |ui| self.actions(ui, index));
                fields::menu(&more, |ui| self.actions(ui, index));
                statuses.first().inspect(|status| cpu_reason(ui, status));
            }
        });
        preview.mixer = mixer;
        ui.menu_button("+ Add an emitter", |ui| {
            for template in &TEMPLATES {
                if ui.button(template.name).on_hover_text(template.help).clicked() {
                    self.add(Some(outline.add_emitter(template, preview.camera.is_flat)));
                    self.requests.wants_fit = true;
                }
            }
        });
    }

    fn add(&mut self, added: Option<(String, Change)>) {
        if let Some((name, change)) = added {
            self.requests.choice = Some(name);
            self.requests.change(DocumentId::MAIN, change);
        }
    }

    /// A button that is greyed if there is no such change.
    fn offer(&mut self, ui: &mut Ui, label: &str, change: Option<Change>) {
        if ui.add_enabled(change.is_some(), Button::new(label)).clicked() {
            self.requests.change(DocumentId::MAIN, change.unwrap_or_default());
            ui.close();
        }
    }

    fn actions(&mut self, ui: &mut Ui, index: usize) {
        let (outline, emitter) = (self.outline, &self.outline.emitters[index]);
        let typed = ui.horizontal(|ui| {
            ui.colored_label(DIM, "Name");
            fields::draft(ui, ui.id().with("name"), "Emitter name", &emitter.name, 130.0)
        });
        if let Some(name) = typed.inner {
            self.requests.attempt(
                DocumentId::MAIN,
                Language::of(self.project, DocumentId::MAIN).rename(emitter.span.start, &name),
            );
            ui.close();
        }
        if ui.button("Duplicate").clicked() {
            self.add(outline.duplicate(emitter));
            ui.close();
        }
        for (label, other) in [("Move up", index.wrapping_sub(1)), ("Move down", index + 1)] {
            self.offer(ui, label, outline.emitters.get(other).and_then(|other| outline.swap(emitter, other)));
        }
        let parents: Vec<&EmitterOutline> = outline
            .emitters
            .iter()
            .filter(|parent| outline.link(parent, EmitterKey::OnDeath, emitter).is_some())
            .collect();
        ui.add_enabled_ui(!parents.is_empty(), |ui| {
            ui.menu_button("Make it a sub-emitter of", |ui| {
                for parent in parents {
                    ui.menu_button(&parent.name, |ui| {
                        CAUSES.into_iter().for_each(|(cause, label)| {
                            self.offer(ui, label, outline.link(parent, cause, emitter))
                        });
                    });
                }
            })
        });
        self.offer(ui, "Delete", outline.delete(emitter));
    }
}

pub fn cpu_reason(ui: &mut Ui, status: &EmitterStatus) {
    if let Some(reason) = &status.cpu_reason {
        ui.label(RichText::new(format!("On the CPU: {}", plain(reason))).size(11.0).color(WARNING));
    }
}

/// Gives the button that chooses it, and the one for its menu.
fn row(
    ui: &mut Ui,
    name: &str,
    is_chosen: bool,
    statuses: &[&EmitterStatus],
    mixer: &mut Mixer,
) -> (Response, Response) {
    let color = if mixer.shows(name) { TEXT } else { DIM };
    let row = ui.horizontal(|ui| {
        for (letter, verb, names) in [("S", "Solo", &mut mixer.soloed), ("M", "Mute", &mut mixer.muted)] {
            let toggle = ui.add(Button::new(letter).selected(names.contains(name)).min_size(vec2(24.0, 0.0)));
            toggle.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {name}")));
            if toggle.on_hover_text(verb).clicked() && !names.remove(name) {
                names.insert(name.into());
            }
        }
        let live: usize = statuses.iter().map(|status| status.live).sum();
        let count = statuses.first().map(|status| format!("{live} · {}", status.runs_on)).unwrap_or_default();
        let button = Button::selectable(is_chosen, RichText::new(name).color(color))
            .right_text(RichText::new(count).monospace().color(color));
        let choice =
            ui.add_sized(vec2(ui.available_width() - 40.0, ui.spacing().interact_size.y), button.truncate());
        choice.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
        let more = ui.button("…");
        more.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Change {name}")));
        (choice, more)
    });
    row.inner
}
