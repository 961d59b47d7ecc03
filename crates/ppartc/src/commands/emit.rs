//! `ppartc emit`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use ppart::{Backend, Listing};

use crate::{flags::CompilerFlags, output::print};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum)]
    form: Form,
    /// A profile
    file: PathBuf,
    #[command(flatten)]
    compiler: CompilerFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// The optimised IR, split by how often each part runs
    Ir,
    /// The VM's instructions
    Bytecode,
    /// The JIT's Cranelift IR
    Clif,
    /// The GPU's compute shader
    Wgsl,
}

pub fn run(args: &Args) -> Result<()> {
    let profile = args.compiler.compiler().backend(Backend::Vm).load(&args.file)?;
    eprint!("{}", profile.warnings().colored());
    let text = match args.form {
        Form::Ir => profile.listing(Listing::Ir)?,
        Form::Bytecode => profile.listing(Listing::Bytecode)?,
        Form::Clif => profile.listing(Listing::Clif)?,
        Form::Wgsl => profile.listing(Listing::Wgsl)?,
    };
    print(|out| out.write_all(text.as_bytes()))
}
