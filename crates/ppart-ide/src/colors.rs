//! The colour swatches of a document, and the text that a picked colour becomes.

use std::rc::Rc;

use ppart_syntax::Span;

use crate::{Document, Swatch, Workspace, index::Index, spellings};

/// The colours that a document writes out in numbers, in file order.
pub fn colors(workspace: &Workspace, document: &Rc<Document>) -> Vec<Swatch> {
    let mut swatches = Index::of(workspace, document).swatches;
    swatches.sort_by_key(|swatch| swatch.span);
    swatches
}

/// Each way to write `color` in place of the colour at `span`, starting with the form that is written there.
///
/// `color` is red, green, blue and alpha, in 0..1.
pub fn color_spellings(
    workspace: &Workspace,
    document: &Rc<Document>,
    span: Span,
    color: [f32; 4],
) -> Vec<String> {
    let start = document.boundary(span.start);
    let end = document.boundary(span.end).max(start);
    let swatches = Index::of(workspace, document).swatches;
    let takes_alpha = swatches.iter().all(|swatch| swatch.span.start != start || swatch.takes_alpha);
    spellings(&document.text()[start..end], color, takes_alpha).collect()
}
