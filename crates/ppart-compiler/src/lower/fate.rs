//! What a tick decides for a particle: `kill`, `recycle`, and leaving the bounds.

use ppart_ir::{Axis, Builder, Feature, FrameInput, Input, Op, Role, Value, When};

use super::inputs::Inputs;
use crate::{carrier::Carrier, check::Keys, language::Key};

/// `position` is in world space. A particle is judged only once it has moved.
pub(super) fn judge(
    b: &Builder,
    keys: &Keys,
    inputs: &Inputs<'_>,
    position: [Value; 3],
    carrier: &mut Carrier,
) {
    let (age, two_d) = (inputs.age, inputs.place.axes == 2);
    let [kill, recycle] = [Key::Kill, Key::Recycle].map(|key| Some(keys.given(key)?[0]));
    let zero = b.float(0.0);
    let fate = |kill: Option<Value>| {
        let is_waiting = b.op(Op::LessOrEqual, &[age, zero]);
        let verdicts = [(recycle, Role::RECYCLED), (kill, Role::KILLED), (Some(is_waiting), 0.0)];
        verdicts.into_iter().fold(zero, |otherwise, (condition, fate)| {
            condition.map_or(otherwise, |condition| b.select(condition, b.float(fate), otherwise))
        })
    };
    let bounded = b.feature(Feature::Bounded);
    let fate_in_bounds = || {
        let reasons = strays(b, two_d, position).chain(kill);
        fate(reasons.reduce(|left, right| b.op(Op::Either, &[left, right])))
    };
    // A profile that recycles its particles keeps those that leave the bounds.
    let (when, mut fate) = match (recycle, kill) {
        (Some(_), _) => (When::Always, fate(kill)),
        (None, Some(_)) => (When::Always, b.choose(bounded, fate_in_bounds(), fate(kill))),
        (None, None) => (bounded, fate_in_bounds()),
    };
    let slot = carrier.add_when(b, when, Role::Fate, zero);
    // Recycling counts from the start of its tick, which would undo a strike there. So it waits for the next.
    if let Some(contact) = inputs.motion.state.contact.filter(|_| recycle.is_some()) {
        let is = |value, number| b.op(Op::Equal, &[value, b.float(number)]);
        let waits = b.op(Op::Both, &[is(contact.value, Role::STRUCK), is(fate, Role::RECYCLED)]);
        fate = b.select(waits, b.float(Role::RECYCLED_NEXT), fate);
        fate = b.select(is(slot.value, Role::RECYCLED_NEXT), b.float(Role::RECYCLED), fate);
    }
    carrier.set_judged(slot, fate);
}

/// Whether a position is past each side of the bounds.
fn strays(b: &Builder, two_d: bool, position: [Value; 3]) -> impl Iterator<Item = Value> {
    Axis::ALL.into_iter().take(if two_d { 2 } else { 3 }).flat_map(move |axis| {
        let [min, max, margin] = [FrameInput::BoundsMin, FrameInput::BoundsMax, FrameInput::Margin]
            .map(|input| b.input(Input::Frame(input(axis))));
        let part = position[axis as usize];
        [b.less(part, b.sub(min, margin)), b.less(b.add(max, margin), part)]
    })
}
