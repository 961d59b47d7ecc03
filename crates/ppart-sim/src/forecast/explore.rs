//! Follows ranges through a particle's life, a slice of it at a time.

use std::array;

use glam::{Vec2, Vec3};
use ppart_ir::{FrameInput, Input, Output, PosePart, Program, Range, Role, Value, analyze_knowing};

use super::ranges::InputRanges;
use crate::{behavior::Behavior, clock::MAX_TIME, path::Pose};

/// Ranges forget that two terms follow the same age, which matters less the thinner a slice of life is.
const SLICES: usize = 48;

/// The most nodes to analyse for one emitter.
const MAX_WORK: f64 = 4e6;

/// All that an emitter's particles get to.
pub(super) struct Reach {
    pub place: [Range; 3],
    /// The greatest width and height.
    pub size: Vec2,
    /// The greatest length of each axis, for particles that are oriented.
    pub axes: Vec3,
    pub probes: Vec<Range>,
}

struct Explorer<'a> {
    program: &'a Program,
    inputs: &'a InputRanges,
    /// What the turn stage does to an offset.
    frame: Pose,
    ranges: Vec<Range>,
    reach: Reach,
    /// The lifetime of any particle that is being looked at is at least this.
    outlives: f32,
    /// The values of a particle's axes.
    axes: &'a [[Value; 3]],
}

pub(super) fn explore(behavior: &Behavior, inputs: &InputRanges) -> Option<Reach> {
    let (program, facts) = (&behavior.program, &behavior.facts);
    let (carried, timing) = (&program.roots().carried, &facts.timing);
    // A profile reads only a particle's age less its delay, so the delay is taken to be zero.
    let oldest = (timing.lifetime_max * 1.00001 + timing.delay_max * 1e-6).min(2.0 * MAX_TIME as f32);
    let is_integrated = carried.iter().any(|carried| carried.moved.is_some());
    let ticks = (f64::from(oldest) * f64::from(timing.tick_rate)).ceil() + 1.0;
    let affordable = MAX_WORK / program.graph().size() as f64;
    if facts.features.editable
        || behavior.meets_world()
        || inputs.has_points
        || is_integrated && 2.0 * ticks > affordable
    {
        return None;
    }

    let reach = Reach {
        place: [Range::EMPTY; 3],
        size: Vec2::ZERO,
        axes: Vec3::ZERO,
        probes: vec![Range::EMPTY; program.roots().probes.len()],
    };
    let frame =
        if facts.follows_scale { inputs.pose } else { Pose::unscaled([0.0; 3], inputs.pose.rotation) };
    let axes =
        &program.roots().sides.as_chunks().0[behavior.channel_vectors[0]..][..facts.look.extras.axes.into()];
    let mut explorer = Explorer { program, inputs, frame, axes, ranges: Vec::new(), reach, outlives: 0.0 };
    explorer.analyze(Range::only(0.0), &vec![Range::EMPTY; carried.len()], false);
    let mut state: Vec<Range> = carried
        .iter()
        .map(
            |carried| {
                if carried.role == Role::Delay { Range::only(0.0) } else { explorer.range(carried.first) }
            },
        )
        .collect();
    let tick = timing.tick_rate.recip();
    // A trail's newest point and a collision belong to the coming tick, which may be after death.
    let overshoot = if behavior.is_ticked() { tick } else { 0.0 };
    if !is_integrated {
        let slices = (affordable as usize).clamp(1, SLICES);
        let share = |slice: usize| match timing.lifetime_max.is_finite() || slice == 0 {
            true => slice as f32 / slices as f32,
            false => 0.6_f32.powi((slices - slice) as i32),
        };
        for slice in 0..slices {
            let [young, old] = [slice, slice + 1].map(|end| (oldest + overshoot) * share(end));
            explorer.outlives =
                ((young - overshoot - timing.delay_max * 1e-6) * 0.9999).min(timing.lifetime_max);
            explorer.look(Range::new(young, old), &state);
        }
        return Some(explorer.reach);
    }
    let has_impacts = behavior.impact_column.is_some();
    for number in 1..=ticks as u32 {
        // Particles are born at any moment, so their ages at their `number`th tick are a tick apart.
        let age = |ticks_back: u32| number.saturating_sub(ticks_back) as f32 * tick;
        explorer.analyze(Range::new(age(1) * 0.9999, age(0) * 1.0001), &state, number > 1);
        let speeds = |role| {
            let motion = carried.iter().zip(&state).find(|(carried, _)| carried.role == role);
            motion.map_or(Range::ANY, |(carried, &now)| {
                carried.moved.map_or(now, |moved| now.or(explorer.range(moved)))
            })
        };
        let next: Vec<Range> = carried
            .iter()
            .zip(&state)
            .map(|(carried, &now)| match carried.role {
                // These are fitted to a path by a division that ranges cannot follow. They are velocities on that path.
                Role::Stride(axis) | Role::Arrival(axis) if has_impacts => speeds(Role::Motion(axis)),
                Role::DriftStride(axis) | Role::DriftArrival(axis) if has_impacts => {
                    speeds(Role::DriftMotion(axis))
                }
                _ => carried.moved.map_or(now, |moved| explorer.range(moved)),
            })
            .collect();
        // Frames lie between the places at two ticks.
        let between =
            carried.iter().zip(&state).zip(&next).map(|((carried, &now), &next)| match carried.role {
                Role::Position(_) | Role::DriftPosition(_) => {
                    now.or(next).widened(now.or(next).magnitude() * 1e-5)
                }
                _ => now.or(next),
            });
        explorer.look(Range::new(age(2) * 0.9999, age(0) * 1.0001), &between.collect::<Vec<_>>());
        state = next;
    }
    Some(explorer.reach)
}

impl Explorer<'_> {
    fn analyze(&mut self, life: Range, state: &[Range], is_whole_tick: bool) {
        let read = |input| match input {
            Input::Life => life,
            Input::Carried(slot) => state[usize::from(slot)],
            Input::Frame(FrameInput::Ahead) => Range::only(0.0),
            Input::Frame(FrameInput::WholeTick) => Range::only(is_whole_tick.into()),
            _ => self.inputs.read(input),
        };
        let (graph, roots) = (self.program.graph(), self.program.roots());
        let carried = roots.carried.iter().find(|carried| carried.role == Role::Lifetime);
        let lifetime = carried.map_or(roots.outputs[Output::DRAWN], |carried| carried.first);
        let known = (lifetime, Range::new(self.outlives, f32::INFINITY));
        analyze_knowing(graph, read, (&self.inputs.params, Range::only(0.0)), Some(known), &mut self.ranges);
    }

    fn range(&self, value: Value) -> Range {
        self.ranges[value.index()]
    }

    /// Takes in where particles of some ages are drawn.
    fn look(&mut self, life: Range, state: &[Range]) {
        self.analyze(life, state, false);
        let roots = self.program.roots();
        let [x, y, z, anchor_x, anchor_y, anchor_z, width, height, ..] =
            roots.outputs.map(|output| self.range(output));
        let place = self.inputs.placed([anchor_x, anchor_y, anchor_z], &self.frame, [x, y, z]);
        self.reach.place = array::from_fn(|axis| self.reach.place[axis].or(place[axis]));
        let factors =
            Vec2::from([PosePart::Width, PosePart::Height].map(|part| self.inputs.pose.part(part).abs()));
        self.reach.size = self.reach.size.max(Vec2::new(width.magnitude(), height.magnitude()) * factors);
        for (index, axis) in self.axes.iter().enumerate() {
            let length = Vec3::from(axis.map(|part| self.range(part).magnitude())).length();
            self.reach.axes[index] = self.reach.axes[index].max(length);
        }
        for (all, probe) in self.reach.probes.iter_mut().zip(&roots.probes) {
            *all = all.or(self.ranges[probe.index()]);
        }
    }
}
