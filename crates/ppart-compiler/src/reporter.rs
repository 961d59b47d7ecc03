//! The diagnostics of every file in one compilation.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    ops::{Deref, DerefMut},
};

use ppart_syntax::{Diagnostics, Levels};

use crate::sources::FileId;

/// Keeps each file's [`Diagnostics`] apart. It dereferences to those of the *current* file, which is the one that the
/// code being checked stands in. So a rule reports a plain span, and that is filed under the right [`FileId`].
pub(crate) struct Reporter {
    by_file: BTreeMap<FileId, Diagnostics>,
    /// Always a key of `by_file`.
    current: FileId,
}

impl Reporter {
    pub fn new(file: FileId, levels: Levels) -> Self {
        Self { by_file: BTreeMap::from([(file, Diagnostics::new(levels))]), current: file }
    }

    /// For a pass whose diagnostics are not shown as they are. No warning is dropped or denied.
    pub fn scratch() -> Self {
        Self::new(FileId::default(), Levels::default())
    }

    /// Makes a file the current one.
    pub fn enter(&mut self, file: FileId) {
        self.of(file);
        self.current = file;
    }

    /// The diagnostics of any file. From now on, that file is among those that have been checked.
    pub fn of(&mut self, file: FileId) -> &mut Diagnostics {
        if !self.by_file.contains_key(&file) {
            self.by_file.insert(file, Diagnostics::new(self.levels().clone()));
        }
        self.by_file.get_mut(&file).expect("it has just been added")
    }

    pub fn has_errors_in(&self, file: FileId) -> bool {
        self.by_file.get(&file).is_some_and(|diagnostics| diagnostics.errors() > 0)
    }

    pub fn has_errors_anywhere(&self) -> bool {
        self.by_file.values().any(|diagnostics| diagnostics.errors() > 0)
    }

    /// Takes in what another pass has found. What both found in a file is kept once.
    pub fn absorb(&mut self, other: Self) {
        for (file, found) in other.by_file {
            match self.by_file.entry(file) {
                Entry::Occupied(known) => known.into_mut().merge(found),
                Entry::Vacant(slot) => _ = slot.insert(found),
            }
        }
    }

    /// The diagnostics of each file that has been checked.
    pub fn into_files(self) -> BTreeMap<FileId, Diagnostics> {
        self.by_file
    }
}

impl Deref for Reporter {
    type Target = Diagnostics;

    fn deref(&self) -> &Diagnostics {
        &self.by_file[&self.current]
    }
}

impl DerefMut for Reporter {
    fn deref_mut(&mut self) -> &mut Diagnostics {
        self.of(self.current)
    }
}
