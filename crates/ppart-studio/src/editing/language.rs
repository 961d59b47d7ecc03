//! What the language server would say of the open files.

use std::rc::Rc;

use anyhow::{Result, bail};
use ppart::{Severity, files::Disk};
use ppart_ide::{Check, Completions, Hover, Problem, Workspace};
use ppart_syntax::Edit;

use super::{DocumentId, Project, history::apply_all};

/// One document as it stands, among the others.
pub struct Language {
    workspace: Workspace,
    document: Rc<ppart_ide::Document>,
}

impl Language {
    pub fn of(project: &Project, id: DocumentId) -> Self {
        let mut workspace = Workspace::new(Disk);
        let mut open = |id| {
            let (path, text) = (project.document(id).path(), project.document(id).text());
            workspace.open(&path.to_string_lossy(), path.into(), Some(path), text.into())
        };
        project.documents().for_each(|(other, _)| _ = open(other));
        let document = open(id);
        Self { workspace, document }
    }

    pub fn text(&self) -> &str {
        self.document.text()
    }

    /// Those that start with what has been typed, unless that is the only one.
    pub fn complete(&self, cursor: usize) -> Option<Completions> {
        let mut found = ppart_ide::complete(&self.workspace, &self.document, cursor)?;
        let typed = &self.document.text()[found.replaced];
        found.items.retain(|item| item.label.to_lowercase().starts_with(&typed.to_lowercase()));
        // Enter takes the first, so it must not lengthen a word that is whole.
        found.items.sort_by_key(|item| item.label != typed);
        found.items.iter().any(|item| item.text != typed).then_some(found)
    }

    pub fn hover(&self, offset: usize) -> Option<Hover> {
        ppart_ide::hover(&self.workspace, &self.document, offset)
    }

    /// The edits that rename the block, `let` or `param` at `offset`, with all that names it.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for change in ppart_ide::rename(&self.workspace, &self.document, offset, name.trim())? {
            if change.document.id() != self.document.id() {
                bail!(
                    "{} uses this name too; an editor with ppart's language server can rename it in both",
                    change.document.path().display()
                );
            }
            edits = change.edits;
        }
        Ok(edits)
    }

    /// What the compiler would find wrong after some edits, and does not now. Warnings count if it `is_strict`.
    pub fn objection(&self, edits: &[Edit], is_strict: bool) -> Option<String> {
        let mut after = self.workspace.clone();
        let edited = after.update(self.document.with_contents(apply_all(self.document.text(), edits.into())));
        let known = Check::of(&self.workspace, &self.document).problems();
        let is_new =
            |found: &Problem| known.iter().all(|old| (old.code, &old.help) != (found.code, &found.help));
        let problems = Check::of(&after, &edited).problems().into_iter().filter(is_new);
        let found = problems
            .filter(|found| is_strict || found.severity == Severity::Error)
            .min_by_key(|found| found.severity != Severity::Error)?;
        Some(format!("{}: {}", found.message, found.help))
    }
}
