//! The live editor behind `ppart-studio`. This crate's API is unstable.
//!
//! The text is the truth. [`editing`] holds it, with its history and its files. [`outline`] reads it into controls, each
//! of which turns a new value into edits of the text. [`preview`] compiles and plays it off the window's thread.
//! None of those needs a window; [`ui`] is the only part that does.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "it is a library only so that the editor can be tested")]

pub mod editing;
pub mod outline;
pub mod preview;
pub mod ui;
mod worker;
