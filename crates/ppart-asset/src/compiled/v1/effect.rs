//! An effect's plan in version 1.

use ppart_ir::Value;
use serde::Deserialize;

use super::{convert, facts::Param, program::Graph};

same_names!(RenderMode for crate::RenderMode: Billboard, Point);
same_names!(SimMode for crate::SimMode: Default, Cpu, Hybrid, Gpu);
same_names!(Space for crate::Space: World, Local);
same_names!(Sort for crate::Sort: None, Depth);

#[derive(Deserialize)]
pub(super) struct Plan {
    params: Vec<Param>,
    parts: Vec<Part>,
    step_order: Vec<usize>,
    max_particles: Option<u32>,
}

impl From<Plan> for crate::EffectPlan {
    fn from(wire: Plan) -> Self {
        Self {
            params: convert(wire.params),
            parts: convert(wire.parts),
            step_order: wire.step_order,
            max_particles: wire.max_particles,
        }
    }
}

#[derive(Deserialize)]
struct Part {
    name: String,
    settings: Settings,
    position: Formula,
    rotation: [f32; 4],
    scale: [f32; 3],
    spawn_rate: Option<Formula>,
    params: (Vec<usize>, Formula),
    triggers: Vec<Trigger>,
}

impl From<Part> for crate::Part {
    fn from(wire: Part) -> Self {
        let (slots, values) = wire.params;
        Self {
            name: wire.name,
            settings: wire.settings.into(),
            position: wire.position.into(),
            rotation: wire.rotation,
            stretch: wire.scale.into(),
            turn: None,
            burst_counts: None,
            gravity: None,
            tint: None,
            carries_sprites: false,
            spawn_rate: wire.spawn_rate.map(Into::into),
            params: (slots, values.into()),
            triggers: convert(wire.triggers),
        }
    }
}

#[derive(Deserialize)]
struct Settings {
    active: bool,
    looping: bool,
    prewarm: bool,
    spawn_rate: f32,
    seed: u32,
    params: Vec<f32>,
    max_particles: u32,
    fixed_dt: Option<f32>,
    render_mode: RenderMode,
    sim_mode: SimMode,
    start: f64,
    duration: Option<f64>,
    end: Option<f64>,
    bursts: Vec<Burst>,
    skip_when_full: bool,
    space: Option<Space>,
    gravity: [f32; 3],
    inherit_velocity: f32,
    /// The lowest corner and the highest.
    bounds: Option<[[f32; 3]; 2]>,
    bounds_margin: [f32; 3],
    clip: bool,
    order: i32,
    sort: Sort,
    tint: [f32; 4],
    events: bool,
    editable: bool,
}

impl From<Settings> for crate::EmitterSettings {
    fn from(wire: Settings) -> Self {
        Self {
            active: wire.active,
            looping: wire.looping,
            prewarm: wire.prewarm,
            spawn_rate: wire.spawn_rate,
            seed: wire.seed,
            params: wire.params,
            max_particles: wire.max_particles,
            fixed_dt: wire.fixed_dt,
            render_mode: wire.render_mode.into(),
            sim_mode: wire.sim_mode.into(),
            start: wire.start,
            duration: wire.duration,
            end: wire.end,
            bursts: convert(wire.bursts),
            skip_when_full: wire.skip_when_full,
            space: wire.space.map(Into::into),
            gravity: wire.gravity.into(),
            inherit_velocity: wire.inherit_velocity,
            bounds: wire.bounds.map(|[min, max]| crate::Bounds { min: min.into(), max: max.into() }),
            bounds_margin: wire.bounds_margin.into(),
            clip: wire.clip,
            order: wire.order,
            sort: wire.sort.into(),
            tint: wire.tint,
            events: wire.events,
            editable: wire.editable,
            ..Self::default()
        }
    }
}

#[derive(Deserialize)]
struct Burst {
    count: u32,
    at: f64,
    repeat: u32,
    every: f64,
}

impl From<Burst> for crate::Burst {
    fn from(wire: Burst) -> Self {
        Self::new(wire.count).at(wire.at).repeating(wire.repeat, wire.every)
    }
}

#[derive(Deserialize)]
enum Cause {
    Birth,
    Death,
    Collision,
    Living(f64),
}

#[derive(Deserialize)]
struct Trigger {
    cause: Cause,
    target: usize,
    count: u32,
    inherit_velocity: f32,
    params: Vec<(u16, usize)>,
}

impl From<Trigger> for crate::Trigger {
    fn from(wire: Trigger) -> Self {
        Self {
            cause: match wire.cause {
                Cause::Birth => crate::Cause::Birth,
                Cause::Death => crate::Cause::Death,
                Cause::Collision => crate::Cause::Collision,
                Cause::Living(rate) => crate::Cause::Living(rate),
            },
            target: wire.target,
            count: wire.count,
            inherit_velocity: wire.inherit_velocity,
            params: wire.params,
        }
    }
}

#[derive(Deserialize)]
struct Formula {
    graph: Graph,
    outputs: Vec<u32>,
}

impl From<Formula> for crate::Formula {
    fn from(wire: Formula) -> Self {
        Self::new(wire.graph.into(), wire.outputs.into_iter().map(Value::at).collect())
    }
}
