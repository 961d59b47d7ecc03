//! Warnings that a run of `check` drops, or counts as errors.

use crate::{Code, Severity};

/// What becomes of each kind of warning. Errors are beyond its reach.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// Those that are dropped.
    pub allowed: Vec<Code>,
    /// Those that are shown as errors. They still do not stop a file from compiling.
    pub denied: Vec<Code>,
}

impl Levels {
    /// How serious a diagnostic is shown to be.
    pub fn severity(&self, code: Code) -> Severity {
        if self.denied.contains(&code) { Severity::Error } else { code.severity() }
    }
}
