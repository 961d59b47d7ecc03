//! Text to a tree that keeps comments and survives errors. This crate's API is unstable; games use `ppart`.
//!
//! `lexer` makes tokens and `layout` groups them into entries. `slips` recognises the ways people commonly
//! mistype an entry, reports each and mends it, so that one mistake hides no other. `grammar` holds the
//! grammar of values, which `grammar/ppart.ebnf` states, and `parser` runs those stages in turn.
//!
//! Effects and Perro scenes (`grammar/peffect.ebnf`) add two stages in front: `scene` finds the blocks, and
//! `tables` lifts out each `{ … }`. What is left is entries, which are read as a profile's are.

#![forbid(unsafe_code)]

mod allow;
mod code;
mod diagnostic;
mod fix;
mod format;
mod grammar;
mod layout;
mod levels;
mod lexer;
mod parser;
mod paths;
mod quoted;
mod rewrite;
mod scan;
mod scene;
mod slips;
mod source;
mod tables;
mod tree;

pub use allow::{AllowComment, Allows};
pub use code::{Code, Example, Severity};
pub use diagnostic::{Diagnostic, Diagnostics, MAX_DIAGNOSTICS, excerpt};
pub use fix::{Edit, Fix, Help, Safety};
pub use format::{format, format_bytes};
pub use levels::Levels;
pub use parser::{parse, parse_part};
pub use paths::{FileKind, nearest_res_folder, normalize_path, resolve_path};
pub use quoted::parse_quoted;
pub use rewrite::{Rewritten, apply_fixes};
pub use scan::{Mark, scan};
pub use scene::{Dialect, EFFECT_BLOCK, EMITTER_BLOCKS, NODE_BLOCKS, NODE_KEYS, NodeKey, parse_scene};
pub use source::{MAX_FILE_BYTES, Place, Source, Span, line_break_at};
pub use tree::{BinaryOp, Block, Entry, Expr, ExprKind, Link, Name, Role, Sign, Tree};

/// The deepest that brackets and signs may nest, and likewise blocks. It bounds the recursion of everything that walks a tree.
pub const MAX_NESTING: usize = 128;
