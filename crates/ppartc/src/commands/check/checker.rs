//! Checks all the files of one run, and fixes them if that is asked for.

use std::{
    cell::RefCell,
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ppart::{Compiler, Report, files::Overlay};
use ppart_files::identity;
use ppart_syntax::Safety;
use rayon::prelude::*;

use super::{
    Args, STDIN,
    fixer::Fixer,
    outcome::Outcome,
    stdin::{Stdin, read_to_limit},
};
use crate::{kinds::is_effect, search::Listing};

/// A round makes up to a hundred fixes in each file, and may bring others to light.
const MAX_ROUNDS: usize = 100;

/// A file that was given, or found in a folder.
struct Target {
    path: PathBuf,
    identity: PathBuf,
}

/// What checking one [`Target`] gave.
struct Checked {
    /// A report and an identity for the file, and for each profile that it plays.
    parts: Vec<(PathBuf, Report)>,
    /// The profiles and images that it names, whether or not they exist.
    named: Vec<PathBuf>,
}

pub struct Checker<'a> {
    compiler: &'a Compiler,
    fixer: Fixer,
    outcome: Outcome,
}

impl<'a> Checker<'a> {
    /// Checks, and fixes if that is asked for. Files are written once, at the end.
    pub fn run(args: &Args, compiler: &'a Compiler, stdin: Option<&Stdin>) -> Outcome {
        let (mut outcome, fixer) = Self::in_memory(args, compiler, stdin, args.fixes());
        let saved = fixer.save();
        if saved.failure.is_some() {
            // What is reported must be true of the files as they stand.
            let as_echoed = stdin.map(|Stdin { name, bytes }| Stdin {
                name: name.clone(),
                bytes: saved.stdin.as_ref().unwrap_or(bytes).clone(),
            });
            outcome = Self::in_memory(args, compiler, as_echoed.as_ref(), None).0;
        }
        outcome.failures.extend(saved.failure);
        Outcome { fixed: saved.fixed, fixed_stdin: saved.stdin, notes: saved.notes, ..outcome }
    }

    fn in_memory(
        args: &Args,
        compiler: &'a Compiler,
        stdin: Option<&Stdin>,
        fixes: Option<Safety>,
    ) -> (Outcome, Fixer) {
        let mut outcome = Outcome::default();
        let search = |path: &Path| Listing::of(path, args.ignoring()).into_assets();
        let found = args.paths.iter().filter(|path| path.as_os_str() != STDIN).flat_map(|path| search(path));
        let found = found.filter_map(|file| file.map_err(|error| outcome.failures.push(error)).ok());
        let paths: Vec<PathBuf> = stdin.map(|stdin| stdin.name.clone()).into_iter().chain(found).collect();
        let targets: Vec<Target> =
            paths.into_par_iter().map(|path| Target { identity: identity(&path), path }).collect();

        let fixer = Fixer::new(fixes, targets.iter().map(|target| &target.identity), stdin);
        let mut checker = Self { compiler, fixer, outcome };
        checker.check_all(targets);
        (checker.outcome, checker.fixer)
    }

    /// Leaves one report for each file, in the order of their paths.
    fn check_all(&mut self, targets: Vec<Target>) {
        // Effects go first. A profile that one of them plays is checked for that emitter, which may be 2D, and not again.
        let (effects, profiles): (Vec<_>, Vec<_>) =
            targets.into_iter().partition(|target| is_effect(&target.path));
        let (mut seen, mut said) = (HashSet::new(), HashSet::new());
        for mut targets in [effects, profiles] {
            targets.retain(|target| !seen.contains(&target.identity));
            for checked in self.settle(&targets) {
                let Ok(Checked { parts, named }) = checked.map_err(|error| self.outcome.failures.push(error))
                else {
                    continue;
                };
                self.outcome.named.extend(named);
                for (identity, part) in parts {
                    let words = part
                        .diagnostics()
                        .iter()
                        .map(|found| (found.line, found.column, found.message.clone()));
                    let is_news =
                        !part.is_empty() && said.insert((identity.clone(), words.collect::<Vec<_>>()));
                    if seen.insert(identity) || is_news {
                        self.outcome.reports.push(part);
                    }
                }
            }
        }
        self.outcome.reports.sort_by(|a, b| a.file().cmp(b.file()));
    }

    /// Checks each target, and again for as long as fixes change it or a profile that it plays.
    fn settle(&mut self, targets: &[Target]) -> Vec<Result<Checked>> {
        let mut results: Vec<_> = targets.par_iter().map(|target| self.check(target)).collect();
        for _ in 0..MAX_ROUNDS {
            let changed = self.fixer.round(results.iter().flatten().flat_map(|checked| &checked.parts));
            if changed.is_empty() {
                break;
            }
            let is_stale =
                |checked: &Checked| checked.parts.iter().any(|(identity, _)| changed.contains(identity));
            let stale =
                results.par_iter_mut().zip(targets).filter(|(result, _)| result.as_ref().is_ok_and(is_stale));
            stale.for_each(|(result, target)| *result = self.check(target));
        }
        results
    }

    fn check(&self, target: &Target) -> Result<Checked> {
        let bytes = match self.fixer.draft(&target.identity) {
            Some(draft) => draft.into(),
            None => File::open(&target.path)
                .and_then(read_to_limit)
                .with_context(|| format!("cannot read {}", target.path.display()))?,
        };
        let named = RefCell::new(Vec::new());
        let files = Overlay::new(|path| {
            named.borrow_mut().push(path.into());
            self.fixer.has_drafts().then(|| self.fixer.draft(&identity(path))).flatten().map(Vec::from)
        });
        let report = self.compiler.check_from(&files, &target.path, &bytes);
        let parts = report.split().enumerate().map(|(index, part)| {
            (if index == 0 { target.identity.clone() } else { identity(part.path()) }, part)
        });
        Ok(Checked { parts: parts.collect(), named: named.into_inner() })
    }
}
