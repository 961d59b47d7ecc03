//! What an emitter or an effect can come to, worked out without running it.
//!
//! `ranges` gives the range of everything that a profile reads from outside, and `explore` follows those ranges through a life.

mod explore;
mod ranges;

use glam::Vec3;
use ppart_asset::{Bounds, EffectPlan, Flow};
use serde::{Deserialize, Serialize};

use self::{
    explore::{Reach, explore},
    ranges::InputRanges,
};
use crate::{
    path::{EmitterPath, InEffect, Motion},
    state::State,
};

/// A box this wide comes only from the limit on an emitter's time.
const USELESSLY_WIDE: f32 = 1e9;

/// What an emitter or an effect can come to.
///
/// It holds for as long as the settings and the transform stay as they are, each `param` stays in its declared range or
/// else keeps its value, and the game adds no births of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forecast {
    /// A box in world space that no sprite or trail leaves. It is `None` where none can be proved: particles travel for ever,
    /// the game can edit them, or they bounce off something that is not along the axes.
    pub bounds: Option<Bounds>,
    /// About the most particles that are alive at once.
    pub particles: u64,
    /// About the memory that those take, with their instances.
    pub bytes: u64,
}

/// An emitter to forecast.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub state: &'a State,
    pub bytes_a_particle: u64,
}

impl Subject<'_> {
    /// The forecast of an emitter on its own.
    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        let state = self.state;
        let path = state.own_path(EmitterPath::new(&state.motion, 0.0..0.0), &mut Vec::new());
        let reach = explore(&state.behavior, &InputRanges::alone(state, &path));
        self.forecast_from(reach.as_ref(), state.scheduled_flow(), u32::MAX, world_per_pixel)
    }

    fn forecast_from(&self, reach: Option<&Reach>, flow: Flow, room: u32, world_per_pixel: f32) -> Forecast {
        let timing = &self.state.behavior.facts.timing;
        let seconds =
            if timing.recycles { f64::INFINITY } else { f64::from(timing.lifetime_max + timing.delay_max) };
        let particles =
            flow.within(seconds).min(room.min(self.state.settings.max_particles).into()).ceil() as u64;
        let bounds = reach.and_then(|reach| self.cover(reach, world_per_pixel));
        Forecast { bounds, particles, bytes: particles * self.bytes_a_particle }
    }

    /// The box around sprites of the greatest size, at any angle, anywhere that a particle gets to.
    fn cover(&self, reach: &Reach, world_per_pixel: f32) -> Option<Bounds> {
        if reach.place.iter().any(|part| part.is_empty()) {
            // Nothing is ever drawn.
            let position = self.state.motion.to().position.into();
            return Some(Bounds::new(position, position));
        }
        let style = self.state.style();
        let margin =
            style.axes() * (style.far_corner() * reach.size * style.unit(world_per_pixel)).length() * 1.0001;
        let place = reach.place.map(|part| part.widened(part.magnitude() * 1e-5));
        let min = Vec3::from(place.map(|part| part.low)) - margin;
        let max = Vec3::from(place.map(|part| part.high)) + margin;
        ((max - min).max_element() < USELESSLY_WIDE && min.is_finite() && max.is_finite())
            .then_some(Bounds { min, max })
    }
}

/// The forecast of each of an effect's emitters, in the plan's order.
pub(crate) fn of_effect(
    members: &[Subject<'_>],
    plan: &EffectPlan,
    params: &[f32],
    motion: &Motion,
    world_per_pixel: f32,
) -> Vec<Forecast> {
    let param_ranges = ranges::param_ranges(&plan.params, params);
    let earliest = members.iter().map(|member| -member.state.timeline.head_start()).fold(0.0, f64::min);
    let inputs_of = |(&Subject { state, .. }, part)| {
        let path = EmitterPath::new(motion, 0.0..0.0).in_effect(Some(InEffect { part, params }));
        Some(InputRanges::in_effect(
            state,
            &state.own_path(path, &mut Vec::new()),
            part,
            &param_ranges,
            earliest,
        ))
    };
    let mut inputs: Vec<Option<InputRanges>> = members.iter().zip(&plan.parts).map(inputs_of).collect();
    let mut reaches: Vec<Option<Reach>> = members.iter().map(|_| None).collect();
    for &index in &plan.step_order {
        let parent = inputs[index].take();
        reaches[index] = parent.as_ref().and_then(|inputs| explore(&members[index].state.behavior, inputs));
        for trigger in plan.parts[index].triggers.iter().filter(|trigger| trigger.count > 0) {
            // A child of a parent that could be anywhere could be too.
            let known = inputs[trigger.target].take().zip(parent.as_ref().zip(reaches[index].as_ref()));
            inputs[trigger.target] =
                known.map(|(child, (parent, reach))| child.also_caused_by(trigger, parent, &reach.probes));
        }
    }

    let mut plan = plan.clone();
    for (part, member) in plan.parts.iter_mut().zip(members) {
        let highest = |rate| ranges::evaluate(rate, &param_ranges, 0.0..0.0)[0].high;
        let rate = part.spawn_rate.as_ref().map_or(member.state.settings.spawn_rate, highest);
        part.settings.spawn_rate = rate.clamp(0.0, f32::MAX);
    }
    let timings: Vec<_> = members.iter().map(|member| member.state.behavior.facts.timing).collect();
    let (flows, room) = (plan.flows(&timings), plan.max_particles.unwrap_or(u32::MAX));
    let forecast = |((member, reach), flow): ((&Subject<'_>, Option<Reach>), Flow)| {
        let flow = flow.scaled(member.state.births.emission_scale().into());
        member.forecast_from(reach.as_ref(), flow, room, world_per_pixel)
    };
    members.iter().zip(reaches).zip(flows).map(forecast).collect()
}

impl Forecast {
    /// That of some emitters that play together, with `room` for this many particles between them.
    pub(crate) fn sum(all: impl Iterator<Item = Self>, room: Option<u32>) -> Self {
        let both = |a: Self, b: Self| Self {
            bounds: a.bounds.zip(b.bounds).map(|(a, b)| a.union(b)),
            particles: a.particles + b.particles,
            bytes: a.bytes + b.bytes,
        };
        let sum =
            all.reduce(both).unwrap_or(Self { bounds: Some(Bounds::default()), particles: 0, bytes: 0 });
        Self { particles: sum.particles.min(room.map_or(u64::MAX, u64::from)), ..sum }
    }
}
