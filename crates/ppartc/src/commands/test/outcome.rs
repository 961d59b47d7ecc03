//! What became of one asset.

use std::{fmt, path::PathBuf};

use ppart_files::Replace;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Unchanged,
    Stored,
    Changed,
    Missing,
    Orphaned,
    Failed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => "unchanged",
            Self::Stored => "stored",
            Self::Changed => "changed",
            Self::Missing => "missing",
            Self::Orphaned => "orphaned",
            Self::Failed => "failed",
        })
    }
}

/// A file to write once every asset has been tested.
pub struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub replace: Replace,
    /// What to call it in the report, if it is listed there.
    pub caption: Option<&'static str>,
}

pub struct Outcome {
    pub verdict: Verdict,
    pub details: Vec<String>,
    pub warnings: Vec<String>,
    pub outputs: Vec<Output>,
    /// Whether it was compared with a snapshot of an earlier version.
    pub is_outdated: bool,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        Self { verdict, details: Vec::new(), warnings: Vec::new(), outputs: Vec::new(), is_outdated: false }
    }

    pub fn saying(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }

    /// Takes back all that it would say of its outputs, when they could not be written.
    pub fn forget_outputs(&mut self) {
        self.outputs.clear();
        if self.verdict == Verdict::Stored {
            *self = Self::new(Verdict::Failed).saying("its snapshot was not stored");
        }
    }
}
