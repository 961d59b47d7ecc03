//! The language server behind `ppartc lsp`. This crate's API is unstable.
//!
//! `server` reads messages and keeps the `workspace` of open `document`s. `index` says what each word of a file
//! means, which is most of what `hover`, `definition`, `rename` and `colors` need. `completion` and `call` go by
//! tokens instead, because a half-typed line has no tree. Every request parses afresh, so no answer is ever stale.
//! `capabilities` says which optional parts of the protocol an answer may use.
//!
//! Inside the crate, a place is a byte offset in the text that the parser sees. Only `lines` counts as the client does.
//!
//! `ppart-studio` shares what is public here, so that the two editors find the same colours, words and files.

#![forbid(unsafe_code)]

mod actions;
mod call;
mod capabilities;
mod colors;
mod completion;
mod definition;
mod diagnostics;
mod document;
mod formatting;
mod framing;
mod hover;
mod index;
mod lines;
mod markup;
pub mod paths;
mod rename;
mod server;
mod signature;
mod stdio;
pub mod vocabulary;
mod workspace;

pub use colors::{Swatch, spellings};
pub use index::emitter_in;
pub use server::{Ending, serve};
pub use stdio::serve_stdio;

/// Why a request cannot be carried out, in words for the user.
#[derive(Debug)]
struct Refusal(String);

type Answer<T> = Result<T, Refusal>;
