//! Go to definition.

use gen_lsp_types::{Location, Range, TextDocumentPositionParams};

use crate::{
    Answer,
    index::{Index, Meaning},
    paths,
    workspace::Workspace,
};

pub fn find(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Option<Location>> {
    let (document, offset) = workspace.locate(&place)?;
    Ok(Index::of(workspace, document).at(offset).and_then(|mention| match &mention.meaning {
        Meaning::Declared(declaration) => Some(declaration.document.location(declaration.span)),
        Meaning::File(file) => {
            let open = workspace.open_at(file).map(|open| open.uri.clone());
            let uri = open.or_else(|| paths::to_uri(file).filter(|_| file.is_file()))?;
            Some(Location { uri, range: Range::default() })
        }
        Meaning::BuiltIn(_) | Meaning::Unknown => None,
    }))
}
