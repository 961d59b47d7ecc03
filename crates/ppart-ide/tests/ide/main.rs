//! Each feature, called directly on files in memory. `ppart-lsp` tests more cases through the protocol.

mod checking;
mod editor;
mod highlighting;
mod imports;
mod names;
mod typing;
