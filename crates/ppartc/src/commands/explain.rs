//! `ppartc explain`

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use ppart_compiler::closest;
use ppart_syntax::{Code, Severity};

use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// A code from a report, such as surprising-power; without one, they are listed
    #[arg(value_parser = parse_code)]
    code: Option<Code>,
}

pub fn run(args: &Args) -> Result<()> {
    print(|out| match args.code {
        Some(code) => write!(out, "# {} ({})\n\n{}", code.name(), kind(code.severity()), code.article()),
        None => list(out),
    })
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or(0);
    Code::ALL.iter().try_for_each(|code| {
        writeln!(out, "{:width$}  {:7}  {}", code.name(), kind(code.severity()), code.explanation())
    })
}

fn kind(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// Reads a code on the command line.
pub fn parse_code(name: &str) -> Result<Code> {
    Code::named(name.trim()).ok_or_else(|| match closest(name, Code::ALL.iter().map(|code| code.name())) {
        Some(likely) => anyhow!("there is no such code; did you mean `{likely}`?"),
        None => anyhow!("there is no such code; `ppartc explain` lists them"),
    })
}
