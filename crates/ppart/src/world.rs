//! A player that has been lent the game's world.

use ppart_sim::{EmitterError, WorldQuery};

use crate::{Emitter, Player, Playing};

/// What [`Player::in_world`] gives: the calls that move time on, with `collide = world` answered by the game.
///
/// ```
/// use ppart::{Hit, Segment, glam::Vec3};
///
/// let text = "[Sparks]\n[ParticleEmitter3D]\ncollide = world\nevents = true\nburst = { count = 1 }
///     profile = { velocity = (4, 0, 0), lifetime = 2 }\n[/ParticleEmitter3D]\n[/Sparks]";
/// let mut player = ppart::Compiler::new().compile_effect("sparks.peffect", text)?.play()?;
/// // A wall at x = 1. A real game casts each segment as a ray into its physics.
/// let mut wall = |segments: &[Segment], hits: &mut [Option<Hit>]| {
///     for (Segment { from, to }, hit) in segments.iter().zip(hits).filter(|(way, _)| way.from.x <= 1.0 && way.to.x > 1.0) {
///         *hit = Some(Hit { position: from.lerp(*to, (1.0 - from.x) / (to.x - from.x)), normal: Vec3::NEG_X, id: 7 });
///     }
/// };
/// player.in_world(&mut wall).advance(0.5)?;
/// assert_eq!(player.events().next().and_then(|(_, event)| event.surface), Some(7));
/// # Ok::<(), ppart::Error>(())
/// ```
#[must_use]
pub struct InWorld<'a>(Target<'a>);

enum Target<'a> {
    Player(&'a mut Player, &'a mut dyn WorldQuery),
    /// Only an effect's block can collide with the world.
    Emitter(&'a mut Emitter),
}

impl<'a> InWorld<'a> {
    pub(crate) fn of_player(player: &'a mut Player, query: &'a mut dyn WorldQuery) -> Self {
        Self(Target::Player(player, query))
    }

    /// See [`Player::advance`].
    pub fn advance(self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        match self.0 {
            Target::Player(player, query) => player.state.advance(dt.into(), Some(query)),
            Target::Emitter(emitter) => emitter.advance(dt),
        }
    }

    /// See [`Player::advance_unseen`].
    pub fn advance_unseen(self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        match self.0 {
            Target::Player(player, query) => player.state.advance_unseen(dt.into(), Some(query)),
            Target::Emitter(emitter) => emitter.advance_unseen(dt),
        }
    }

    /// See [`Player::seek`]. The world is taken to have always been as it is now.
    pub fn seek(self, time: impl Into<f64>) -> Result<(), EmitterError> {
        match self.0 {
            Target::Player(player, query) => player.state.seek(time.into(), Some(query)),
            Target::Emitter(emitter) => emitter.seek(time),
        }
    }
}

impl Playing {
    /// See [`Player::in_world`]. A profile has no use for the query.
    pub fn in_world<'a>(&'a mut self, query: &'a mut dyn WorldQuery) -> InWorld<'a> {
        match self {
            Self::Profile(emitter) => InWorld(Target::Emitter(emitter)),
            Self::Effect(player) => player.in_world(query),
        }
    }

    /// See [`Player::needs_world`].
    pub fn needs_world(&self) -> bool {
        matches!(self, Self::Effect(player) if player.needs_world())
    }

    /// See [`Player::set_floor`].
    pub fn set_floor(&mut self, has_floor: bool) {
        if let Self::Effect(player) = self {
            player.set_floor(has_floor);
        }
    }
}
