//! What all the files of one compilation share.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart_asset::Dimension;
use ppart_syntax::{Levels, normalize_path};

use super::{definitions::Definitions, names::Bindings};
use crate::{
    reporter::Reporter,
    resolver::FileText,
    sources::{FileId, SourceFile, Sources},
};

/// What importing a file gives.
pub(crate) struct Exports<'s> {
    pub names: Bindings<'s>,
    /// That file, and each one that it imports in turn.
    pub paths: Vec<PathBuf>,
    /// One of those has an error.
    pub has_errors: bool,
    /// That error may be why a name is missing.
    pub may_lack_names: bool,
}

/// The texts that have been read, and what they define for others.
pub(crate) struct Shelf<'s> {
    pub sources: &'s Sources,
    pub definitions: Definitions<'s>,
    /// By their normalised paths.
    files: RefCell<HashMap<PathBuf, &'s SourceFile>>,
    pub imported: RefCell<HashMap<(FileId, Dimension), Rc<Exports<'s>>>>,
    /// The files whose imports are being read, outermost first.
    pub importing: RefCell<Vec<PathBuf>>,
    /// The text of the files that have been imported.
    pub imported_bytes: Cell<usize>,
    /// Their diagnostics, which belong to no one pass over the files that import them.
    pub found: RefCell<Reporter>,
}

impl<'s> Shelf<'s> {
    pub fn new(sources: &'s Sources, levels: Levels) -> Self {
        Self {
            sources,
            definitions: Definitions::default(),
            files: RefCell::default(),
            imported: RefCell::default(),
            importing: RefCell::default(),
            imported_bytes: Cell::new(0),
            found: Reporter::new(FileId::default(), levels).into(),
        }
    }

    /// The one copy of a file, however many others name it.
    pub fn file(&self, text: FileText) -> &'s SourceFile {
        self.files.borrow_mut().entry(normalize_path(&text.path)).or_insert_with(|| self.sources.add(text))
    }

    /// Whether a file is among those whose imports are being read.
    pub fn is_importing(&self, path: &Path) -> bool {
        self.importing.borrow().contains(&normalize_path(path))
    }
}
