//! Makes the emitters or the players that `ppartc bench` times.

use std::hint::black_box;

use anyhow::{Result, ensure};
use ppart::{Burst, Effect, Emitter, Forecast, Player, Playing, Profile};

use super::{Args, DT, MAX_PARTICLES, play_frame};

const DEFAULT_PARTICLES: u32 = 10_000;
/// An effect that is not over after this many seconds is not taken for a one-shot.
const LONGEST_ONE_SHOT: f64 = 60.0;
/// About what an emitter takes beside its particles.
const EMITTER_BYTES: u64 = 2048;

/// Prewarmed emitters with different seeds.
pub(super) fn emitters(args: &Args, profile: &Profile) -> Result<Vec<Emitter>> {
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
        args.emitters,
        1,
        bytes_for(forecast, (rate * span * args.emitters as f32).min(MAX_PARTICLES as f32)),
    )?;
    let seeded = |index| settings.clone().seed(settings.seed.wrapping_add(index));
    (0..args.emitters).map(|index| args.emitter.setup.emitter(profile, seeded(index))).collect()
}

/// Players in full flow with different seeds, whose emission is scaled to give about the particles asked for.
pub(super) fn players(args: &Args, effect: &Effect) -> Result<Vec<Player>> {
    require_memory(args.emitters, effect.names().len(), 0)?;
    if let Some(particles) = args.particles
        && let Some(players) = one_shots(args, effect, particles)?
    {
        return Ok(players);
    }
    let start = Playing::Effect(effect.play()?.into()).time_to_fill();
    let in_flow = |variation, scale| -> Result<Player> {
        let mut player = args.emitter.setup.player(effect, variation)?;
        player.set_emission_scale(scale)?;
        player.seek(start)?;
        Ok(player)
    };
    let mut trial = in_flow(0, 1.0)?;
    let total = (0..args.frames).map(|_| play_frame(&mut trial, None)).sum::<Result<usize, _>>()?;
    let natural = (total as f32 / args.frames as f32).max(1.0) * args.emitters as f32;
    let wanted = args.particles.map_or(natural, |particles| particles as f32);
    ensure!(
        wanted <= MAX_PARTICLES as f32,
        "bench keeps at most {MAX_PARTICLES} particles alive; lower --emitters"
    );
    require_memory(args.emitters, effect.names().len(), bytes_for(trial.forecast(0.0), wanted))?;
    (0..args.emitters).map(|variation| in_flow(variation, wanted / natural)).collect()
}

/// Enough copies of an effect for about this many particles, evenly spread over its length, if it is a one-shot.
///
/// A larger burst would be another effect, such as one whose particles wait in a longer line.
fn one_shots(args: &Args, effect: &Effect, particles: u32) -> Result<Option<Vec<Player>>> {
    let mut trial = args.emitter.setup.player(effect, 0)?;
    if trial.seek(LONGEST_ONE_SHOT).is_err() || !trial.is_finished() {
        return Ok(None);
    }
    trial.restart();
    let (mut frames, mut total) = (0_u32, 0);
    while !trial.is_finished() {
        total += play_frame(&mut trial, None)?;
        frames += 1;
    }
    let each = (total as f32 / frames as f32).max(1.0);
    let copies = ((particles as f32 / each).round() as u32).max(args.emitters);
    let scale =
        if copies == args.emitters { (particles as f32 / each / copies as f32).min(1.0) } else { 1.0 };
    require_memory(copies, effect.names().len(), trial.forecast(0.0).bytes.saturating_mul(copies.into()))?;
    let copy = |index| {
        let mut player = args.emitter.setup.player(effect, index)?;
        player.set_emission_scale(scale)?;
        player.seek(f64::from(frames) * DT * f64::from(index) / f64::from(copies))?;
        Ok(player)
    };
    (0..copies).map(copy).collect::<Result<_>>().map(Some)
}

/// The pools have room for the longest lifetime, which is about half as many again as are alive.
fn bytes_for(forecast: Forecast, particles: f32) -> u64 {
    forecast.bytes / forecast.particles.max(1) * (particles * 1.5) as u64
}

/// Refuses a scene that cannot fit in memory. It is made of many small allocations, and a failure of one of those would
/// end the program, so this asks for their sum at once and hands it back untouched.
fn require_memory(copies: u32, emitters_each: usize, particle_bytes: u64) -> Result<()> {
    let bytes = (u64::from(copies) * emitters_each as u64 * EMITTER_BYTES).saturating_add(particle_bytes);
    // The optimiser would take it that an allocation which nothing reads succeeds.
    let is_granted = black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.try_into()?).is_ok();
    ensure!(
        is_granted,
        "that needs about {} MiB more memory, which the system will not give; lower --particles or --emitters",
        bytes >> 20
    );
    Ok(())
}
