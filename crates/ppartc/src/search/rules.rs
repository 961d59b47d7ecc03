//! Which files and folders a search passes over.
//!
//! The `ignore` crate knows Git's rules and `.ignore`, but reads only UTF-8. So `.ppartignore` is decoded here, as a
//! profile is, and has the last word.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, ensure};
use ignore::{
    IncrementalIgnore, WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};
use ppart_files::identity;
use ppart_syntax::Source;

use crate::commands::check::read_to_limit;

const OWN_IGNORE_FILE: &str = ".ppartignore";

/// What a search passes over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ignoring {
    Hidden,
    /// Hidden files, and those that an ignore file lists.
    HiddenAndListed,
}

pub fn is_ignore_file(path: &Path) -> bool {
    [".gitignore", ".ignore", OWN_IGNORE_FILE].iter().any(|name| path.ends_with(name))
}

/// The rules for one search.
pub struct Rules {
    ignoring: Ignoring,
    root: PathBuf,
    /// The [`identity`] of the root. The ignore files of the folders above it apply too.
    real_root: PathBuf,
    /// Each folder's `.ppartignore`, which is empty if it has none.
    own: HashMap<PathBuf, Gitignore>,
    /// The other rules: for the root, and then for each folder that a `.ppartignore` has brought back with `!`.
    standard: Vec<IncrementalIgnore>,
    errors: Vec<Error>,
}

impl Rules {
    pub fn new(root: &Path, ignoring: Ignoring) -> Self {
        Self {
            ignoring,
            root: root.into(),
            real_root: identity(root),
            own: HashMap::new(),
            standard: standard_rules(root, ignoring),
            errors: Vec::new(),
        }
    }

    /// Whether the search takes a path under its root. The folders above the path must have been admitted.
    pub fn admits(&mut self, path: &Path, is_folder: bool) -> bool {
        let own = self.own_verdict(path, is_folder);
        if own == Some(true) && is_folder {
            self.standard.extend(standard_rules(path, self.ignoring));
        }
        own.unwrap_or_else(|| {
            let nearest = self
                .standard
                .iter_mut()
                .rev()
                .find_map(|rules| Some((path.strip_prefix(rules.root()).ok()?, rules)));
            nearest.is_none_or(|(inside, rules)| !rules.matched(inside, is_folder).is_ignore())
        })
    }

    /// The ignore files that could not be read.
    pub fn into_errors(self) -> Vec<Error> {
        self.errors
    }

    /// Whether the nearest `.ppartignore` that speaks of a path admits it.
    fn own_verdict(&mut self, path: &Path, is_folder: bool) -> Option<bool> {
        if self.ignoring == Ignoring::Hidden {
            return None;
        }
        let path = self.real_root.join(path.strip_prefix(&self.root).ok()?);
        path.ancestors().skip(1).find_map(|folder| {
            let rules = self.own.entry(folder.into()).or_insert_with(|| {
                read_own(folder)
                    .map_err(|error| self.errors.push(error))
                    .unwrap_or_else(|()| Gitignore::empty())
            });
            let found = rules.matched(&path, is_folder);
            (!found.is_none()).then(|| found.is_whitelist())
        })
    }
}

fn standard_rules(folder: &Path, ignoring: Ignoring) -> Vec<IncrementalIgnore> {
    WalkBuilder::new(folder)
        .standard_filters(ignoring == Ignoring::HiddenAndListed)
        .hidden(true)
        .build_matchers()
}

fn read_own(folder: &Path) -> Result<Gitignore> {
    let file = folder.join(OWN_IGNORE_FILE);
    if !file.is_file() {
        return Ok(Gitignore::empty());
    }
    let shown = file.display();
    let bytes = File::open(&file).and_then(read_to_limit).with_context(|| format!("cannot read {shown}"))?;
    let source = Source::decode(&bytes);
    ensure!(!source.too_large, "cannot read {shown}: it is over 1 MiB");
    let (text, mut rules) = (source.text().replace("\r\n", "\n"), GitignoreBuilder::new(folder));
    for (number, line) in (1..).zip(text.split(['\r', '\n'])) {
        let is_undecoded =
            line.contains('\0') || !line.starts_with('#') && line.contains(char::REPLACEMENT_CHARACTER);
        ensure!(
            !is_undecoded,
            "{shown}:{number}: this line is not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8"
        );
        rules.add_line(None, line).with_context(|| format!("{shown}:{number}"))?;
    }
    rules.build().with_context(|| format!("cannot use {shown}"))
}
