//! Where the compiler gets its files.
//!
//! Every profile, scene and image that a file names arrives through [`Files`]. [`Disk`] is the default. Implement the
//! trait to load from anywhere else, and pass it to [`Compiler::load_from`](crate::Compiler::load_from).
//!
//! ```
//! use std::{io, path::Path};
//!
//! use ppart::{Compiler, files::Files};
//!
//! struct BuiltIn;
//!
//! impl Files for BuiltIn {
//!     fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
//!         match path.to_str() {
//!             Some("spark.ppart") => Ok("y = life".into()),
//!             _ => Err(io::ErrorKind::NotFound.into()),
//!         }
//!     }
//! }
//!
//! let asset = Compiler::new().load_from(&BuiltIn, "spark.ppart")?;
//! # Ok::<(), ppart::Error>(())
//! ```

mod disk;

use std::{
    io,
    path::{Path, PathBuf},
};

use ppart_syntax::nearest_res_folder;
pub use ppart_syntax::{FileKind, normalize_path};

pub use self::disk::{Disk, Overlay};

/// A place that files come from: the disk, a game's archive, an engine's asset server or an editor's buffers.
///
/// Only [`read`](Self::read) has to be written.
pub trait Files {
    /// The bytes of a file. For one that is not there, it must fail with [`io::ErrorKind::NotFound`].
    ///
    /// The path is a written one joined to the folder of the file that has it, or to the
    /// [`res_folder`](Self::res_folder). So it may have `.` and `..` in it, which [`normalize_path`] takes out.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The folder that `res://` means in `file`, unless [`Compiler::root`](crate::Compiler::root) has set one.
    ///
    /// By default it is the nearest folder named `res` in that path, or else the top folder, which is the empty path.
    fn res_folder(&self, file: &Path) -> Option<PathBuf> {
        Some(nearest_res_folder(file).map(PathBuf::from).unwrap_or_default())
    }

    /// The paths of the files in a folder, from which a report suggests a name for one that is misspelt.
    /// By default there are none.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A number that changes whenever a file's bytes do, such as a hash. By default there is none.
    ///
    /// Checking decodes each image. A compiler and its clones neither read nor decode one again while its path and
    /// this number stay the same.
    fn version(&self, _path: &Path) -> Option<u64> {
        None
    }
}
