//! What the editor asks of the compiler.

mod listing;
mod offsets;

use std::rc::Rc;

use ppart::Severity;
use ppart_ide::{Check, Document, Problem, QuickFix, Workspace};
use ppart_syntax::Span;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use self::offsets::Offsets;
use crate::{
    files::GalleryFiles,
    from_json,
    source::{PROFILE_PATH, Source},
};

/// Highlighting, diagnostics, completion, hover, formatting and listings.
///
/// Each call takes the whole source as JSON, so no answer depends on an earlier call. Offsets count UTF-16 units.
#[wasm_bindgen]
pub struct Language {
    workspace: Workspace,
}

impl Default for Language {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Language {
    /// One that knows the gallery's files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self { workspace: Workspace::new(GalleryFiles) }
    }

    /// Three numbers for each piece of the text: its start, its end and its [`ppart_ide::Highlight`].
    pub fn highlight(&mut self, source: &str) -> Result<Vec<u32>, String> {
        let (document, offsets) = self.open(source)?;
        let pieces = ppart_ide::highlight(document.text(), !document.is_profile());
        let numbers = pieces.into_iter().flat_map(|(span, highlight)| {
            let [start, end] = offsets.range(span);
            [start, end, highlight as u32]
        });
        Ok(numbers.collect())
    }

    /// The text's kind, its problems with their fixes, and the files that it names.
    pub fn check(&mut self, source: &str) -> Result<String, String> {
        let (document, offsets) = self.open(source)?;
        let check = Check::of(&self.workspace, &document);
        let fixes = ppart_ide::quick_fixes(&check, Span { start: 0, end: document.text().len() });
        let problems: Value =
            check.problems().iter().map(|problem| describe(problem, &fixes, &offsets)).collect();
        let mut files: Vec<_> = check.named_files().iter().map(|path| path.to_string_lossy()).collect();
        files.sort();
        Ok(json!({ "isEffect": !document.is_profile(), "problems": problems, "files": files }).to_string())
    }

    /// What can be typed at `offset`, or `null`.
    pub fn complete(&mut self, source: &str, offset: u32) -> Result<String, String> {
        let (document, offsets) = self.open(source)?;
        let found = ppart_ide::complete(&self.workspace, &document, offsets.byte(offset)).map(|found| {
            let items = found.items.iter().map(|item| {
                json!({
                    "label": item.label,
                    "text": item.text,
                    "kind": format!("{:?}", item.kind),
                    "detail": item.detail,
                    "markdown": item.documentation,
                })
            });
            json!({ "range": offsets.range(found.replaced), "items": Value::from_iter(items) })
        });
        Ok(Value::from(found).to_string())
    }

    /// What the word or the expression at `offset` means, or `null`.
    pub fn hover(&mut self, source: &str, offset: u32) -> Result<String, String> {
        let (document, offsets) = self.open(source)?;
        let found = ppart_ide::hover(&self.workspace, &document, offsets.byte(offset))
            .map(|found| json!({ "range": offsets.range(found.span), "markdown": found.markdown }));
        Ok(Value::from(found).to_string())
    }

    /// The text as `ppartc fmt` lays it out.
    pub fn format(&mut self, source: &str) -> Result<String, String> {
        let (document, _) = self.open(source)?;
        ppart_ide::format(&self.workspace, &document)
            .ok_or_else(|| "the text has errors; fix those first".into())
    }

    /// One emitter's code. `form` is `ir`, `bytecode` or `wgsl`.
    pub fn listing(&self, source: &str, form: &str, emitter: &str) -> Result<String, String> {
        listing::listing(&from_json(source)?, form, emitter).map(|listing| listing.to_string())
    }

    fn open(&mut self, source: &str) -> Result<(Rc<Document>, Offsets), String> {
        let source: Source = from_json(source)?;
        // A profile is checked for the dimension of the emitter that plays it, so one is made up.
        let emitter = if source.is_flat { "ParticleEmitter2D" } else { "ParticleEmitter3D" };
        let host = format!("[Host]\n[{emitter}]\nprofile = \"{PROFILE_PATH}\"\n[/{emitter}]\n[/Host]");
        self.workspace.open("host", "host.peffect".into(), None, host);

        let path = source.path();
        let document = self.workspace.open("editor", path.into(), Some(path), source.text);
        let offsets = Offsets::of(&document);
        Ok((document, offsets))
    }
}

fn describe(problem: &Problem, fixes: &[QuickFix<'_>], offsets: &Offsets) -> Value {
    let is_own =
        |fix: &&QuickFix<'_>| (fix.problem.span, &fix.problem.message) == (problem.span, &problem.message);
    let fixes = fixes.iter().filter(is_own).map(|fix| {
        let edits =
            fix.edits.iter().map(|edit| json!({ "range": offsets.range(edit.span), "text": edit.text }));
        json!({ "title": fix.title, "edits": Value::from_iter(edits) })
    });
    json!({
        "range": offsets.range(problem.span),
        "isError": problem.severity == Severity::Error,
        "code": problem.code,
        "message": problem.message,
        "help": problem.help,
        "fixes": Value::from_iter(fixes),
    })
}
