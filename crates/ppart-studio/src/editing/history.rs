//! One undo history for every open file, whatever made the change.

use ppart_syntax::{Edit, Span};

use super::{DocumentId, stored::difference};

/// What made a change. Changes in a row by the same one are a single step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Always a step of its own.
    Single,
    Drag(u64),
    Typing(u64),
}

/// An edit that takes a document back, or forth again.
pub(super) struct Step {
    pub document: DocumentId,
    pub edit: Edit,
}

#[derive(Default)]
pub(super) struct History {
    pub undo: Vec<Step>,
    pub redo: Vec<Step>,
    /// What made the last step, while it may still grow.
    open: Option<(DocumentId, Gesture)>,
}

/// Makes an edit, and gives the one that takes it back.
pub(super) fn apply(text: &mut String, Edit { span, text: new }: &Edit) -> Edit {
    let inverse =
        Edit::replace(Span { start: span.start, end: span.start + new.len() }, &text.as_str()[*span]);
    text.replace_range(span.start..span.end, new);
    inverse
}

/// A text after edits whose spans are all in it. Of two that overlap, only one is made.
pub(super) fn apply_all(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| _ = apply(&mut text, edit));
    text
}

impl History {
    pub fn record(&mut self, document: DocumentId, mut before: String, after: &str, gesture: Gesture) {
        let goes_on = gesture != Gesture::Single && self.open == Some((document, gesture));
        if let Some(step) = self.undo.pop_if(|_| goes_on) {
            apply(&mut before, &step.edit);
        }
        // A drag that comes back to where it began leaves no step.
        self.open = (before != after).then_some((document, gesture));
        self.undo.extend(self.open.map(|_| Step { document, edit: difference(after, &before) }));
        self.redo.clear();
    }

    pub fn end_step(&mut self) {
        self.open = None;
    }
}
