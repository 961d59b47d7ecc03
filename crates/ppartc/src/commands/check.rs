//! `ppartc check`

use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::Result;
use clap::ValueEnum;
use ignore::WalkBuilder;
use ppart::Report;

use crate::{
    Status,
    flags::DimensionFlag,
    output::{count, print, print_json},
};

#[derive(clap::Args)]
pub struct Args {
    /// Files, and folders to search for .ppart files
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
    dimension: DimensionFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

pub fn run(args: &Args) -> Result<Status> {
    let compiler = args.dimension.compiler().portable(args.portable);
    let mut status = Status::Fine;
    let mut reports = Vec::new();
    for file in args.paths.iter().flat_map(|path| profiles_in(path)) {
        match file.and_then(|file| Ok(compiler.check_file(file)?)) {
            Ok(report) => reports.push(report),
            Err(error) => {
                eprintln!("error: {error}");
                status = Status::Unusable;
            }
        }
    }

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
            "warning: found no .ppart files; hidden and git-ignored ones are passed over unless they are named"
        );
    }
    let failed = errors > 0 || args.deny_warnings && warnings > 0;
    Ok(if failed { status.max(Status::AssetErrors) } else { status })
}

/// The profiles under a folder, in order. Any other path stands for itself, whatever its extension.
fn profiles_in(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_profile =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ppart"));
    let entries = WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build();
    let found = entries.filter_map(|entry| match entry {
        // A broken link is kept, to be reported as unreadable. A pipe would block for ever.
        Ok(entry) => (is_profile(entry.path()) && (entry.path().is_file() || !entry.path().exists()))
            .then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(error.into())),
    });
    found.collect()
}
