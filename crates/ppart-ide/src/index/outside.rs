//! The profiles and effects that a document names. Each is read once.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{Indexer, Scope};
use crate::Workspace;

/// The longest chain of files that is followed. It is room for the compiler's limits on nested effects and on imports.
const MAX_DEPTH: usize = 40;
/// The most bytes that are read, and names that are copied, for one index.
const MAX_WORK: usize = 16 << 20;
/// The least that a file counts for, since it has to be found and opened.
const LEAST_WORK: usize = 1024;

/// What one file offers to those that name it.
pub struct Exports {
    pub scope: Rc<Scope>,
    /// All that it names, directly or through others.
    pub files: Vec<PathBuf>,
}

pub struct Outside<'a> {
    pub workspace: &'a Workspace,
    /// A file has `None` while it is being read, which ends a circle.
    read: RefCell<HashMap<PathBuf, Option<Rc<Exports>>>>,
    depth: Cell<usize>,
    work: Cell<usize>,
}

impl<'a> Outside<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, read: RefCell::default(), depth: Cell::new(0), work: Cell::new(0) }
    }

    /// The exports of the file that has this identity.
    pub fn exports(&self, file: &Path) -> Option<Rc<Exports>> {
        if self.work.get() > MAX_WORK || self.depth.get() >= MAX_DEPTH {
            return None;
        }
        let known = self.read.borrow().get(file).cloned();
        let exports = known.unwrap_or_else(|| self.load(file))?;
        self.spend(16 * (exports.scope.declarations().count() + exports.files.len()));
        Some(exports)
    }

    fn load(&self, file: &Path) -> Option<Rc<Exports>> {
        self.read.borrow_mut().insert(file.into(), None);
        self.spend(LEAST_WORK);
        let document = self.workspace.load(file)?;
        self.spend(document.text().len());
        self.depth.update(|depth| depth + 1);
        let (index, scope) = Indexer::read(self, &document);
        self.depth.update(|depth| depth - 1);
        let exports = Rc::new(Exports { scope, files: index.routes.into_keys().collect() });
        self.read.borrow_mut().insert(file.into(), Some(exports.clone()));
        Some(exports)
    }

    fn spend(&self, work: usize) {
        self.work.update(|done| done + work);
    }
}
