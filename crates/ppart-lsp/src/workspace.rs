//! The open documents, in front of the disk.

use std::{collections::BTreeMap, path::Path, rc::Rc};

use gen_lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, TextDocumentPositionParams, Uri};
use ppart::Dimension;

use crate::{Answer, Refusal, capabilities::Capabilities, document::Document, index, paths};

/// The most closed effects that are read to learn a profile's dimension.
const MAX_NEIGHBOURS: usize = 64;

#[derive(Clone, Default)]
pub struct Workspace {
    client: Capabilities,
    /// By URI.
    documents: BTreeMap<String, Rc<Document>>,
}

impl Workspace {
    pub fn new(client: Capabilities) -> Self {
        Self { client, documents: BTreeMap::new() }
    }

    /// What the editor that has these documents open can do.
    pub fn client(&self) -> &Capabilities {
        &self.client
    }

    pub fn insert(&mut self, document: Document) -> Rc<Document> {
        let document = Rc::new(document);
        self.documents.insert(document.uri.to_string(), document.clone());
        document
    }

    pub fn open(&mut self, item: TextDocumentItem) -> Rc<Document> {
        self.insert(Document::opened(item, self.client.encoding))
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) -> Option<Rc<Document>> {
        let old = self.get(&params.text_document.text_document_identifier.uri).ok()?;
        let mut changes = params.content_changes.into_iter();
        let first = old.with_change(changes.next()?);
        let mut new = changes.fold(first, |document, change| document.with_change(change));
        new.version = Some(params.text_document.version);
        Some(self.insert(new))
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Rc<Document>> {
        self.documents.remove(uri.as_ref())
    }

    pub fn documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.documents.values()
    }

    pub fn get(&self, uri: &Uri) -> Answer<&Rc<Document>> {
        self.documents.get(uri.as_ref()).ok_or_else(|| Refusal(format!("{uri} is not open")))
    }

    /// The document and the offset that a request is about.
    pub fn locate(&self, place: &TextDocumentPositionParams) -> Answer<(&Rc<Document>, usize)> {
        self.get(&place.text_document.uri).map(|document| (document, document.offset(place.position)))
    }

    pub fn open_at(&self, path: &Path) -> Option<&Rc<Document>> {
        let file = Some(paths::identity(path));
        self.documents().find(|document| document.file == file)
    }

    /// A file as it is in the editor, or else on the disk.
    pub fn load(&self, path: &Path) -> Option<Rc<Document>> {
        self.open_at(path).cloned().or_else(|| Document::read(path, self.client.encoding).map(Rc::new))
    }

    /// The kinds of emitter that play a profile: in the open effects, or else in those in its folder and the one above.
    pub fn dimensions_of(&self, profile: &Document) -> Vec<Dimension> {
        let Some(file) = &profile.file else { return Vec::new() };
        let in_effect = |effect: &Document| index::dimensions_in(effect, file);
        let mut found: Vec<Dimension> = self.documents().flat_map(|effect| in_effect(effect)).collect();
        if found.is_empty() {
            let near = profile.path.ancestors().skip(1).take(2).flat_map(paths::listing);
            let effects = near.filter(|path| ppart_syntax::Dialect::of_file(path).is_some());
            let effects = effects.take(MAX_NEIGHBOURS).filter_map(|path| self.load(&path));
            found.extend(effects.flat_map(|effect| in_effect(&effect)));
        }
        [Dimension::Three, Dimension::Two].into_iter().filter(|dimension| found.contains(dimension)).collect()
    }
}
