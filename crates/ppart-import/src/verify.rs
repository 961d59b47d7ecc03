//! Has a draft compiled and formatted, so that nothing is handed over that `check` or `fmt --check` would refuse.

use std::{collections::BTreeMap, path::Path};

use ppart_compiler::{
    Image, Missing,
    effect::{self, Files, ProfileText, Request},
};
use ppart_syntax::{Diagnostic, Diagnostics, Dialect, Severity, Source};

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
    let (text, mut own) = (draft.pages[0].contents.text(), Diagnostics::default());
    let request = Request {
        source: &Source::decode(text.as_bytes()),
        path: Path::new(&draft.pages[0].name),
        dialect: Dialect::Effect,
        portable: false,
        budget: None,
        files: draft,
    };
    let profiles = effect::compile(request, &mut own).checked;
    let profiles =
        profiles.into_iter().filter_map(|(profile, found)| Some((draft.find(&profile.path)?, found)));
    let mut all = Vec::new();
    for (page, found) in profiles.chain([(0, own)]) {
        let text = draft.pages[page].contents.text();
        let source = Source::decode(text.as_bytes());
        all.extend(found.into_sorted().into_iter().map(|one| (page, source.line_of(one.span.start), one)));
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

impl Files for Draft<'_> {
    fn profile(&self, written: &str, _: &Path) -> std::result::Result<ProfileText, Missing> {
        let page = self.find(Path::new(written)).ok_or_else(|| missing(written))?;
        Ok(ProfileText { path: written.into(), bytes: self.pages[page].contents.text().into() })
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
