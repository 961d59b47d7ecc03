//! `ppartc check`

mod checker;
mod fixer;
mod github;
mod outcome;
mod stdin;
mod watch;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use ppart::{Compiler, EmitterSettings};
use ppart_syntax::{Code, Safety, Severity};

use self::checker::Checker;
pub use self::stdin::{Stdin, read_to_limit};
use super::explain::parse_code;
use crate::{Status, flags::CompilerFlags, search::Ignoring};

/// The path that means standard input.
const STDIN: &str = "-";

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders to search for .ppart, .peffect and .scn files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Make the safe fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix, also make those that are guesses, such as "did you mean"
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    /// Say nothing of these warnings
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', value_parser = parse_warning)]
    allow: Vec<Code>,
    /// Make errors of these warnings
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', value_parser = parse_code)]
    deny: Vec<Code>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Report, as errors, whatever the Perro engine would reject or silently misread
    #[arg(long)]
    portable: bool,
    /// Make an error of a file that would have more particles than this alive at once
    #[arg(long, value_name = "N")]
    max_particles: Option<u32>,
    /// With --max-particles, the births a second of a profile that no effect plays [default: 256]
    #[arg(long, value_name = "R", requires = "max_particles", allow_hyphen_values = true, value_parser = parse_rate)]
    rate: Option<f32>,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Also search what .gitignore, .ignore and .ppartignore leave out
    #[arg(long)]
    no_ignore: bool,
    /// The path that standard input stands for, which says its kind and where the files that it names are
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

fn parse_warning(name: &str) -> Result<Code> {
    let code = parse_code(name)?;
    ensure!(code.severity() == Severity::Warning, "that is an error, and only warnings can be allowed");
    Ok(code)
}

fn parse_rate(text: &str) -> Result<f32> {
    match text.parse::<f32>() {
        Ok(rate) if rate.is_finite() && rate >= 0.0 => Ok(rate),
        _ => bail!("a rate is a finite number, zero or more"),
    }
}

impl Args {
    fn compiler(&self) -> Result<Compiler> {
        if let Some(code) = self.allow.iter().find(|code| self.deny.contains(code)) {
            bail!("`{}` is given to both --allow and --deny", code.name());
        }
        let mut compiler = self.compiler.compiler().portable(self.portable);
        for code in &self.allow {
            compiler = compiler.allow(code.name())?;
        }
        // `--deny` also takes the code of an error, which is one already.
        for code in self.deny.iter().filter(|code| code.severity() == Severity::Warning) {
            compiler = compiler.deny(code.name())?;
        }
        if let Some(most) = self.max_particles {
            compiler =
                compiler.particle_budget(most, self.rate.unwrap_or(EmitterSettings::default().spawn_rate));
        }
        Ok(compiler)
    }

    fn ignoring(&self) -> Ignoring {
        if self.no_ignore { Ignoring::Hidden } else { Ignoring::HiddenAndListed }
    }

    /// The least safe fixes that are to be made, if any are.
    fn fixes(&self) -> Option<Safety> {
        self.fix.then_some(Safety::safe_if(!self.unsafe_fixes))
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let compiler = args.compiler()?;
    let reads_stdin = args.paths.iter().any(|path| path.as_os_str() == STDIN);
    ensure!(
        reads_stdin || args.stdin_name.is_none(),
        "--stdin-name is for standard input; give `-` as a path"
    );
    if args.watch {
        ensure!(!reads_stdin, "--watch cannot follow standard input");
        return watch::run(args, &compiler);
    }
    let stdin = reads_stdin.then(|| Stdin::read(args.stdin_name.as_deref())).transpose()?;
    let outcome = Checker::run(args, &compiler, stdin.as_ref());
    match stdin.filter(|_| args.fix) {
        // The text has standard output to itself, so that an editor can use the command as a filter.
        Some(stdin) => {
            stdin.echo(outcome.fixed_stdin.as_deref())?;
            outcome.eprint(args.format);
        }
        None => _ = outcome.print(args.format)?,
    }
    outcome.summarize();
    Ok(outcome.status(args.deny_warnings))
}
