//! The list of errors and warnings under the source.

use eframe::egui::{Color32, Label, RichText, ScrollArea, Sense, Ui};
use ppart::{Diagnostic, Severity};
use ppart_syntax::Span;

use super::theme::{DIM, ERROR, WARNING};
use crate::{
    editing::{DocumentId, Gesture, Project},
    preview::Preview,
};

const MAX_SHOWN: usize = 100;

pub struct Problem {
    /// There is none for a file that could not be opened.
    pub document: Option<DocumentId>,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub fn all(project: &Project, preview: &Preview) -> Vec<Self> {
        let files = preview
            .report()
            .into_iter()
            .flat_map(|(report, _)| report.split())
            .filter(|file| !file.is_empty());
        let problems = files.flat_map(|file| {
            let document = project.find(file.path());
            file.diagnostics()
                .iter()
                .map(|diagnostic| Self { document, diagnostic: diagnostic.clone() })
                .collect::<Vec<_>>()
        });
        problems.take(MAX_SHOWN).collect()
    }

    pub fn color(&self) -> Color32 {
        if self.diagnostic.severity == Severity::Error { ERROR } else { WARNING }
    }

    /// Its first character. The text may have moved on since it was checked.
    fn place_in(&self, text: &str) -> Span {
        let line: usize = text.split_inclusive('\n').take(self.diagnostic.line - 1).map(str::len).sum();
        let start =
            line + text[line..].chars().take(self.diagnostic.column - 1).map(char::len_utf8).sum::<usize>();
        (start..text.ceil_char_boundary(start + 1)).into()
    }
}

/// Gives the place of the one that was clicked.
pub fn show(
    ui: &mut Ui,
    problems: &[Problem],
    project: &mut Project,
    preview: &Preview,
) -> Option<(DocumentId, Span)> {
    ui.add_space(4.0);
    preview.failure().inspect(|failure| _ = ui.colored_label(ERROR, *failure));
    if problems.is_empty() && preview.failure().is_none() {
        ui.colored_label(DIM, if preview.report().is_some() { "No problems" } else { "Compiling…" });
    }
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for problem @ Problem { document, diagnostic } in problems {
            let file = document.map_or(diagnostic.file.clone(), |id| project.document(id).name());
            let headline = RichText::new(format!("{file}:{}: {}", diagnostic.line, diagnostic.message))
                .color(problem.color());
            if ui.add(Label::new(headline).sense(Sense::click())).on_hover_text(diagnostic.code).clicked() {
                clicked = document.map(|id| (id, problem.place_in(project.document(id).text())));
            }
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(DIM, &diagnostic.help);
                // A fix's spans are only good for the very text that was checked.
                let is_current = preview.report().is_some_and(|(_, revision)| revision == project.revision());
                if let Some((id, fix)) = document.zip(diagnostic.fix())
                    && ui.button(&fix.title).clicked()
                    && is_current
                {
                    project.edit(id, fix.edits.clone(), Gesture::Single);
                }
            });
        }
    });
    clicked
}
