//! `ppartc bench`

use std::{hint::black_box, path::PathBuf, time::Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use ppart::{Burst, Effect, Emitter, EmitterError, Forecast, InstanceBuffer, Player, Playing, Profile};
use rayon::{ThreadPoolBuilder, prelude::*};
use serde::Serialize;

use crate::{
    flags::EmitterFlags,
    gpu::Gpu,
    kinds::is_effect,
    output::{Format, count, print, print_json},
};

const DT: f64 = 1.0 / 60.0;
/// Untimed frames first. The very first fills the pools, and the rest settle the caches.
const WARM_UP_FRAMES: u32 = 5;
const DEFAULT_PARTICLES: u32 = 10_000;
const MAX_PARTICLES: u32 = 20_000_000;
/// About what an emitter takes beside its particles.
const EMITTER_BYTES: u64 = 2048;

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// About how many particles to keep alive in all [default: 10000, unless --rate is given; for an effect, as many as it has]
    #[arg(long, value_name = "N", conflicts_with = "rate", value_parser = value_parser!(u32).range(1..=MAX_PARTICLES.into()))]
    particles: Option<u32>,
    /// How many emitters, or copies of the effect, share them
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
    let Run { profile, compile_ms, mut frames } = match pool {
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
        emitters: args.emitters,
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
                count(args.emitters as usize, if is_effect(&args.file) { "effect" } else { "emitter" })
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
    compile_ms: f64,
    /// Each timed frame's seconds and particles.
    frames: Vec<(f64, usize)>,
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let started = Instant::now();
    let result = work()?;
    Ok((started.elapsed().as_secs_f64(), result))
}

fn time_frames(args: &Args, mut frame: impl FnMut() -> Result<usize>) -> Result<Vec<(f64, usize)>> {
    let frames = (0..WARM_UP_FRAMES + args.frames).map(|_| timed(&mut frame));
    Ok(frames.collect::<Result<Vec<_>>>()?.split_off(WARM_UP_FRAMES as usize))
}

fn time_profile(args: &Args) -> Result<Run> {
    let (seconds, profile) = timed(|| args.emitter.load(&args.file))?;
    let (mut emitters, mut buffer) = (emitters(args, &profile)?, InstanceBuffer::new());
    let frames = time_frames(args, || {
        match args.threads {
            1 => ppart::advance_all(&mut emitters, DT, &mut buffer)?,
            _ => ppart::par_advance_all(&mut emitters, DT, &mut buffer)?,
        }
        Ok(black_box(buffer.instances()).len())
    })?;
    Ok(Run { profile, compile_ms: seconds * 1e3, frames })
}

/// Prewarmed emitters with different seeds.
fn emitters(args: &Args, profile: &Profile) -> Result<Vec<Emitter>> {
    let (shortest, longest) = profile.lifetimes().into_inner();
    let each = args.particles.unwrap_or(DEFAULT_PARTICLES) as f32 / args.emitters as f32;
    let rate = args.emitter.setup.rate.unwrap_or(each / shortest.midpoint(longest));
    let span = if longest.is_finite() {
        shortest.midpoint(longest)
    } else {
        (f64::from(args.frames) * DT) as f32 + 1.0
    };
    ensure!(
        args.emitter.setup.rate.is_none() || rate * span * args.emitters as f32 <= MAX_PARTICLES as f32,
        "bench keeps at most {MAX_PARTICLES} particles alive; lower --rate or --emitters"
    );
    let mut settings = args.emitter.setup.settings().prewarm(true).spawn_rate(rate);
    settings.max_particles = args.emitter.setup.max_particles.unwrap_or(3 * MAX_PARTICLES);
    if longest.is_infinite() && args.emitter.setup.rate.is_none() {
        settings.bursts.push(Burst::new(each.ceil() as u32));
    }
    let forecast = args.emitter.setup.emitter(profile, settings.clone())?.forecast(0.0);
    require_memory(
        args,
        1,
        bytes_for(forecast, (rate * span * args.emitters as f32).min(MAX_PARTICLES as f32)),
    )?;
    let seeded = |index| settings.clone().seed(settings.seed.wrapping_add(index));
    (0..args.emitters).map(|index| args.emitter.setup.emitter(profile, seeded(index))).collect()
}

/// An effect's emitters each write a buffer of their own. One that finishes starts again.
fn time_effect(args: &Args) -> Result<Run> {
    let (seconds, effect) = timed(|| args.emitter.load_effect(&args.file))?;
    let mut players = players(args, &effect)?;
    let frames = time_frames(args, || match args.threads {
        1 => Ok(players.iter_mut().map(play_frame).sum::<Result<_, _>>()?),
        _ => Ok(players.par_iter_mut().map(play_frame).sum::<Result<_, _>>()?),
    })?;
    let profile = players[0].emitters().next().context("there are no emitters")?.profile().clone();
    Ok(Run { profile, compile_ms: seconds * 1e3, frames })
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
    let mut frames = Vec::new();
    for _ in 0..WARM_UP_FRAMES + args.frames {
        for (twin, playing) in twins.iter_mut().zip(&mut all) {
            if twin.is_finished() {
                twin.restart();
                playing.restart();
            }
            twin.advance(DT)?;
        }
        let live =
            twins.iter().flat_map(Playing::emitters).map(|(_, emitter)| emitter.instances().len()).sum();
        frames.push(timed(|| {
            all.iter_mut().try_for_each(|playing| playing.advance(DT))?;
            gpu.run(&mut all).map(|()| live)
        })?);
    }
    let profile = all[0].emitters().next().context("there are no emitters")?.1.profile().clone();
    Ok(Run {
        profile,
        compile_ms: (loading + compiling) * 1e3,
        frames: frames.split_off(WARM_UP_FRAMES as usize),
    })
}

fn play_frame(player: &mut Player) -> Result<usize, EmitterError> {
    if player.is_finished() {
        player.restart();
    }
    player.advance(DT)?;
    Ok(player.emitters().map(|emitter| black_box(emitter.instances()).len()).sum())
}

/// Players in full flow with different seeds, whose emission is scaled to give about the particles asked for.
fn players(args: &Args, effect: &Effect) -> Result<Vec<Player>> {
    require_memory(args, effect.names().len(), 0)?;
    let start = Playing::Effect(effect.play()?.into()).time_to_fill();
    let in_flow = |variation, scale| -> Result<Player> {
        let mut player = args.emitter.setup.player(effect, variation)?;
        player.set_emission_scale(scale)?;
        player.seek(start)?;
        Ok(player)
    };
    let mut trial = in_flow(0, 1.0)?;
    let total = (0..args.frames).map(|_| play_frame(&mut trial)).sum::<Result<usize, _>>()?;
    let natural = (total as f32 / args.frames as f32).max(1.0) * args.emitters as f32;
    let wanted = args.particles.map_or(natural, |particles| particles as f32);
    ensure!(
        wanted <= MAX_PARTICLES as f32,
        "bench keeps at most {MAX_PARTICLES} particles alive; lower --emitters"
    );
    require_memory(args, effect.names().len(), bytes_for(trial.forecast(0.0), wanted))?;
    (0..args.emitters).map(|variation| in_flow(variation, wanted / natural)).collect()
}

/// The pools have room for the longest lifetime, which is about half as many again as are alive.
fn bytes_for(forecast: Forecast, particles: f32) -> u64 {
    forecast.bytes / forecast.particles.max(1) * (particles * 1.5) as u64
}

/// Refuses a scene that cannot fit in memory. It is made of many small allocations, and a failure of one of those would
/// end the program, so this asks for their sum at once and hands it back untouched.
fn require_memory(args: &Args, emitters_each: usize, particle_bytes: u64) -> Result<()> {
    let bytes = u64::from(args.emitters) * emitters_each as u64 * EMITTER_BYTES + particle_bytes;
    // The optimiser would take it that an allocation which nothing reads succeeds.
    let is_granted = black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.try_into()?).is_ok();
    ensure!(
        is_granted,
        "that needs about {} MiB more memory, which the system will not give; lower --particles or --emitters",
        bytes >> 20
    );
    Ok(())
}
