//! The direction that `align = velocity` follows. A particle that comes to rest keeps its last one.

use std::array;

use ppart_ir::{Builder, Feature, Op, Role, Value, When};

use super::{
    algebra::{Num, Vector},
    body::Slots,
    path::{Path, finite},
    sparse::{dense, sum},
};
use crate::{carrier::Carrier, check::Keys, language::Key};

/// A particle has stopped if this is all that is left of its speed in the last tick that it moved in.
const STOPPED: f32 = 1e-3;

/// Below this speed, a direction loses its digits.
const SLOWEST: f32 = 1e-20;

/// The `velocity` of a particle that moves, and a negligible one along its last direction for one that has stopped.
///
/// Only a particle that can stop has to remember that direction. Drag alone never stops one.
pub(super) fn direction(
    b: &Builder,
    keys: &Keys,
    path: &Path<'_>,
    velocity: [Value; 3],
    carrier: &mut Carrier,
) -> [Value; 3] {
    let (motion, place) = (&path.inputs.motion, &path.inputs.place);
    let written: Vec<Value> = Key::POSITIONS.iter().filter_map(|&key| Some(keys.given(key)?[0])).collect();
    let can_stop = if b.can_level_off(&written) { When::Always } else { motion.integrated };
    let choose =
        |when, yes: [Value; 3], no: [Value; 3]| array::from_fn(|axis| b.choose(when, yes[axis], no[axis]));

    // In local space it is kept in the emitter's frame, so that it turns with the emitter.
    let local = b.feature(Feature::Local);
    let launch = dense(b, sum(b, motion.travel.velocity, motion.local_drift.velocity));
    let first = choose(local, launch, place.to_world(launch));
    let slots = Slots::new(b, carrier, (can_stop, place.axes), Role::Facing, first);
    let kept = slots.get(b);
    let last = kept.through(|kept| choose(local, place.to_world(kept), kept));

    let (now, slowest) = (Vector::new(b, velocity), Num::constant(b, SLOWEST));
    let moves = (last.longest() * STOPPED).max(slowest).less(now.longest());
    let next = moves.pick_vector(now.through(|now| choose(local, place.undo(now), now)), kept);
    slots.with(next).for_each(|(slot, next)| carrier.set_judged(slot, next));
    let remembered =
        (last * slowest.lift(STOPPED * STOPPED)).through(|last| last.map(|part| finite(b, part)));
    choose(can_stop, moves.pick_vector(now, remembered).values(), velocity)
}

/// The angle that turns a 2D sprite's top along a direction. Mirroring negates every angle, so it is undone here.
pub(super) fn heading(b: &Builder, path: &Path<'_>, [x, y, _]: [Value; 3]) -> Value {
    b.mul(b.op(Op::Atan2, &[b.unary(Op::Neg, x), b.shift(y, 0.0)]), path.inputs.place.handedness())
}
