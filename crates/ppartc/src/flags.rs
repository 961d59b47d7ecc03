//! The flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use ppart::{Backend, Compiler, Dimension, Effect, Profile, Report};
use ppart_snapshot::Setup;

use crate::{gpu::Gpu, kinds::is_effect, playing::Playing};

#[derive(clap::Args)]
pub struct CompilerFlags {
    /// Compile profiles for a 2D emitter, not a 3D one; in an effect, each block says its own
    #[arg(long = "2d")]
    two_d: bool,
    /// The folder that res:// means [default: the nearest `res` folder around the file]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl CompilerFlags {
    pub fn compiler(&self) -> Compiler {
        let compiler = Compiler::new().dimension(if self.two_d { Dimension::Two } else { Dimension::Three });
        self.root.iter().fold(compiler, Compiler::root)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum BackendName {
    Auto,
    Reference,
    Vm,
    Jit,
    Gpu,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Emitter")]
pub struct EmitterFlags {
    #[command(flatten)]
    pub setup: Setup,
    /// The folder that res:// means [default: the nearest `res` folder around the file]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// What runs the profile; all but gpu give the same bits
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendName,
    /// Whether to keep the compiler's warnings back.
    #[arg(skip)]
    pub quiet: bool,
}

/// An effect or a scene with nothing to play.
#[derive(Debug, thiserror::Error)]
#[error("{} has no particle emitters", .0.display())]
pub struct NoEmitters(PathBuf);

impl EmitterFlags {
    pub fn compiler(&self) -> Compiler {
        CompilerFlags { two_d: self.setup.dimension() == Dimension::Two, root: self.root.clone() }
            .compiler()
            .backend(match self.backend {
                BackendName::Auto | BackendName::Gpu => Backend::Auto,
                BackendName::Reference => Backend::Reference,
                BackendName::Vm => Backend::Vm,
                BackendName::Jit => Backend::Jit,
            })
    }

    pub fn wants_gpu(&self) -> bool {
        self.backend == BackendName::Gpu
    }

    fn warn(&self, warnings: &Report) {
        if !self.quiet {
            eprint!("{}", warnings.colored());
        }
    }

    /// Compiles a profile, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Profile> {
        let profile = self.compiler().load(path)?;
        self.warn(profile.warnings());
        Ok(profile)
    }

    /// Compiles an effect, and prints its warnings.
    pub fn load_effect(&self, path: &Path) -> Result<Effect> {
        self.setup.suits_effect()?;
        let effect = self.compiler().load_effect(path)?;
        self.warn(effect.warnings());
        ensure!(effect.names().len() > 0, NoEmitters(path.into()));
        Ok(effect)
    }

    /// Compiles a file of either kind, and sets it up as the flags say.
    pub fn play(&self, path: &Path) -> Result<Playing> {
        let playing = match is_effect(path) {
            true => ppart::Playing::Effect(self.setup.player(&self.load_effect(path)?, 0)?.into()),
            false => {
                ppart::Playing::Profile(self.setup.emitter(&self.load(path)?, self.setup.settings())?.into())
            }
        };
        Playing::new(playing, self.wants_gpu().then(Gpu::open).transpose()?)
    }

    /// The same `--backend` and `--root`, for another setup. Warnings are kept back.
    pub fn quietly_with(&self, setup: Setup) -> Self {
        Self { setup, root: self.root.clone(), backend: self.backend, quiet: true }
    }
}

/// Parses `0.25` or `1/60`.
pub fn seconds(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let quotient = above.trim().parse::<f64>().and_then(|above| Ok(above / below.trim().parse::<f64>()?));
    let usable = quotient.ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    usable.ok_or_else(|| "expected a finite number of seconds, zero or more, such as 1.5 or 1/60".into())
}

pub fn positive_seconds(text: &str) -> Result<f64, String> {
    seconds(text)
        .and_then(|seconds| if seconds > 0.0 { Ok(seconds) } else { Err("it must be more than zero".into()) })
}
