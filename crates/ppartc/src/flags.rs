//! The flags that several commands share.

use std::path::Path;

use anstream::eprint;
use anyhow::{Result, bail};
use clap::ValueEnum;
use ppart::{
    Backend, Compiler, Dimension, Emitter, EmitterSettings, Profile, Transform,
    glam::{Quat, Vec2, Vec3},
};

#[derive(clap::Args)]
pub struct DimensionFlag {
    /// Use a 2D emitter, not a 3D one
    #[arg(long = "2d")]
    two_d: bool,
}

impl DimensionFlag {
    pub fn compiler(&self) -> Compiler {
        Compiler::new().dimension(if self.two_d { Dimension::Two } else { Dimension::Three })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Auto,
    Reference,
    Vm,
    Jit,
    #[value(hide = true)]
    Gpu,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Emitter")]
pub struct EmitterFlags {
    /// Births a second [default: 256]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub rate: Option<f32>,
    /// Chooses the random values
    #[arg(long, value_name = "S", default_value_t = 1, allow_hyphen_values = true)]
    seed: u32,
    /// What params[0], params[1], ... read
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true, value_parser = numbers)]
    params: Option<Numbers>,
    /// Start as if the emitter had been running for one longest lifetime
    #[arg(long)]
    prewarm: bool,
    /// Emit for one longest lifetime, not for ever
    #[arg(long)]
    pub once: bool,
    #[command(flatten)]
    dimension: DimensionFlag,
    /// Where the emitter is
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = numbers)]
    position: Option<Numbers>,
    /// A quaternion, which is normalised; with --2d, one angle in radians
    #[arg(long, value_name = "X,Y,Z,W", allow_hyphen_values = true, value_parser = numbers)]
    rotation: Option<Numbers>,
    /// The most particles alive at once
    #[arg(long, value_name = "N", default_value_t = EmitterSettings::default().max_particles)]
    max_particles: u32,
    /// What runs the profile; they all give the same bits
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendName,
}

impl EmitterFlags {
    /// Compiles a file, and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Profile> {
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Reference => Backend::Reference,
            BackendName::Vm => Backend::Vm,
            BackendName::Jit => Backend::Jit,
            BackendName::Gpu => {
                bail!("this ppartc has no gpu backend; choose `auto`, `reference`, `vm` or `jit`")
            }
        };
        let profile = self.dimension.compiler().backend(backend).load(path)?;
        eprint!("{}", profile.warnings().colored());
        Ok(profile)
    }

    pub fn settings(&self) -> EmitterSettings {
        let mut settings =
            EmitterSettings::default().seed(self.seed).prewarm(self.prewarm).looping(!self.once);
        settings.spawn_rate = self.rate.unwrap_or(settings.spawn_rate);
        settings.params(self.params.clone().unwrap_or_default().0).max_particles(self.max_particles)
    }

    /// An emitter with these settings, placed as the flags say.
    pub fn emitter(&self, profile: &Profile, settings: EmitterSettings) -> Result<Emitter> {
        let position = match self.position.as_ref().map(|position| &position.0[..]) {
            None => Vec3::ZERO,
            Some(&[x, y]) => Vec3::new(x, y, 0.0),
            Some(&[x, y, z]) => Vec3::new(x, y, z),
            Some(_) => bail!("--position takes X,Y or X,Y,Z"),
        };
        let rotation = match (self.rotation.as_ref().map(|rotation| &rotation.0[..]), self.dimension.two_d) {
            (None, _) => Quat::IDENTITY,
            (Some(&[angle]), true) => Transform::new_2d(Vec2::ZERO, angle).rotation,
            (Some(_), true) => bail!("with --2d, --rotation takes one angle in radians"),
            (Some(&[x, y, z, w]), false) => Quat::from_xyzw(x, y, z, w),
            (Some(_), false) => bail!("--rotation takes a quaternion, X,Y,Z,W; one angle needs --2d"),
        };
        let mut emitter = profile.emitter(settings)?;
        emitter.teleport(Transform::new(position, rotation))?;
        Ok(emitter)
    }
}

#[derive(Clone, Default)]
struct Numbers(Vec<f32>);

fn numbers(list: &str) -> Result<Numbers, String> {
    let number = |text: &str| {
        let finite = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
        finite.ok_or_else(|| format!("{text:?} is not a finite number; write a list such as 1,-0.5,2"))
    };
    list.split_terminator(',').map(number).collect::<Result<_, _>>().map(Numbers)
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
