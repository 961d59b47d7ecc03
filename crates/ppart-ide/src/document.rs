//! One version of a file's text.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart_syntax::{Dialect, MAX_FILE_BYTES, Source, Span};

/// Tells documents apart. It stays the same when the text changes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DocumentId {
    /// An open document, by the name that the editor gave it, such as a URI.
    Open(String),
    /// A file that was read from storage, by its [identity](crate::Storage::identity).
    Stored(PathBuf),
}

/// One version of the text of a profile, an effect or a scene.
#[derive(Debug)]
pub struct Document {
    id: DocumentId,
    path: PathBuf,
    file: Option<PathBuf>,
    contents: String,
}

/// A span in a document.
#[derive(Clone, Debug)]
pub struct Location {
    /// The document, which need not be open.
    pub document: Rc<Document>,
    /// The span in its text.
    pub span: Span,
}

impl Document {
    pub(crate) fn new(id: DocumentId, path: PathBuf, file: Option<PathBuf>, contents: String) -> Self {
        Self { id, path, file, contents }
    }

    /// Another version of the same document.
    pub fn with_contents(&self, contents: String) -> Self {
        Self::new(self.id.clone(), self.path.clone(), self.file.clone(), contents)
    }

    /// Which document this is a version of.
    pub fn id(&self) -> &DocumentId {
        &self.id
    }

    /// The path that it is compiled under, from which the paths in it are followed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The [identity](crate::Storage::identity) of its file, or `None` for an untitled buffer.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The dialect of an effect or a scene, or `None` for a profile.
    pub fn dialect(&self) -> Option<Dialect> {
        Dialect::of_file(&self.path)
    }

    /// Whether it is a profile, rather than an effect or a scene.
    pub fn is_profile(&self) -> bool {
        self.dialect().is_none()
    }

    /// The text as the editor has it, with any byte-order mark.
    pub fn contents(&self) -> &str {
        &self.contents
    }

    /// The text that offsets and spans refer to, which has no byte-order mark.
    pub fn text(&self) -> &str {
        self.contents.strip_prefix('\u{feff}').unwrap_or(&self.contents)
    }

    /// The text with its index of lines. It is empty if the document is too large to compile.
    pub fn source(&self) -> Source<'_> {
        Source::decode(self.contents.as_bytes())
    }

    pub(crate) fn is_scene(&self) -> bool {
        self.dialect() == Some(Dialect::PerroScene)
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.contents.len() > MAX_FILE_BYTES
    }

    /// The last part of its path, for messages.
    pub(crate) fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The nearest boundary between characters that is not after `offset`.
    pub(crate) fn boundary(&self, offset: usize) -> usize {
        self.text().floor_char_boundary(offset)
    }
}
