//! The table of every text that one compilation has read.

use std::{path::Path, sync::Arc};

use ppart_syntax::Source;
use typed_arena::Arena;

use crate::{check::Home, resolver::FileText};

/// A file's place in the [`Sources`]. The default is the first, which is the one that was asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(usize);

/// A file that has been read and decoded.
#[derive(Debug)]
pub struct SourceFile {
    pub(crate) id: FileId,
    pub(crate) text: Arc<FileText>,
    source: Source<'static>,
}

impl SourceFile {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.text.path
    }

    pub(crate) fn home(&self) -> Home<'_> {
        Home { source: self.source(), path: self.path() }
    }

    /// The text that its spans refer to.
    pub fn source(&self) -> &Source<'_> {
        &self.source
    }
}

/// Files can be added while the syntax trees of earlier ones borrow their text. So a tree is kept for as long as the
/// compilation lasts, however deep the file that it came from.
#[derive(Default)]
pub(crate) struct Sources(Arena<SourceFile>);

impl Sources {
    pub fn add(&self, text: FileText) -> &SourceFile {
        let id = FileId(self.0.len());
        let source = Source::decode(&text.bytes).into_owned();
        self.0.alloc(SourceFile { id, text: Arc::new(text), source })
    }

    /// The files in the order that they were added.
    pub fn into_files(self) -> impl Iterator<Item = SourceFile> {
        self.0.into_vec().into_iter()
    }
}
