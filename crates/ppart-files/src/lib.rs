//! The one way in which `ppartc` and the studio write files. This crate's API is unstable.
//!
//! A command adds each of its outputs to a [`Transaction`], and commits that once.

#![forbid(unsafe_code)]

mod error;
mod path;
mod staged;
mod transaction;

pub use error::{Cause, WriteError};
pub use path::{entry_of, identity};
pub use transaction::{Replace, Transaction};
