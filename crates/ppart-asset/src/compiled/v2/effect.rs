//! An effect's plan in version 2: its emitters, their settings and their triggers.

use serde::{Deserialize, Serialize};

use super::{graph::Graph, profile::Param, wire::Wire};
use crate::{RenderMode, SimMode, Sort, Space, compiled::Fault};

record!(Plan for crate::EffectPlan {
    required {
        parts: Vec<Part>,
        step_order: Vec<u32>,
    }
    defaults {
        params: Vec<Param> = Vec::new(),
        max_particles: Option<u32> = None,
    }
});

record!(Part for crate::Part {
    required {
        name: String,
        settings: Settings,
        position: Formula,
    }
    defaults {
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        stretch: Stretch = Wire::store(&crate::Stretch::NONE),
        carries_sprites: bool = true,
        turn: Option<Formula> = None,
        spawn_rate: Option<Formula> = None,
        burst_counts: Option<Formula> = None,
        gravity: Option<Formula> = None,
        tint: Option<Formula> = None,
        params: Option<ParamFormula> = None,
        triggers: Vec<Trigger> = Vec::new(),
    }
});

record!(Stretch for crate::Stretch {
    defaults {
        scale: [f32; 3] = [1.0; 3],
        skew: [f32; 6] = [0.0; 6],
    }
});

record!(Settings for crate::EmitterSettings {
    defaults {
        active: bool = true,
        looping: bool = true,
        prewarm: bool = false,
        spawn_rate: f32 = 256.0,
        spawn_per_distance: f32 = 0.0,
        seed: u32 = 1,
        params: Vec<f32> = Vec::new(),
        max_particles: u32 = 1 << 22,
        fixed_dt: Option<f32> = None,
        render_mode: RenderMode = RenderMode::Billboard,
        sim_mode: SimMode = SimMode::Default,
        start: f64 = 0.0,
        duration: Option<f64> = None,
        end: Option<f64> = None,
        bursts: Vec<Burst> = Vec::new(),
        skip_when_full: bool = false,
        space: Option<Space> = None,
        gravity: [f32; 3] = [0.0; 3],
        inherit_velocity: f32 = 0.0,
        bounds: Option<Bounds> = None,
        bounds_margin: [f32; 3] = [0.0; 3],
        clip: bool = false,
        order: i32 = 0,
        sort: Sort = Sort::None,
        tint: [f32; 4] = [1.0; 4],
        events: bool = false,
        editable: bool = false,
    }
});

record!(Burst for crate::Burst {
    required {
        count: u32,
    }
    defaults {
        at: f64 = 0.0,
        repeat: u32 = 0,
        every: f64 = 0.0,
    }
});

record!(Bounds for crate::Bounds {
    required {
        min: [f32; 3],
        max: [f32; 3],
    }
});

record!(Trigger for crate::Trigger {
    required {
        cause: Cause,
        target: u32,
    }
    defaults {
        count: u32 = 1,
        inherit_velocity: f32 = 0.0,
        params: Vec<TriggerParam> = Vec::new(),
    }
});

variants!(Cause for crate::Cause {
    Birth = [crate::Cause::Birth],
    Death = [crate::Cause::Death],
    Collision = [crate::Cause::Collision],
    Living(rate: f64) = [crate::Cause::Living(rate)],
});

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Formula {
    graph: Graph,
    outputs: Vec<u32>,
}

impl Wire<crate::Formula> for Formula {
    fn store(live: &crate::Formula) -> Self {
        Self { graph: Wire::store(&live.graph), outputs: Wire::store(&live.outputs) }
    }

    fn load(self) -> Result<crate::Formula, Fault> {
        Ok(crate::Formula::new(self.graph.load()?, self.outputs.load()?))
    }
}

/// The params of an emitter that follow the effect's.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ParamFormula {
    slots: Vec<u32>,
    values: Formula,
}

impl Wire<(Vec<usize>, crate::Formula)> for Option<ParamFormula> {
    fn store((slots, values): &(Vec<usize>, crate::Formula)) -> Self {
        (!slots.is_empty()).then(|| ParamFormula { slots: Wire::store(slots), values: Wire::store(values) })
    }

    fn load(self) -> Result<(Vec<usize>, crate::Formula), Fault> {
        let Some(ParamFormula { slots, values }) = self else { return Ok(Default::default()) };
        Ok((slots.load()?, values.load()?))
    }
}

/// A param slot that a trigger sets, and which of the parent's exports goes there.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TriggerParam {
    slot: u16,
    export: u32,
}

impl Wire<(u16, usize)> for TriggerParam {
    fn store((slot, export): &(u16, usize)) -> Self {
        Self { slot: *slot, export: Wire::store(export) }
    }

    fn load(self) -> Result<(u16, usize), Fault> {
        Ok((self.slot, self.export.load()?))
    }
}
