//! Holds files' text in memory while fixes settle, and then writes those that have changed.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Error, Result, ensure};
use ppart::{Diagnostic, Report, files::FileKind};
use ppart_files::{Replace, Transaction, identity};
use ppart_syntax::{
    Diagnostics, Dialect, Fix, MAX_FILE_BYTES, Safety, Source, apply_fixes, parse, parse_scene,
};

use super::stdin::{Stdin, read_to_limit};
use crate::kinds::is_effect;

/// Each round checks the whole file again, so its rounds may add up to this much text.
const MAX_REWRITTEN_BYTES: usize = 4 * MAX_FILE_BYTES;

/// Files are known by their [`identity`].
pub struct Fixer {
    /// The least safe fixes that it makes, if it makes any.
    limit: Option<Safety>,
    /// Those that were given or found. An effect may name others, which are not this run's to change.
    targets: HashSet<PathBuf>,
    drafts: BTreeMap<PathBuf, Draft>,
    stdin: Option<PathBuf>,
    /// For each file that has fixes and is left alone, a line that says why.
    declined: BTreeMap<PathBuf, String>,
}

struct Draft {
    original: Vec<u8>,
    bytes: Vec<u8>,
    fixes: usize,
    /// Its length, added up over the rounds so far.
    rewritten: usize,
}

impl Draft {
    fn new(bytes: Vec<u8>) -> Self {
        Self { original: bytes.clone(), bytes, fixes: 0, rewritten: 0 }
    }
}

/// What came of the fixes.
#[derive(Default)]
pub struct Saved {
    /// How many were made in each file that changed.
    pub fixed: Vec<usize>,
    /// Standard input, if it changed.
    pub stdin: Option<Vec<u8>>,
    pub notes: Vec<String>,
    /// Why no file was written.
    pub failure: Option<Error>,
}

impl Fixer {
    pub fn new<'t>(
        limit: Option<Safety>,
        targets: impl Iterator<Item = &'t PathBuf>,
        stdin: Option<&Stdin>,
    ) -> Self {
        let stdin = stdin.map(|stdin| (identity(&stdin.name), Draft::new(stdin.bytes.clone())));
        Self {
            limit,
            targets: if limit.is_some() { targets.cloned().collect() } else { HashSet::new() },
            stdin: stdin.as_ref().map(|(file, _)| file.clone()),
            drafts: stdin.into_iter().collect(),
            declined: BTreeMap::new(),
        }
    }

    pub fn has_drafts(&self) -> bool {
        !self.drafts.is_empty()
    }

    /// A file's bytes, if they are not to be taken from the disk.
    pub fn draft(&self, file: &Path) -> Option<&[u8]> {
        self.drafts.get(file).map(|draft| &draft.bytes[..])
    }

    /// Makes the fixes in these reports, and returns the files whose reports are then stale.
    pub fn round<'r>(&mut self, reports: impl Iterator<Item = &'r (PathBuf, Report)>) -> HashSet<PathBuf> {
        let mut changed = HashSet::new();
        let Some(limit) = self.limit else { return changed };
        for (file, report) in reports {
            let offered = report.diagnostics().iter().filter_map(Diagnostic::fix);
            let fixes: Vec<&Fix> = offered.filter(|fix| fix.safety <= limit).collect();
            if fixes.is_empty() || changed.contains(file) || self.declined.contains_key(file) {
                continue;
            }
            if self.drafts.get(file).is_some_and(|draft| draft.rewritten >= MAX_REWRITTEN_BYTES) {
                let note = format!("{} has more to fix than one run takes; run --fix again", report.file());
                self.declined.insert(file.clone(), note);
                continue;
            }
            match self.advance(file, report.path(), &fixes) {
                Ok(()) => _ = changed.insert(file.clone()),
                Err(cause) => {
                    _ = self.declined.insert(file.clone(), format!("did not fix {}: {cause}", report.file()))
                }
            }
        }
        changed
    }

    /// `path` is the name that the file was checked under, which says its kind.
    fn advance(&mut self, file: &Path, path: &Path, fixes: &[&Fix]) -> Result<()> {
        ensure!(!FileKind::Scene.matches(path), "it is a Perro scene, which is never rewritten");
        let Some(draft) = self.drafts.get_mut(file) else {
            ensure!(
                self.targets.contains(file),
                "an effect names it, but it is ignored or outside the paths that were given"
            );
            let metadata = fs::metadata(file)?;
            ensure!(metadata.is_file(), "it is not a plain file");
            ensure!(!metadata.permissions().readonly(), "it is read-only");
            // It may have changed since it was checked, so edits wait for a check of these very bytes.
            self.drafts.insert(file.into(), Draft::new(read_to_limit(File::open(file)?)?));
            return Ok(());
        };
        let rewritten = apply_fixes(&draft.bytes, fixes.iter().copied());
        ensure!(
            rewritten.bytes.len() <= MAX_FILE_BYTES,
            "that would take it past the largest size of a file"
        );
        ensure!(parses(path, &rewritten.bytes) || !parses(path, &draft.bytes), "the result would not parse");
        draft.rewritten += rewritten.bytes.len();
        (draft.bytes, draft.fixes) = (rewritten.bytes, draft.fixes + rewritten.fixes);
        Ok(())
    }

    /// Writes every file that has changed, or none of them.
    pub fn save(self) -> Saved {
        let mut saved = Saved { notes: self.declined.into_values().collect(), ..Saved::default() };
        let (mut files, mut fixed) = (Transaction::default(), Vec::new());
        for (file, draft) in self.drafts.into_iter().filter(|(_, draft)| draft.bytes != draft.original) {
            if self.stdin.as_ref() == Some(&file) {
                saved.stdin = Some(draft.bytes);
                saved.fixed.push(draft.fixes);
            } else {
                files.add(file, draft.bytes, Replace::Only(draft.original));
                fixed.push(draft.fixes);
            }
        }
        match files.commit() {
            Ok(()) => saved.fixed.extend(fixed),
            Err(error) => saved.failure = Some(error.into()),
        }
        saved
    }
}

fn parses(path: &Path, bytes: &[u8]) -> bool {
    let (source, mut found) = (Source::decode(bytes), Diagnostics::default());
    if is_effect(path) {
        parse_scene(&source, Dialect::Effect, &mut found);
    } else {
        parse(&source, &mut found);
    }
    found.errors() == 0
}
