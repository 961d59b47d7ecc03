//! What checking keeps of a file's expressions, for range analysis to go back to once the graph is whole.

use ppart_ir::Value;
use ppart_syntax::Span;

use crate::language::Function;

/// An operation that is not finite for some finite operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Risk {
    Division,
    Power,
    Logarithm,
    Exponential,
}

impl Risk {
    pub fn of(function: Function) -> Option<Self> {
        match function {
            Function::Log => Some(Self::Logarithm),
            Function::Exp => Some(Self::Exponential),
            _ => None,
        }
    }
}

/// One part of such an operation, as a file writes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub risk: Risk,
    pub span: Span,
    /// The divisor, the base or the argument, and its text.
    pub critical: Value,
    pub critical_span: Span,
    /// The other operand, or the same again.
    pub other: Value,
    pub result: Value,
    /// It is inside a function or an imported value, and both spans are those of the use.
    pub is_borrowed: bool,
}
