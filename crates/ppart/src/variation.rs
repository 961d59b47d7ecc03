//! Numbered variations of a file, so that copies which play together do not look alike.

use ppart_ir::Op;

use crate::{Asset, Effect, Emitter, EmitterError, EmitterSettings, Player, Playing, Profile};

/// The seed of a numbered variation: what to give [`Player::set_seed`], or to add to a profile's seed.
///
/// Seeds that are close together only reorder the values of Perro's `rand`. This spreads a counter over all 32 bits, and
/// gives each number a different seed. Variation 0 has the seed 0, which leaves a file's random values as they are.
pub fn variation_seed(variation: u32) -> u32 {
    let scramble = |word| Op::Scramble.evaluate([word; 4]);
    scramble(variation) ^ scramble(0)
}

impl Profile {
    /// A new [`emitter`](Self::emitter) that plays a numbered variation; see [`Asset::play_variation`].
    pub fn play_variation(&self, settings: EmitterSettings, variation: u32) -> Result<Emitter, EmitterError> {
        let seed = settings.seed.wrapping_add(variation_seed(variation));
        self.emitter(settings.seed(seed))
    }
}

impl Effect {
    /// A new [player](Self::play) that plays a numbered variation; see [`Asset::play_variation`].
    pub fn play_variation(&self, variation: u32) -> Result<Player, EmitterError> {
        let mut player = self.play()?;
        player.set_seed(variation_seed(variation));
        Ok(player)
    }
}

impl Asset {
    /// A new playing copy whose random values are chosen by `variation`. A counter will do for that, because
    /// neighbouring numbers give unrelated values. The same number always plays alike, and 0 is what [`play`](Self::play) gives.
    ///
    /// ```
    /// let asset = ppart::Asset::Profile("x = rand".parse()?);
    /// let (mut first, mut second) = (asset.play_variation(1)?, asset.play_variation(2)?);
    /// first.advance(0.1)?;
    /// second.advance(0.1)?;
    /// assert_ne!(first.snapshot(), second.snapshot());
    /// # Ok::<(), ppart::Error>(())
    /// ```
    pub fn play_variation(&self, variation: u32) -> Result<Playing, EmitterError> {
        match self {
            Self::Profile(profile) => {
                profile.play_variation(EmitterSettings::default(), variation).map(Playing::from)
            }
            Self::Effect(effect) => effect.play_variation(variation).map(Playing::from),
        }
    }
}
