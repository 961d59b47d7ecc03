//! The places in a battle that a configuration can name.

/// A place that becomes a param of the effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    /// Whoever uses the ability.
    Caster,
    /// The middle of those that it is used on.
    Targets,
    /// The middle of the caster's side.
    Allies,
    /// The middle of those that it is not used on.
    NonTargets,
}

impl Anchor {
    /// Every anchor.
    pub const ALL: [Self; 4] = [Self::Caster, Self::Targets, Self::Allies, Self::NonTargets];

    /// Its name in a configuration, and as a param.
    pub fn name(self) -> &'static str {
        match self {
            Self::Caster => "caster",
            Self::Targets => "targets",
            Self::Allies => "allies",
            Self::NonTargets => "non_targets",
        }
    }

    /// The anchor with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|anchor| anchor.name() == name)
    }

    /// Where its side stands on the engine's screen when the party attacks.
    pub(crate) fn usual_place(self) -> [f64; 2] {
        match self {
            Self::Caster | Self::Allies => [180.0, 110.0],
            Self::Targets | Self::NonTargets => [60.0, 90.0],
        }
    }
}
