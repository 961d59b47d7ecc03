//! The range of everything that one emitter's profile reads from outside.

use std::{array, ops};

use glam::Vec3;
use ppart_asset::{Bounds, Burst, Formula, Param, Part, Trigger};
use ppart_ir::{BirthInput, FrameInput, Input, Op, PosePart, Range, Roots, analyze};

use super::Roaming;
use crate::{
    clock::MAX_TIME,
    path::{EmitterPath, Pose},
    state::State,
};

type Place = [Range; 3];

pub(super) struct InputRanges {
    /// The emitter's pose, apart from its position.
    pub pose: Pose,
    /// With this, its rotation could be any.
    roaming: Option<Roaming>,
    /// Its block turns it, in a way that params or the time change.
    turns: bool,
    /// Its block scales it so too. The pose then has a scale that none of those exceeds.
    stretches: bool,
    /// The game has supplied points, which it may change at any time.
    pub has_points: bool,
    pub params: Vec<Range>,
    shift: [f32; 3],
    gravity: [Range; 3],
    bounds: Bounds,
    margin: [f32; 3],
    dt: Range,
    /// Where the emitter is, and where and how fast its particles start.
    place: Place,
    birthplace: Place,
    velocity: Place,
    burst_sizes: Range,
    /// The values that parents give to param slots.
    handed: Vec<(u16, Range)>,
    /// The effect's times from the first birth to the last.
    births: ops::Range<f64>,
    /// How long a particle outlasts its birth, and what turns the effect's time into `emitter_time` and into the clock.
    memory: f64,
    start: f64,
    head_start: f64,
    recycles: bool,
}

/// Each slot's value, or its declared range with that value in it.
pub(super) fn param_ranges(declared: &[Param], values: &[f32]) -> Vec<Range> {
    let mut ranges: Vec<Range> = values.iter().copied().map(Range::only).collect();
    for (param, [low, high]) in declared.iter().filter_map(|param| Some((param, param.range?))) {
        ranges[param.slot..][..param.default.len()]
            .iter_mut()
            .for_each(|range| *range = range.or(Range::new(low, high)));
    }
    ranges
}

fn seconds(span: ops::Range<f64>) -> Range {
    Range::new(
        (span.start.max(-MAX_TIME) as f32).next_down(),
        (span.end.min(2.0 * MAX_TIME) as f32).next_up(),
    )
}

pub(super) fn evaluate(formula: &Formula, params: &[Range], time: ops::Range<f64>) -> Vec<Range> {
    let (mut ranges, time) = (Vec::new(), seconds(time));
    analyze(&formula.graph, |_| time, (params, Range::only(0.0)), &mut ranges);
    // A formula gives 0 in place of what is not finite.
    let settled = |range: Range| {
        if range.is_finite() { range } else { Range { nan: false, ..range }.or(Range::only(0.0)) }
    };
    formula.outputs.iter().map(|output| settled(ranges[output.index()])).collect()
}

pub(super) fn scaled(range: Range, factor: f32) -> Range {
    if factor == 0.0 { Range::only(0.0) } else { Range::of_pair(Op::Mul, range, Range::only(factor)) }
}

/// An offset from `anchor`, in the frame of `pose`.
fn placed(anchor: Place, pose: &Pose, offset: Place) -> Place {
    let images = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| pose.to_world(axis));
    let longest = images.as_flattened().iter().fold(0.0, |most, entry| entry.abs().max(most));
    let rounding = if pose.posture() == ppart_ir::Posture::Upright { 0.0 } else { 2e-5 * longest };
    let slack = if rounding == 0.0 {
        0.0
    } else {
        offset.iter().map(|part| part.magnitude()).sum::<f32>() * rounding
    };
    array::from_fn(|axis| {
        let terms = offset.iter().zip(images).map(|(&part, image)| scaled(part, image[axis]));
        terms.fold(anchor[axis], |sum, term| Range::of_pair(Op::Add, sum, term)).widened(slack)
    })
}

impl InputRanges {
    fn may_turn(&self) -> bool {
        self.roaming.is_some() || self.turns
    }

    /// Takes in the ranges of the numbers of its block's `turn`, in an effect that is at `base`.
    fn turn_within(&mut self, numbers: &[Range], base: &Pose) {
        let varies = |ranges: &[Range]| ranges.iter().any(|range| range.low < range.high);
        let [x, y, z] = base.stretch().scale.map(f32::abs);
        self.turns = varies(numbers);
        self.stretches = varies(&numbers[4..]) || self.turns && (x != y || y != z);
        if self.stretches {
            let (scale, skew) = numbers[4..].split_at(3);
            let longest = scale.iter().fold(0.0, |most, part| part.magnitude().max(most))
                + skew.iter().map(|part| part.magnitude()).sum::<f32>();
            self.pose = self.pose.enlarged((longest * x.max(y).max(z) * 1.0001).min(f32::MAX));
        }
    }

    /// An offset from `anchor`, in the frame of `pose` and of any other that the emitter may turn to.
    pub fn placed(&self, anchor: Place, pose: &Pose, offset: Place) -> Place {
        if !self.may_turn() {
            return placed(anchor, pose, offset);
        }
        let mut upright = *pose;
        upright.rotation = Pose::IDENTITY.rotation;
        let stretched = placed([Range::only(0.0); 3], &upright, offset);
        let radius = Vec3::from(stretched.map(Range::magnitude)).length() * 1.0001;
        anchor.map(|part| {
            if offset.iter().any(|part| part.is_empty()) { Range::EMPTY } else { part.widened(radius) }
        })
    }

    pub fn alone(state: &State, path: &EmitterPath<'_>, roaming: Option<Roaming>) -> Self {
        let (settings, timing, pose) = (&state.settings, &state.behavior.facts.timing, *path.end_pose());
        let size = |burst: &Burst| {
            Range::only(
                (f64::from(burst.count) * f64::from(state.births.emission_scale())).round().max(1.0) as f32
            )
        };
        let steady = if settings.spawn_rate > 0.0 || state.births.ramp().is_some() {
            Range::only(1.0)
        } else {
            Range::EMPTY
        };
        let last_burst = |burst: &Burst| burst.at + f64::from(burst.repeat) * burst.every;
        let last_steady = if state.births.ramp().is_some() {
            timing.span().into()
        } else if settings.spawn_rate > 0.0 {
            f64::from(state.births.schedule().budget)
                / f64::from(settings.spawn_rate * state.births.emission_scale())
        } else {
            0.0
        };
        let last = match settings.duration {
            _ if settings.looping
                || timing.recycles
                || settings.bursts.iter().any(|burst| burst.repeat == Burst::FOREVER) =>
            {
                f64::INFINITY
            }
            Some(duration) => duration,
            None => settings.bursts.iter().map(last_burst).fold(last_steady, f64::max),
        };
        let place = roaming.map_or(pose.position.map(Range::only), |roaming| {
            [Range::only(0.0).widened(roaming.distance); 3]
        });
        let speed = roaming.map_or(0.0, |roaming| roaming.speed * settings.inherit_velocity.abs());
        Self {
            pose,
            roaming,
            params: param_ranges(&state.behavior.facts.params, &settings.params),
            shift: state.timeline.shift.into(),
            gravity: settings.gravity.to_array().map(Range::only),
            turns: false,
            stretches: false,
            has_points: !state.points.is_empty(),
            bounds: settings.bounds.unwrap_or_default(),
            margin: settings.bounds_margin.into(),
            dt: settings.fixed_dt.map_or(Range::new(0.0, MAX_TIME as f32), Range::only),
            place,
            birthplace: place,
            velocity: [Range::only(0.0).widened(speed); 3],
            burst_sizes: settings.bursts.iter().map(size).fold(steady, Range::or),
            handed: Vec::new(),
            births: -state.timeline.head_start()..last.min(settings.end.unwrap_or(last)) + settings.start,
            memory: state.behavior.memory(),
            start: settings.start,
            head_start: state.timeline.head_start(),
            recycles: timing.recycles,
        }
    }

    /// `params` are the effect's, and `earliest` is the time of its first birth.
    pub fn in_effect(
        state: &State,
        path: &EmitterPath<'_>,
        part: &Part,
        params: &[Range],
        earliest: f64,
        roaming: Option<Roaming>,
    ) -> Self {
        let (mut inputs, base) = (Self::alone(state, path, roaming), path.base_pose(&path.base(0.0)));
        if let Some((bounds, margin)) = path.bounds().filter(|_| !state.has_own_bounds) {
            inputs.bounds = bounds;
            inputs.margin = margin.into();
        }
        inputs.params = param_ranges(&[], &state.settings.params);
        for (&slot, range) in part.params.0.iter().zip(evaluate(&part.params.1, params, 0.0..0.0)) {
            inputs.params.resize(inputs.params.len().max(slot + 1), Range::only(0.0));
            inputs.params[slot] = inputs.params[slot].or(range);
        }
        if let Some(gravity) = &part.gravity {
            inputs
                .gravity
                .iter_mut()
                .zip(evaluate(gravity, params, 0.0..0.0))
                .for_each(|(part, range)| *part = part.or(range));
        }
        for count in part.burst_counts.iter().flat_map(|counts| evaluate(counts, params, 0.0..0.0)) {
            let most = Burst::count_for(count.high) as f32 * state.births.emission_scale();
            inputs.burst_sizes = inputs.burst_sizes.or(Range::new(1.0, most.ceil().max(1.0)));
        }
        if part.spawn_rate.is_some() {
            inputs.burst_sizes = inputs.burst_sizes.or(Range::only(1.0));
            inputs.births.end = f64::INFINITY;
        }

        let is_triggered = state.behavior.facts.features.triggered;
        let last = if is_triggered { f64::INFINITY } else { inputs.births.end + inputs.memory };
        let offset = evaluate(&part.position, params, earliest - inputs.start - 1.0..last + 1.0);
        let home = if roaming.is_some() { inputs.place } else { base.position.map(Range::only) };
        inputs.place = inputs.placed(home, &base, array::from_fn(|axis| offset[axis]));
        inputs.birthplace =
            if is_triggered && inputs.burst_sizes.is_empty() { [Range::EMPTY; 3] } else { inputs.place };
        if part.position.follows_time() {
            // The emitter's velocity is measured over a 64th of a second, in which it cannot leave its box.
            let speed = |part: Range| (part.high - part.low) * 64.0 * state.settings.inherit_velocity.abs();
            let course = inputs.placed([Range::only(0.0); 3], &base, array::from_fn(|axis| offset[axis]));
            inputs.velocity = array::from_fn(|axis| inputs.velocity[axis].widened(speed(course[axis])));
        }
        if let Some(turn) = &part.turn {
            inputs.turn_within(&evaluate(turn, params, earliest - inputs.start - 1.0..last + 1.0), &base);
        }
        inputs
    }

    /// Adds the births that a trigger causes. `probes` are the ranges of what the parent's events tell.
    pub fn also_caused_by(mut self, trigger: &Trigger, parent: &Self, probes: &[Range]) -> Self {
        for axis in 0..3 {
            self.birthplace[axis] = self.birthplace[axis].or(probes[axis]);
            self.velocity[axis] = self.velocity[axis].or(scaled(probes[3 + axis], trigger.inherit_velocity));
        }
        self.burst_sizes = self.burst_sizes.or(Range::only(trigger.count as f32));
        self.handed.extend(
            trigger.params.iter().map(|&(slot, export)| (slot, probes[Roots::FIRST_EXPORT + export])),
        );
        self.births = self.births.start.min(parent.births.start)
            ..self.births.end.max(parent.births.end + parent.memory);
        self
    }

    /// The range of an input that does not depend on a particle's age.
    pub fn read(&self, input: Input) -> Range {
        let (upwards, births) = (|low| Range::new(low, u32::MAX as f32), &self.births);
        let burst_sizes = if self.burst_sizes.is_empty() { Range::only(1.0) } else { self.burst_sizes };
        match input {
            // A tick is computed up to a second early.
            Input::Frame(FrameInput::Time) => {
                seconds(births.start - self.start..births.end + self.memory - self.start + 1.0)
            }
            Input::Frame(FrameInput::Dt) => self.dt,
            Input::Frame(FrameInput::Pose(PosePart::Position(axis))) => self.place[axis as usize],
            Input::Birth(BirthInput::Pose(PosePart::Position(axis))) => self.birthplace[axis as usize],
            Input::Frame(FrameInput::Pose(part)) | Input::Birth(BirthInput::Pose(part)) => match part {
                PosePart::Rotation(_) if self.may_turn() => Range::new(-1.0, 1.0),
                PosePart::Angle if self.may_turn() => Range::new(-4.0, 4.0),
                _ if self.stretches => Range::only(0.0).widened(self.pose.part(PosePart::Width)),
                _ => Range::only(self.pose.part(part)),
            },
            Input::Frame(FrameInput::BoundsMin(_) | FrameInput::BoundsMax(_)) if self.roaming.is_some() => {
                Range::new(f32::MIN, f32::MAX)
            }
            Input::Frame(FrameInput::Shift(axis)) => Range::only(self.shift[axis as usize]),
            Input::Frame(FrameInput::Gravity(axis)) => self.gravity[axis as usize],
            Input::Frame(FrameInput::BoundsMin(axis)) => Range::only(self.bounds.min[axis as usize]),
            Input::Frame(FrameInput::BoundsMax(axis)) => Range::only(self.bounds.max[axis as usize]),
            Input::Frame(FrameInput::Margin(axis)) => Range::only(self.margin[axis as usize]),
            Input::Birth(BirthInput::Time) => {
                seconds(births.start + self.head_start..births.end + self.head_start)
            }
            Input::Birth(BirthInput::Velocity(axis)) => self.velocity[axis as usize],
            Input::Birth(BirthInput::BurstIndex) => Range::new(0.0, burst_sizes.high - 1.0),
            Input::Birth(BirthInput::BurstCount) => burst_sizes,
            Input::Birth(BirthInput::Budget) => upwards(2.0),
            Input::Birth(BirthInput::Cycle) if !self.recycles => Range::only(0.0),
            // It is a value that the first cycle gave.
            Input::Birth(BirthInput::Kept(_)) => Range::EMPTY,
            Input::Birth(BirthInput::Param(slot)) => {
                let own = self.params.get(usize::from(slot)).copied().unwrap_or(Range::only(0.0));
                self.handed
                    .iter()
                    .filter(|(handed, _)| *handed == slot)
                    .fold(own, |all, (_, range)| all.or(*range))
            }
            _ => upwards(0.0),
        }
    }
}
