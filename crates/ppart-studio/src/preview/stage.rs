//! What is playing. It goes to a worker to be moved in time, and comes back to the window to be drawn.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use ppart::{Bounds, Dimension, Playing, SimMode, glam::Vec3, gpu::Simulator};

use super::{Engine, Show};

/// How long something that never ends is shown for, at first.
const ENDLESS_LENGTH: f64 = 10.0;

/// A survey thins out a larger effect to about this many particles, which take the same room.
const SURVEYED_PARTICLES: f32 = 20_000.0;

const LAP: f64 = 3.0;
/// After a jump in time, the last lap is played in this many steps, so that the trail is there.
const STEPS_OF_A_LAP: u8 = 90;

/// Where and when the next frame is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub time: f64,
    pub position: Vec3,
    /// The size of the path that it takes around that.
    pub roaming: f32,
    /// The direction that the camera looks in.
    pub view: Vec3,
    pub world_per_pixel: f32,
}

impl Cue {
    /// Where the effect is at a time. Its path is a figure of eight that takes [`LAP`] seconds.
    fn place_at(&self, time: f64, dimension: Dimension) -> Vec3 {
        let angle = (time / LAP * std::f64::consts::TAU) as f32;
        let across = if dimension == Dimension::Two { Vec3::Y } else { Vec3::Z };
        self.position + (Vec3::X * angle.sin() + across * (2.0 * angle).sin() / 2.0) * self.roaming
    }
}

pub struct Order {
    pub cue: Cue,
    /// Whether to seek, and not to advance.
    pub is_jump: bool,
    pub show: Option<Show>,
    pub wants_survey: bool,
}

/// How much room and time an effect takes.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// Around the origin.
    pub bounds: Option<Bounds>,
    pub length: f64,
}

/// What there is to say of a frame.
#[derive(Clone, Debug)]
pub struct Status {
    pub time: f64,
    pub dimension: Dimension,
    /// Where the effect is.
    pub position: Vec3,
    pub emitters: Vec<EmitterStatus>,
    /// The box around the live particles. Those on the GPU cannot be seen, so theirs is the forecast.
    pub bounds: Option<Bounds>,
    /// Whether it will end, and has not yet.
    pub has_more: bool,
    /// What the last step took on the CPU.
    pub cost: Duration,
}

#[derive(Clone, Debug)]
pub struct EmitterStatus {
    pub name: String,
    pub live: usize,
    /// `gpu`, `vm` and so on.
    pub runs_on: String,
    pub cpu_reason: Option<String>,
    /// Its `bounds` key.
    pub limits: Option<Bounds>,
    /// The most seconds that a particle lasts.
    pub stay: f64,
}

impl Status {
    pub fn live(&self) -> usize {
        self.emitters.iter().map(|emitter| emitter.live).sum()
    }
}

pub struct Stage {
    /// The most particles that the GPU may be given.
    gpu_room: u64,
    pub simulator: Result<Simulator, String>,
    pub current: Option<(Show, Playing)>,
    /// Why the last show could not take over.
    pub refusal: Option<String>,
    /// Why the last frame could not be had.
    pub failure: Option<String>,
    pub survey: Option<Survey>,
    pub status: Option<Status>,
    gpu_forecast: Option<Bounds>,
}

fn is_endless(playing: &Playing) -> bool {
    playing.emitters().any(|(_, emitter)| emitter.settings().looping && emitter.settings().end.is_none())
}

impl Stage {
    pub fn new(simulator: Result<Simulator, String>, gpu_room: u64) -> Self {
        Self {
            gpu_room,
            simulator,
            current: None,
            refusal: None,
            failure: None,
            survey: None,
            status: None,
            gpu_forecast: None,
        }
    }

    pub fn carry_out(&mut self, Order { cue, mut is_jump, show, wants_survey }: Order) {
        if let Some(show) = show {
            self.refusal = self.replace(show, cue).err().map(|error| format!("{error:#}"));
            is_jump = true;
        }
        let Some((show, playing)) = &mut self.current else { return };
        if wants_survey {
            self.survey = Some(survey(show));
        }
        let (start, is_step) = (Instant::now(), !is_jump && cue.time > playing.time());
        self.failure = go_to(playing, cue, is_step).err().map(|error| error.to_string());
        // A seek is not what a game pays for a frame.
        let cost = self.status.as_ref().filter(|_| !is_step).map_or(start.elapsed(), |status| status.cost);

        let emitters = playing.emitters().map(|(name, emitter)| EmitterStatus {
            name: name.into(),
            live: emitter.stats().live,
            runs_on: if emitter.is_on_gpu() { "gpu".into() } else { emitter.profile().backend().to_string() },
            cpu_reason: emitter.cpu_reason().map(|reason| reason.to_string()),
            limits: emitter.settings().bounds,
            stay: emitter.longest_stay(),
        });
        let forecast = self
            .gpu_forecast
            .map(|at_origin| Bounds::new(at_origin.min + cue.position, at_origin.max + cue.position));
        self.status = Some(Status {
            time: playing.time(),
            dimension: playing.dimension(),
            position: playing.transform().position,
            emitters: emitters.collect(),
            bounds: playing.bounds(cue.world_per_pixel).into_iter().chain(forecast).reduce(Bounds::union),
            has_more: !is_endless(playing) && !playing.is_finished(),
            cost,
        });
    }

    /// If it fails, what was playing goes on.
    fn replace(&mut self, show: Show, cue: Cue) -> Result<()> {
        let mut playing = show.play().context("this cannot play")?;
        if show.options.engine == Engine::Gpu {
            let simulator = self.simulator.as_mut().map_err(|reason| anyhow::anyhow!("{reason}"))?;
            simulator.adopt(&mut playing, SimMode::Gpu)?;
        }
        let on_gpu = || playing.emitters().map(|(_, emitter)| emitter).filter(|emitter| emitter.is_on_gpu());
        let particles = on_gpu().map(|emitter| emitter.forecast(0.0).particles).fold(0, u64::saturating_add);
        ensure!(
            particles <= self.gpu_room,
            "this GPU is a software driver, and {particles} particles on it would freeze the window; choose a CPU backend"
        );
        let is_on_gpu = on_gpu().next().is_some();
        self.gpu_forecast = is_on_gpu.then(|| playing.forecast(cue.world_per_pixel).bounds).flatten();
        self.current = Some((show, playing));
        Ok(())
    }
}

fn go_to(playing: &mut Playing, cue: Cue, is_step: bool) -> Result<()> {
    playing.set_view(cue.view)?;
    let (dimension, replays) = (playing.dimension(), !is_step && cue.roaming > 0.0);
    let start = if replays { (cue.time - LAP).max(0.0) } else { cue.time };
    if !is_step {
        playing.teleport(cue.place_at(start, dimension))?;
        playing.seek(start)?;
    }
    let steps = if replays { STEPS_OF_A_LAP } else { is_step.into() };
    for left in (0..steps).rev() {
        let time = cue.time - (cue.time - start) * f64::from(left) / f64::from(steps);
        playing.move_to(cue.place_at(time, dimension))?;
        playing.advance((time - playing.time()).max(0.0))?;
    }
    Ok(())
}

/// Plays a copy on the CPU, in steps that grow, since most of a one-shot happens early.
fn survey(show: &Show) -> Survey {
    let mut survey = Survey { bounds: None, length: ENDLESS_LENGTH };
    let Ok(mut playing) = show.play() else { return survey };
    let world_per_pixel = if playing.dimension() == Dimension::Two { 1.0 } else { 0.0 };
    let scale = (SURVEYED_PARTICLES / playing.forecast(0.0).particles as f32).min(1.0);
    let thinned = match &mut playing {
        Playing::Profile(emitter) => emitter.set_emission_scale(scale),
        Playing::Effect(player) => player.set_emission_scale(scale),
    };
    let Ok(()) = thinned else { return survey };
    let times: Vec<f64> = if is_endless(&playing) {
        [1.0, 1.5, 2.0].map(|factor| (playing.time_to_fill() * factor).min(ENDLESS_LENGTH)).into()
    } else {
        (0..=20).map(|step| 0.1 * 1.25_f64.powi(step)).collect()
    };
    for time in times {
        // The stage reports it when it gets there.
        let Ok(()) = playing.advance((time - playing.time()).max(0.0)) else { break };
        let seen = playing.emitters().filter_map(|(_, emitter)| {
            let clip = emitter.settings().bounds.filter(|_| emitter.settings().clip);
            clip.or_else(|| emitter.bounds(world_per_pixel))
        });
        survey.bounds = seen.chain(survey.bounds).reduce(Bounds::union);
        if playing.is_finished() {
            survey.length = (time * 2.0).ceil() / 2.0;
            break;
        }
    }
    survey
}
