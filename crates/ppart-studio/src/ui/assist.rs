//! Completion and hover in the source.

use eframe::egui::{Area, Button, Frame, Id, Key, Modifiers, Order, Pos2, RichText, Ui};
use ppart_ide::Completions;
use ppart_syntax::Edit;

use super::theme::{DIM, plain};
use crate::editing::Language;

const MAX_SHOWN: usize = 9;

/// The list of what can be typed at the cursor.
#[derive(Default)]
pub struct Completer {
    open: Option<Completions>,
    chosen: usize,
    /// Enter takes an item only once the user has moved in the list or begun a word.
    is_engaged: bool,
    /// The document's text when it opened, which the items' span is in.
    text: String,
}

impl Completer {
    pub fn open(&mut self, language: &Language, cursor: usize) {
        (self.open, self.text) = (language.complete(cursor), language.text().into());
        (self.chosen, self.is_engaged) =
            (0, self.open.as_ref().is_some_and(|open| open.replaced.start < cursor));
    }

    pub fn close(&mut self) {
        self.open = None;
    }

    /// Where the cursor was when it opened, while it is open.
    pub fn cursor(&self) -> Option<usize> {
        self.open.as_ref().map(|open| open.replaced.end)
    }

    fn take(&mut self, index: usize) -> Option<Edit> {
        let open = self.open.take()?;
        Some(Edit::replace(open.replaced, &open.items.get(index)?.text))
    }

    /// Takes its keys before the text field can. Gives the edit of an item that has been chosen.
    pub fn keys(&mut self, ui: &Ui, text: &str) -> Option<Edit> {
        self.open.take_if(|_| self.text != text);
        let open = self.open.as_ref()?;
        let (count, is_whole) = (
            open.items.len(),
            text.get(open.replaced.start..open.replaced.end) == Some(&open.items[self.chosen].text),
        );
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)] {
            if pressed(key) {
                (self.chosen, self.is_engaged) = ((self.chosen + step) % count, true);
            }
        }
        if pressed(Key::Escape) {
            self.close();
        }
        (pressed(Key::Tab) || self.is_engaged && !is_whole && pressed(Key::Enter))
            .then(|| self.take(self.chosen))?
    }

    /// Gives the edit of an item that has been clicked.
    pub fn show(&mut self, ui: &Ui, at: Pos2) -> Option<Edit> {
        let items = &self.open.as_ref()?.items;
        let (first, mut clicked) = ((self.chosen + 1).saturating_sub(MAX_SHOWN), None);
        Area::new(Id::new("completions")).order(Order::Foreground).fixed_pos(at).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(280.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, item) in items.iter().enumerate().skip(first).take(MAX_SHOWN) {
                    if ui
                        .add(Button::selectable(index == self.chosen, RichText::new(&item.label).monospace()))
                        .clicked()
                    {
                        clicked = Some(index);
                    }
                }
                let chosen = &items[self.chosen];
                chosen
                    .detail
                    .iter()
                    .chain(&chosen.documentation)
                    .for_each(|words| _ = ui.label(RichText::new(plain(words)).size(11.0).color(DIM)));
            })
        });
        self.take(clicked?)
    }
}

/// Lays out a hover's Markdown, whose fences are around code.
pub fn hover_text(ui: &mut Ui, markdown: &str) {
    for (index, part) in markdown.split("```").enumerate().filter(|(_, part)| !part.trim().is_empty()) {
        let words = RichText::new(plain(part.trim_start_matches("ppart\n").trim()));
        ui.label(if index % 2 == 1 { words.monospace() } else { words });
    }
}
