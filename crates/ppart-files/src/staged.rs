//! One file's new contents, written beside it and waiting to take its place.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

use tempfile::TempPath;

use crate::{Cause, Replace};

/// Dropping it deletes its temporary files.
pub(crate) struct Staged<'a> {
    /// The file to replace. Its path has no links.
    target: &'a Path,
    replace: &'a Replace,
    /// `None` once it has taken the target's place.
    new: Option<TempPath>,
    /// A second name for the old file, by which it can be put back. `None` if there was no old file.
    old: Option<TempPath>,
}

impl<'a> Staged<'a> {
    /// Does everything that needs disk space. The target's folder must exist.
    pub fn new(target: &'a Path, bytes: &[u8], replace: &'a Replace) -> Result<Self, Cause> {
        let old = inspect(target, replace)?;
        let (mut file, new) = beside(target, |path| File::create_new(path))?;
        if let Some(old) = &old {
            copy_owner(old, &file);
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        // Some file systems only find out here that the disk is full.
        file.sync_all()?;

        // FAT and some network shares have no hard links.
        let keep = |path: &Path| match fs::hard_link(target, path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                fs::copy(target, path).map(drop).inspect_err(|_| _ = fs::remove_file(path))
            }
            outcome => outcome,
        };
        let old = old.map(|_| beside(target, keep)).transpose()?.map(|((), path)| path);
        Ok(Self { target, replace, new: Some(new), old })
    }

    /// Renames the new file over the target, unless the target has changed since it was read.
    pub fn install(&mut self) -> Result<(), Cause> {
        inspect(self.target, self.replace)?;
        if let Some(new) = self.new.take() {
            new.persist(self.target).map_err(|failure| failure.error)?;
        }
        Ok(())
    }

    /// Fails if an editor that had the old file open has written to it while it was being replaced.
    pub fn confirm(&self) -> Result<(), Cause> {
        match (self.replace, &self.old) {
            (Replace::Only(read), Some(old)) if !holds(old, read)? => Err(Cause::Changed),
            _ => Ok(()),
        }
    }

    /// Puts back what was there before `install`, unless the target no longer holds `written`.
    pub fn undo(self, written: &[u8]) {
        if !holds(self.target, written).unwrap_or(true) {
            return;
        }
        match self.old {
            // If even this fails, the old contents stay on the disk under the temporary name.
            Some(old) => _ = old.persist(self.target).map_err(|failure| failure.path.keep()),
            None => _ = fs::remove_file(self.target),
        }
    }
}

/// Checks that the target may be replaced, and describes it if it exists.
pub(crate) fn inspect(target: &Path, replace: &Replace) -> Result<Option<Metadata>, Cause> {
    let found = match fs::metadata(target) {
        Ok(found) => found,
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
        Err(_) if matches!(replace, Replace::Only(_)) => return Err(Cause::Changed),
        Err(_) => return Ok(None),
    };
    match replace {
        _ if found.is_dir() => Err(Cause::Folder),
        _ if !found.is_file() => Err(Cause::NotPlain),
        Replace::Nothing => Err(Cause::Exists),
        // A rename would pay no heed to this.
        _ if found.permissions().readonly() => Err(Cause::ReadOnly),
        Replace::Only(read) if !holds(target, read)? => Err(Cause::Changed),
        Replace::Only(_) | Replace::Anything => Ok(Some(found)),
    }
}

/// Whether a plain file holds exactly these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let found = fs::metadata(path)?;
    if !found.is_file() || found.len() != bytes.len() as u64 {
        return Ok(false);
    }
    let mut contents = Vec::with_capacity(bytes.len());
    File::open(path)?.take(found.len() + 1).read_to_end(&mut contents)?;
    Ok(contents == bytes)
}

/// Has `make` make a hidden file in the target's folder, from where a rename is a single step.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let folder = target.parent().unwrap_or(target);
    Ok(tempfile::Builder::new().prefix(".ppart-").suffix(".tmp").make_in(folder, make)?.into_parts())
}

/// Only root may give a file away, so for anyone else this keeps the group at most.
#[cfg(unix)]
fn copy_owner(old: &Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    _ = fchown(new, None, Some(old.gid()));
    _ = fchown(new, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) {}
