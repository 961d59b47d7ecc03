//! What the panels ask for in one frame. It is done afterwards, since an edit moves the spans that the rest go by.

use ppart_syntax::Span;

use crate::{editing::DocumentId, outline::Change};

#[derive(Default)]
pub struct Requests {
    pub changes: Vec<(DocumentId, Change)>,
    /// The place in the source that the user is working on.
    pub reveal: Option<(DocumentId, Span)>,
    /// The name of the emitter to choose.
    pub choice: Option<String>,
    /// Whether to fit the view to the effect once the changes have compiled.
    pub wants_fit: bool,
    /// Why something could not be done.
    pub refusal: Option<String>,
}

impl Requests {
    pub fn change(&mut self, document: DocumentId, change: impl Into<Change>) {
        let change = change.into();
        self.changes.extend((!change.edits.is_empty()).then_some((document, change)));
    }

    /// The same for a change that may be refused.
    pub fn attempt(&mut self, document: DocumentId, change: anyhow::Result<impl Into<Change>>) {
        match change {
            Ok(change) => self.change(document, change),
            Err(error) => self.refusal = Some(format!("{error:#}")),
        }
    }
}
