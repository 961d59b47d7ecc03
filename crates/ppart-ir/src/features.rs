//! The settings of an emitter that change its code.

/// One of the [`Features`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Feature {
    Local,
    Gravity,
    Inherits,
    Bounded,
    Watched,
    Editable,
    Triggered,
    Skewed,
}

impl Feature {
    /// Every one.
    pub const ALL: [Self; 8] = [
        Self::Local,
        Self::Gravity,
        Self::Inherits,
        Self::Bounded,
        Self::Watched,
        Self::Editable,
        Self::Triggered,
        Self::Skewed,
    ];
}

/// What an emitter does that its program must be built for. A program has no trace of those that are off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Particles follow the emitter's present transform, and do not stay where they were born.
    pub local: bool,
    /// There is gravity.
    pub gravity: bool,
    /// Particles inherit a velocity.
    pub inherits: bool,
    /// Leaving the bounds kills.
    pub bounded: bool,
    /// Something wants to know where particles are born, die or collide.
    pub watched: bool,
    /// A game may edit single particles.
    pub editable: bool,
    /// Another emitter's particles cause births.
    pub triggered: bool,
    /// It is turned within its effect, so an uneven scale can stretch it along other axes than its own.
    pub skewed: bool,
}

impl Features {
    /// Whether `feature` is on.
    pub fn has(mut self, feature: Feature) -> bool {
        *self.flag(feature)
    }

    /// Those that are on.
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.into_iter().filter(move |&feature| self.has(feature))
    }

    fn flag(&mut self, feature: Feature) -> &mut bool {
        match feature {
            Feature::Local => &mut self.local,
            Feature::Gravity => &mut self.gravity,
            Feature::Inherits => &mut self.inherits,
            Feature::Bounded => &mut self.bounded,
            Feature::Watched => &mut self.watched,
            Feature::Editable => &mut self.editable,
            Feature::Triggered => &mut self.triggered,
            Feature::Skewed => &mut self.skewed,
        }
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<I: IntoIterator<Item = Feature>>(on: I) -> Self {
        let mut features = Self::default();
        on.into_iter().for_each(|feature| *features.flag(feature) = true);
        features
    }
}
