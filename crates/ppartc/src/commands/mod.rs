//! One file a command.

pub mod bench;
pub mod build;
pub mod check;
pub mod completions;
pub mod emit;
pub mod explain;
pub mod fmt;
pub mod import;
pub mod info;
pub mod lsp;
pub mod new;
pub mod render;
pub mod sample;
pub mod test;
