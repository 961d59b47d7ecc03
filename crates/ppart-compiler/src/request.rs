//! What a caller asks the compiler for, and what it gets back.

use std::{path::Path, rc::Rc};

use ppart_syntax::{Diagnostics, Levels, MAX_FILE_BYTES};

use crate::{
    budget::Budget,
    check::Shelf,
    reporter::Reporter,
    resolver::{FileText, Resolver},
    sources::{SourceFile, Sources},
};

/// A file to compile.
#[derive(Clone)]
pub struct Request<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// Its bytes.
    pub bytes: &'a [u8],
    /// Gets the files that it names.
    pub resolver: &'a dyn Resolver,
    /// The warnings to drop or to deny.
    pub levels: Levels,
    /// Refuse more particles than this allows.
    pub budget: Option<Budget>,
}

/// What compiling a file gives.
pub struct Outcome<T> {
    /// `None` exactly when the file, or one that it names, has an error.
    pub lowered: Option<T>,
    /// The file that was asked for.
    pub own: CheckedFile,
    /// The files of text that it names or imports, in the order that they were read.
    pub named: Vec<CheckedFile>,
}

/// A file with all that was found in it.
pub struct CheckedFile {
    /// The file.
    pub file: SourceFile,
    /// Their spans refer to its text.
    pub diagnostics: Diagnostics,
}

impl<'a> Request<'a> {
    /// With every warning, and no budget.
    pub fn new(path: &'a Path, bytes: &'a [u8], resolver: &'a dyn Resolver) -> Self {
        Self { path, bytes, resolver, levels: Levels::default(), budget: None }
    }

    /// Starts a table of sources with the requested file, runs `compile` on it, and gathers each file's diagnostics.
    pub(crate) fn run<T>(
        &self,
        compile: impl for<'s> FnOnce(&Rc<Shelf<'s>>, &'s dyn Resolver, &'s SourceFile, &mut Reporter) -> Option<T>,
    ) -> Outcome<T> {
        // One byte past the limit is enough for the parser to refuse a file of any size.
        let bytes = &self.bytes[..self.bytes.len().min(MAX_FILE_BYTES + 1)];
        let sources = Sources::default();
        let shelf = Rc::new(Shelf::new(&sources, self.levels.clone()));
        let file = shelf.file(FileText { path: self.path.into(), bytes: bytes.into() });
        let mut out = Reporter::new(file.id, self.levels.clone());
        let lowered = compile(&shelf, self.resolver, file, &mut out);
        out.absorb(shelf.found.replace(Reporter::scratch()));
        let lowered = lowered.filter(|_| !out.has_errors_anywhere());
        drop(shelf);

        let mut found = out.into_files();
        let mut checked = sources
            .into_files()
            .filter_map(|file| Some(CheckedFile { diagnostics: found.remove(&file.id)?, file }));
        let own = checked.next().expect("the requested file is the first");
        Outcome { lowered, own, named: checked.collect() }
    }
}
