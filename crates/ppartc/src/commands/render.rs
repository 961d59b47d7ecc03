//! `ppartc render`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ValueEnum, value_parser};
use ppart::Dimension;
use ppart_files::{Replace, Transaction};
use ppart_raster::{Aim, Angle, Background, Pace, Shoot};

use crate::{
    flags::{EmitterFlags, positive_seconds, seconds},
    output::count,
    playing::Playing,
};

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// What to write: a .png, an animated .gif, or numbered frames such as spark_%03d.png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The moment to draw, or where the animation starts [default: once the effect is in full flow;
    /// 0 for the animation of a one-shot]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<f64>,
    /// The animation's length in seconds [default: 3; all of a one-shot that is over within 10]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = positive_seconds)]
    duration: Option<f64>,
    /// The animation's frames a second [default: 25; for a sheet, what spreads its frames over the duration]
    #[arg(long, value_parser = value_parser!(u32).range(1..=120))]
    fps: Option<u32>,
    /// Put this many columns and rows of frames into one .png, and write their atlas beside it as .json
    #[arg(long, value_name = "CxR", value_parser = grid)]
    sheet: Option<[u16; 2]>,
    /// Make the animation's end lead smoothly into its start
    #[arg(long = "loop")]
    loops: bool,
    /// Of each frame, in pixels
    #[arg(long, default_value_t = 640, value_parser = value_parser!(u16).range(16..=4096))]
    width: u16,
    /// Of each frame, in pixels
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u16).range(16..=4096))]
    height: u16,
    /// Draw 3D particles as single pixels, as Perro's `point` mode does
    #[arg(long)]
    points: bool,
    /// Leave out the grid
    #[arg(long)]
    no_grid: bool,
    /// Leave out the glow around what is brighter than white
    #[arg(long)]
    no_bloom: bool,
    /// A colour such as '#204060', or `none` for a transparent picture without the grid
    #[arg(long, value_name = "COLOUR", value_parser = background)]
    background: Option<Background>,
    /// Where a 3D effect is seen from [default: a little above and to one side]
    #[arg(long, value_enum)]
    camera: Option<Viewpoint>,
    /// Fix the zoom, with the effect's origin in the middle [default: fit all the frames]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = zoom)]
    pixels_per_unit: Option<f64>,
    #[command(flatten)]
    emitter: EmitterFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Viewpoint {
    /// Looking along -z
    Front,
    /// Looking along -x
    Side,
    /// Looking down
    Top,
}

const FPS: u32 = 25;
/// Most viewers slow a GIF down that has more frames than this in a second.
const MAX_GIF_FPS: u32 = 50;

fn grid(text: &str) -> Result<[u16; 2]> {
    let count = |part: &str| part.trim().parse().ok().filter(|&count| count > 0);
    let counts =
        text.split_once(['x', 'X', '×']).and_then(|(columns, rows)| Some([count(columns)?, count(rows)?]));
    counts.context("write the columns and the rows, as in 4x4")
}

fn background(text: &str) -> Result<Background> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Background::Transparent);
    }
    let digits =
        Some(text.trim_start_matches('#')).filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, color @ ..] =
        number.context("write `none`, or six hex digits in quotes, as in '#204060'")?.to_be_bytes();
    Ok(Background::Color(color))
}

fn zoom(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|zoom| (1e-6..=1e6).contains(zoom))
        .context("write a number from 0.000001 to 1000000")
}

/// What the output's name and the flags ask for.
enum Product<'a> {
    Still,
    Gif,
    Sheet([u16; 2]),
    /// What comes before each frame's number, the least digits that it has, and what comes after.
    Numbered(&'a str, usize, &'a str),
}

impl Args {
    fn product(&self) -> Result<Product<'_>> {
        let (output, name) = (
            self.output.display(),
            self.output.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
        );
        let numbered = name.split_once('%').and_then(|(before, rest)| {
            let (digits, after) = rest.split_once('d')?;
            let digits =
                if digits.is_empty() { Some(0) } else { digits.parse().ok().filter(|&count| count < 10) };
            Some(Product::Numbered(before, digits?, after))
        });
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match (extension.to_str(), self.sheet, numbered) {
            (Some("gif"), None, None) => {
                ensure!(
                    self.fps <= Some(MAX_GIF_FPS),
                    "a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps"
                );
                Product::Gif
            }
            (Some("png"), Some(grid), None) => {
                let has_both = self.duration.is_some() && self.fps.is_some();
                let frames =
                    self.duration.zip(self.fps).map(|(duration, fps)| (duration * f64::from(fps)).round());
                ensure!(
                    !has_both || frames == Some(f64::from(grid[0]) * f64::from(grid[1])),
                    "--duration and --fps do not give the number of frames in --sheet; leave one of them out"
                );
                Product::Sheet(grid)
            }
            (Some("png"), None, Some(numbered)) => numbered,
            (Some("png"), None, None) => {
                let flags = [
                    ("--duration", self.duration.is_some()),
                    ("--fps", self.fps.is_some()),
                    ("--loop", self.loops),
                ];
                if let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) {
                    bail!(
                        "{flag} is for an animation, but {output} is a single picture; write a .gif, a --sheet, or numbered frames such as spark_%03d.png"
                    );
                }
                Product::Still
            }
            (Some("png" | "gif"), Some(_), _) => {
                bail!("--sheet makes one PNG, and cannot write {output}; give a name such as sheet.png")
            }
            (Some("gif"), ..) => {
                bail!("numbered frames are PNGs, and cannot be written as {output}; end the name in .png")
            }
            _ => bail!("cannot tell what to write to {output}; end the name in .png or .gif"),
        })
    }

    fn shoot(&self) -> Shoot {
        Shoot {
            time: self.time,
            size: [self.width, self.height],
            points: self.points,
            grid: !self.no_grid,
            background: self.background,
            angle: match self.camera {
                Some(Viewpoint::Front) => Angle::Front,
                Some(Viewpoint::Side) => Angle::Side,
                Some(Viewpoint::Top) => Angle::Top,
                None => Angle::Oblique,
            },
            aim: self.pixels_per_unit.map(Aim::at_zoom),
            bloom: !self.no_bloom,
            loops: self.loops,
        }
    }
}

/// The files to write, how many frames they have, and whether no particle shows in them.
type Made = (Vec<(PathBuf, Vec<u8>)>, usize, bool);

fn make(args: &Args, product: Product<'_>, playing: &mut Playing) -> Result<Made> {
    let (shoot, output, fps) = (args.shoot(), args.output.clone(), args.fps.unwrap_or(FPS));
    Ok(match product {
        Product::Still => {
            let still = shoot.still(playing)?;
            (vec![(output, still.result.encode_png()?)], still.frames, still.is_empty)
        }
        Product::Gif => {
            let gif = shoot.gif(playing, args.duration, fps)?;
            (vec![(output, gif.result)], gif.frames, gif.is_empty)
        }
        Product::Sheet(grid) => {
            let duration = args
                .duration
                .or(args.fps.map(|fps| f64::from(grid[0]) * f64::from(grid[1]) / f64::from(fps)));
            let footage = shoot.sheet(
                playing,
                duration,
                grid,
                &output.file_name().unwrap_or_default().to_string_lossy(),
            )?;
            let (png, atlas) = footage.result;
            (
                vec![(output.clone(), png), (output.with_extension("json"), atlas.into())],
                footage.frames,
                footage.is_empty,
            )
        }
        Product::Numbered(before, digits, after) => {
            let mut files = Vec::new();
            let footage = shoot.frames(playing, args.duration, Pace::Rate(fps), |frame| {
                files.push((
                    output.with_file_name(format!("{before}{:0digits$}{after}", files.len())),
                    frame.encode_png()?,
                ));
                Ok(())
            })?;
            (files, footage.frames, footage.is_empty)
        }
    })
}

pub fn run(args: &Args) -> Result<()> {
    let product = args.product()?;
    if let Some(folder) = args.output.parent().filter(|&folder| folder != Path::new("")) {
        ensure!(
            folder.is_dir(),
            "cannot write {}: there is no folder {}",
            args.output.display(),
            folder.display()
        );
    }
    let mut playing = args.emitter.play(&args.file)?;
    let has_side =
        playing.dimension() == Dimension::Three || args.camera.is_none_or(|side| side == Viewpoint::Front);
    ensure!(
        has_side,
        "{} is 2D, so it can be seen only from the front; leave out --camera",
        args.file.display()
    );
    let (files, frames, is_empty) = make(args, product, &mut playing)?;
    if is_empty {
        let needs_motion =
            playing.emitters().iter().any(|(_, emitter)| emitter.settings().spawn_per_distance > 0.0);
        let help = if needs_motion {
            "`spawn_per_distance` needs motion, so give its node a `position` that reads `emitter_time`"
        } else {
            "try another --time, and look at `ppartc sample`"
        };
        eprintln!("warning: no particle can be seen then; {help}");
    }
    let (mut transaction, bytes) =
        (Transaction::default(), files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>());
    for (path, bytes) in files {
        transaction.add(path, bytes, Replace::Anything);
    }
    transaction.protect(playing.files()).commit()?;
    eprintln!("wrote {}: {}, {} KiB", args.output.display(), count(frames, "frame"), bytes.div_ceil(1024));
    Ok(())
}
