//! `ppartc render`

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Result, bail, ensure};
use clap::value_parser;
use ppart::{Dimension, Emitter, Look, Outline, RenderMode};
use ppart_raster::{Animation, Framing, Layer, Painter};

use crate::{
    flags::{EmitterFlags, positive_seconds, seconds},
    output::{count, save},
};

const MAX_FRAMES: usize = 1500;
/// How many frames an animation's palette is chosen from.
const PALETTE_FRAMES: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// A profile
    file: PathBuf,
    /// The picture to write: a .png, or an animated .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The moment to draw, or where the animation starts [default: once the effect is in full flow;
    /// 0 for the animation of a one-shot]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    time: Option<f64>,
    /// The animation's length in seconds [default: 3; all of a one-shot, up to 10]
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
    #[command(flatten)]
    emitter: EmitterFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let animated = match args.output.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "gif" => true,
        Some(extension) if extension == "png" => false,
        _ => bail!("cannot tell what to write to {}; end the name in .png or .gif", args.output.display()),
    };
    let profile = args.emitter.load(&args.file)?;
    let mode = if args.points { RenderMode::Point } else { RenderMode::Billboard };
    let mut emitter = args.emitter.emitter(&profile, args.emitter.settings().render_mode(mode))?;
    let times = frame_times(args, &emitter, animated)?;

    let mut look = Look::default();
    look.emissive = profile.emissive();
    if profile.dimension() == Dimension::Two {
        look.shape = Outline::Circle;
    }
    let mut framing = Framing::new(profile.dimension());
    for &time in &times {
        emitter.seek(time)?;
        framing.see(&layer(&emitter, &look));
    }
    if framing.is_empty() {
        eprintln!("warning: no particle can be seen then; try another --time, and look at `ppartc sample`");
    }
    let camera = framing.camera(args.width.into(), args.height.into());
    let painter = Painter::new(camera, profile.dimension(), emitter.transform().position, [&look])?;
    let mut paint = |&time: &f64| -> Result<_> {
        emitter.seek(time)?;
        Ok(painter.paint(&[layer(&emitter, &look)])?)
    };

    let bytes = if animated {
        let typical: Vec<_> = times
            .iter()
            .step_by(times.len().div_ceil(PALETTE_FRAMES))
            .map(&mut paint)
            .collect::<Result<_, _>>()?;
        let mut animation = Animation::new(Vec::new(), [args.width, args.height], args.fps, &typical)?;
        for time in &times {
            animation.push(&paint(time)?)?;
        }
        animation.finish()?
    } else {
        paint(&times[0])?.encode_png()?
    };
    save(&args.output, &bytes)?;
    eprintln!(
        "wrote {}: {}, {} KiB",
        args.output.display(),
        count(times.len(), "frame"),
        bytes.len().div_ceil(1024)
    );
    Ok(())
}

fn layer<'a>(emitter: &'a Emitter, look: &'a Look) -> Layer<'a> {
    let dimension = emitter.profile().dimension();
    let points = dimension == Dimension::Three && emitter.settings().render_mode == RenderMode::Point;
    Layer { points, ..Layer::new(look, dimension, emitter.instances()) }
}

/// The time of each frame. There is at least one.
fn frame_times(args: &Args, emitter: &Emitter, animated: bool) -> Result<Vec<f64>> {
    let (longest, looping) = (f64::from(*emitter.profile().lifetimes().end()), emitter.settings().looping);
    let start = args.time.unwrap_or(if animated && !looping { 0.0 } else { longest });
    if !animated {
        return Ok(vec![start]);
    }
    let duration =
        args.duration.unwrap_or(if looping { 3.0 } else { (2.0 * longest - start).clamp(0.5, 10.0) });
    let frames = ((duration * f64::from(args.fps)).round() as usize).max(1);
    ensure!(frames <= MAX_FRAMES, "an animation has at most {MAX_FRAMES} frames; lower --duration or --fps");
    Ok((0..frames).map(|frame| start + frame as f64 / f64::from(args.fps)).collect())
}
