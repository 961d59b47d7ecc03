//! How the compiler, which does no I/O, gets the files that others name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::Mesh;
use ppart_syntax::Help;

/// Follows written paths. `from` is the file that has the path `written` in it.
pub trait Resolver {
    /// Where a profile or a scene is, and its bytes.
    fn text(&self, written: &str, from: &Path) -> Result<FileText, Missing>;

    /// Where an image is, and its size.
    fn image(&self, written: &str, from: &Path) -> Result<Image, Missing>;

    /// The pixels of an image that has been found, as premultiplied RGBA8 in rows from the top left.
    fn texels(&self, _image: &Image) -> Result<Arc<[u32]>, Missing> {
        Err(Missing {
            message: "an image's pixels cannot be read here".into(),
            help: "read it with `uv`, in `paint`".into(),
        })
    }

    /// The mesh in a file.
    fn mesh(&self, _written: &str, _from: &Path) -> Result<MeshFile, Missing> {
        Err(Missing {
            message: "a mesh file cannot be read here".into(),
            help: "use one that is built in, such as `cube`".into(),
        })
    }
}

/// A mesh, and the files that it was read from.
#[derive(Clone, Debug)]
pub struct MeshFile {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// How long its longest side is in the file.
    pub size: f32,
    /// The colour of each vertex. It is empty where all are white.
    pub colors: Arc<[[u8; 4]]>,
    /// Its own, and any buffers that it names.
    pub paths: Vec<PathBuf>,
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

/// Finds files by their paths, as one profile writes them.
#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    pub resolver: &'a dyn Resolver,
    pub from: &'a Path,
}
