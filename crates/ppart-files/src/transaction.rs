//! Files that are written together, or not at all.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    Cause, WriteError, identity,
    staged::{Staged, holds, inspect},
};

/// What an output may take the place of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replace {
    /// Any file but an input.
    Anything,
    /// No file: it must be new.
    Nothing,
    /// Only a file that still holds these bytes, which were read from it. This is how an input is rewritten on purpose.
    Only(Vec<u8>),
}

/// The outputs of one command. [`commit`](Self::commit) writes all of them or none.
///
/// A link is followed and stays a link, a file keeps its permissions, and missing folders are made. No reader ever sees
/// half a file.
#[derive(Default)]
pub struct Transaction {
    /// The paths as they were given, by their [`identity`].
    inputs: HashMap<PathBuf, PathBuf>,
    outputs: Vec<Output>,
}

struct Output {
    path: PathBuf,
    /// The [`identity`] of `path`.
    target: PathBuf,
    bytes: Vec<u8>,
    replace: Replace,
}

/// An output, and why it cannot be written.
type Failure<'a> = (&'a Output, Cause);

impl Transaction {
    /// Names files that the command read, so that no output can replace them by any path.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> &mut Self {
        let inputs = inputs.into_iter().map(|path| (identity(path.as_ref()), path.as_ref().into()));
        self.inputs.extend(inputs);
        self
    }

    /// Adds an output. Outputs appear in the order of these calls, so add a file after those that it names.
    pub fn add(
        &mut self,
        path: impl Into<PathBuf>,
        bytes: impl Into<Vec<u8>>,
        replace: Replace,
    ) -> &mut Self {
        let path = path.into();
        self.outputs.push(Output { target: identity(&path), path, bytes: bytes.into(), replace });
        self
    }

    /// Like [`add`](Self::add), for a file that other outputs may share, such as an image: if it is there with the same
    /// bytes, it is left out.
    pub fn add_shared(
        &mut self,
        path: impl Into<PathBuf>,
        bytes: impl Into<Vec<u8>>,
        replace: Replace,
    ) -> &mut Self {
        let (path, bytes) = (path.into(), bytes.into());
        if holds(&path, &bytes).unwrap_or(false) { self } else { self.add(path, bytes, replace) }
    }

    /// The outputs' paths, as they were given.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().map(|output| output.path.as_path())
    }

    /// Writes every output. After an error, every file and folder is as it was.
    pub fn commit(&self) -> Result<(), WriteError> {
        let mut folders = NewFolders::default();
        let outcome = self.checked().and_then(|outputs| install(stage(&outputs, &mut folders)?));
        outcome.map_err(|(output, cause)| {
            folders.remove();
            WriteError { path: output.path.clone(), cause, had_others: self.outputs.len() > 1 }
        })
    }

    /// One output for each file, once all that can be refused without writing has been.
    fn checked(&self) -> Result<Vec<&Output>, Failure<'_>> {
        let (mut by_target, mut outputs) = (HashMap::new(), Vec::new());
        for output in &self.outputs {
            if let Some(input) = self.inputs.get(&output.target)
                && !matches!(output.replace, Replace::Only(_))
            {
                return Err((output, Cause::Input(input.clone())));
            }
            inspect(&output.target, &output.replace).map_err(|cause| (output, cause))?;
            match by_target.insert(&output.target, output) {
                None => outputs.push(output),
                Some(other) if other.bytes == output.bytes => {}
                Some(other) => return Err((output, Cause::SameFile(other.path.clone()))),
            }
        }
        Ok(outputs)
    }
}

/// Writes each output under a temporary name. A full disk shows here, before any file has changed.
fn stage<'a>(
    outputs: &[&'a Output],
    folders: &mut NewFolders,
) -> Result<Vec<(&'a Output, Staged<'a>)>, Failure<'a>> {
    let stage_one = |&output: &&'a Output| {
        let made = folders.make_for(&output.target).map_err(Cause::from);
        let staged = made.and_then(|()| Staged::new(&output.target, &output.bytes, &output.replace));
        staged.map(|staged| (output, staged)).map_err(|cause| (output, cause))
    };
    outputs.iter().map(stage_one).collect()
}

/// Renames each staged file into place, and puts the old ones back if one of them fails.
fn install<'a>(mut files: Vec<(&'a Output, Staged<'a>)>) -> Result<(), Failure<'a>> {
    let mut installed = 0;
    let outcome = files
        .iter_mut()
        .try_for_each(|(output, staged)| {
            staged.install().map(|()| installed += 1).map_err(|cause| (*output, cause))
        })
        .and_then(|()| {
            files.iter().try_for_each(|(output, staged)| staged.confirm().map_err(|cause| (*output, cause)))
        });
    if outcome.is_err() {
        files.drain(..installed).rev().for_each(|(output, staged)| staged.undo(&output.bytes));
    }
    outcome
}

/// The folders that a commit has made, outermost first.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make_for(&mut self, file: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        self.0.extend(missing.iter().rev().map(PathBuf::from));
        missing.first().map_or(Ok(()), fs::create_dir_all)
    }

    /// One that someone else has put a file into stays.
    fn remove(self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

#[cfg(test)]
mod tests;
