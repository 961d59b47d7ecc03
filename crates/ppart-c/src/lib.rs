//! The C API of ppart. `include/ppart.h` is made from this crate, and the book's page on C shows it in use.
//!
//! The documentation of each function here is that of the header, so it speaks of C.

#![allow(unsafe_code, reason = "C hands over raw pointers, and needs unmangled names")]
#![allow(
    clippy::missing_safety_doc,
    reason = "every function has the same contract: a pointer is null, or is valid for what its parameter says"
)]

mod asset;
mod boundary;
mod files;
mod output;
mod player;
mod triangles;

pub use self::{asset::*, boundary::ppart_error, files::*, output::*, player::*, triangles::*};
