//! Where some entries stand. It decides which lints apply, how advice is worded, and what is known of their emitter.

use ppart_syntax::Span;

/// The kind of place that an expression is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// In a profile that is compiled on its own.
    Alone,
    /// In a profile's file that an effect names.
    Named,
    /// In a profile that is written inside an effect.
    Inline,
    /// In an effect, outside any profile.
    Effect,
    /// In a Perro scene, outside any profile.
    Scene,
    /// In a trigger's `params`, which read the parent particle.
    Trigger,
}

impl Place {
    /// Whether an expression here can read a particle's inputs.
    pub fn has_particle(self) -> bool {
        !matches!(self, Self::Effect | Self::Scene)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    pub place: Place,
    /// The part of the file that holds the entries. An error elsewhere is not theirs.
    pub extent: Span,
    /// The emitter has triggers or draws points, so a particle with no colour or size still has a use.
    pub may_hide: bool,
    /// The most births at once that the emitter's block and the triggers that aim at it ask for, if that is known.
    pub largest_burst: Option<u32>,
}

impl Surroundings {
    /// For entries that fill their file, and whose particles are there to be seen.
    pub fn at(place: Place) -> Self {
        Self { place, extent: (0..usize::MAX).into(), may_hide: false, largest_burst: None }
    }
}
