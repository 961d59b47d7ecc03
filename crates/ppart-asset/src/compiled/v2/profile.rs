//! A profile in version 2: its program, its timing and its params.

use std::path::PathBuf;

use ppart_ir::{self as ir, Optional, Output, Value, When};
use serde::{Deserialize, Serialize};

use super::{
    graph::{Axis, Feature, Graph},
    look::Look,
    wire::Wire,
};
use crate::compiled::Fault;

record!(Profile for crate::ProfileTemplate {
    required {
        program: Program,
        facts: Facts,
    }
    defaults {
        open: Vec<Feature> = Vec::new(),
    }
});

record!(Facts for crate::Facts {
    required {
        timing: Timing,
        look: Look,
    }
    defaults {
        features: Vec<Feature> = Vec::new(),
        two_d: bool = false,
        follows_scale: bool = true,
        params: Vec<Param> = Vec::new(),
        texels: Vec<u32> = Vec::new(),
        has_source: bool = false,
        sources: Vec<PathBuf> = Vec::new(),
    }
});

record!(Timing for ir::Timing {
    required {
        lifetime_min: f32,
        lifetime_max: f32,
    }
    defaults {
        delay_max: f32 = 0.0,
        tick_rate: f32 = 60.0,
        trail_ticks: u32 = 1,
        trail_points: u32 = 0,
        recycles: bool = false,
    }
});

record!(Param for crate::Param {
    required {
        name: String,
        slot: u32,
        default: Vec<f32>,
    }
    defaults {
        range: Option<[f32; 2]> = None,
    }
});

record!(Roots for ir::TemplateRoots {
    required {
        outputs: Outputs,
    }
    defaults {
        carried: Vec<OptionalCarried> = Vec::new(),
        probes: Vec<OptionalValue> = Vec::new(),
        sides: Vec<OptionalValue> = Vec::new(),
    }
});

record!(OptionalValue for Optional<Value> {
    required {
        value: u32,
    }
    defaults {
        when: Option<u32> = None,
    }
});

record!(OptionalCarried for Optional<ir::Carried> {
    required {
        value: Carried,
    }
    defaults {
        when: Option<u32> = None,
    }
});

record!(Carried for ir::Carried {
    required {
        role: Role,
        first: u32,
    }
    defaults {
        moved: Option<u32> = None,
        judged: Option<u32> = None,
    }
});

variants!(Role for ir::Role {
    Position(axis: Axis) = [ir::Role::Position(axis)],
    Motion(axis: Axis) = [ir::Role::Motion(axis)],
    Stride(axis: Axis) = [ir::Role::Stride(axis)],
    Arrival(axis: Axis) = [ir::Role::Arrival(axis)],
    DriftPosition(axis: Axis) = [ir::Role::DriftPosition(axis)],
    DriftMotion(axis: Axis) = [ir::Role::DriftMotion(axis)],
    DriftStride(axis: Axis) = [ir::Role::DriftStride(axis)],
    DriftArrival(axis: Axis) = [ir::Role::DriftArrival(axis)],
    Bend(axis: Axis) = [ir::Role::Bend(axis)],
    SpeedScale(axis: Axis) = [ir::Role::SpeedScale(axis)],
    Facing(axis: Axis) = [ir::Role::Facing(axis)],
    Curved = [ir::Role::Curved],
    Impact = [ir::Role::Impact],
    Report = [ir::Role::Report],
    Collided = [ir::Role::Collided],
    Trail = [ir::Role::Trail],
    Delay = [ir::Role::Delay],
    Fate = [ir::Role::Fate],
    Contact = [ir::Role::Contact],
    Lifetime = [ir::Role::Lifetime],
    Width = [ir::Role::Width],
    Height = [ir::Role::Height],
    Rotation = [ir::Role::Rotation],
    Frame = [ir::Role::Frame],
    Tint(part: u8) = [ir::Role::Tint(part)],
    Private = [ir::Role::Private],
    Site(axis: Axis) = [ir::Role::Site(axis)],
    World(part: u8) = [ir::Role::World(part)],
});

/// Those that are on.
impl Wire<ir::Features> for Vec<Feature> {
    fn store(live: &ir::Features) -> Self {
        live.iter().map(|feature| Feature::store(&feature)).collect()
    }

    fn load(self) -> Result<ir::Features, Fault> {
        self.into_iter().map(Feature::load).collect()
    }
}

/// The condition, if there is one.
impl Wire<When> for Option<u32> {
    fn store(live: &When) -> Self {
        match live {
            When::Always => None,
            When::If(condition) => Some(Wire::store(condition)),
        }
    }

    fn load(self) -> Result<When, Fault> {
        Ok(self.map(Value::at).map_or(When::Always, When::If))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    graph: Graph,
    roots: Roots,
}

impl Wire<ir::Template> for Program {
    fn store(live: &ir::Template) -> Self {
        Self { graph: Wire::store(live.graph()), roots: Wire::store(live.roots()) }
    }

    fn load(self) -> Result<ir::Template, Fault> {
        Ok(ir::Template::new(self.graph.load()?, self.roots.load()?)?)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Outputs {
    offset: [u32; 3],
    anchor: [u32; 3],
    width: u32,
    height: u32,
    rotation: u32,
    color: u32,
    frame: u32,
    lifetime: u32,
}

impl Outputs {
    fn field(&mut self, output: Output) -> &mut u32 {
        match output {
            Output::Offset(axis) => &mut self.offset[axis as usize],
            Output::Anchor(axis) => &mut self.anchor[axis as usize],
            Output::Width => &mut self.width,
            Output::Height => &mut self.height,
            Output::Rotation => &mut self.rotation,
            Output::Color => &mut self.color,
            Output::Frame => &mut self.frame,
            Output::Lifetime => &mut self.lifetime,
        }
    }
}

impl Wire<[Value; Output::ALL.len()]> for Outputs {
    fn store(live: &[Value; Output::ALL.len()]) -> Self {
        let mut wire = Self::default();
        for (output, value) in Output::ALL.into_iter().zip(live) {
            *wire.field(output) = Wire::store(value);
        }
        wire
    }

    fn load(mut self) -> Result<[Value; Output::ALL.len()], Fault> {
        Ok(Output::ALL.map(|output| Value::at(*self.field(output))))
    }
}
