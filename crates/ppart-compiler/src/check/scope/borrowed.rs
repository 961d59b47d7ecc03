//! The definitions that a file has used.

use std::{collections::BTreeMap, path::PathBuf};

use super::definitions::DefinitionId;
use crate::check::types::Typed;

#[derive(Default)]
pub(crate) struct Borrowed {
    /// The value of each that has been lowered here. A function has none, and is here once all that it reads is.
    pub values: BTreeMap<DefinitionId, Option<Typed>>,
    /// Those of them that are `param`s, each with its index among the file's.
    pub params: Vec<(DefinitionId, usize)>,
    /// The terms that they have come to.
    pub terms: usize,
    /// The files that have been imported, directly or not.
    pub paths: Vec<PathBuf>,
    /// The paths of its own `import` lines.
    pub imports: Vec<PathBuf>,
}
