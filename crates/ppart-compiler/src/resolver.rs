//! How the compiler, which does no I/O, gets the files that others name.

use std::path::{Path, PathBuf};

use ppart_syntax::Help;

/// Follows written paths. `from` is the file that has the path `written` in it.
pub trait Resolver {
    /// Where a profile or a scene is, and its bytes.
    fn text(&self, written: &str, from: &Path) -> Result<FileText, Missing>;

    /// Where an image is, and its size.
    fn image(&self, written: &str, from: &Path) -> Result<Image, Missing>;
}

/// The text of a profile, an effect or a scene, as it is stored.
#[derive(Clone, Debug)]
pub struct FileText {
    /// The file that it is in.
    pub path: PathBuf,
    /// Its bytes, not yet decoded.
    pub bytes: Vec<u8>,
}

/// An image file that a profile names.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// A path that can be opened.
    pub path: PathBuf,
    /// Its width and height in pixels. Neither is 0.
    pub size: [u32; 2],
}

/// Why a file that another names cannot be had.
#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: Help,
}

/// Finds the image at a path, as one profile writes it.
pub type Images<'a> = &'a dyn Fn(&str) -> Result<Image, Missing>;
