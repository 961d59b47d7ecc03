//! What an editor shows and changes in profiles and effects. This crate's API is unstable.
//!
//! It does no I/O without its `disk` feature, and knows no protocol, so the language server and the studio share it, and it can run in a browser.
//! The host puts the open [`Document`]s in a [`Workspace`], and gives that a [`Storage`] for all other files. Each
//! feature is then one function. A place is a byte offset in [`Document::text`], and one that is past the end or inside
//! a character is moved back to the nearest boundary.
//!
//! ```
//! use std::{io, path::Path};
//!
//! use ppart_ide::{Storage, Workspace};
//!
//! struct NoFiles;
//!
//! impl ppart::files::Files for NoFiles {
//!     fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
//!         Err(io::ErrorKind::NotFound.into())
//!     }
//! }
//!
//! impl Storage for NoFiles {}
//!
//! let mut workspace = Workspace::new(NoFiles);
//! let document = workspace.open("tab 1", "spark.ppart".into(), None, "x = sin(life)".into());
//! let hover = ppart_ide::hover(&workspace, &document, "x = s".len()).unwrap();
//! assert!(hover.markdown.contains("sin(radians)"));
//! ```
//!
//! The compiler supplies the diagnostics, each value's type, rate and range, and the words of the language. `index`
//! links each name in a syntax tree to its declaration, for hover, definitions and rename. Completion and signature
//! help read tokens instead, because a half-typed line has no tree. Every call parses afresh, so no answer is stale.

#![forbid(unsafe_code)]

mod check;
mod colors;
mod completion;
mod definition;
mod document;
mod fixes;
mod format;
mod highlight;
mod hover;
mod index;
mod rename;
mod signature;
mod storage;
mod swatch;
pub mod vocabulary;
mod workspace;

pub use check::{Cause, Check, Problem};
pub use colors::{color_spellings, colors};
pub use completion::{Completion, CompletionKind, Completions, complete};
pub use definition::{Definition, definition};
pub use document::{Document, DocumentId, Location};
pub use fixes::{QuickFix, fix_all, quick_fixes};
pub use format::format;
pub use highlight::{Highlight, highlight};
pub use hover::{Hover, hover};
pub use index::emitter_in;
pub use rename::{DocumentEdits, RenameError, renamable_at, rename};
pub use signature::{Signature, signature_help};
pub use storage::{FolderEntry, Storage};
pub use swatch::{Swatch, spellings};
pub use workspace::Workspace;
