//! `ppartc render`

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Result, bail, ensure};
use clap::value_parser;
use ppart::{Dimension, Emitter};
use ppart_raster::{Animation, Framing, Layer, Painter};

use crate::{
    flags::{EmitterFlags, positive_seconds, seconds},
    output::{count, save},
    playing::Playing,
};

const MAX_FRAMES: usize = 1500;

/// How many frames an animation's palette is chosen from.
const PALETTE_FRAMES: usize = 12;

/// Something that has not finished after this many seconds is drawn as if it never would.
const LONGEST_ONE_SHOT: f64 = 10.0;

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
    let mut playing = args.emitter.play(&args.file)?;
    let dimension = playing.dimension();
    let mut framing = Framing::new(dimension);
    playing.set_view(framing.view_direction())?;
    playing.set_fixed_dt(Some(1.0 / 60.0))?;

    let times = frame_times(args, &mut playing, animated)?;
    each_frame(&mut playing, args.points, &times, |layers| {
        layers.iter().for_each(|layer| framing.see(layer));
        Ok(())
    })?;
    if framing.is_empty() {
        eprintln!("warning: no particle can be seen then; try another --time, and look at `ppartc sample`");
    }
    let (camera, emitters) = (framing.camera(args.width.into(), args.height.into()), playing.emitters());
    let painter = Painter::new(
        camera,
        dimension,
        playing.transform().position,
        emitters.iter().map(|(_, emitter)| emitter.look()),
    )?;
    let painter = if args.no_grid { painter.without_grid() } else { painter };

    let typical_times: Vec<f64> =
        times.iter().copied().step_by(times.len().div_ceil(PALETTE_FRAMES)).collect();
    let typical = each_frame(&mut playing, args.points, &typical_times, |layers| Ok(painter.paint(layers)?))?;
    let bytes = if animated {
        let mut animation = Animation::new(Vec::new(), [args.width, args.height], args.fps, &typical)?;
        each_frame(&mut playing, args.points, &times, |layers| Ok(animation.push(&painter.paint(layers)?)?))?;
        animation.finish()?
    } else {
        typical[0].encode_png()?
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

/// Shows `look` the frame at each of `times`, which rise. `points` draws 3D particles as single pixels.
pub fn each_frame<T>(
    playing: &mut Playing,
    points: bool,
    times: &[f64],
    mut look: impl FnMut(&[Layer<'_>]) -> Result<T>,
) -> Result<Vec<T>> {
    playing.seek(times[0])?;
    let frames = times.iter().map(|&time| {
        playing.advance((time - playing.time()).max(0.0))?;
        look(&playing.emitters().into_iter().map(|(_, emitter)| layer(emitter, points)).collect::<Vec<_>>())
    });
    frames.collect()
}

fn layer(emitter: &Emitter, points: bool) -> Layer<'_> {
    let layer = Layer::of(emitter);
    Layer { points: layer.points || points && layer.dimension == Dimension::Three, ..layer }
}

/// The time of each frame. There is at least one.
fn frame_times(args: &Args, playing: &mut Playing, animated: bool) -> Result<Vec<f64>> {
    let needs_survey = args.time.is_none() || animated && args.duration.is_none();
    let one_shot = if needs_survey { survey(playing)? } else { None };
    let start = args.time.unwrap_or_else(|| match one_shot {
        Some(OneShot { climax, .. }) => {
            if animated {
                0.0
            } else {
                climax
            }
        }
        None => playing.time_to_fill(),
    });
    if !animated {
        return Ok(vec![start]);
    }
    let duration =
        args.duration.unwrap_or(one_shot.map_or(3.0, |one_shot| (one_shot.length - start).max(0.5)));
    let frames = ((duration * f64::from(args.fps)).round() as usize).max(1);
    ensure!(frames <= MAX_FRAMES, "an animation has at most {MAX_FRAMES} frames; lower --duration or --fps");
    Ok((0..frames).map(|frame| start + frame as f64 / f64::from(args.fps)).collect())
}

#[derive(Clone, Copy)]
struct OneShot {
    length: f64,
    /// When there is most to see.
    climax: f64,
}

/// Plays through something that may be a one-shot.
fn survey(playing: &mut Playing) -> Result<Option<OneShot>> {
    let loops = |(_, emitter): &(_, &Emitter)| emitter.settings().looping && emitter.settings().end.is_none();
    if playing.emitters().iter().any(loops) {
        return Ok(None);
    }
    let (mut climax, mut most) = (0.0, 0.0);
    while playing.time() < LONGEST_ONE_SHOT {
        playing.advance(0.04)?;
        // How much is opaque, and how far it has spread.
        let show = |(_, emitter): &(_, &Emitter)| {
            let opacity: f32 = emitter.instances().iter().map(|instance| f32::from(instance.color[3])).sum();
            opacity * emitter.bounds(0.0).map_or(0.0, |bounds| bounds.min.distance(bounds.max) + 0.001)
        };
        let shown: f32 = playing.emitters().iter().map(show).sum();
        if shown > most {
            (climax, most) = (playing.time(), shown);
        }
        if playing.is_finished() {
            return Ok(Some(OneShot { length: playing.time(), climax }));
        }
    }
    Ok(None)
}
