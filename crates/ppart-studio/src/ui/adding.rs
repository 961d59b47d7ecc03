//! The menu that adds a key to a section.

use eframe::egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui};

use super::{
    fields,
    request::Requests,
    theme::{ACCENT, DIM, WARNING, plain},
};
use crate::{
    editing::{DocumentId, Language, Project},
    outline::Starter,
};

/// What the compiler would have against adding it. A file that has yet to be picked cannot be checked.
fn objection(ui: &Ui, project: &Project, document: DocumentId, starter: &Starter) -> Option<String> {
    let (id, question) = (ui.id().with("objection"), (project.revision(), starter.name));
    let known = ui
        .data(|data| data.get_temp::<((u64, &str), Option<String>)>(id))
        .filter(|(asked, _)| *asked == question);
    let check = || Language::of(project, document).objection(&starter.change.edits, !starter.is_a_name());
    let answer =
        known.map_or_else(|| starter.change.wants.is_none().then(check).flatten(), |(_, answer)| answer);
    ui.data_mut(|data| data.insert_temp(id, (question, answer.clone())));
    answer
}

pub fn menu(
    ui: &mut Ui,
    label: &str,
    (project, document): (&Project, DocumentId),
    starters: &dyn Fn() -> Vec<Starter>,
    requests: &mut Requests,
) {
    let button = ui.button(label);
    fields::menu(&button, |ui| {
        ui.set_width(230.0);
        let kept = ui.data_mut(|data| data.remove_temp::<String>(button.id)).filter(|_| !button.clicked());
        let mut search = kept.unwrap_or_default();
        let field = ui.add(TextEdit::singleline(&mut search).hint_text("Search"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.request_focus();
        let mut starters = starters();
        if !search.trim().is_empty() {
            starters.retain(|starter| starter.rank(&search).is_some());
            starters.sort_by_key(|starter| starter.rank(&search));
        }
        ScrollArea::vertical().auto_shrink([false, true]).min_scrolled_height(340.0).max_height(340.0).show(
            ui,
            |ui| {
                if starters.is_empty() {
                    ui.colored_label(DIM, "No key that it lacks has that in its name or its help.");
                }
                for (index, starter) in starters.iter().enumerate() {
                    if search.is_empty() && (index == 0 || starters[index - 1].group != starter.group) {
                        ui.label(RichText::new(starter.group).size(11.0).color(ACCENT));
                    }
                    let item = ui.add(Button::new(starter.name).selected(index == 0 && !search.is_empty()));
                    let is_chosen = item.clicked() || is_entered && index == 0;
                    let objection = (is_chosen || item.hovered())
                        .then(|| objection(ui, project, document, starter))
                        .flatten();
                    item.on_hover_ui(|ui| {
                        ui.label(plain(&starter.help));
                        objection.iter().for_each(|reason| _ = ui.colored_label(WARNING, plain(reason)));
                    });
                    if is_chosen {
                        match objection {
                            Some(reason) => {
                                requests.refusal =
                                    Some(format!("{} was not added. {}", starter.name, plain(&reason)))
                            }
                            None => requests.change(document, starter.change.clone()),
                        }
                        ui.close();
                    }
                }
            },
        );
        ui.data_mut(|data| data.insert_temp(button.id, search));
    });
}
