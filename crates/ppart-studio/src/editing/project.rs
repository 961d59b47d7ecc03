//! The file that was opened, with the profiles that it names.

use std::{
    collections::HashMap,
    path::{self, Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use ppart::{
    Dimension,
    files::{Disk, FileKind, Files},
};
use ppart_files::{Transaction, identity};
use ppart_syntax::{Dialect, Edit, Source, Span, resolve_path};

use super::{
    Document, Gesture,
    history::{History, Step, apply, apply_all},
    paths,
    stored::with_plain_line_ends,
};
use crate::{
    outline::{Outline, TEMPLATES},
    worker::Worker,
};

/// A larger file is parsed on another thread, so that typing in it does not wait.
const PARSED_AT_ONCE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentId(usize);

impl DocumentId {
    /// The file that was opened.
    pub const MAIN: Self = Self(0);
}

pub struct Project {
    /// A profile stays open when it is no longer named, because it may have unsaved work or steps to undo.
    documents: Vec<Document>,
    outlines: Vec<Rc<Outline>>,
    parser: Worker<(DocumentId, String, Option<Dialect>), (DocumentId, Outline)>,
    /// The profiles that the effect names, by the path that it writes.
    links: HashMap<String, DocumentId>,
    history: History,
    revision: u64,
}

fn outline_of(document: &Document) -> Rc<Outline> {
    Rc::new(Outline::of(document.text(), Dialect::of_file(document.path())))
}

impl Project {
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(
            FileKind::of(path).is_some_and(FileKind::is_source),
            "cannot edit {}: its name must end in .ppart, .peffect or .scn",
            path.display()
        );
        let main = Document::open(path::absolute(path)?)?;
        let (links, history) = Default::default();
        let parser = Worker::new(Arc::new(|| {}), |(id, text, dialect): (_, String, _)| {
            (id, Outline::of(&text, dialect))
        });
        let mut project = Self {
            outlines: vec![outline_of(&main)],
            documents: vec![main],
            parser,
            links,
            history,
            revision: 0,
        };
        project.follow_links();
        Ok(project)
    }

    pub fn document(&self, id: DocumentId) -> &Document {
        &self.documents[id.0]
    }

    /// That of a large file lags behind its text until `catch_up` is done.
    pub fn outline(&self, id: DocumentId) -> Rc<Outline> {
        self.outlines[id.0].clone()
    }

    /// Whether edits by the document's outline would hit the right characters.
    pub fn is_outlined(&self, id: DocumentId) -> bool {
        self.outlines[id.0].text == self.documents[id.0].text
    }

    /// Moves the outlines of large files on, without waiting. Says whether any still lags.
    pub fn catch_up(&mut self) -> bool {
        if let Some((id, outline)) = self.parser.poll().filter(|(id, _)| !self.is_outlined(*id)) {
            self.outlines[id.0] = outline.into();
            self.follow_links();
        }
        let lagging = (0..self.documents.len()).map(DocumentId).find(|&id| !self.is_outlined(id));
        if let Some(id) = lagging.filter(|_| !self.parser.is_busy()) {
            let document = self.document(id);
            self.parser.start((id, document.text.clone(), Dialect::of_file(document.path())));
        }
        lagging.is_some()
    }

    /// Those that are in use, and any other that is unsaved.
    pub fn documents(&self) -> impl Iterator<Item = (DocumentId, &Document)> {
        let all = self.documents.iter().enumerate().map(|(index, document)| (DocumentId(index), document));
        all.filter(|(id, document)| {
            *id == DocumentId::MAIN || document.is_edited() || self.links.values().any(|linked| linked == id)
        })
    }

    /// The profile that the effect names by this path, if it could be opened.
    pub fn linked(&self, written: &str) -> Option<DocumentId> {
        self.links.get(written).copied()
    }

    /// The open document for a file, however its path is spelt.
    pub fn find(&self, path: &Path) -> Option<DocumentId> {
        let exact = self.documents.iter().position(|document| document.path() == path);
        let real = || {
            let real = identity(path);
            self.documents.iter().position(|document| document.path() == real)
        };
        exact.or_else(real).map(DocumentId)
    }

    /// It rises whenever what would be compiled changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The text of each profile that has been opened, by its real path.
    pub fn profile_texts(&self) -> HashMap<PathBuf, String> {
        self.documents[1..].iter().map(|document| (document.path().into(), document.text().into())).collect()
    }

    pub fn is_unsaved(&self) -> bool {
        self.documents().any(|(_, document)| document.is_unsaved())
    }

    /// Makes edits whose spans are all in the present text. Unless they are typed, a file that is formatted stays so.
    pub fn edit(&mut self, id: DocumentId, edits: Vec<Edit>, gesture: Gesture) {
        let document = self.document(id);
        let formatted = |text: &str| {
            ppart_syntax::format(&Source::decode(text.as_bytes()), Dialect::of_file(document.path())).ok()
        };
        let is_kept_tidy = !matches!(gesture, Gesture::Typing(_))
            && document.text.len() <= PARSED_AT_ONCE
            && formatted(&document.text).as_ref() == Some(&document.text);
        let text = apply_all(&document.text, edits);
        let text = is_kept_tidy.then(|| formatted(&text)).flatten().unwrap_or(text);
        self.set_text(id, &text, gesture);
    }

    /// Gives an effect that has nothing in it a first emitter, so that there is something to see.
    pub fn start_if_empty(&mut self, dimension: Dimension) {
        let outline = self.outline(DocumentId::MAIN);
        if outline.text.trim().is_empty() && FileKind::Effect.matches(self.documents[0].path()) {
            let (_, change) = outline.add_emitter(&TEMPLATES[0], dimension == Dimension::Two);
            self.edit(DocumentId::MAIN, change.edits, Gesture::Single);
        }
    }

    /// Saves the file that was opened under another name, which it then has. The paths in it go on leading where they did.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let (old, path) = (self.documents[0].path().to_owned(), path::absolute(path)?);
        ensure!(
            FileKind::of(&path) == FileKind::of(&old),
            "its name must end in .{}",
            old.extension().unwrap_or_default().display()
        );
        ensure!(self.find(&path).is_none_or(|open| open == DocumentId::MAIN), "this effect uses that file");
        let mut moved = Document::open(path)?;
        moved.text =
            apply_all(&self.documents[0].text, paths::moved(&self.documents[0].text, &old, moved.path()));
        let before = std::mem::replace(&mut self.documents[0], moved);
        let outcome = self.save();
        match outcome {
            // The text differs only in its paths, and to undo that would break them.
            Ok(()) if before.text != self.documents[0].text => self.history = History::default(),
            Ok(()) => {}
            Err(_) => self.documents[0] = before,
        }
        self.changed(DocumentId::MAIN);
        outcome
    }

    pub fn set_text(&mut self, id: DocumentId, text: &str, gesture: Gesture) {
        let (text, document) = (with_plain_line_ends(text), &mut self.documents[id.0]);
        if text != document.text {
            let before = std::mem::replace(&mut document.text, text);
            self.history.record(id, before, &document.text, gesture);
            self.changed(id);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// Gives the place that changed.
    pub fn undo(&mut self) -> Option<(DocumentId, Span)> {
        let step = self.history.undo.pop().map(|step| self.take(step))?;
        let place = (step.document, step.edit.span);
        self.history.redo.push(step);
        Some(place)
    }

    pub fn redo(&mut self) -> Option<(DocumentId, Span)> {
        let step = self.history.redo.pop().map(|step| self.take(step))?;
        let place = (step.document, step.edit.span);
        self.history.undo.push(step);
        Some(place)
    }

    /// Takes a step, and gives the one that leads back.
    fn take(&mut self, Step { document, edit }: Step) -> Step {
        let edit = apply(&mut self.documents[document.0].text, &edit);
        self.history.end_step();
        self.changed(document);
        Step { document, edit }
    }

    /// Saves every file that needs it, or none, so that an effect on disk always matches its profiles.
    pub fn save(&mut self) -> Result<()> {
        self.history.end_step();
        let is_due = |document: &Document| document.is_unsaved() || !document.path().exists();
        let due: Vec<_> =
            self.documents().filter(|(_, document)| is_due(document)).map(|(id, _)| id).collect();
        let (mut files, mut written) = (Transaction::default(), Vec::new());
        // The effect goes last, so that a game that reloads it finds its profiles up to date.
        for id in due.into_iter().rev() {
            let document = &mut self.documents[id.0];
            let (bytes, replace) =
                document.prepare_save().with_context(|| format!("{} was not saved", document.name()))?;
            files.add(document.path(), &*bytes, replace);
            written.push((id, bytes));
        }
        files.commit()?;
        written.into_iter().for_each(|(id, bytes)| self.documents[id.0].mark_saved(bytes));
        Ok(())
    }

    /// Picks up changes on disk. A file with unsaved work is left as it is, and its `disk` says so.
    pub fn refresh(&mut self) {
        for index in 0..self.documents.len() {
            self.documents[index].look_at_disk();
            if !self.documents[index].is_edited() {
                self.load_theirs(DocumentId(index));
            }
        }
        // An image may have changed too, or a missing profile have appeared.
        self.follow_links();
        self.revision += 1;
    }

    /// Replaces the text with the version on disk. Undo brings it back.
    pub fn load_theirs(&mut self, id: DocumentId) {
        if let Some(text) = self.documents[id.0].accept_disk() {
            self.set_text(id, &text, Gesture::Single);
        }
    }

    /// Lets the next save replace the version on disk.
    pub fn keep_mine(&mut self, id: DocumentId) {
        self.documents[id.0].accept_disk();
    }

    fn changed(&mut self, id: DocumentId) {
        self.revision += 1;
        if self.document(id).text.len() <= PARSED_AT_ONCE {
            self.outlines[id.0] = outline_of(self.document(id));
            if id == DocumentId::MAIN {
                self.follow_links();
            }
        }
    }

    fn follow_links(&mut self) {
        self.links.clear();
        for written in self.outline(DocumentId::MAIN).profile_paths() {
            if !self.links.contains_key(written) {
                let id = self.open_profile(written);
                self.links.extend(id.map(|id| (written.into(), id)));
            }
        }
    }

    /// The compiler reports one that cannot be opened.
    fn open_profile(&mut self, written: &str) -> Option<DocumentId> {
        let effect = self.documents[0].path();
        let path = identity(&resolve_path(written, effect, || Disk.res_folder(effect))?);
        if !FileKind::Profile.matches(&path) {
            return None;
        } else if let Some(open) = self.find(&path) {
            return Some(open);
        }
        let document = path.is_file().then(|| Document::open(path).ok())??;
        self.outlines.push(outline_of(&document));
        self.documents.push(document);
        Some(DocumentId(self.documents.len() - 1))
    }
}
