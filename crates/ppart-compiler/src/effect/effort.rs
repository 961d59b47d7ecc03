//! A bound on the work of compiling one effect. Each emitter may repeat the work of a `$name`, a `let` or a profile,
//! so the limits on the size of each file do not give one.

use std::cell::Cell;

use ppart_syntax::{Code, Diagnostics, Span};

use crate::MAX_OPERATIONS;

/// In IR operations, or whatever takes about as long.
const MAX_EFFORT: usize = 4 * MAX_OPERATIONS;

#[derive(Default)]
pub(super) struct Effort(Cell<usize>);

impl Effort {
    pub fn spend(&self, operations: usize) {
        self.0.set(self.0.get().saturating_add(operations));
    }

    /// Once the effort is spent, costly steps are skipped, and [`report_if_spent`](Self::report_if_spent) says why.
    pub fn is_spent(&self) -> bool {
        self.0.get() > MAX_EFFORT
    }

    pub fn report_if_spent(&self, out: &mut Diagnostics) {
        // Another limit that was passed on the way is the same mistake.
        if self.is_spent() && !out.errors_in((0..usize::MAX).into()).any(|code| code == Code::TooComplex) {
            let message = format!("the emitters need more than {MAX_EFFORT} operations between them");
            let help =
                "simplify the values and profiles that many of them share, or split the effect into several";
            out.report(Code::TooComplex, Span::default(), message, help);
        }
    }
}
