//! `ppartc sample`

use std::{io, path::PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use ppart::Particle;
use serde::{Serialize, Serializer};

use crate::{
    flags::{EmitterFlags, positive_seconds, seconds},
    output::{count, print},
    playing::Playing,
};

const MAX_STEPS: f64 = 1e7;

#[derive(clap::Args)]
pub struct Args {
    /// A profile, an effect or a Perro scene
    file: PathBuf,
    /// The moment, in seconds
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = seconds)]
    time: f64,
    /// How many seconds prev_x, prev_y and prev_z look back
    #[arg(long, value_name = "S", default_value = "1/60", allow_hyphen_values = true, value_parser = seconds)]
    dt: f64,
    /// Get there in steps of this many seconds, not by seeking
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = positive_seconds)]
    step: Option<f64>,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    emitter: EmitterFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Rounded, for reading
    Table,
    Csv,
    Json,
}

macro_rules! row {
    ($($column:ident: $ty:ty),+) => {
        /// One particle in CSV or JSON.
        #[derive(Serialize)]
        struct Row<'a> { $($column: $ty),+ }

        /// Written even when there are no rows to take it from.
        const HEADER: &[&str] = &[$(stringify!($column)),+];
    };
}

row!(id: u64, life: f32, lifetime: f32, x: f32, y: f32, z: f32, size: f32, r: f32, g: f32, b: f32, a: f32,
    emitter: &'a str, rotation: f32, frame: u32, width: f32, height: f32);

impl<'a> Row<'a> {
    fn new(emitter: &'a str, Particle { id, life, lifetime, instance, .. }: Particle) -> Self {
        let ppart::Instance { position: [x, y, z], width, height, rotation, color, frame } = instance;
        let [r, g, b, a] = color.map(|byte| f32::from(byte) / 255.0);
        Self { id, life, lifetime, x, y, z, size: width, r, g, b, a, emitter, rotation, frame, width, height }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut playing = args.emitter.play(&args.file)?;
    playing.set_fixed_dt(Some(args.dt as f32))?;
    match args.step {
        Some(step) => step_to(&mut playing, args.time, step)?,
        None => playing.seek(args.time)?,
    }
    let hidden = playing.stats().non_finite;
    if hidden > 0 {
        eprintln!("warning: left out {} whose position or size is not finite", count(hidden, "particle"));
    }

    let mut rows = playing
        .emitters()
        .into_iter()
        .flat_map(|(name, emitter)| emitter.particles().map(move |particle| Row::new(name, particle)));
    match args.format {
        Format::Table => print(|out| write!(out, "{}", playing.table())),
        Format::Json => print(|out| {
            serde_json::Serializer::pretty(&mut *out).collect_seq(rows)?;
            writeln!(out)
        }),
        Format::Csv => print(|out| {
            let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
            let written =
                table.write_record(HEADER).and_then(|()| rows.try_for_each(|row| table.serialize(row)));
            written.map_err(|error| match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => error.into(),
            })?;
            table.flush()
        }),
    }
}

fn step_to(playing: &mut Playing, time: f64, step: f64) -> Result<()> {
    ensure!(
        time / step <= MAX_STEPS,
        "that takes {:.1e} steps, and the limit is {MAX_STEPS:e}; use a longer --step, or leave it out to seek",
        time / step
    );
    while time - playing.time() > step {
        playing.pass(step)?;
    }
    // Either this is the first step or the emitter is past halfway, so the difference is exact.
    playing.advance((time - playing.time()).max(0.0))
}
