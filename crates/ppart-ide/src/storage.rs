//! The files that are not open in the editor.

use std::path::{Path, PathBuf};

use ppart::files::{Files, normalize_path};

/// The compiler's [`Files`], with the two more things that an editor has to know. The defaults suit files in memory.
pub trait Storage: Files {
    /// The one path that stands for all the ways to reach a file. The file need not exist.
    fn identity(&self, path: &Path) -> PathBuf {
        normalize_path(path)
    }

    /// The files and folders in a folder, in any order. By default they are those of [`Files::list`].
    fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        self.list(folder).into_iter().map(|path| FolderEntry { path, is_folder: false }).collect()
    }
}

/// A file or a folder in a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FolderEntry {
    /// The path of the folder that holds it, joined to its name.
    pub path: PathBuf,
    /// Whether it is a folder.
    pub is_folder: bool,
}

/// The file system, with its links and its folders.
#[cfg(feature = "disk")]
impl Storage for ppart::files::Disk {
    fn identity(&self, path: &Path) -> PathBuf {
        ppart_files::identity(path)
    }

    fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        /// A huge folder must not hold up typing.
        const MAX_ENTRIES: usize = 2000;
        let entries = folder.read_dir().into_iter().flatten().take(MAX_ENTRIES).flatten();
        entries.map(|entry| entry.path()).map(|path| FolderEntry { is_folder: path.is_dir(), path }).collect()
    }
}
