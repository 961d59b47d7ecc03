//! Diagnostics as plain data.

use std::borrow::Cow;

use crate::{Allows, Code, Edit, Fix, Help, Levels, Severity, Source, Span};

/// The most diagnostics kept for one file.
pub const MAX_DIAGNOSTICS: usize = 100;

/// One mistake, or one likely mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind.
    pub code: Code,
    /// The text at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: String,
    /// The same as edits, where the help names the very text to write.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// All but its fix, which may have grown since it was reported.
    fn words(&self) -> (Code, Span, &str, &str) {
        (self.code, self.span, &self.message, &self.help)
    }

    fn is_error_in(&self, span: Span) -> bool {
        (span.start..span.end).contains(&self.span.start) && self.code.severity() == Severity::Error
    }
}

/// A file's diagnostics. It counts them all and keeps the first [`MAX_DIAGNOSTICS`], errors before warnings.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    errors_before_checking: usize,
    /// How many of the warnings `levels` denies.
    denied: usize,
    levels: Levels,
    allows: Box<Allows>,
}

impl Diagnostics {
    /// For a file whose warnings are to be dropped or denied as they come, so that the limit hides none that matter.
    pub fn new(levels: Levels) -> Self {
        Self { levels, ..Self::default() }
    }

    /// Adds one, unless it is silenced or there already: text that several emitters share is checked for each.
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>, help: impl Into<Help>) {
        let (message, mut help): (String, Help) = (message.into(), help.into());
        // Whatever the quoted text was taken for, this is why it was not understood.
        if code.severity() == Severity::Error && message.contains(char::REPLACEMENT_CHARACTER) {
            help = "each `\u{fffd}` stands for bytes that are not UTF-8: type it again, and save the file as UTF-8".into();
        }
        let (help, fix) = help.at(span);
        self.add(Diagnostic { code, span, message, help, fix });
    }

    /// Notes that the mistake at `first` is made `again`, so that its fix writes the same there too.
    pub fn recurs(&mut self, code: Code, first: Span, again: Span) {
        let found = self.kept.iter_mut().find(|kept| (kept.code, kept.span) == (code, first));
        let Some(Fix { edits, .. }) = found.and_then(|found| found.fix.as_mut()) else { return };
        if let Err(index) = edits.binary_search_by_key(&again, |edit| edit.span) {
            edits.insert(index, Edit::replace(again, edits[0].text.clone()));
        }
    }

    /// Replaces the help, and drops the fix, of each diagnostic of one kind for which a caller that knows more has `advice`.
    pub fn advise(&mut self, code: Code, advice: impl Fn(Span) -> Option<String>) {
        for kept in self.kept.iter_mut().filter(|kept| kept.code == code) {
            if let Some(help) = advice(kept.span) {
                kept.help = help;
                kept.fix = None;
            }
        }
    }

    /// Takes in what another check of the same file has found.
    pub fn merge(&mut self, other: Self) {
        other.into_sorted().into_iter().for_each(|diagnostic| self.add(diagnostic));
    }

    fn add(&mut self, diagnostic: Diagnostic) {
        let Diagnostic { code, span, .. } = diagnostic;
        if code.severity() == Severity::Warning
            && (self.allows.silences(code, span.start) || self.levels.allowed.contains(&code))
        {
            return;
        }
        // In a flood, a repeat is not worth the search.
        if self.errors + self.warnings < 4 * MAX_DIAGNOSTICS
            && self.kept.iter().any(|kept| kept.words() == diagnostic.words())
        {
            return;
        }
        match code.severity() {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
        }
        self.denied += usize::from(self.levels.severity(code) != code.severity());
        self.kept.push(diagnostic);
        if self.kept.len() > 4 * MAX_DIAGNOSTICS {
            self.trim();
        }
    }

    /// The codes of the errors that start in `span`.
    pub fn errors_in(&self, span: Span) -> impl Iterator<Item = Code> {
        self.kept.iter().filter(move |kept| kept.is_error_in(span)).map(|kept| kept.code)
    }

    /// Whether an error in `span` may be why a key seems to be missing from it.
    pub fn may_hide_key(&self, span: Span) -> bool {
        self.errors_in(span)
            .any(|code| matches!(code, Code::BadEntry | Code::BadBlock | Code::BadBracket | Code::UnknownKey))
    }

    /// Takes back the parser's errors of one kind in `span`, for a caller that is about to report their real cause.
    pub fn withdraw(&mut self, code: Code, span: Span) {
        if self.is_full() {
            return;
        }
        let before = self.kept.len();
        self.kept.retain(|kept| !(kept.code == code && kept.is_error_in(span)));
        self.errors -= before - self.kept.len();
    }

    fn trim(&mut self) {
        self.kept
            .sort_by_key(|kept| (kept.code.severity(), self.levels.severity(kept.code), kept.span.start));
        self.kept.truncate(MAX_DIAGNOSTICS);
    }

    /// Whether so many errors have been reported that the next will not be shown. It then needs no help text.
    pub fn is_full(&self) -> bool {
        self.errors >= self.errors_before_checking + MAX_DIAGNOSTICS
    }

    /// Notes that parsing is over. Checking starts again from the top of the file, so its errors may come first.
    pub(crate) fn end_parsing(&mut self, source: &Source<'_>, comments: &[Span]) {
        *self.allows = Allows::read(source, comments);
        self.errors_before_checking = self.errors;
    }

    /// How many errors were reported.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// How many warnings were reported.
    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// How many of the warnings are to be shown as errors.
    pub fn denied(&self) -> usize {
        self.denied
    }

    /// What becomes of each kind of warning.
    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// The file's silencing comments, once it has been parsed.
    pub fn allows(&self) -> &Allows {
        &self.allows
    }

    /// Those that were kept, in file order.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.trim();
        self.kept.sort_by_key(|diagnostic| diagnostic.span.start);
        self.kept
    }
}

/// A user's text, made fit to stand in a message: short, on one line, and without control characters.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 60;

    if text.len() <= LONGEST && !text.contains(char::is_control) {
        return text.into();
    }
    let mut shown = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let start: String = shown.by_ref().take(LONGEST).collect();
    (start + if shown.next().is_some() { "…" } else { "" }).into()
}
