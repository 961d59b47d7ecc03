//! Text to a tree that keeps comments and survives errors. This crate's API is unstable; games use `ppart`.
//!
//! `lexer` makes tokens and `layout` groups them into entries. `slips` recognises the ways people commonly
//! mistype an entry, reports each and mends it, so that one mistake hides no other. `parser` holds the
//! grammar itself, which `grammar/ppart.ebnf` states.

#![forbid(unsafe_code)]

mod code;
mod diagnostic;
mod layout;
mod lexer;
mod parser;
mod slips;
mod source;
mod tree;

pub use code::{Code, Severity};
pub use diagnostic::{Diagnostic, Diagnostics, MAX_DIAGNOSTICS, excerpt};
pub use parser::parse;
pub use source::{MAX_FILE_BYTES, Place, Source, Span};
pub use tree::{BinaryOp, Block, Entry, Expr, ExprKind, Link, Name, Role, Sign, Tree};

/// The deepest that brackets and signs may nest. It bounds the recursion of everything that walks a tree.
pub const MAX_NESTING: usize = 128;
