//! The files that the top of an effect imports.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart::files::{Files, normalize_path};
use ppart_syntax::{Diagnostics, Entry, ExprKind, Role, Source, resolve_path};

use super::form::Scope;

/// Reads each file once.
pub(super) struct Libraries<'a> {
    files: &'a dyn Files,
    read: HashMap<PathBuf, Rc<Scope>>,
}

impl<'a> Libraries<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, read: HashMap::new() }
    }

    /// The names that some entries of the file at `path` declare and import.
    pub fn scope_of(&mut self, entries: &[Entry<'_>], path: &Path) -> Scope {
        let mut scope = Scope::default();
        for entry in entries {
            scope.declare(entry);
            if let (Role::Import, ExprKind::Text(written)) = (entry.role, &entry.value.kind)
                && let Some(file) = resolve_path(written, path, || self.files.res_folder(path))
            {
                scope.import(&self.library(&file));
            }
        }
        scope
    }

    fn library(&mut self, path: &Path) -> Rc<Scope> {
        let file = normalize_path(path);
        if !self.read.contains_key(&file) {
            // The compiler has refused any circle, but a file may have changed since.
            self.read.insert(file.clone(), Rc::default());
            let bytes = self.files.read(path).unwrap_or_default();
            let source = Source::decode(&bytes);
            let scope =
                self.scope_of(&ppart_syntax::parse(&source, &mut Diagnostics::default()).entries, path);
            self.read.insert(file.clone(), Rc::new(scope));
        }
        self.read[&file].clone()
    }
}
