//! Where a particle has lately been. Each particle carries a few past places, taken some ticks apart.

use std::array;

use ppart_ir::{Axis, Builder, Feature, FrameInput, Input, Op, Role, Timing, Value};

use super::path::Path;
use crate::carrier::Carrier;

/// How a trail is sampled.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub points: u32,
    /// Ticks from one point to the next.
    pub ticks: u32,
    tick: f32,
}

impl Trail {
    pub fn new(seconds: f32, tick_rate: f32) -> Self {
        // One more, because the newest offset can belong to the coming tick.
        let all = ((seconds * tick_rate).round() as u32).max(1) + 1;
        let ticks = all.div_ceil(Timing::MAX_TRAIL_POINTS as u32);
        Self {
            points: if seconds > 0.0 { (all + ticks / 2) / ticks } else { 0 },
            ticks,
            tick: 1.0 / tick_rate,
        }
    }

    /// The past positions on a path through the world, at even steps back from now. `age` is negative during a delay.
    pub fn record(self, b: &Builder, path: &Path<'_>, age: Value, carrier: &mut Carrier) -> Vec<[Value; 3]> {
        if self.points == 0 {
            return Vec::new();
        }
        let (zero, place) = (b.float(0.0), &path.inputs.place);
        let [phase, ahead] =
            [FrameInput::TrailPhase, FrameInput::Ahead].map(|input| b.input(Input::Frame(input)));
        let (is_due, is_new) = (b.op(Op::Equal, &[phase, zero]), b.op(Op::LessOrEqual, &[age, zero]));
        // In world space the frame never moves, so offsets in it are enough, and only those that change. In local space it
        // keeps positions in the world, less the jumps that it must not stretch across.
        let local = b.feature(Feature::Local);
        let jump = Axis::ALL.map(|axis| {
            if (axis as usize) < place.axes { b.input(Input::Frame(FrameInput::Jump(axis))) } else { zero }
        });
        let now: [Value; 3] =
            array::from_fn(|axis| b.choose(local, b.sub(path.position[axis], jump[axis]), path.offset[axis]));
        let mut history = vec![now];
        for newer in 0..=self.points as usize {
            history.push(array::from_fn(|axis| {
                if axis >= place.axes {
                    return now[axis];
                }
                let varies = path.varies[axis].map_or(local, |varies| b.either(local, varies));
                let slot = carrier.add_when(b, varies, Role::Trail, zero);
                let shifted = b.select(is_due, history[newer][axis], slot.value);
                carrier.set_judged(slot, b.select(is_new, now[axis], shifted));
                b.choose(varies, slot.value, now[axis])
            }));
        }
        let since = b.sub(b.scale(b.shift(phase, 1.0), self.tick), ahead);
        let weight = b.scale(since, 1.0 / (self.ticks as f32 * self.tick));
        let position = |pair: &[[Value; 3]]| {
            let kept = array::from_fn(|axis| b.mix(pair[1][axis], pair[0][axis], weight));
            let placed = path.in_world(kept);
            array::from_fn(|axis| b.choose(local, b.add(kept[axis], jump[axis]), placed[axis]))
        };
        history[1..].windows(2).map(position).collect()
    }
}
