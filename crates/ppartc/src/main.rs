//! The command line. Exit status: 0 fine, 1 the assets have errors, 2 wrong usage or an unreadable path.

#![forbid(unsafe_code)]

#[macro_use]
mod output;

mod commands;
mod flags;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod kinds;
mod playing;
mod search;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{
    bench, build, check, completions, emit, explain, fmt, import, info, lsp, new, render, sample, test,
};

/// Checks, samples, renders and benchmarks particle profiles (.ppart), effects (.peffect) and Perro scenes (.scn).
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Copy an effect out of the gallery, to start from
    New(new::Args),
    /// Turn a Golden Sun HTML5 particle configuration into an effect and its profiles
    Import(import::Args),
    /// Report every mistake in profiles and effects, with its likely fix
    Check(check::Args),
    /// Say what a code in a report means, with examples
    Explain(explain::Args),
    /// Lay out profiles and effects in the one standard way
    Fmt(fmt::Args),
    /// Print the particles that are alive at one moment
    Sample(sample::Args),
    /// Draw a PNG or an animated GIF
    Render(render::Args),
    /// Compare profiles and effects with their stored snapshots
    Test(test::Args),
    /// Print the bounds, the peak particle count, the memory and the params, without simulating
    Info(info::Args),
    /// Compile a profile or an effect to a .ppartb, which a game loads without the parser
    Build(build::Args),
    /// Measure the cost of a frame
    Bench(bench::Args),
    /// Print what a profile compiles to
    Emit(emit::Args),
    /// Run the language server for an editor, on standard input and output
    Lsp(lsp::Args),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Args),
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
        Command::Import(args) => import::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args).map(|()| Status::Fine),
        Command::Fmt(args) => fmt::run(&args),
        Command::Sample(args) => sample::run(&args).map(|()| Status::Fine),
        Command::Render(args) => render::run(&args).map(|()| Status::Fine),
        Command::Test(args) => test::run(&args),
        Command::Bench(args) => bench::run(&args).map(|()| Status::Fine),
        Command::Info(args) => info::run(&args).map(|()| Status::Fine),
        Command::Build(args) => build::run(&args).map(|()| Status::Fine),
        Command::Completions(args) => completions::run(&args).map(|()| Status::Fine),
        Command::Lsp(_) => return lsp::run(),
        Command::Emit(args) => emit::run(&args).map(|()| Status::Fine),
    };
    let status = outcome.unwrap_or_else(|error| match error.downcast_ref() {
        Some(ppart::Error::Invalid(report)) => {
            eprint!("{}", report.colored());
            Status::AssetErrors
        }
        cause => {
            eprintln!("error: {error:#}");
            if matches!(cause, Some(ppart::Error::Compiled { .. })) {
                Status::AssetErrors
            } else {
                Status::Unusable
            }
        }
    });
    ExitCode::from(status as u8)
}
