//! `ppartc fmt`

use std::{
    collections::HashSet,
    fs::File,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::builder::styling::{AnsiColor, Style};
use ppart::{Compiler, Dimension, Report, files::FileKind};
use ppart_files::{Replace, Transaction};
use ppart_syntax::{Code, Diagnostics, Dialect, Place, Source};
use rayon::prelude::*;
use similar::TextDiff;

use crate::{
    Status,
    commands::check::{Stdin, read_to_limit},
    kinds::is_effect,
    output::{count, print},
    search::assets_in,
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
    Changed(Vec<u8>),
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
    let outcome = format(&Compiler::new(), name, &old);
    eprint!("{}", outcome.messages());
    match (&outcome, only_check) {
        (Outcome::Same, false) => print_bytes(&old)?,
        (Outcome::Changed(bytes), false) => print_bytes(bytes)?,
        (Outcome::Changed(bytes), true) => print_diff(name, &old, bytes)?,
        (Outcome::Same, true) | (Outcome::Refused(_), _) => {}
    }
    Ok(outcome.status(only_check))
}

fn format_files(paths: &[PathBuf], only_check: bool) -> Result<Status> {
    let compiler = Compiler::new();
    let format_file = |path: Result<PathBuf>| {
        let path = path?;
        let old = File::open(&path)
            .and_then(read_to_limit)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let outcome = format(&compiler, &path, &old);
        Ok((path, old, outcome))
    };
    let results: Vec<Result<_>> = files_in(paths).into_par_iter().map(format_file).collect();

    let (mut status, mut changed, mut same, mut refused) = (Status::Fine, 0, 0, 0);
    let mut files = Transaction::default();
    for result in results {
        let finished = result.and_then(|(path, old, outcome)| {
            eprint!("{}", outcome.messages());
            let status = outcome.status(only_check);
            match outcome {
                Outcome::Same => same += 1,
                Outcome::Refused(_) => refused += 1,
                Outcome::Changed(bytes) => {
                    changed += 1;
                    if only_check {
                        print_diff(&path, &old, &bytes)?;
                    } else {
                        files.add(path, bytes, Replace::Only(old));
                    }
                }
            }
            Ok(status)
        });
        status = status.max(finished.unwrap_or_else(|error| {
            eprintln!("error: {error:#}");
            Status::Unusable
        }));
    }
    files.commit()?;
    if changed + same + refused > 0 {
        let verb = if only_check { "would change" } else { "changed" };
        eprintln!("{} {verb}, {same} already formatted, {refused} left with errors", count(changed, "file"));
    } else if status == Status::Fine {
        eprintln!(
            "warning: found nothing to format; scenes are passed over, as are hidden files and those in .gitignore, .ignore or .ppartignore unless they are named"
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
    FileKind::Scene.matches(path)
}

fn note_scene(path: &Path) {
    eprintln!("note: {} is a Perro scene, so it is left as it is", path.display());
}

fn format(compiler: &Compiler, name: &Path, old: &[u8]) -> Outcome {
    let report = check(compiler, name, old);
    if blocking_errors(&report) > 0 {
        return Outcome::Refused(report.colored().to_string());
    }
    match ppart_syntax::format_bytes(old, is_effect(name).then_some(Dialect::Effect)) {
        Ok(bytes) if bytes == old => Outcome::Same,
        Ok(bytes) => Outcome::Changed(bytes),
        Err(errors) => Outcome::Refused(describe(name, old, errors)),
    }
}

/// What `check` says of the file's own text. A profile is given whichever kind of emitter suits it better.
fn check(compiler: &Compiler, name: &Path, bytes: &[u8]) -> Report {
    let check_for = |dimension| {
        let whole = compiler.clone().dimension(dimension).check(name, bytes);
        let own = whole.split().next();
        own.unwrap_or(whole)
    };
    let in_3d = check_for(Dimension::Three);
    if blocking_errors(&in_3d) == 0 || is_effect(name) {
        return in_3d;
    }
    std::cmp::min_by_key(in_3d, check_for(Dimension::Two), blocking_errors)
}

fn blocking_errors(report: &Report) -> usize {
    let missing = report.diagnostics().iter().filter(|found| found.code == Code::MissingFile.name());
    report.error_count() - missing.count()
}

fn describe(name: &Path, bytes: &[u8], errors: Diagnostics) -> String {
    let (source, file) = (Source::decode(bytes), name.to_string_lossy());
    let described = errors.into_sorted().into_iter().map(|found| {
        let Place { line, column } = source.place(found.span.start);
        format!(
            "error[{}]: {}\n    at {file}:{line}:{column}\n    {}\n",
            found.code.name(),
            found.message,
            found.help
        )
    });
    described.collect()
}

impl Outcome {
    fn messages(&self) -> &str {
        match self {
            Self::Same | Self::Changed(_) => "",
            Self::Refused(messages) => messages,
        }
    }

    fn status(&self, only_check: bool) -> Status {
        match self {
            Self::Refused(_) => Status::AssetErrors,
            Self::Changed(_) if only_check => Status::AssetErrors,
            Self::Changed(_) | Self::Same => Status::Fine,
        }
    }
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
