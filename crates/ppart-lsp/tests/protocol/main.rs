//! The server as an editor sees it, over a connection in memory.

mod capabilities;
mod client;
mod completion;
mod diagnostics;
mod edits;
mod lifecycle;
mod names;
mod signatures;
