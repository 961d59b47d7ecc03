//! What an emitter or an effect can come to, worked out without running it.
//!
//! `ranges` gives the range of everything that a profile reads from outside, and `explore` follows those ranges through a life.

mod explore;
mod ranges;

use glam::Vec3;
use ppart_asset::{Bounds, Burst, EffectPlan, Flow, SizeUnit};
use serde::{Deserialize, Serialize};

use self::{
    explore::{Reach, explore},
    ranges::InputRanges,
};
use crate::{
    clock::MAX_TIME,
    frame::Extent,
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
    /// the game edits them or supplies their points, or they bounce off something that is not along the axes.
    pub bounds: Option<Bounds>,
    /// About the most particles that are alive at once.
    pub particles: u64,
    /// About the memory that those take, with their instances.
    pub bytes: u64,
}

/// How freely the game moves an emitter or an effect. It may also turn it in any way, but keeps its scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roaming {
    /// The furthest that it gets from the world's origin along any axis.
    pub distance: f32,
    /// Its greatest speed along any axis, in units a second of its own time.
    pub speed: f32,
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
        self.forecast_from(
            self.explore(None).as_ref(),
            self.state.scheduled_flow(),
            u32::MAX,
            world_per_pixel,
        )
    }

    /// How far the sprites of an emitter on its own get from the places that it roams through.
    pub fn reach(&self, roaming: Roaming) -> Option<Extent> {
        self.extent_around(&self.explore(Some(roaming))?, roaming)
    }

    fn explore(&self, roaming: Option<Roaming>) -> Option<Reach> {
        let path = self.state.own_path(EmitterPath::new(&self.state.motion, 0.0..0.0), &mut Vec::new());
        explore(&self.state.behavior, &InputRanges::alone(self.state, &path, roaming))
    }

    /// A position is the emitter's plus an offset, and ranges add. So what a range has beyond the emitter's bounds the offset.
    fn extent_around(&self, reach: &Reach, roaming: Roaming) -> Option<Extent> {
        let (style, Bounds { min, max }) = (self.state.style(), self.cover(reach, 0.0)?);
        let distance = style.axes() * roaming.distance;
        let is_in_pixels = style.look.size_unit != SizeUnit::World;
        let pixels = if is_in_pixels { self.radius(reach, 1.0) } else { 0.0 };
        let bounds = Bounds::new((min + distance).min(Vec3::ZERO), (max - distance).max(Vec3::ZERO));
        pixels.is_finite().then_some(Extent::new(bounds, pixels))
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

    /// How far the largest sprite gets from its position, where a size of 1 is `unit`.
    fn radius(&self, reach: &Reach, unit: f32) -> f32 {
        let style = self.state.style();
        let of_axes = if style.look.is_oriented() { reach.axes.dot(style.far_share()) * unit } else { 0.0 };
        (style.far_corner() * reach.size * unit).length().max(of_axes) * 1.0001
    }

    /// The box around sprites of the greatest size, at any angle, anywhere that a particle gets to.
    fn cover(&self, reach: &Reach, world_per_pixel: f32) -> Option<Bounds> {
        if reach.place.iter().any(|part| part.is_empty()) {
            // Nothing is ever drawn.
            let position = self.state.motion.to().position.into();
            return Some(Bounds::new(position, position));
        }
        let style = self.state.style();
        let margin = style.axes() * self.radius(reach, style.unit(world_per_pixel));
        let place = reach.place.map(|part| part.widened(part.magnitude() * 1e-5));
        let min = Vec3::from(place.map(|part| part.low)) - margin;
        let max = Vec3::from(place.map(|part| part.high)) + margin;
        ((max - min).max_element() < USELESSLY_WIDE && min.is_finite() && max.is_finite())
            .then_some(Bounds { min, max })
    }
}

/// What each of an effect's emitters gets to, in the plan's order.
fn explore_effect(
    members: &[Subject<'_>],
    plan: &EffectPlan,
    params: &[f32],
    motion: &Motion,
    roaming: Option<Roaming>,
) -> Vec<Option<Reach>> {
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
            roaming,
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

    reaches
}

/// How far an effect's sprites get from the places that it roams through.
pub(crate) fn reach_of_effect(
    members: &[Subject<'_>],
    plan: &EffectPlan,
    params: &[f32],
    motion: &Motion,
    roaming: Roaming,
) -> Option<Extent> {
    let each = members.iter().zip(explore_effect(members, plan, params, motion, Some(roaming)));
    each.filter(|(member, _)| member.state.settings.active)
        .try_fold(Extent::new(Bounds::default(), 0.0), |all, (member, reach)| {
            Some(all.union(member.extent_around(&reach?, roaming)?))
        })
}

/// The forecast of each of an effect's emitters, in the plan's order.
pub(crate) fn of_effect(
    members: &[Subject<'_>],
    plan: &EffectPlan,
    params: &[f32],
    motion: &Motion,
    world_per_pixel: f32,
) -> Vec<Forecast> {
    let reaches = explore_effect(members, plan, params, motion, None);
    let (mut plan, param_ranges) = (plan.clone(), ranges::param_ranges(&plan.params, params));
    for (part, member) in plan.parts.iter_mut().zip(members) {
        let times = 0.0..part.settings.duration.filter(|_| !part.settings.looping).unwrap_or(MAX_TIME);
        let highest =
            part.spawn_rate.as_ref().map(|rate| ranges::evaluate(rate, &param_ranges, times)[0].high);
        // A rate that rises for ever is taken as it is early on.
        let rate = highest
            .filter(|&rate| rate < 1e9 || !part.has_ramp())
            .unwrap_or(member.state.settings.spawn_rate);
        part.settings.spawn_rate = rate.clamp(0.0, f32::MAX);
        let counts =
            part.burst_counts.iter().flat_map(|counts| ranges::evaluate(counts, &param_ranges, 0.0..0.0));
        part.settings
            .bursts
            .iter_mut()
            .zip(counts)
            .for_each(|(burst, count)| burst.count = Burst::count_for(count.high));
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
