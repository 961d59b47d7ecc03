//! A profile's emitter or an effect's player, for the commands that take either.

use ppart::{Dimension, Emitter, EmitterError, Player, Stats, Transform, glam::Vec3};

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
        fn time(self) -> f64;
        fn transform(self) -> Transform;
        fn is_finished(self) -> bool;
        fn stats(self) -> Stats;
        fn snapshot(self) -> String;
    }

    /// 2D only if every emitter is.
    pub fn dimension(&self) -> Dimension {
        let is_flat =
            self.emitters().iter().all(|(_, emitter)| emitter.profile().dimension() == Dimension::Two);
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
    pub fn emitters(&self) -> Vec<(&str, &Emitter)> {
        match self {
            Self::Profile(emitter) => vec![("", emitter)],
            Self::Effect(player) => player.effect().names().zip(player.emitters()).collect(),
        }
    }
}
