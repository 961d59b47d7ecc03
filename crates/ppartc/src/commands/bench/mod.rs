//! `ppartc bench`

mod scene;

use std::{hint::black_box, path::PathBuf, time::Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use ppart::{
    Dimension, EmitterError, InstanceBuffer, Player, Playing, Profile, Transform,
    glam::{Quat, Vec3},
};
use rayon::{ThreadPoolBuilder, prelude::*};
use serde::Serialize;

use self::scene::{emitters, players};
use crate::{
    flags::EmitterFlags,
    gpu::Gpu,
    kinds::is_effect,
    output::{Format, count, print, print_json},
};

const DT: f64 = 1.0 / 60.0;
/// Untimed frames first. The very first fills the pools, and the rest settle the caches.
const WARM_UP_FRAMES: u32 = 5;
const MAX_PARTICLES: u32 = 20_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// About how many particles to keep alive in all [default: 10000, unless --rate is given; for an effect, as many as it has]
    #[arg(long, value_name = "N", conflicts_with = "rate", value_parser = value_parser!(u32).range(1..=MAX_PARTICLES.into()))]
    particles: Option<u32>,
    /// How many emitters, or copies of the effect, share them; a one-shot gets more copies if it needs them
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = value_parser!(u32).range(1..=200_000))]
    emitters: u32,
    /// How many frames of 1/60 s to time
    #[arg(long, value_name = "F", default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many threads share each frame
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Move and turn each emitter or effect in every frame
    #[arg(long)]
    moving: bool,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    emitter: EmitterFlags,
}

#[derive(Serialize)]
struct Measurement {
    /// The mean over the frames.
    live: usize,
    emitters: usize,
    frames: u32,
    threads: u16,
    moving: bool,
    /// Of the median frame.
    ns_per_particle: f64,
    frame_ms: f64,
    backend: String,
    /// The GPU's name, on that backend.
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    simd: &'static str,
    /// From reading the file to a profile that is ready to run.
    compile_ms: f64,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.emitter.setup.once, "bench measures looping emitters; leave out --once");
    let pool = (args.threads > 1)
        .then(|| ThreadPoolBuilder::new().num_threads(args.threads.into()).build())
        .transpose()?;
    let mut gpu = args.emitter.wants_gpu().then(Gpu::open).transpose()?;
    let adapter = gpu.as_ref().map(Gpu::name);
    let mut time = || match &mut gpu {
        Some(gpu) => time_gpu(args, gpu),
        None if is_effect(&args.file) => time_effect(args),
        None => time_profile(args),
    };
    let Run { profile, emitters, compile_ms, mut frames } = match pool {
        Some(pool) => pool.install(time)?,
        None => time()?,
    };
    frames.retain(|&(_, live)| live > 0);
    ensure!(
        !frames.is_empty(),
        "no particle was drawn, so there is no cost to divide among them; look at `ppartc sample`"
    );
    let cost = |&(seconds, live): &(f64, usize)| seconds * 1e9 / live as f64;
    frames.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let median = frames[frames.len() / 2];
    let measurement = Measurement {
        live: frames.iter().map(|&(_, live)| live).sum::<usize>() / frames.len(),
        emitters,
        moving: args.moving,
        frames: args.frames,
        threads: args.threads,
        ns_per_particle: cost(&median),
        frame_ms: median.0 * 1e3,
        backend: if adapter.is_some() { "gpu".into() } else { profile.backend().to_string() },
        adapter,
        simd: profile.instruction_set(),
        compile_ms,
    };

    let Measurement { live, ns_per_particle, frame_ms, ref backend, simd, ref adapter, .. } = measurement;
    let unit = adapter.as_deref().unwrap_or(simd);
    match args.format {
        Format::Json => print_json(&measurement),
        Format::Human => print(|out| {
            writeln!(
                out,
                "{} in {}, on {backend} ({unit})",
                count(live, "particle"),
                count(emitters, if is_effect(&args.file) { "effect" } else { "emitter" })
            )?;
            writeln!(
                out,
                "{ns_per_particle:.2} ns a particle, {frame_ms:.3} ms a frame (the median of {})",
                args.frames
            )?;
            writeln!(out, "compiled in {compile_ms:.2} ms")
        }),
    }
}

struct Run {
    /// Any of those that ran.
    profile: Profile,
    /// How many emitters, or copies of the effect.
    emitters: usize,
    compile_ms: f64,
    /// Each timed frame's seconds and particles.
    frames: Vec<(f64, usize)>,
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let started = Instant::now();
    let result = work()?;
    Ok((started.elapsed().as_secs_f64(), result))
}

/// Where everything is in a frame, if it is to move: on its way round a circle, facing ahead.
fn place(args: &Args, profile: &Profile, frame: u32) -> Option<Transform> {
    let (axis, radius) =
        if profile.dimension() == Dimension::Two { (Vec3::Z, 100.0) } else { (Vec3::Y, 2.0) };
    let turn = Quat::from_axis_angle(axis, (f64::from(frame + 1) * DT % std::f64::consts::TAU) as f32);
    args.moving.then(|| Transform::new(turn * Vec3::X * radius, turn))
}

/// Calls `frame` with each frame's [`place`].
fn time_frames(
    args: &Args,
    profile: &Profile,
    mut frame: impl FnMut(Option<Transform>) -> Result<usize>,
) -> Result<Vec<(f64, usize)>> {
    // Moving emitters cost more once all their particles have places of their own.
    let filling = if args.moving { (profile.lifetimes().end().min(5.0) / DT as f32) as u32 } else { 0 };
    let warm_up = WARM_UP_FRAMES + filling;
    let frames = (0..warm_up + args.frames).map(|index| timed(|| frame(place(args, profile, index))));
    Ok(frames.collect::<Result<Vec<_>>>()?.split_off(warm_up as usize))
}

fn time_profile(args: &Args) -> Result<Run> {
    let (seconds, profile) = timed(|| args.emitter.load(&args.file))?;
    let (mut emitters, mut buffer) = (emitters(args, &profile)?, InstanceBuffer::new());
    let frames = time_frames(args, &profile, |place| {
        if let Some(place) = place {
            emitters.iter_mut().try_for_each(|emitter| emitter.move_to(place))?;
        }
        match args.threads {
            1 => ppart::advance_all(&mut emitters, DT, &mut buffer)?,
            _ => ppart::par_advance_all(&mut emitters, DT, &mut buffer)?,
        }
        Ok(black_box(buffer.instances()).len())
    })?;
    Ok(Run { profile, emitters: emitters.len(), compile_ms: seconds * 1e3, frames })
}

/// An effect's emitters each write a buffer of their own. One that finishes starts again.
fn time_effect(args: &Args) -> Result<Run> {
    let (seconds, effect) = timed(|| args.emitter.load_effect(&args.file))?;
    let mut players = players(args, &effect)?;
    let profile = players[0].emitters().next().context("there are no emitters")?.profile().clone();
    let frames = time_frames(args, &profile, |place| match args.threads {
        1 => Ok(players.iter_mut().map(|player| play_frame(player, place)).sum::<Result<_, _>>()?),
        _ => Ok(players.par_iter_mut().map(|player| play_frame(player, place)).sum::<Result<_, _>>()?),
    })?;
    Ok(Run { profile, emitters: players.len(), compile_ms: seconds * 1e3, frames })
}

/// A frame lasts until the GPU has done it. Only the GPU knows how many particles that was, so twins on the CPU count them.
fn time_gpu(args: &Args, gpu: &mut Gpu) -> Result<Run> {
    let (loading, mut twins): (_, Vec<Playing>) = if is_effect(&args.file) {
        let (seconds, effect) = timed(|| args.emitter.load_effect(&args.file))?;
        (seconds, players(args, &effect)?.into_iter().map(|player| Playing::Effect(player.into())).collect())
    } else {
        let (seconds, profile) = timed(|| args.emitter.load(&args.file))?;
        (
            seconds,
            emitters(args, &profile)?.into_iter().map(|emitter| Playing::Profile(emitter.into())).collect(),
        )
    };
    let mut all = twins.clone();
    let (compiling, ()) = timed(|| gpu.adopt(&mut all[0], true))?;
    all.iter_mut().try_for_each(|playing| gpu.adopt(playing, false))?;
    let profile = all[0].emitters().next().context("there are no emitters")?.1.profile().clone();
    let mut frames = Vec::new();
    for frame in 0..WARM_UP_FRAMES + args.frames {
        let play = |playing: &mut Playing| {
            place(args, &profile, frame).map_or(Ok(()), |place| playing.move_to(place))?;
            playing.advance(DT)
        };
        for (twin, playing) in twins.iter_mut().zip(&mut all) {
            if twin.is_finished() {
                twin.restart();
                playing.restart();
            }
            play(twin)?;
        }
        let live =
            twins.iter().flat_map(Playing::emitters).map(|(_, emitter)| emitter.instances().len()).sum();
        frames.push(timed(|| {
            all.iter_mut().try_for_each(play)?;
            gpu.run(&mut all).map(|()| live)
        })?);
    }
    Ok(Run {
        profile,
        emitters: all.len(),
        compile_ms: (loading + compiling) * 1e3,
        frames: frames.split_off(WARM_UP_FRAMES as usize),
    })
}

fn play_frame(player: &mut Player, place: Option<Transform>) -> Result<usize, EmitterError> {
    if player.is_finished() {
        player.restart();
    }
    place.map_or(Ok(()), |place| player.move_to(place))?;
    player.advance(DT)?;
    Ok(player.emitters().map(|emitter| black_box(emitter.instances()).len()).sum())
}
