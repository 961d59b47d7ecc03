//! A host without a disk. In the text that it is given, `‸` marks the cursor.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart::files::{Files, normalize_path};
use ppart_ide::{Document, Storage, Workspace};
use ppart_syntax::{Edit, Span};

/// Files that never change.
struct Memory {
    files: BTreeMap<PathBuf, String>,
    reads: Rc<RefCell<Vec<PathBuf>>>,
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.reads.borrow_mut().push(path.into());
        let text = self.files.get(&normalize_path(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.clone().into_bytes())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.files.keys().filter(|path| path.parent() == Some(&normalize_path(folder))).cloned().collect()
    }

    fn version(&self, _: &Path) -> Option<u64> {
        Some(1)
    }
}

impl Storage for Memory {}

pub struct Editor {
    pub workspace: Workspace,
    /// Each path that has been read from storage, in order.
    pub reads: Rc<RefCell<Vec<PathBuf>>>,
}

impl Editor {
    /// An editor whose storage has these paths and texts.
    pub fn new(stored: &[(&str, &str)]) -> Self {
        let files = stored.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        let reads = Rc::new(RefCell::new(Vec::new()));
        Self { workspace: Workspace::new(Memory { files, reads: reads.clone() }), reads }
    }

    /// Returns the document and the offset of the cursor, which is 0 if the text has none.
    pub fn open(&mut self, path: &str, marked: &str) -> (Rc<Document>, usize) {
        let document = self.workspace.open(path, path.into(), Some(path.as_ref()), marked.replace('‸', ""));
        (document, marked.trim_start_matches('\u{feff}').find('‸').unwrap_or(0))
    }
}

/// A named block with a 3D emitter.
pub fn emitter(name: &str, lines: &str) -> String {
    format!("[{name}]\n[ParticleEmitter3D]\n{lines}\n[/ParticleEmitter3D]\n[/{name}]\n")
}

/// A document's text with a span in `«»`.
pub fn marked(document: &Document, span: Span) -> String {
    let text = document.text();
    format!("{}«{}»{}", &text[..span.start], &text[span], &text[span.end..])
}

/// A document's text after some edits, which are in file order.
pub fn edited(document: &Document, edits: &[Edit]) -> String {
    let mut text = document.text().to_owned();
    for edit in edits.iter().rev() {
        text.replace_range(edit.span.start..edit.span.end, &edit.text);
    }
    text
}
