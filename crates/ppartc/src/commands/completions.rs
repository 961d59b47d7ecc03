//! `ppartc completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, output::print};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics if it cannot write, so it gets a buffer and not the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "ppartc", &mut script);
    print(|out| out.write_all(&script))
}
