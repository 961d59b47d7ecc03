//! Why a transaction wrote nothing.

use std::{io, path::PathBuf};

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}{}", path.display(), if *had_others { "; no file was changed" } else { "" })]
pub struct WriteError {
    /// The path as it was given.
    pub path: PathBuf,
    /// What stood in the way.
    pub cause: Cause,
    /// Whether the transaction had other files, which were not written either.
    pub had_others: bool,
}

/// What stood in the way of writing a file.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// The file is one of the transaction's inputs.
    #[error("that would replace {}, which this run reads; choose another name", .0.display())]
    Input(PathBuf),
    /// Two outputs with different contents lead to one file.
    #[error("it is the same file as {}, which is written too", .0.display())]
    SameFile(PathBuf),
    /// The file had to be new.
    #[error("it is there already")]
    Exists,
    /// The file no longer holds what was read from it.
    #[error("it changed after it was read, so it is left as it is; try again")]
    Changed,
    /// The path leads to a folder.
    #[error("it is a folder")]
    Folder,
    /// The path leads to a pipe, a device or a socket.
    #[error("it is not a plain file")]
    NotPlain,
    /// Nobody has permission to write the file.
    #[error("it is read-only")]
    ReadOnly,
    /// The system refused, as it does on a full disk.
    #[error("{0}")]
    System(#[from] io::Error),
}
