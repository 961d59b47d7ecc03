//! The flags that say how to play an asset. A snapshot stores them, so their spelling is part of its format.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Command, FromArgMatches, value_parser};
use ppart::{
    Dimension, Effect, Emitter, EmitterSettings, ParamValue, Player, Profile, Transform,
    glam::{Quat, Vec2, Vec3},
};

use crate::param_flag::{Numbers, named_param, numbers};

/// About 8 GB. An allocation that fails ends a program without a message.
const MAX_PARTICLES: i64 = 100_000_000;

/// How to play an asset.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Emitter")]
pub struct Setup {
    /// Births a second [default: 256]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub rate: Option<f32>,
    /// Chooses the random values [default: 1; for an effect 0, which keeps each block's own]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<u32>,
    /// The params, by slot
    #[arg(long, value_name = "A,B,...", allow_hyphen_values = true, value_parser = numbers)]
    params: Option<Numbers>,
    /// Sets a param by its name, as in lift=2.4, wind=1,0,0 or hot=#ff8800; it may be given several times
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = named_param)]
    named_params: Vec<(String, ParamValue)>,
    /// Start as if the emitter had been running for one longest lifetime
    #[arg(long)]
    prewarm: bool,
    /// Emit for one longest lifetime, not for ever
    #[arg(long)]
    pub once: bool,
    /// Compile profiles for a 2D emitter, not a 3D one; in an effect, each block says its own
    #[arg(long = "2d")]
    two_d: bool,
    /// Where the emitter is
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = numbers)]
    position: Option<Numbers>,
    /// A quaternion, which is normalised; with --2d, one angle in radians
    #[arg(long, value_name = "X,Y,Z,W", allow_hyphen_values = true, value_parser = numbers)]
    rotation: Option<Numbers>,
    /// One factor for every axis, or one for each; a negative one mirrors
    #[arg(long, value_name = "S|X,Y[,Z]", allow_hyphen_values = true, value_parser = numbers)]
    scale: Option<Numbers>,
    /// The most particles alive at once [default: 4194304]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_PARTICLES))]
    pub max_particles: Option<u32>,
}

impl Setup {
    /// What a profile is to be compiled for.
    pub fn dimension(&self) -> Dimension {
        if self.two_d { Dimension::Two } else { Dimension::Three }
    }

    /// Fails if it has a flag that only a profile takes.
    pub fn suits_effect(&self) -> Result<()> {
        let for_profiles = [
            ("rate", self.rate.is_some()),
            ("prewarm", self.prewarm),
            ("once", self.once),
            ("max-particles", self.max_particles.is_some()),
        ];
        if let Some((flag, _)) = for_profiles.iter().find(|(_, is_given)| *is_given) {
            bail!("--{flag} is for a profile; in an effect, each emitter's block sets that");
        }
        Ok(())
    }

    /// The settings for a profile.
    pub fn settings(&self) -> EmitterSettings {
        let mut settings = EmitterSettings::default().prewarm(self.prewarm).looping(!self.once);
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.spawn_rate = self.rate.unwrap_or(settings.spawn_rate);
        settings.max_particles = self.max_particles.unwrap_or(settings.max_particles);
        settings.params(self.params.clone().unwrap_or_default().0)
    }

    /// An emitter with these settings, placed as the flags say.
    pub fn emitter(&self, profile: &Profile, settings: EmitterSettings) -> Result<Emitter> {
        let mut emitter = profile.emitter(settings)?;
        self.named_params.iter().try_for_each(|(name, value)| emitter.set_named_param(name, *value))?;
        let two_d = profile.dimension() == Dimension::Two;
        ensure!(two_d || !self.two_d, "this file was compiled for 3D; build it again with --2d");
        emitter.teleport(self.transform(two_d)?)?;
        Ok(emitter)
    }

    /// A player that is set up as the flags say, with `variation` added to its seed.
    pub fn player(&self, effect: &Effect, variation: u32) -> Result<Player> {
        let (mut player, mut slots) =
            (effect.play()?, self.params.iter().flat_map(|params| params.0.iter().copied()));
        for param in effect.params() {
            let parts: Vec<f32> =
                param.default.iter().map(|&default| slots.next().unwrap_or(default)).collect();
            player.set_named_param(
                &param.name,
                ParamValue::from_slice(&parts).context("a param has no parts")?,
            )?;
        }
        ensure!(slots.next().is_none(), "--params has more values than the effect's own `param`s take");
        self.named_params.iter().try_for_each(|(name, value)| player.set_named_param(name, *value))?;
        player.set_floor(true);
        player.set_seed(self.seed.unwrap_or(0).wrapping_add(variation));
        let two_d = player.emitters().all(|emitter| emitter.profile().dimension() == Dimension::Two);
        player.teleport(self.transform(two_d)?)?;
        Ok(player)
    }

    fn transform(&self, two_d: bool) -> Result<Transform> {
        let position = match self.position.as_ref().map(|position| &position.0[..]) {
            None => Vec3::ZERO,
            Some(&[x, y]) => Vec3::new(x, y, 0.0),
            Some(&[x, y, z]) => Vec3::new(x, y, z),
            Some(_) => bail!("--position takes X,Y or X,Y,Z"),
        };
        let rotation = match (self.rotation.as_ref().map(|rotation| &rotation.0[..]), two_d) {
            (None, _) => Quat::IDENTITY,
            (Some(&[angle]), true) => Transform::new_2d(Vec2::ZERO, angle).rotation,
            (Some(_), true) => bail!("in 2D, --rotation takes one angle in radians"),
            (Some(&[x, y, z, w]), false) => Quat::from_xyzw(x, y, z, w),
            (Some(_), false) => bail!("--rotation takes a quaternion, X,Y,Z,W; one angle needs --2d"),
        };
        let scale = match self.scale.as_ref().map(|scale| &scale.0[..]) {
            None => Vec3::ONE,
            Some(&[factor]) => Vec3::new(factor, factor, if two_d { 1.0 } else { factor }),
            Some(&[x, y]) => Vec3::new(x, y, 1.0),
            Some(&[x, y, z]) => Vec3::new(x, y, z),
            Some(_) => bail!("--scale takes S, X,Y or X,Y,Z"),
        };
        Ok(Transform::new(position, rotation).with_scale(scale))
    }

    /// One word a flag, in a fixed order. Those that an effect's blocks set need `for_profile`.
    pub fn words(&self, for_profile: bool) -> Vec<String> {
        let list = |numbers: &[f32]| numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(",");
        let lists = [
            ("position", &self.position),
            ("rotation", &self.rotation),
            ("scale", &self.scale),
            ("params", &self.params),
        ];
        let named: BTreeMap<_, _> = self.named_params.iter().map(|(name, value)| (name, value)).collect();
        let of_profile = [
            self.two_d.then(|| "--2d".into()),
            self.once.then(|| "--once".into()),
            self.prewarm.then(|| "--prewarm".into()),
            self.rate.map(|rate| format!("--rate={rate}")),
            self.max_particles.map(|most| format!("--max-particles={most}")),
        ];
        let mut words: Vec<String> = of_profile.into_iter().flatten().filter(|_| for_profile).collect();
        words.extend(self.seed.map(|seed| format!("--seed={seed}")));
        words.extend(
            lists.iter().filter_map(|(flag, given)| Some(format!("--{flag}={}", list(&given.as_ref()?.0)))),
        );
        words.extend(named.iter().map(|(name, value)| format!("--param={name}={}", list(value.parts()))));
        words
    }

    /// The flags that `words` spell. Where one is repeated, the last counts.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a String>) -> Result<Self, clap::Error> {
        let command =
            Command::new("flags").no_binary_name(true).args_override_self(true).disable_help_flag(true);
        Self::from_arg_matches(&Self::augment_args(command).try_get_matches_from(words)?)
    }
}
