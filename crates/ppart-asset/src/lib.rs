//! What a compiled profile or effect is, beside its IR. The compiler makes these and the simulation plays them,
//! so neither depends on the other. This crate's API is unstable; games use `ppart`.

#![forbid(unsafe_code)]

#[cfg(feature = "images")]
pub mod atlas;
mod bounds;
mod burst;
mod ceiling;
mod choice;
pub mod compiled;
mod dimension;
mod effect;
mod extras;
mod flow;
mod formula;
#[cfg(feature = "images")]
pub mod images;
mod lighting;
mod look;
pub mod mesh;
mod param;
mod profile;
pub mod quaternion;
pub mod replay;
mod settings;
mod source;
mod stretch;
mod transform;

pub use bounds::Bounds;
pub use burst::Burst;
pub use ceiling::{Ceilings, Lifespan};
pub use choice::{Align, Blend, Choice, Filter, Outline, RenderMode, SimMode, SizeUnit, Sort, Space};
pub use dimension::Dimension;
pub use effect::{Cause, EffectPlan, Part, Trigger};
pub use extras::Extras;
pub use flow::{Flow, expected_rate, steady_room};
pub use formula::Formula;
pub use lighting::{DirectionalLight, Lighting, PointLight};
pub use look::{Look, SpriteFrame};
pub use mesh::{Mesh, MeshVertex};
pub use param::{Param, ParamValue};
pub use profile::{Facts, ProfileTemplate, Variant, features_for};
pub use settings::EmitterSettings;
pub use source::SourcePoint;
pub use stretch::Stretch;
pub use transform::Transform;
