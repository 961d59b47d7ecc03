//! Go to definition.

use std::{path::PathBuf, rc::Rc};

use ppart_syntax::Span;

use crate::{
    Document, Location, Workspace,
    index::{Index, Meaning},
};

/// Where a name or a path leads.
#[derive(Clone, Debug)]
pub enum Definition {
    /// A name's declaration, or the start of an open document that a path names.
    Text(Location),
    /// The identity of a file that a path names and that is not open. It may be an image, and may not exist.
    File(PathBuf),
}

/// Where the name or the path at `offset` leads. The language's own words lead nowhere.
pub fn definition(workspace: &Workspace, document: &Rc<Document>, offset: usize) -> Option<Definition> {
    let text =
        |document: &Rc<Document>, span| Definition::Text(Location { document: document.clone(), span });
    match &Index::of(workspace, document).at(document.boundary(offset))?.meaning {
        Meaning::Declared(declaration) => Some(text(&declaration.document, declaration.span)),
        Meaning::File(file) => Some(match workspace.open_file(file) {
            Some(open) => text(open, Span::default()),
            None => Definition::File(file.clone()),
        }),
        Meaning::BuiltIn(_) | Meaning::Unknown => None,
    }
}
