//! `ppartc render`

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use ppart_files::{Replace, Transaction};
use ppart_raster::{Footage, Shoot};

use crate::{
    flags::{EmitterFlags, positive_seconds, seconds},
    output::count,
};

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// The picture to write: a .png, or an animated .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The moment to draw, or where the animation starts [default: once the effect is in full flow;
    /// 0 for the animation of a one-shot]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<f64>,
    /// The animation's length in seconds [default: 3; all of a one-shot that is over within 10]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = positive_seconds)]
    duration: Option<f64>,
    /// The animation's frames a second
    #[arg(long, default_value_t = 25, value_parser = value_parser!(u32).range(1..=50))]
    fps: u32,
    /// In pixels
    #[arg(long, default_value_t = 640, value_parser = value_parser!(u16).range(16..=4096))]
    width: u16,
    /// In pixels
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u16).range(16..=4096))]
    height: u16,
    /// Draw 3D particles as single pixels, as Perro's `point` mode does
    #[arg(long)]
    points: bool,
    /// Leave out the grid
    #[arg(long)]
    no_grid: bool,
    #[command(flatten)]
    emitter: EmitterFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let animated = match args.output.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "gif" => true,
        Some(extension) if extension == "png" => false,
        _ => bail!("cannot tell what to write to {}; end the name in .png or .gif", args.output.display()),
    };
    if let Some(folder) = args.output.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        ensure!(
            folder.is_dir(),
            "cannot write {}: there is no folder {}",
            args.output.display(),
            folder.display()
        );
    }
    let mut playing = args.emitter.play(&args.file)?;
    let shoot =
        Shoot { time: args.time, size: [args.width, args.height], points: args.points, grid: !args.no_grid };
    let Footage { result: bytes, frames, is_empty } = if animated {
        shoot.gif(&mut playing, args.duration, args.fps)?
    } else {
        let Footage { result, frames, is_empty } = shoot.still(&mut playing)?;
        Footage { result: result.encode_png()?, frames, is_empty }
    };
    if is_empty {
        eprintln!("warning: no particle can be seen then; try another --time, and look at `ppartc sample`");
    }
    Transaction::default().protect(playing.files()).add(&args.output, &*bytes, Replace::Anything).commit()?;
    eprintln!(
        "wrote {}: {}, {} KiB",
        args.output.display(),
        count(frames, "frame"),
        bytes.len().div_ceil(1024)
    );
    Ok(())
}
