//! `ppartc fmt`

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anstream::{eprint, eprintln};
use anyhow::{Context, Result, ensure};
use clap::builder::styling::{AnsiColor, Style};
use ppart::{Compiler, Dimension, Report};
use ppart_syntax::{Code, Diagnostics, Dialect, Place, Source};
use rayon::prelude::*;
use similar::TextDiff;

use crate::{
    Status,
    commands::check::{Stdin, assets_in, read_to_limit},
    output::{count, print, save},
};

/// After this long, a diff settles for being longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// Files, and folders to search for .ppart and .peffect files; or `-`, from standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show a diff of what would change, and fail if anything would
    #[arg(long)]
    check: bool,
    /// The file that standard input stands for, whose extension tells an effect from a profile [default: a profile]
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
}

/// What formatting makes of a file.
enum Outcome {
    Same,
    Changed {
        bytes: Vec<u8>,
        /// Those that the new layout would silence.
        warnings: String,
    },
    /// It has these errors.
    Refused(String),
}

pub fn run(args: &Args) -> Result<Status> {
    if args.paths.iter().any(|path| path == "-") {
        ensure!(args.paths.len() == 1, "`-` cannot be given with other paths");
        return format_stdin(args.stdin_name.as_deref().unwrap_or("<stdin>".as_ref()), args.check);
    }
    ensure!(args.stdin_name.is_none(), "--stdin-name is only for standard input; give `-` as the path");
    format_files(&args.paths, args.check)
}

fn format_stdin(name: &Path, only_check: bool) -> Result<Status> {
    if is_scene(name) {
        note_scene(name);
        let scene = Stdin::read(Some(name))?;
        return if only_check { Ok(()) } else { scene.echo(None) }.map(|()| Status::Fine);
    }
    let old = read_to_limit(io::stdin()).context("cannot read standard input")?;
    let outcome = format(name, &old);
    eprint!("{}", outcome.messages());
    match (&outcome, only_check) {
        (Outcome::Same, false) => print_bytes(&old)?,
        (Outcome::Changed { bytes, .. }, false) => print_bytes(bytes)?,
        (Outcome::Changed { bytes, .. }, true) => print_diff(name, &old, bytes)?,
        (Outcome::Same, true) | (Outcome::Refused(_), _) => {}
    }
    Ok(outcome.status(only_check))
}

fn format_files(paths: &[PathBuf], only_check: bool) -> Result<Status> {
    let format_file = |path: Result<PathBuf>| {
        let path = path?;
        let old = File::open(&path)
            .and_then(read_to_limit)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let outcome = format(&path, &old);
        Ok((path, old, outcome))
    };
    let results: Vec<Result<_>> = files_in(paths).into_par_iter().map(format_file).collect();

    let (mut status, mut changed, mut same, mut refused) = (Status::Fine, 0, 0, 0);
    for result in results {
        let finished = result.and_then(|(path, old, outcome)| {
            eprint!("{}", outcome.messages());
            match &outcome {
                Outcome::Same => same += 1,
                Outcome::Refused(_) => refused += 1,
                Outcome::Changed { bytes, .. } => {
                    if only_check { print_diff(&path, &old, bytes) } else { replace(&path, bytes) }?;
                    changed += 1;
                }
            }
            Ok(outcome.status(only_check))
        });
        status = status.max(finished.unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            Status::Unusable
        }));
    }
    if changed + same + refused > 0 {
        let verb = if only_check { "would change" } else { "changed" };
        eprintln!("{} {verb}, {same} already formatted, {refused} left with errors", count(changed, "file"));
    } else if status == Status::Fine {
        eprintln!(
            "warning: found nothing to format; scenes are passed over, as are hidden files and those in .gitignore or .ignore unless they are named"
        );
    }
    Ok(status)
}

/// Each profile and effect once, however many paths lead to it.
fn files_in(paths: &[PathBuf]) -> Vec<Result<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        files.extend(assets_in(path).into_iter().filter(|file| {
            let Ok(file) = file else { return true };
            // One that is not there is kept, to be reported as unreadable.
            let Ok(target) = file.canonicalize() else { return true };
            let is_scene = is_scene(file) || is_scene(&target);
            if is_scene && file == path {
                note_scene(file);
            }
            !is_scene && seen.insert(target)
        }));
    }
    files
}

fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scn"))
}

fn note_scene(path: &Path) {
    eprintln!("note: {} is a Perro scene, so it is left as it is", path.display());
}

fn format(name: &Path, old: &[u8]) -> Outcome {
    let report = check(name, old);
    if blocking_errors(&report) > 0 {
        return Outcome::Refused(report.colored().to_string());
    }
    match ppart_syntax::format_bytes(old, Compiler::is_effect(name).then_some(Dialect::Effect)) {
        Ok(bytes) if bytes == old => Outcome::Same,
        Ok(bytes) => Outcome::Changed { bytes, warnings: fleeting_warnings(&report) },
        Err(errors) => Outcome::Refused(describe(name, old, errors)),
    }
}

/// What `check` says of the file's own text. A profile is given whichever kind of emitter suits it better.
fn check(name: &Path, bytes: &[u8]) -> Report {
    let check_for = |dimension| {
        let whole = Compiler::new().dimension(dimension).check(name, bytes);
        let own = whole.split().next();
        own.unwrap_or(whole)
    };
    let in_3d = check_for(Dimension::Three);
    if blocking_errors(&in_3d) == 0 || Compiler::is_effect(name) {
        return in_3d;
    }
    std::cmp::min_by_key(in_3d, check_for(Dimension::Two), blocking_errors)
}

fn blocking_errors(report: &Report) -> usize {
    let missing = report.diagnostics().iter().filter(|found| found.code == Code::MissingFile.name());
    report.error_count() - missing.count()
}

/// Only its spacing shows that `(0 -9.8, 0)` lacks a comma, so this is the last chance to say so.
fn fleeting_warnings(report: &Report) -> String {
    let found = report.diagnostics().iter().filter(|found| found.code == Code::MissingComma.name());
    found
        .map(|found| {
            let place = Place { line: found.line, column: found.column };
            message(&format!("warning[{}]: {}", found.code, found.message), &found.file, place, &found.help)
        })
        .collect()
}

fn describe(name: &Path, bytes: &[u8], errors: Diagnostics) -> String {
    let (source, file) = (Source::decode(bytes), name.to_string_lossy());
    let described = errors.into_sorted().into_iter().map(|found| {
        let heading = format!("error[{}]: {}", found.code.name(), found.message);
        message(&heading, &file, source.place(found.span.start), &found.help)
    });
    described.collect()
}

fn message(heading: &str, file: &str, Place { line, column }: Place, help: &str) -> String {
    format!("{heading}\n    at {file}:{line}:{column}\n    {help}\n")
}

impl Outcome {
    fn messages(&self) -> &str {
        match self {
            Self::Same => "",
            Self::Changed { warnings: messages, .. } | Self::Refused(messages) => messages,
        }
    }

    fn status(&self, only_check: bool) -> Status {
        match self {
            Self::Refused(_) => Status::AssetErrors,
            Self::Changed { .. } if only_check => Status::AssetErrors,
            Self::Changed { .. } | Self::Same => Status::Fine,
        }
    }
}

/// Saving renames a new file over the old one. That would replace a link, and pay no heed to a file's being read-only.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let failure = || format!("cannot write {}", path.display());
    let found = fs::metadata(path).with_context(failure)?;
    ensure!(found.is_file(), "{}: it is not a plain file", failure());
    ensure!(!found.permissions().readonly(), "{}: it is read-only", failure());
    save(&path.canonicalize().with_context(failure)?, bytes)
}

/// Unlike [`print()`], this takes out nothing that looks like a colour code.
fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

fn print_diff(name: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    let [old, new] = [old, new].map(Source::decode);
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(old.text(), new.text());
    let name = name.to_string_lossy();
    let text = diff.unified_diff().header(&name, &name).to_string();
    print(|out| {
        for line in text.lines().flat_map(|line| line.split_terminator('\r')) {
            let style = match line.as_bytes().first() {
                Some(b'-') => AnsiColor::Red.on_default(),
                Some(b'+') => AnsiColor::Green.on_default(),
                Some(b'@') => AnsiColor::Cyan.on_default(),
                _ => Style::new(),
            };
            // A comment may hold characters that would steer a terminal.
            let line =
                line.replace(|character: char| character.is_control() && character != '\t', "\u{fffd}");
            writeln!(out, "{style}{line}{style:#}")?;
        }
        Ok(())
    })
}
