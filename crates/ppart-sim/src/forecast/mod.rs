//! What an emitter or an effect can come to, worked out without running it.
//!
//! `scene` gives the range of everything that a profile reads from outside, and `explore` follows those ranges through a life.

mod explore;
mod scene;

use glam::{Vec2, Vec3};
use ppart_asset::{Bounds, EffectPlan, Flow, SizeUnit};
use serde::{Deserialize, Serialize};

use self::{
    explore::{Extent, explore},
    scene::Scene,
};
use crate::{Emitter, full::Course, motion::Motion};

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

#[allow(missing_docs)]
impl Emitter {
    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        let course = Course { mirrored: self.is_mirrored(), ..Course::new(&self.motion, 0.0, 0.0) };
        let flow =
            Flow::scheduled(&self.settings, &self.behavior.facts.timing).scaled(self.emission_scale.into());
        let extent = explore(self, &Scene::alone(self, &course));
        self.forecast_from(extent.as_ref(), flow, u32::MAX, world_per_pixel)
    }

    fn forecast_from(
        &self,
        extent: Option<&Extent>,
        flow: Flow,
        room: u32,
        world_per_pixel: f32,
    ) -> Forecast {
        let timing = &self.behavior.facts.timing;
        let seconds =
            if timing.recycles { f64::INFINITY } else { f64::from(timing.lifetime_max + timing.delay_max) };
        let particles = flow.within(seconds).min(room.min(self.settings.max_particles).into()).ceil() as u64;
        let bounds = extent.and_then(|extent| self.cover_of(extent, world_per_pixel));
        Forecast { bounds, particles, bytes: particles * self.bytes_a_particle() }
    }

    /// The box around sprites of the greatest size, at any angle, anywhere that a particle gets to.
    fn cover_of(&self, extent: &Extent, world_per_pixel: f32) -> Option<Bounds> {
        let facts = &self.behavior.facts;
        let unit = if facts.look.size_unit == SizeUnit::World { 1.0 } else { world_per_pixel };
        let core = facts.look.core.map_or(1.0, |_| facts.look.core_scale.max(1.0));
        let corner = ((0.5 - Vec2::from(facts.look.anchor)).abs() + core / 2.0) * extent.size * unit;
        let depth = if facts.two_d { 0.0 } else { 1.0 };
        let margin = Vec3::new(1.0, 1.0, depth) * corner.length() * 1.0001;
        if extent.place.iter().any(|part| part.is_empty()) {
            // Nothing is ever drawn.
            return Some(Bounds::new(self.motion.to.position.into(), self.motion.to.position.into()));
        }
        let place = extent.place.map(|part| part.widened(part.magnitude() * 1e-5));
        let (min, max) = (
            Vec3::from(place.map(|part| part.low)) - margin,
            Vec3::from(place.map(|part| part.high)) + margin,
        );
        ((max - min).max_element() < USELESSLY_WIDE && min.is_finite() && max.is_finite())
            .then_some(Bounds { min, max })
    }
}

/// The forecast of each of an effect's emitters, in the plan's order.
pub(crate) fn of_effect(
    members: &[&Emitter],
    plan: &EffectPlan,
    params: &[f32],
    motion: &Motion,
    world_per_pixel: f32,
) -> Vec<Forecast> {
    let ranges = scene::param_ranges(&plan.params, params);
    let earliest = members.iter().map(|member| -member.head_start).fold(0.0, f64::min);
    let scene = |(member, part): (&&Emitter, _)| {
        let course = Course {
            mirrored: member.is_mirrored(),
            part: Some((part, params)),
            ..Course::new(motion, 0.0, 0.0)
        };
        Some(Scene::in_effect(member, &course, part, &ranges, earliest))
    };
    let mut scenes: Vec<Option<Scene>> = members.iter().zip(&plan.parts).map(scene).collect();
    let mut extents: Vec<Option<Extent>> = members.iter().map(|_| None).collect();
    for &index in &plan.step_order {
        let parent = scenes[index].take();
        extents[index] = parent.as_ref().and_then(|scene| explore(members[index], scene));
        for trigger in plan.parts[index].triggers.iter().filter(|trigger| trigger.count > 0) {
            // A child of a parent that could be anywhere could be too.
            let known = scenes[trigger.target].take().zip(parent.as_ref().zip(extents[index].as_ref()));
            scenes[trigger.target] =
                known.map(|(child, (parent, extent))| child.also_caused_by(trigger, parent, extent));
        }
    }

    let mut plan = plan.clone();
    for (part, member) in plan.parts.iter_mut().zip(members) {
        let rate = part
            .spawn_rate
            .as_ref()
            .map_or(member.settings.spawn_rate, |rate| scene::evaluate(rate, &ranges, 0.0..0.0)[0].high);
        part.settings.spawn_rate = rate.clamp(0.0, f32::MAX);
    }
    let timings: Vec<_> = members.iter().map(|member| member.behavior.facts.timing).collect();
    let (flows, room) = (plan.flows(&timings), plan.max_particles.unwrap_or(u32::MAX));
    let forecast = |((member, extent), flow): ((&&Emitter, Option<Extent>), Flow)| {
        member.forecast_from(
            extent.as_ref(),
            flow.scaled(member.emission_scale.into()),
            room,
            world_per_pixel,
        )
    };
    members.iter().zip(extents).zip(flows).map(forecast).collect()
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
