//! Where a particle has lately been. Each particle carries a few past offsets, taken some ticks apart.

use std::array;

use ppart_ir::{Builder, FrameInput, Input, Op, Role, Timing, Value, When};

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

    /// The past values of a path's offset, at even steps back from now. `age` is negative during a delay.
    pub fn record(self, b: &Builder, path: &Path<'_>, age: Value, carrier: &mut Carrier) -> Vec<[Value; 3]> {
        if self.points == 0 {
            return Vec::new();
        }
        let (zero, place) = (b.float(0.0), &path.inputs.place);
        let [phase, ahead] =
            [FrameInput::TrailPhase, FrameInput::Ahead].map(|input| b.input(Input::Frame(input)));
        let (is_due, is_new) = (b.op(Op::Equal, &[phase, zero]), b.op(Op::LessOrEqual, &[age, zero]));
        let mut remember = |now: [Value; 3], varies: [Option<When>; 3]| {
            let mut history = vec![now];
            for newer in 0..=self.points as usize {
                history.push(array::from_fn(|axis| {
                    let Some(varies) = varies[axis] else { return now[axis] };
                    let slot = carrier.add_when(b, varies, Role::Trail, zero);
                    let shifted = b.select(is_due, history[newer][axis], slot.value);
                    carrier.set_judged(slot, b.select(is_new, now[axis], shifted));
                    b.choose(varies, slot.value, now[axis])
                }));
            }
            history
        };
        // Where the emitter can turn under it, the drift has a history of its own in the world.
        let own = remember(
            array::from_fn(|axis| b.choose(path.loose, path.own_offset[axis], path.offset[axis])),
            path.varies,
        );
        let drifts = remember(path.drift, array::from_fn(|axis| (axis < place.axes).then_some(path.loose)));
        let whole = |(own, drift): ([Value; 3], [Value; 3])| {
            let drift = place.undo(drift);
            array::from_fn(|axis| b.choose(path.loose, b.add(own[axis], drift[axis]), own[axis]))
        };
        let history: Vec<[Value; 3]> = own.into_iter().zip(drifts).map(whole).collect();
        let since = b.sub(b.scale(b.shift(phase, 1.0), self.tick), ahead);
        let weight = b.scale(since, 1.0 / (self.ticks as f32 * self.tick));
        history[1..]
            .windows(2)
            .map(|pair| array::from_fn(|axis| b.mix(pair[1][axis], pair[0][axis], weight)))
            .collect()
    }
}
