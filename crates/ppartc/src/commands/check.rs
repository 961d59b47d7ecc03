//! `ppartc check`

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anstream::eprintln;
use anyhow::Result;
use clap::ValueEnum;
use ignore::WalkBuilder;
use ppart::{Compiler, Report};
use rayon::prelude::*;

use crate::{
    Status,
    flags::CompilerFlags,
    output::{count, print, print_json},
};

#[derive(clap::Args)]
pub struct Args {
    /// Files, and folders to search for .ppart, .peffect and .scn files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Report, as errors, whatever the Perro engine would reject or silently misread
    #[arg(long)]
    portable: bool,
    #[command(flatten)]
    compiler: CompilerFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

pub fn run(args: &Args) -> Result<Status> {
    let compiler = args.compiler.compiler().portable(args.portable);
    let (reports, status) = check_all(&compiler, &args.paths);
    match args.format {
        Format::Human => {
            print(|out| reports.iter().try_for_each(|report| write!(out, "{}", report.colored())))?
        }
        Format::Json => print_json(&reports.iter().flat_map(Report::diagnostics).collect::<Vec<_>>())?,
    }
    let [errors, warnings] =
        [Report::error_count, Report::warning_count].map(|of| reports.iter().map(of).sum());
    if !reports.is_empty() {
        eprintln!(
            "checked {}: {}, {}",
            count(reports.len(), "file"),
            count(errors, "error"),
            count(warnings, "warning")
        );
    } else if status == Status::Fine {
        eprintln!(
            "warning: found nothing to check; hidden files and those in .gitignore or .ignore are passed over unless they are named"
        );
    }
    let failed = errors > 0 || args.deny_warnings && (warnings > 0 || reports.is_empty());
    Ok(if failed { status.max(Status::AssetErrors) } else { status })
}

/// One report for each file, in the order of their paths.
fn check_all(compiler: &Compiler, paths: &[PathBuf]) -> (Vec<Report>, Status) {
    let mut status = Status::Fine;
    let mut note = |error| {
        eprintln!("error: {error}");
        status = Status::Unusable;
    };
    let files = paths.iter().flat_map(|path| assets_in(path)).filter_map(|file| file.map_err(&mut note).ok());
    // Effects go first. A profile that one of them plays is checked for that emitter, which may be 2D, and not again.
    let (effects, profiles): (Vec<_>, Vec<_>) = files.partition(|file| Compiler::is_effect(file));
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let (mut reports, mut seen, mut said) = (Vec::new(), HashSet::new(), HashSet::new());
    let check = |files: Vec<PathBuf>, seen: &HashSet<PathBuf>| -> Vec<_> {
        let unseen = files
            .into_par_iter()
            .map(|file| (identity(&file), file))
            .filter(|(path, _)| !seen.contains(path));
        unseen.map(|(path, file)| (path, compiler.check_file(file))).collect()
    };
    for files in [effects, profiles] {
        for (path, report) in check(files, &seen) {
            let report = report.map_err(|error| note(error.into()));
            for (index, part) in report.iter().flat_map(Report::split).enumerate() {
                let path = if index == 0 { path.clone() } else { identity(part.file().as_ref()) };
                let words: Vec<_> = part
                    .diagnostics()
                    .iter()
                    .map(|found| (found.line, found.column, found.message.clone()))
                    .collect();
                let (is_new_file, is_news) = (seen.insert(path.clone()), !words.is_empty());
                if said.insert((path, words)) && (is_new_file || is_news) {
                    reports.push(part);
                }
            }
        }
    }
    reports.sort_by(|a, b| a.file().cmp(b.file()));
    (reports, status)
}

/// The profiles, effects and scenes under a folder, in order. Any other path stands for itself, whatever its extension.
pub fn assets_in(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_asset = |path: &Path| {
        Compiler::is_effect(path)
            || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ppart"))
    };
    let entries = WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build();
    let found = entries.filter_map(|entry| match entry {
        // A broken link is kept, to be reported as unreadable. A pipe would block for ever.
        Ok(entry) => (is_asset(entry.path()) && (entry.path().is_file() || !entry.path().exists()))
            .then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(error.into())),
    });
    found.collect()
}
