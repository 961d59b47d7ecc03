//! `ppartc emit`

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use ppart::{Backend, Emitter, Listing};

use crate::{flags::CompilerFlags, kinds::is_effect, output::print};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum)]
    form: Form,
    /// A profile, or an effect or a Perro scene to list each emitter of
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
    /// The JIT's Cranelift IR, which it uses where there is no AVX2
    Clif,
    /// The GPU's compute shader
    Wgsl,
    /// The function that `paint` becomes in the GPU's fragment shader
    Paint,
}

pub fn run(args: &Args) -> Result<()> {
    let compiler = args.compiler.compiler().backend(Backend::Vm);
    let listing = match args.form {
        Form::Ir => Listing::Ir,
        Form::Bytecode => Listing::Bytecode,
        Form::Clif => Listing::Clif,
        Form::Wgsl => Listing::Wgsl,
        Form::Paint => Listing::Paint,
    };
    let text = if is_effect(&args.file) {
        let effect = compiler.load_effect(&args.file)?;
        eprint!("{}", effect.warnings().colored());
        // The name is quoted and escaped, so the heading is one line of comment in a shader too.
        let section = |emitter: &Emitter| {
            Ok(format!("// emitter {:?}\n{}", emitter.name(), emitter.profile().listing(listing)?))
        };
        effect.play()?.emitters().map(section).collect::<Result<Vec<_>>>()?.join("\n")
    } else {
        let profile = compiler.load(&args.file)?;
        eprint!("{}", profile.warnings().colored());
        profile.listing(listing)?
    };
    print(|out| out.write_all(text.as_bytes()))
}
