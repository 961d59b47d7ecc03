//! The command line. Exit status: 0 fine, 1 the assets have errors, 2 wrong usage or an unreadable path.

#![forbid(unsafe_code)]

mod commands;
mod flags;
mod output;
mod playing;

use std::process::ExitCode;

use anstream::{eprint, eprintln};
use clap::Parser;

use crate::commands::{bench, check, emit, new, render, sample, test};

/// Checks, samples, renders and benchmarks particle profiles (.ppart), effects (.peffect) and Perro scenes (.scn).
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Copy an effect out of the gallery, to start from
    New(new::Args),
    /// Report every mistake in profiles and effects, with its likely fix
    Check(check::Args),
    /// Print the particles that are alive at one moment
    Sample(sample::Args),
    /// Draw a PNG or an animated GIF
    Render(render::Args),
    /// Compare profiles and effects with their stored snapshots
    Test(test::Args),
    /// Measure the cost of a frame
    Bench(bench::Args),
    /// Print what a profile compiles to
    Emit(emit::Args),
}

/// How a command ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    AssetErrors = 1,
    Unusable = 2,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(args) => new::run(&args).map(|()| Status::Fine),
        Command::Check(args) => check::run(&args),
        Command::Sample(args) => sample::run(&args).map(|()| Status::Fine),
        Command::Render(args) => render::run(&args).map(|()| Status::Fine),
        Command::Test(args) => test::run(&args),
        Command::Bench(args) => bench::run(&args).map(|()| Status::Fine),
        Command::Emit(args) => emit::run(&args).map(|()| Status::Fine),
    };
    let status = outcome.unwrap_or_else(|error| match error.downcast_ref() {
        Some(ppart::Error::Invalid(report)) => {
            eprint!("{}", report.colored());
            Status::AssetErrors
        }
        _ => {
            eprintln!("error: {error:#}");
            Status::Unusable
        }
    });
    ExitCode::from(status as u8)
}
