//! Places in the text whose values are to be looked at again, once the graph is whole and their ranges are known.

use ppart_syntax::Span;

use crate::check::{sites::Site, types::Typed};

#[derive(Default)]
pub(crate) struct Notes {
    /// The operations that may not be finite.
    pub sites: Vec<Site>,
    /// The value of every expression, inner ones first. It stays empty unless the notes are for an editor.
    pub expressions: Vec<(Span, Typed)>,
    is_for_editor: bool,
}

impl Notes {
    pub fn for_editor() -> Self {
        Self { is_for_editor: true, ..Self::default() }
    }

    /// Notes an expression's value, if it has one and an editor wants it.
    pub fn add_expression(&mut self, span: Span, value: Option<&Typed>) {
        if let Some(value) = value.filter(|_| self.is_for_editor) {
            self.expressions.push((span, value.clone()));
        }
    }
}
