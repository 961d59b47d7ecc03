//! What a tick decides for a particle: `kill`, `recycle`, and leaving the bounds.

use ppart_ir::{Axis, Builder, FrameInput, Input, Op, Role, Value};

use crate::{Options, carrier::Carrier, check::Keys, language::Key};

/// `age` is negative during a delay, and `position` is in world space. A particle is judged only once it has moved.
pub(super) fn judge(
    b: &Builder,
    keys: &Keys,
    options: Options,
    age: Value,
    position: [Value; 3],
    carrier: &mut Carrier,
) {
    let [kill, recycle] = [Key::Kill, Key::Recycle].map(|key| Some(keys.given(key)?[0]));
    let is_bounded = options.features.bounded && recycle.is_none();
    let axes = Axis::ALL.into_iter().take(if options.two_d { 2 } else { 3 }).filter(|_| is_bounded);
    let strays = axes.flat_map(|axis| {
        let [min, max, margin] = [FrameInput::BoundsMin, FrameInput::BoundsMax, FrameInput::Margin]
            .map(|input| b.input(Input::Frame(input(axis))));
        let part = position[axis as usize];
        [b.less(part, b.sub(min, margin)), b.less(b.add(max, margin), part)]
    });
    let kill = strays.chain(kill).reduce(|left, right| b.op(Op::Either, &[left, right]));
    if kill.or(recycle).is_none() {
        return;
    }
    let zero = b.float(0.0);
    let verdicts =
        [(recycle, Role::RECYCLED), (kill, Role::KILLED), (Some(b.op(Op::LessOrEqual, &[age, zero])), 0.0)];
    let fate = verdicts.into_iter().fold(zero, |otherwise, (condition, fate)| {
        condition.map_or(otherwise, |condition| b.select(condition, b.float(fate), otherwise))
    });
    let slot = carrier.add(b, Role::Fate, zero);
    carrier.set_judged(slot, fate);
}
