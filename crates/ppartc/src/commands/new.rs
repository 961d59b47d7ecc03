//! `ppartc new`

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use ppart_files::Transaction;
use ppart_gallery::GALLERY;

use crate::output::{commit_new, print, replace_if};

#[derive(clap::Args)]
pub struct Args {
    /// The effect to copy. Without one, they are listed
    #[arg(value_parser = PossibleValuesParser::new(GALLERY.iter().map(|entry| entry.name)))]
    name: Option<String>,
    /// The folder to copy it into
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(entry) = GALLERY.iter().find(|entry| Some(entry.name) == args.name.as_deref()) else {
        return print(|out| {
            GALLERY.iter().try_for_each(|entry| writeln!(out, "{:16} {}", entry.name, entry.summary()))
        });
    };
    let folder = args.output.strip_prefix(".").unwrap_or(&args.output);
    let (effect, mut files) = (folder.join(entry.file), Transaction::default());
    for &(name, bytes) in entry.named {
        files.add_shared(folder.join(name), bytes, replace_if(args.force));
    }
    commit_new(files.add(&effect, entry.text, replace_if(args.force)))?;
    eprintln!("see it with: ppartc render {} -o {}.gif", effect.display(), entry.name);
    Ok(())
}
