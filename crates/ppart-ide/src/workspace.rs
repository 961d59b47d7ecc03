//! The open documents, in front of the stored files.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart::{Compiler, Dimension};
use ppart_syntax::{Dialect, FileKind, Source, resolve_path};

use crate::{Document, DocumentId, FolderEntry, Storage, index};

/// The most closed effects that are read to learn a profile's dimension.
const MAX_NEIGHBOURS: usize = 64;
/// The most files and folders that are looked at for the uses of a name.
const MAX_SEARCHED: usize = 20_000;

/// The open documents, and the storage that has all other files. A clone is cheap, and shares the texts.
#[derive(Clone)]
pub struct Workspace {
    storage: Rc<dyn Storage>,
    /// Kept from one check to the next, because it remembers which images decode.
    compiler: Compiler,
    documents: BTreeMap<DocumentId, Rc<Document>>,
}

impl Workspace {
    /// A workspace in which nothing is open.
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self { storage: Rc::new(storage), compiler: Compiler::new(), documents: BTreeMap::new() }
    }

    /// Opens a document under `name`, in place of any that has that name.
    ///
    /// It is compiled as `path`, whose extension gives its kind. If it has a `file`, other documents that name that
    /// file see this text instead of the stored one.
    pub fn open(&mut self, name: &str, path: PathBuf, file: Option<&Path>, contents: String) -> Rc<Document> {
        let file = file.map(|file| self.storage.identity(file));
        self.update(Document::new(DocumentId::Open(name.into()), path, file, contents))
    }

    /// Makes this the current version of a document. [`Document::with_contents`] gives a new version.
    pub fn update(&mut self, document: Document) -> Rc<Document> {
        let document = Rc::new(document);
        self.documents.insert(document.id().clone(), document.clone());
        document
    }

    /// Closes the document that is open under `name`, and returns its last version.
    pub fn close(&mut self, name: &str) -> Option<Rc<Document>> {
        self.documents.remove(&DocumentId::Open(name.into()))
    }

    /// The current version of an open document.
    pub fn get(&self, id: &DocumentId) -> Option<&Rc<Document>> {
        self.documents.get(id)
    }

    /// The open documents.
    pub fn documents(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.documents.values()
    }

    pub(crate) fn storage(&self) -> &dyn Storage {
        &*self.storage
    }

    pub(crate) fn compiler(&self, dimension: Dimension) -> Compiler {
        self.compiler.clone().dimension(dimension)
    }

    /// The open document for the file that has this identity.
    pub(crate) fn open_file(&self, file: &Path) -> Option<&Rc<Document>> {
        self.documents().find(|document| document.file() == Some(file))
    }

    /// A file as it is in the editor, or else as it is stored.
    pub(crate) fn load(&self, path: &Path) -> Option<Rc<Document>> {
        let file = self.storage.identity(path);
        if let Some(open) = self.open_file(&file) {
            return Some(open.clone());
        }
        let bytes = self.storage.read(&file).ok()?;
        // Decoding drops a byte-order mark, as an editor does when it opens the file.
        let contents = Source::decode(&bytes).text().to_owned();
        Some(Rc::new(Document::new(DocumentId::Stored(file.clone()), path.into(), Some(file), contents)))
    }

    /// Where the compiler looks for a path that is written in the file at `from`.
    pub(crate) fn resolve(&self, written: &str, from: &Path) -> Option<PathBuf> {
        resolve_path(written, from, || self.storage.res_folder(from))
    }

    /// The identity of the file that a path in a document names.
    pub(crate) fn file_named(&self, written: &str, from: &Document) -> Option<PathBuf> {
        self.resolve(written, from.path()).map(|path| self.storage.identity(&path))
    }

    /// What is stored in a folder, sorted by name.
    pub(crate) fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        let mut entries = self.storage.entries(folder);
        entries.sort();
        entries
    }

    /// The closed profiles and effects under a document's `res` folder, or else under the folder above its own. The nearest come first.
    pub(crate) fn closed_near(&self, document: &Document) -> impl Iterator<Item = Rc<Document>> {
        let mut above =
            document.file().into_iter().flat_map(|file| file.ancestors().skip(1).map(PathBuf::from));
        let roots = [above.next(), self.storage.res_folder(document.path()).or(above.next())];
        let mut waiting: VecDeque<PathBuf> = roots.into_iter().flatten().collect();
        let (mut seen, mut files) = (HashSet::new(), Vec::new());
        while let Some(folder) = waiting.pop_front().filter(|_| seen.len() < MAX_SEARCHED) {
            for FolderEntry { path, is_folder } in self.entries(&folder) {
                let is_hidden =
                    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                if is_hidden || !seen.insert(self.storage.identity(&path)) {
                    continue;
                } else if is_folder {
                    waiting.push_back(path);
                } else if FileKind::Profile.matches(&path) || Dialect::of_file(&path).is_some() {
                    files.push(path);
                }
            }
        }
        files.into_iter().filter_map(|path| self.load(&path)).filter(|found| self.get(found.id()).is_none())
    }

    /// The dimensions of the emitters that play a profile, 3D first.
    ///
    /// The open effects decide. If none of them plays it, those in its folder and the one above do.
    pub(crate) fn dimensions_of(&self, profile: &Document) -> Vec<Dimension> {
        let Some(file) = profile.file() else { return Vec::new() };
        let in_effect = |effect: &Document| index::dimensions_in(self, effect, file);
        let mut found: Vec<Dimension> = self.documents().flat_map(|effect| in_effect(effect)).collect();
        if found.is_empty() {
            let nearby = profile.path().ancestors().skip(1).take(2).flat_map(|folder| self.entries(folder));
            let paths = nearby.map(|entry| entry.path).filter(|path| Dialect::of_file(path).is_some());
            let effects = paths.take(MAX_NEIGHBOURS).filter_map(|path| self.load(&path));
            found.extend(effects.flat_map(|effect| in_effect(&effect)));
        }
        [Dimension::Three, Dimension::Two].into_iter().filter(|dimension| found.contains(dimension)).collect()
    }
}
