//! One playing copy of a file of either kind.

use std::{fmt, path::Path};

use glam::Vec3;

use crate::{
    Asset, Bounds, Dimension, Emitter, EmitterError, EmitterSettings, Event, Extent, Forecast, Frame, Param,
    ParamValue, Player, Roaming, SourcePoint, Stats, Transform, emitter::changed_params,
};

/// Plays a profile or an effect alike, so that swapping one file for the other breaks no game code.
///
/// ```
/// use ppart::Asset;
///
/// for file in ["fountain.ppart", "gallery/campfire.peffect"] {
/// #   let file = format!("{}/../../examples/{file}", env!("CARGO_MANIFEST_DIR"));
///     let mut playing = Asset::load(file)?.play()?;
///     playing.move_to(ppart::glam::Vec3::X)?;
///     playing.advance(0.5)?;
///     assert!(playing.frames().any(|frame| !frame.instances.is_empty()));
/// }
/// # Ok::<(), ppart::Error>(())
/// ```
///
/// Match on it for a call that only one kind has.
#[derive(Clone, Debug)]
pub enum Playing {
    /// A profile's emitter.
    Profile(Box<Emitter>),
    /// An effect's player.
    Effect(Box<Player>),
}

impl From<Emitter> for Playing {
    fn from(emitter: Emitter) -> Self {
        Self::Profile(emitter.into())
    }
}

impl From<Player> for Playing {
    fn from(player: Player) -> Self {
        Self::Effect(player.into())
    }
}

impl Asset {
    /// A new playing copy at the origin. A profile gets the default settings.
    pub fn play(&self) -> Result<Playing, EmitterError> {
        self.play_with(EmitterSettings::default())
    }

    /// The same, with these settings if it is a profile. An effect's blocks have their own.
    pub fn play_with(&self, settings: EmitterSettings) -> Result<Playing, EmitterError> {
        match self {
            Self::Profile(profile) => profile.emitter(settings).map(Playing::from),
            Self::Effect(effect) => effect.play().map(Playing::from),
        }
    }

    /// Its `param`s.
    pub fn params(&self) -> &[Param] {
        match self {
            Self::Profile(profile) => profile.params(),
            Self::Effect(effect) => effect.params(),
        }
    }
}

/// Declares methods that `Emitter` and `Player` both have.
macro_rules! either {
    ($($(#[$doc:meta])+ fn $name:ident($($this:ident)+ $(, $argument:ident: $ty:ty)*) $(-> $result:ty)?;)+) => {$(
        $(#[$doc])+
        #[doc = concat!("\n\nSee [`Emitter::", stringify!($name), "`] and [`Player::", stringify!($name), "`].")]
        pub fn $name(&$($this)+ $(, $argument: $ty)*) $(-> $result)? {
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
        /// Moves time on by `dt` seconds and computes the frame.
        fn advance(mut self, dt: impl Into<f64>) -> Result<(), EmitterError>;
        /// Moves time on for something that no camera sees, and leaves its frames empty.
        fn advance_unseen(mut self, dt: impl Into<f64>) -> Result<(), EmitterError>;
        /// Computes the frame that `advance_unseen` left out.
        fn reveal(mut self);
        /// Jumps forwards or backwards to `time`.
        fn seek(mut self, time: impl Into<f64>) -> Result<(), EmitterError>;
        /// Removes every particle and goes back to time 0.
        fn restart(mut self);
        /// Makes `count` births now. In an effect, each emitter that no other triggers has that many.
        fn burst(mut self, count: u32);
        /// Ends every scheduled birth, and lets the particles die out.
        fn stop(mut self);
        /// Removes every particle at once. Births go on.
        fn clear(mut self);
        /// Fades to nothing over `seconds`, and then finishes.
        fn fade_out(mut self, seconds: impl Into<f64>) -> Result<(), EmitterError>;
        /// Moves it during the next step, spreading that step's births along the way.
        fn move_to(mut self, transform: impl Into<Transform>) -> Result<(), EmitterError>;
        /// Moves it at once, leaving no particles along the way.
        fn teleport(mut self, transform: impl Into<Transform>) -> Result<(), EmitterError>;
        /// Moves it together with its live particles, for a world that re-centres.
        fn shift_origin(mut self, offset: impl Into<Vec3>) -> Result<(), EmitterError>;
        /// Swaps left and right.
        fn set_mirrored(mut self, mirrored: bool);
        /// Sets one of the file's `param`s.
        fn set_named_param(mut self, name: &str, value: impl Into<ParamValue>) -> Result<(), EmitterError>;
        /// Supplies the points of a `source`.
        fn set_source(mut self, points: &[SourcePoint]) -> Result<(), EmitterError>;
        /// Varies the random values of later births.
        fn set_seed(mut self, seed: u32);
        /// While it is paused, advancing takes no time.
        fn set_paused(mut self, paused: bool);
        /// Sets a factor on the length of each step.
        fn set_time_scale(mut self, scale: f32) -> Result<(), EmitterError>;
        /// Sets how far `prev_*` look back, in place of the last step's length.
        fn set_fixed_dt(mut self, dt: Option<f32>) -> Result<(), EmitterError>;
        /// Sets a factor on every steady rate and scheduled burst.
        fn set_emission_scale(mut self, scale: f32) -> Result<(), EmitterError>;
        /// Sets a factor on every colour.
        fn set_tint(mut self, tint: [f32; 4]) -> Result<(), EmitterError>;
        /// Sets a further factor on alpha.
        fn set_opacity(mut self, opacity: f32) -> Result<(), EmitterError>;
        /// Sets the direction that the camera looks in, for `sort = depth`.
        fn set_view(mut self, direction: Vec3) -> Result<(), EmitterError>;
        /// The box that holds every particle with its size and its trail, unless there are none.
        fn bounds(self, world_per_pixel: f32) -> Option<Bounds>;
        /// Its greatest extent, count and memory, worked out without simulating.
        fn forecast(self, world_per_pixel: f32) -> Forecast;
        /// How far its sprites can get from the places that it has been in, however it moves and turns.
        fn reach(self, roaming: Roaming) -> Option<Extent>;
        /// Whether its last particle has died and no more are due.
        fn is_finished(self) -> bool;
        /// Whether it finished in the last frame.
        fn just_finished(self) -> bool;
        /// Seconds since it started.
        fn time(self) -> f64;
        /// Where it was last put.
        fn transform(self) -> Transform;
        /// Counts that describe the last frame.
        fn stats(self) -> Stats;
        /// The last frame as text, for a snapshot test.
        fn snapshot(self) -> String;
    }

    /// Each emitter with its name, in the order to draw them in. The name of a profile's is empty.
    pub fn emitters(&self) -> impl Iterator<Item = (&str, &Emitter)> + Clone {
        let (emitter, player) = match self {
            Self::Profile(emitter) => (Some(("", &**emitter)), None),
            Self::Effect(player) => (None, Some(player)),
        };
        emitter
            .into_iter()
            .chain(player.into_iter().flat_map(|player| player.effect().names().zip(player.emitters())))
    }

    /// The deaths and collisions of the last step, each with its emitter's name; see [`Player::events`].
    pub fn events(&self) -> impl Iterator<Item = (&str, &Event)> {
        self.emitters().flat_map(|(name, emitter)| emitter.events().iter().map(move |event| (name, event)))
    }

    /// The last frame of each emitter, in the order to draw them in.
    pub fn frames(&self) -> impl Iterator<Item = Frame<'_>> + Clone {
        self.emitters().map(|(_, emitter)| emitter.frame())
    }

    /// The emitter that [`emitters`](Self::emitters) gives this name, for a burst, a hook or an edit.
    pub fn emitter_mut(&mut self, name: &str) -> Option<&mut Emitter> {
        match self {
            Self::Profile(emitter) => name.is_empty().then_some(emitter),
            Self::Effect(player) => player.emitter_mut(name),
        }
    }

    /// What it plays.
    pub fn asset(&self) -> Asset {
        match self {
            Self::Profile(emitter) => Asset::Profile(emitter.profile().clone()),
            Self::Effect(player) => Asset::Effect(player.effect().clone()),
        }
    }

    /// Plays another file from the time that this one has reached, such as the same file after an edit.
    ///
    /// For a file of the same kind, this is [`Emitter::set_profile`] or [`Player::set_effect`]. For one of the other kind,
    /// the place, the pace, the emission scale, the opacity, the mirroring, any stop or fade, and the params that the game
    /// has changed carry over. The seed and the tint start afresh, and a profile gets the default settings.
    pub fn set_asset(&mut self, asset: &Asset) -> Result<(), EmitterError> {
        match (&mut *self, asset) {
            (Self::Profile(emitter), Asset::Profile(profile)) => emitter.set_profile(profile),
            (Self::Effect(player), Asset::Effect(effect)) => player.set_effect(effect),
            _ => self.change_kind(asset).map(|next| *self = next),
        }
    }

    fn change_kind(&mut self, asset: &Asset) -> Result<Self, EmitterError> {
        self.emitters_mut().iter_mut().for_each(|emitter| emitter.state.catch_up());
        let (old, mut next) = (self.asset(), asset.play()?);
        let (values, pace) = match self {
            Self::Profile(emitter) => (&emitter.settings().params[..], emitter.state.pace()),
            Self::Effect(player) => (player.state.params(), player.state.pace),
        };
        for (name, value) in changed_params(old.params(), values, asset.params()) {
            next.set_named_param(name, value)?;
        }
        // The game's calls went to every emitter, so the first speaks for them all.
        let model = self.emitters().next().map(|(_, emitter)| &emitter.state);
        for emitter in next.emitters_mut() {
            model.map_or(Ok(()), |model| emitter.state.take_over_from(model))?;
            *emitter.state.pace_mut() = Default::default();
            emitter.state.change_appearance(|appearance| appearance.set_effect_tint([1.0; 4]))?;
        }
        match &mut next {
            Self::Profile(emitter) => *emitter.state.pace_mut() = pace,
            Self::Effect(player) => player.state.pace = pace,
        }
        next.teleport(self.transform())?;
        match (&mut next, model) {
            (Self::Profile(emitter), Some(model)) => emitter.state.join(model, self.time()),
            (Self::Effect(player), Some(model)) => player.state.join(model, self.time()),
            (_, None) => {}
        }
        Ok(next)
    }

    fn emitters_mut(&mut self) -> &mut [Emitter] {
        match self {
            Self::Profile(emitter) => std::slice::from_mut(emitter),
            Self::Effect(player) => player.state.members_mut(),
        }
    }

    /// Every file that it was made from or draws with; see [`Asset::files`].
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Profile(emitter) => emitter.profile().files().collect(),
            Self::Effect(player) => player.effect().files().collect(),
        }
    }

    /// The text of [`snapshot`](Self::snapshot), made as it is written out. That suits a large frame, whose text takes more
    /// memory than its particles.
    pub fn table(&self) -> impl fmt::Display {
        fmt::from_fn(move |out| match self {
            Self::Profile(emitter) => emitter.write_snapshot(out),
            Self::Effect(player) => player.write_snapshot(out),
        })
    }

    /// 2D if every emitter is, and otherwise 3D.
    pub fn dimension(&self) -> Dimension {
        let is_flat = self.emitters().all(|(_, emitter)| emitter.profile().dimension() == Dimension::Two);
        if is_flat { Dimension::Two } else { Dimension::Three }
    }

    /// About the time when something that loops is in full flow, for a preview or a thumbnail.
    pub fn time_to_fill(&self) -> f64 {
        // Sub-emitters fill up one after another.
        let (mut longest, mut all) = (0.0_f64, 0.0);
        for (_, emitter) in self.emitters() {
            let lifetime = f64::from(*emitter.profile().lifetimes().end());
            let seconds = emitter.settings().start + if lifetime.is_finite() { lifetime } else { 1.0 };
            longest = longest.max(seconds);
            all += seconds;
        }
        all.min(longest + 5.0)
    }
}
