//! What a compiled profile or effect is, beside its IR. The compiler makes these and the simulation plays them,
//! so neither depends on the other. This crate's API is unstable; games use `ppart`.

#![forbid(unsafe_code)]

mod bounds;
mod burst;
mod choice;
pub mod compiled;
mod dimension;
mod effect;
mod flow;
#[cfg(feature = "images")]
pub mod images;
mod look;
mod param;
pub mod quaternion;
mod settings;
mod transform;

pub use bounds::Bounds;
pub use burst::Burst;
pub use choice::{Align, Blend, Choice, Outline, RenderMode, SimMode, SizeUnit, Sort, Space};
pub use dimension::Dimension;
pub use effect::{Cause, EffectPlan, Formula, Part, Trigger};
pub use flow::Flow;
pub use look::{Look, SpriteFrame};
pub use param::{Param, ParamValue};
pub use settings::EmitterSettings;
pub use transform::Transform;

/// What the simulation needs to know of a profile, beside its program.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Facts {
    /// Bounds on its times.
    pub timing: ppart_ir::Timing,
    /// What the program was built for.
    pub features: ppart_ir::Features,
    /// Whether it is for a 2D emitter.
    pub two_d: bool,
    /// How to draw it.
    pub look: Look,
    /// Its `param`s, in the order of their slots.
    pub params: Vec<Param>,
}
