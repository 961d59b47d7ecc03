//! `ppartc new`

use std::{fs, path::PathBuf};

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use ppart_gallery::GALLERY;

use crate::output::{print, save};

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
    let files: Vec<(PathBuf, &[u8])> =
        entry.files().map(|(name, bytes)| (folder.join(name), bytes)).collect();
    for (index, (path, bytes)) in files.iter().enumerate() {
        // Several effects share an image.
        let is_same = || {
            fs::metadata(path).is_ok_and(|there| there.len() == bytes.len() as u64)
                && fs::read(path).is_ok_and(|there| there == *bytes)
        };
        let is_there = path.symlink_metadata().is_ok() && !(index > 0 && is_same());
        ensure!(
            args.force || !is_there,
            "{} is there already; choose another --output, or add --force",
            path.display()
        );
    }
    fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot make the folder {}", args.output.display()))?;
    for (path, bytes) in &files {
        save(path, bytes)?;
        eprintln!("wrote {}", path.display());
    }
    eprintln!("see it with: ppartc render {} -o {}.gif", files[0].0.display(), entry.name);
    Ok(())
}
