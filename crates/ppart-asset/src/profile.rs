//! A profile's code for any emitter, and for one kind of emitter.

use std::{path::PathBuf, sync::Arc};

use glam::Vec3;
use ppart_ir::{Feature, Features, Program, Stages, Template, Timing, Turning, VerifyError};

use crate::{
    Align, EmitterSettings, Look, Param, Space,
    compiled::{Fault, verify},
};

/// What the simulation needs to know of a profile, beside its program.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts {
    /// Bounds on its times.
    pub timing: Timing,
    /// What the program was built for.
    pub features: Features,
    /// Whether it is for a 2D emitter.
    pub two_d: bool,
    /// Whether the program leaves the emitter's scale to the turn stage. One from a version 1 file does not: in 2D it
    /// stretches its own offset, and otherwise it knows nothing of scale.
    pub follows_scale: bool,
    /// How to draw it.
    pub look: Look,
    /// Its `param`s, in the order of their slots.
    pub params: Vec<Param>,
    /// Whether it reads the points of a `source`, which a game may supply.
    pub has_source: bool,
    /// The pixels of the images that its program reads, one image after another, and the table of any `source`.
    pub texels: Arc<[u32]>,
    /// The files that those, any mesh and any imported values were read from. A compiled file needs none of them.
    pub sources: Vec<PathBuf>,
}

impl Facts {
    /// The stages that a backend runs for a program with these facts.
    pub fn stages(&self, program: &Program) -> Result<Stages, VerifyError> {
        Stages::split(&program.for_long_runs(&self.timing)?.optimized()?, self.turning())
    }

    /// What its turn stage applies.
    pub fn turning(&self) -> Turning {
        let axes = if self.two_d { 2 } else { 3 };
        Turning {
            stretched_axes: if self.follows_scale { axes } else { 0 },
            is_skewed: self.features.skewed,
            // An aligned sprite's angle is in the world already.
            turns_sprites: self.two_d && self.look.align != Align::Velocity,
        }
    }
}

/// What a profile must be built for to play with some settings.
pub fn features_for(settings: &EmitterSettings, two_d: bool) -> Features {
    Features {
        local: settings.space.map_or(two_d, |space| space == Space::Local),
        gravity: settings.gravity != Vec3::ZERO,
        inherits: settings.inherit_velocity != 0.0,
        bounded: settings.bounds.is_some(),
        watched: settings.events,
        editable: settings.editable,
        triggered: false,
        skewed: false,
    }
}

/// A profile's code for the emitters that have one mix of features.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The whole particle, not yet optimised.
    pub program: Program,
    /// The rest.
    pub facts: Facts,
}

/// A profile's code, from which its [`Variant`]s are made.
#[derive(Clone, Debug)]
pub struct ProfileTemplate {
    /// The whole particle.
    pub program: Template,
    /// The facts of its first variant. The others differ only in their features.
    pub facts: Facts,
    /// The features that an emitter may choose. The rest must be as in `facts`.
    ///
    /// So a file has no code for a feature that came after it was written, and cannot play as if that were off.
    pub open: Features,
}

impl ProfileTemplate {
    /// For a program that this release's compiler made, which leaves every feature open.
    pub fn for_any_emitter(program: Template, facts: Facts) -> Self {
        Self { program, facts, open: Feature::ALL.into_iter().collect() }
    }

    /// Whether it has code for an emitter with these features.
    pub fn suits(&self, features: Features) -> bool {
        let is_possible =
            |feature| self.open.has(feature) || features.has(feature) == self.facts.features.has(feature);
        Feature::ALL.into_iter().all(is_possible)
    }

    /// The verified variant for features that it [suits](Self::suits). It fails only for a damaged file.
    pub fn specialize(&self, features: Features) -> Result<Variant, Fault> {
        let program = self.program.specialize(features, &mut [])?;
        let variant = Variant { program, facts: Facts { features, ..self.facts.clone() } };
        verify::variant(&variant)?;
        Ok(variant)
    }
}

/// A template that suits only the variant's own features.
impl From<Variant> for ProfileTemplate {
    fn from(Variant { program, facts }: Variant) -> Self {
        Self { program: program.into(), facts, open: Features::default() }
    }
}
