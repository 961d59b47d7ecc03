//! Has a draft compiled and formatted, so that nothing is handed over that `check` or `fmt --check` would refuse.

use std::{collections::BTreeMap, path::Path};

use ppart_compiler::{CheckedFile, FileText, Image, Missing, Request, Resolver, compile_effect};
use ppart_syntax::{Diagnostic, Dialect, Severity, Source};

use crate::{
    File,
    remark::{Log, Result},
    write::Draft,
};

/// Silencing one warning can uncover another, and only so many are reported at once.
const MAX_ROUNDS: usize = 16;

/// A configuration may really say something that draws a warning, such as a particle that is never seen. The author is
/// told, and the line gets a comment that allows it.
pub(crate) fn finish(mut draft: Draft<'_>, log: &Log) -> Result<Vec<File<String>>> {
    for _ in 0..MAX_ROUNDS {
        let mut allowed: BTreeMap<(usize, usize), Vec<&str>> = BTreeMap::new();
        for (page, line, Diagnostic { code, message, .. }) in compile(&draft) {
            let at = draft.pages[page].contents.origin_of(line);
            if code.severity() == Severity::Error {
                return Err(at.error(format!("this cannot be played: {message}")));
            }
            log.warn(at, format!("in `{}`, {message}", draft.pages[page].name));
            let codes = allowed.entry((page, line)).or_default();
            codes.extend(Some(code.name()).filter(|name| !codes.contains(name)));
        }
        if allowed.is_empty() {
            return format(&draft);
        }
        for ((page, line), codes) in allowed.into_iter().rev() {
            draft.pages[page].contents.insert_before(line, format!("# ppart: allow({})", codes.join(", ")));
        }
    }
    Err(draft.pages[0]
        .contents
        .origin_of(1)
        .error("the imported effect draws warnings that cannot be silenced"))
}

/// Each diagnostic, with its page and its line.
fn compile(draft: &Draft<'_>) -> Vec<(usize, usize, Diagnostic)> {
    let text = draft.pages[0].contents.text();
    let request = Request::new(Path::new(&draft.pages[0].name), text.as_bytes(), draft);
    let outcome = compile_effect(&request, Dialect::Effect, false);
    let mut all = Vec::new();
    for CheckedFile { file, diagnostics } in outcome.named.into_iter().chain([outcome.own]) {
        let Some(page) = draft.find(file.path()) else { continue };
        let found = diagnostics.into_sorted().into_iter();
        all.extend(found.map(|one| (page, file.source().line_of(one.span.start), one)));
    }
    all
}

fn format(draft: &Draft<'_>) -> Result<Vec<File<String>>> {
    let dialects = [Some(Dialect::Effect)].into_iter().chain(std::iter::repeat(None));
    (draft.pages.iter().zip(dialects))
        .map(|(File { name, contents: page }, dialect)| {
            let contents = ppart_syntax::format(&Source::decode(page.text().as_bytes()), dialect)
                .map_err(|_| page.origin_of(1).error(format!("`{name}` would be over the limit of 1 MiB")))?;
            Ok(File { name: name.clone(), contents })
        })
        .collect()
}

impl Draft<'_> {
    fn find(&self, path: &Path) -> Option<usize> {
        self.pages.iter().position(|page| Path::new(&page.name) == path)
    }
}

impl Resolver for Draft<'_> {
    fn text(&self, written: &str, _: &Path) -> std::result::Result<FileText, Missing> {
        let page = self.find(Path::new(written)).ok_or_else(|| missing(written))?;
        Ok(FileText { path: written.into(), bytes: self.pages[page].contents.text().into() })
    }

    fn image(&self, written: &str, _: &Path) -> std::result::Result<Image, Missing> {
        let sheet =
            self.sheets.found().find(|sheet| sheet.file.name == written).ok_or_else(|| missing(written))?;
        Ok(Image { path: written.into(), size: sheet.size })
    }
}

fn missing(name: &str) -> Missing {
    Missing { message: format!("`{name}` was not written"), help: "".into() }
}
