//! Errors and warnings about a place in the JSON.

use std::{
    cell::{Cell, RefCell},
    fmt,
    rc::Rc,
};

use ppart_syntax::{Place, Source};

/// The most warnings that are kept. The rest are counted.
const MAX_WARNINGS: usize = 500;

/// How much a [`Remark`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing was imported.
    Error,
    /// Something in the file was left out, or is only close.
    Warning,
    /// The two engines draw differently, whatever the file says.
    Note,
}

/// Something to tell the file's author. It prints as `line:column: severity: path: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// How much it matters.
    pub severity: Severity,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1, in characters.
    pub column: usize,
    /// A path such as `emitters[0].delay`. It is empty for the whole file.
    pub path: String,
    /// What is the matter.
    pub message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, path, message, .. } = self;
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(f, "{line}:{column}: {severity}: {path}{}{message}", if path.is_empty() { "" } else { ": " })
    }
}

impl std::error::Error for Remark {}

/// Where a value is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct At {
    pub offset: usize,
    pub path: Rc<str>,
}

impl At {
    pub fn error(&self, message: impl Into<String>) -> Unplaced {
        Unplaced { severity: Severity::Error, at: self.clone(), message: message.into() }
    }
}

/// A value that there may be something to say about later.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub value: T,
    pub at: At,
}

/// A remark whose line and column have not been counted yet.
#[derive(Debug, PartialEq)]
pub(crate) struct Unplaced {
    severity: Severity,
    at: At,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Unplaced>;

impl Unplaced {
    pub fn placed(self, source: &Source<'_>) -> Remark {
        let Place { line, column } = source.place(source.text().floor_char_boundary(self.at.offset));
        Remark {
            severity: self.severity,
            line,
            column,
            path: self.at.path.to_string(),
            message: self.message,
        }
    }
}

#[derive(Default)]
pub(crate) struct Log {
    kept: RefCell<Vec<Unplaced>>,
    left_out: Cell<usize>,
}

impl Log {
    pub fn is_full(&self) -> bool {
        self.kept.borrow().len() >= MAX_WARNINGS
    }

    /// Several emitters may share one particle, so the same words about the same place are kept once.
    pub fn warn(&self, at: &At, message: impl Into<String>) {
        let warning = Unplaced { severity: Severity::Warning, ..at.error(message) };
        if self.is_full() {
            self.left_out.update(|count| count + 1);
        } else if !self.kept.borrow().contains(&warning) {
            self.kept.borrow_mut().push(warning);
        }
    }

    /// Each note is kept only at the first place that it is true of.
    pub fn note(&self, at: &At, message: &str) {
        let mut kept = self.kept.borrow_mut();
        if kept.iter().all(|earlier| earlier.message != message) {
            kept.push(Unplaced { severity: Severity::Note, ..at.error(message) });
        }
    }

    pub fn placed(self, source: &Source<'_>) -> Vec<Remark> {
        let mut kept = self.kept.into_inner();
        kept.sort_by_key(|remark| remark.at.offset);
        if let more @ 1.. = self.left_out.get() {
            let message = format!("{more} more warnings are not shown");
            kept.push(Unplaced { severity: Severity::Warning, at: At::default(), message });
        }
        kept.into_iter().map(|remark| remark.placed(source)).collect()
    }
}
