//! A Golden Sun HTML5 particle configuration to a `.peffect` and its profiles. It does no I/O. This crate's API is
//! unstable; people use `ppartc import`.
//!
//! `json` walks the file and knows where each value is. `config` reads it into types that are still in the engine's
//! units: pixels with y down, milliseconds and frames. `write` says the same in this language, and `verify` has the
//! result formatted and compiled.

#![forbid(unsafe_code)]

mod anchor;
mod atlas;
mod config;
mod expr;
mod frames;
mod json;
mod names;
mod remark;
mod verify;
mod write;

use ppart_syntax::Source;

pub use crate::{
    anchor::Anchor,
    atlas::Sprites,
    remark::{Remark, Severity},
};
use crate::{json::Node, remark::Log};

/// What to import.
pub struct Request<'a> {
    /// A configuration, a list of them, or an ability with a `particles_sequence`.
    pub json: &'a [u8],
    /// The effect's file name, without its extension.
    pub stem: &'a str,
    /// Where anchors are on the engine's screen until a game sets them. The last for an anchor counts.
    pub anchors: &'a [(Anchor, [f64; 2])],
    /// Reads the images that it names.
    pub sprites: Sprites<'a>,
}

/// Files that belong in one folder. They are formatted, and compile without a warning.
#[derive(Debug)]
pub struct Imported {
    /// The effect, and then its profiles.
    pub texts: Vec<File<String>>,
    /// The images that those name.
    pub images: Vec<File<Vec<u8>>>,
    /// What did not carry over exactly, in file order.
    pub remarks: Vec<Remark>,
}

/// A file to write.
#[derive(Clone, Debug)]
pub struct File<T> {
    /// A name with no folder in it.
    pub name: String,
    /// What it holds.
    pub contents: T,
}

/// Imports a file, or says what its first error is.
pub fn import(request: &Request<'_>) -> Result<Imported, Remark> {
    let (source, log) = (Source::decode(request.json), Log::default());
    let convert = || {
        let sequence = config::Sequence::read(&Node::root(&source, &log)?)?;
        let draft = write::draft(&sequence, request, &log);
        let images = draft.sheets.found().map(|sheet| sheet.file.clone()).collect();
        Ok((verify::finish(draft, &log)?, images))
    };
    let (texts, images) = convert().map_err(|error: remark::Unplaced| error.placed(&source))?;
    Ok(Imported { texts, images, remarks: log.placed(&source) })
}
