//! `ppartc bench`

use std::{hint::black_box, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use ppart::{Backend, Emitter, EmitterError, InstanceBuffer, Profile};
use rayon::ThreadPoolBuilder;
use serde::Serialize;

use crate::{
    flags::EmitterFlags,
    output::{count, print, print_json},
};

const DT: f64 = 1.0 / 60.0;
/// Untimed frames first. The very first fills the pools, and the rest settle the caches.
const WARM_UP_FRAMES: u32 = 5;
const DEFAULT_PARTICLES: u32 = 10_000;
const MAX_PARTICLES: u32 = 20_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A profile
    file: PathBuf,
    /// About how many particles to keep alive in all [default: 10000, unless --rate is given]
    #[arg(long, value_name = "N", conflicts_with = "rate", value_parser = value_parser!(u32).range(1..=MAX_PARTICLES.into()))]
    particles: Option<u32>,
    /// How many emitters share them
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = value_parser!(u32).range(1..=200_000))]
    emitters: u32,
    /// How many frames of 1/60 s to time
    #[arg(long, value_name = "F", default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// How many threads share each frame
    #[arg(long, value_name = "J", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    #[command(flatten)]
    emitter: EmitterFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(Serialize)]
struct Measurement {
    /// The mean over the frames.
    live: usize,
    emitters: u32,
    frames: u32,
    threads: u16,
    /// Of the median frame.
    ns_per_particle: f64,
    frame_ms: f64,
    backend: Backend,
    simd: &'static str,
    /// From reading the file to a profile that is ready to run.
    compile_ms: f64,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(!args.emitter.once, "bench measures looping emitters; leave out --once");
    let started = Instant::now();
    let profile = args.emitter.load(&args.file)?;
    let compile_ms = started.elapsed().as_secs_f64() * 1e3;

    let mut emitters = emitters(args, &profile)?;
    let mut frames = match args.threads {
        1 => time_frames(args, |buffer| ppart::advance_all(&mut emitters, DT, buffer))?,
        threads => ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build()?
            .install(|| time_frames(args, |buffer| ppart::par_advance_all(&mut emitters, DT, buffer)))?,
    };
    let cost = |&(seconds, live): &(f64, usize)| seconds * 1e9 / live.max(1) as f64;
    frames.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let median = frames[frames.len() / 2];
    let measurement = Measurement {
        live: frames.iter().map(|&(_, live)| live).sum::<usize>() / frames.len(),
        emitters: args.emitters,
        frames: args.frames,
        threads: args.threads,
        ns_per_particle: cost(&median),
        frame_ms: median.0 * 1e3,
        backend: profile.backend(),
        simd: profile.instruction_set(),
        compile_ms,
    };

    let Measurement { live, ns_per_particle, frame_ms, backend, simd, .. } = measurement;
    match args.format {
        Format::Json => print_json(&measurement),
        Format::Human => print(|out| {
            writeln!(
                out,
                "{} in {}, on {backend} ({simd})",
                count(live, "particle"),
                count(emitters.len(), "emitter")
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

/// Each timed frame's seconds and particles.
fn time_frames(
    args: &Args,
    mut frame: impl FnMut(&mut InstanceBuffer) -> Result<(), EmitterError>,
) -> Result<Vec<(f64, usize)>> {
    let mut buffer = InstanceBuffer::new();
    let frames = (0..WARM_UP_FRAMES + args.frames).map(|_| {
        let started = Instant::now();
        frame(&mut buffer)?;
        Ok((started.elapsed().as_secs_f64(), black_box(buffer.instances()).len()))
    });
    Ok(frames.collect::<Result<Vec<_>>>()?.split_off(WARM_UP_FRAMES as usize))
}

/// Prewarmed emitters with different seeds.
fn emitters(args: &Args, profile: &Profile) -> Result<Vec<Emitter>> {
    let mean_lifetime = profile.lifetimes().start().midpoint(*profile.lifetimes().end());
    let each = args.particles.unwrap_or(DEFAULT_PARTICLES) as f32 / args.emitters as f32;
    let rate = args.emitter.rate.unwrap_or(each / mean_lifetime);
    ensure!(
        args.emitter.rate.is_none() || rate * mean_lifetime * args.emitters as f32 <= MAX_PARTICLES as f32,
        "bench keeps at most {MAX_PARTICLES} particles alive; lower --rate or --emitters"
    );
    let settings = args.emitter.settings().prewarm(true).spawn_rate(rate);
    let seeded = |index| settings.clone().seed(settings.seed.wrapping_add(index));
    (0..args.emitters).map(|index| args.emitter.emitter(profile, seeded(index))).collect()
}
