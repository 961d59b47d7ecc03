//! What one client has open, and what it can do.

use std::{collections::HashMap, rc::Rc};

use gen_lsp_types::{
    self as lsp, DidChangeTextDocumentParams, TextDocumentContentChangeEvent as Change, TextDocumentItem,
    TextDocumentPositionParams, Uri,
};
use ppart_ide::{Document, DocumentId, Location, Workspace};

use crate::{Answer, Refusal, capabilities::Capabilities, files, positions::Positions};

pub struct Session {
    client: Capabilities,
    /// Its open documents are named by their URIs.
    workspace: Workspace,
    /// The client's number for the current version of each open document.
    versions: HashMap<Uri, i32>,
}

impl Session {
    pub fn new(client: Capabilities) -> Self {
        Self { client, workspace: Workspace::new(ppart::files::Disk), versions: HashMap::new() }
    }

    pub fn client(&self) -> &Capabilities {
        &self.client
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn open(&mut self, item: TextDocumentItem) -> Rc<Document> {
        let path = files::compile_path(&item.uri, &String::from(item.language_id));
        let file = files::file_of(&item.uri);
        let document = self.workspace.open(item.uri.as_ref(), path, file.as_deref(), item.text);
        self.versions.insert(item.uri, item.version);
        document
    }

    /// Returns the new version, or `None` if the document is not open.
    pub fn change(&mut self, params: DidChangeTextDocumentParams) -> Option<Rc<Document>> {
        let uri = params.text_document.text_document_identifier.uri;
        let mut document = self.document(&uri).ok()?.clone();
        for change in params.content_changes {
            let contents = self.contents_after(&document, change);
            document = self.workspace.update(document.with_contents(contents));
        }
        self.versions.insert(uri, params.text_document.version);
        Some(document)
    }

    /// The server asks for whole texts, but it takes a change with a range too.
    fn contents_after(&self, document: &Document, change: Change) -> String {
        let part = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => return whole.text,
            Change::TextDocumentContentChangePartial(part) => part,
        };
        let positions = self.positions(document);
        let mut contents = document.contents().to_owned();
        // A document that is too large has no positions. It stays too large until its whole text is sent.
        if !positions.is_too_large() {
            let text_start = contents.len() - document.text().len();
            let span = positions.span(part.range);
            contents.replace_range(text_start + span.start..text_start + span.end, &part.text);
        }
        contents
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Rc<Document>> {
        self.versions.remove(uri);
        self.workspace.close(uri.as_ref())
    }

    pub fn document(&self, uri: &Uri) -> Answer<&Rc<Document>> {
        self.workspace
            .get(&DocumentId::Open(uri.to_string()))
            .ok_or_else(|| Refusal(format!("{uri} is not open")))
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        self.versions.get(uri).copied()
    }

    /// The document and the offset that a request is about.
    pub fn locate(&self, place: &TextDocumentPositionParams) -> Answer<(&Rc<Document>, usize)> {
        let document = self.document(&place.text_document.uri)?;
        Ok((document, self.positions(document).offset(place.position)))
    }

    /// Positions in a document, as this client counts them.
    pub fn positions<'d>(&self, document: &'d Document) -> Positions<'d> {
        Positions::new(document, self.client.encoding)
    }

    pub fn location(&self, Location { document, span }: &Location) -> Option<lsp::Location> {
        Some(lsp::Location {
            uri: files::uri_of(document.id())?,
            range: self.positions(document).range(*span),
        })
    }
}
