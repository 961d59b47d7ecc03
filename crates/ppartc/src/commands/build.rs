//! `ppartc build`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ppart::{Asset, Backend, files::FileKind};
use ppart_files::{Replace, Transaction};

use crate::{flags::CompilerFlags, kinds::is_effect};

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// The compiled file to write [default: FILE with the extension .ppartb]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let output = args.output.clone().unwrap_or_else(|| args.file.with_extension("ppartb"));
    // This also keeps a slip from replacing a source file.
    ensure!(
        FileKind::Compiled.matches(&output),
        "cannot write {}; end the name in .ppartb, which is how a compiled file is known",
        output.display()
    );
    let asset = args.compiler.compiler().backend(Backend::Vm).load_asset(&args.file)?;
    let warnings = match &asset {
        Asset::Profile(profile) => profile.warnings(),
        Asset::Effect(effect) => effect.warnings(),
    };
    eprint!("{}", warnings.colored());
    ensure!(
        args.output.is_some() || !output.exists() || is_effect(&output) == matches!(asset, Asset::Effect(_)),
        "{} holds another kind of asset with the same name; choose an --output",
        output.display()
    );
    let bytes = asset.to_compiled(&output)?;
    Transaction::default().protect(asset.files()).add(&output, &*bytes, Replace::Anything).commit()?;
    eprintln!("wrote {}: {} KiB", output.display(), bytes.len().div_ceil(1024));
    Ok(())
}
