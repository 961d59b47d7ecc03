//! An emitter or a player, for ppart's own tools and plugins, which take either. It is no part of the stable API.
#![allow(missing_docs, reason = "each call is that of the same name on `Emitter` and `Player`")]

use std::{fmt, path::Path};

use glam::Vec3;

use crate::{Bounds, Dimension, Emitter, EmitterError, Forecast, ParamValue, Player, Stats, Transform};

#[derive(Clone, Debug)]
pub enum Playing {
    Profile(Box<Emitter>),
    Effect(Box<Player>),
}

/// Declares methods that `Emitter` and `Player` both have.
macro_rules! either {
    ($(fn $name:ident($($this:ident)+ $(, $argument:ident: $ty:ty)*) -> $result:ty;)+) => {$(
        pub fn $name(&$($this)+ $(, $argument: $ty)*) -> $result {
            match either!(@last $($this)+) {
                Self::Profile(emitter) => emitter.$name($($argument),*),
                Self::Effect(player) => player.$name($($argument),*),
            }
        }
    )+};
    (@last mut $this:ident) => { $this };
    (@last $this:ident) => { $this };
}

impl Playing {
    either! {
        fn advance(mut self, dt: f64) -> Result<(), EmitterError>;
        fn seek(mut self, time: f64) -> Result<(), EmitterError>;
        fn set_fixed_dt(mut self, dt: Option<f32>) -> Result<(), EmitterError>;
        fn set_view(mut self, direction: Vec3) -> Result<(), EmitterError>;
        fn move_to(mut self, transform: Transform) -> Result<(), EmitterError>;
        fn teleport(mut self, transform: Transform) -> Result<(), EmitterError>;
        fn set_named_param(mut self, name: &str, value: ParamValue) -> Result<(), EmitterError>;
        fn set_seed(mut self, seed: u32) -> ();
        fn set_paused(mut self, paused: bool) -> ();
        fn set_time_scale(mut self, scale: f32) -> Result<(), EmitterError>;
        fn set_emission_scale(mut self, scale: f32) -> Result<(), EmitterError>;
        fn restart(mut self) -> ();
        fn stop(mut self) -> ();
        fn forecast(self, world_per_pixel: f32) -> Forecast;
        fn bounds(self, world_per_pixel: f32) -> Option<Bounds>;
        fn just_finished(self) -> bool;
        fn time(self) -> f64;
        fn transform(self) -> Transform;
        fn is_finished(self) -> bool;
        fn stats(self) -> Stats;
        fn snapshot(self) -> String;
    }

    /// The text of `snapshot`, made as it is written out. It is larger than the particles themselves.
    pub fn table(&self) -> impl fmt::Display {
        fmt::from_fn(move |out| match self {
            Self::Profile(emitter) => emitter.write_snapshot(out),
            Self::Effect(player) => player.write_snapshot(out),
        })
    }

    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Profile(emitter) => emitter.profile().files().collect(),
            Self::Effect(player) => player.effect().files().collect(),
        }
    }

    /// 2D only if every emitter is.
    pub fn dimension(&self) -> Dimension {
        let is_flat = self.emitters().all(|(_, emitter)| emitter.profile().dimension() == Dimension::Two);
        if is_flat { Dimension::Two } else { Dimension::Three }
    }

    /// About when something that loops is in full flow. Sub-emitters fill up one after another.
    pub fn time_to_fill(&self) -> f64 {
        let (mut longest, mut all) = (0.0_f64, 0.0);
        for (_, emitter) in self.emitters() {
            let lifetime = f64::from(*emitter.profile().lifetimes().end());
            let seconds = emitter.settings().start + if lifetime.is_finite() { lifetime } else { 1.0 };
            (longest, all) = (longest.max(seconds), all + seconds);
        }
        all.min(longest + 5.0)
    }

    /// Each emitter with its name, in the order to draw them in. A profile's has no name.
    pub fn emitters(&self) -> impl Iterator<Item = (&str, &Emitter)> {
        let (emitter, player) = match self {
            Self::Profile(emitter) => (Some(("", &**emitter)), None),
            Self::Effect(player) => (None, Some(player)),
        };
        emitter
            .into_iter()
            .chain(player.into_iter().flat_map(|player| player.effect().names().zip(player.emitters())))
    }
}
