//! `ppart-studio`

#![forbid(unsafe_code)]

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::Parser;
use eframe::egui::ViewportBuilder;
use ppart::Dimension;
use ppart_studio::ui::Studio;

/// Tunes a particle profile or an effect while it plays.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A profile, an effect or a Perro scene. Without one, the gallery is shown
    file: Option<PathBuf>,
    /// Play a profile in 2D, or start a new effect in 2D
    #[arg(long = "2d")]
    two_d: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let dimension = if args.two_d { Dimension::Two } else { Dimension::Three };
    let viewport =
        ViewportBuilder::default().with_inner_size([1500.0, 900.0]).with_min_inner_size([1000.0, 560.0]);
    let outcome = eframe::run_native(
        "ppart studio",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|creation| Ok(Box::new(Studio::new(creation, args.file.as_deref(), dimension)?))),
    );
    outcome.map_or_else(
        |error| {
            _ = writeln!(io::stderr(), "error: cannot open a window: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
