//! The file system as a source of files, alone or under unsaved text.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, ErrorKind, Read},
    path::{self, Path, PathBuf},
};

use ppart_asset::{compiled, images};
use ppart_syntax::{MAX_FILE_BYTES, nearest_res_folder};

use super::{FileKind, Files};

/// The most entries of one folder that are listed.
const MAX_ENTRIES: usize = 500;

/// The file system. The compiler uses it unless it is given other [`Files`].
///
/// It has plain files only, since reading a pipe or a device could take for ever. A file that is too large to use is
/// cut short just past the limit. `res://` means the nearest `res` folder around a file, and is an error outside one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path).map_err(|cause| io::Error::new(ErrorKind::NotFound, cause))?;
        if !metadata.is_file() {
            return Err(io::Error::new(ErrorKind::NotFound, "it is not a file"));
        }
        let limit = match FileKind::of(path) {
            Some(kind) if kind.is_source() => MAX_FILE_BYTES as u64,
            Some(FileKind::Compiled) => compiled::MAX_BYTES as u64,
            _ => images::MAX_FILE_BYTES,
        };
        let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize + 1);
        File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn res_folder(&self, file: &Path) -> Option<PathBuf> {
        let nearest = |file: &Path| nearest_res_folder(file).map(PathBuf::from);
        nearest(file).or_else(|| nearest(&path::absolute(file).ok()?))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        // The empty path is the current folder, but cannot be opened.
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().take(MAX_ENTRIES);
        entries.flatten().map(|entry| folder.join(entry.file_name())).filter(|path| path.is_file()).collect()
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let metadata = path.metadata().ok()?;
        let mut hasher = DefaultHasher::new();
        (metadata.len(), metadata.modified().ok()?).hash(&mut hasher);
        Some(hasher.finish())
    }
}

/// The [`Disk`], with other bytes in place of some files, such as an editor's unsaved text.
///
/// The function gives those bytes, or `None` to use the disk's. It is called at least once for every file that is
/// named, whether or not that exists, so it can also collect the paths to watch.
///
/// ```
/// use ppart::{Compiler, files::Overlay};
///
/// let files = Overlay::new(|path| path.ends_with("spark.ppart").then(|| "sise = 2".into()));
/// let effect = "[A]\n[ParticleEmitter3D]\nprofile = \"spark.ppart\"\n[/ParticleEmitter3D]\n[/A]";
/// let report = Compiler::new().check_from(&files, "fire.peffect", effect);
/// assert_eq!(report.diagnostics()[0].file, "spark.ppart");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Overlay<F> {
    unsaved: F,
}

impl<F: Fn(&Path) -> Option<Vec<u8>>> Overlay<F> {
    /// Puts whatever `unsaved` gives over the disk.
    pub fn new(unsaved: F) -> Self {
        Self { unsaved }
    }
}

impl<F: Fn(&Path) -> Option<Vec<u8>>> Files for Overlay<F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        (self.unsaved)(path).map_or_else(|| Disk.read(path), Ok)
    }

    fn res_folder(&self, file: &Path) -> Option<PathBuf> {
        Disk.res_folder(file)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.list(folder)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        match (self.unsaved)(path) {
            Some(_) => None,
            None => Disk.version(path),
        }
    }
}
