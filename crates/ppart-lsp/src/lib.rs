//! The language server behind `ppartc lsp`. This crate's API is unstable.
//!
//! `ppart-ide` works out every answer, and this crate translates. `server` reads messages and keeps the `session`, which
//! has the open documents. `requests`, `actions` and `diagnostics` put answers in the protocol's terms, with `positions`
//! for lines and columns and `files` for URIs and the disk. `capabilities` says which optional parts an answer may use.

#![forbid(unsafe_code)]

mod actions;
mod capabilities;
mod diagnostics;
mod files;
mod markup;
mod positions;
mod requests;
mod server;
mod session;
mod stdio;

pub use server::{Ending, serve};
pub use stdio::serve_stdio;

/// Why a request cannot be carried out, in words for the user.
#[derive(Debug)]
struct Refusal(String);

type Answer<T> = Result<T, Refusal>;
