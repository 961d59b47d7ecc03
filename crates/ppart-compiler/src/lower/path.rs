//! Where a particle is drawn: `pos`, the preset, `x`, `y` and `z`, `spin` and the emitter's frame, put together.

use std::array;

use ppart_ir::{Builder, Op, Term, Value, When};

use super::{
    inputs::Inputs,
    non_zero,
    sparse::{self, Sparse, dense, sum},
};
use crate::{check::Keys, language::Key};

pub(super) struct Path<'a> {
    b: &'a Builder,
    inputs: &'a Inputs<'a>,
    /// The angle that `spin` has reached.
    pub spun: Option<Value>,
    /// The part of the position that the emitter's rotation turns.
    pub offset: [Value; 3],
    /// The emitters for which each part of the offset is not a constant, if there are any.
    pub varies: [Option<When>; 3],
    /// The part that it leaves alone.
    pub anchor: [Value; 3],
    /// The whole position in world space.
    pub position: [Value; 3],
}

impl<'a> Path<'a> {
    pub fn new(b: &'a Builder, keys: &Keys, inputs: &'a Inputs<'a>, two_d: bool) -> Self {
        let Inputs { life, ref motion, ref place, .. } = *inputs;
        let spun = non_zero(b, keys.number(Key::Spin)).map(|spin| b.mul(spin, life));
        let (preset, own_flight) = (inputs.preset(life), motion.travel.position(life));
        let written = sparse::always(Key::POSITIONS.map(|key| Some(keys.given(key)?[0])));
        // `unspun` is the part of `flight` that `spin` must leave as it is.
        let offset_with = |flight: Sparse, unspun: Sparse| {
            let local = sum(b, sum(b, preset, flight), written);
            let offset = match spun {
                _ if two_d => [local[0], local[1], None],
                Some(angle) => {
                    let own = sum(b, local, sparse::map(unspun, |part| b.unary(Op::Neg, part)));
                    sum(b, swing(b, own, angle), unspun)
                }
                None => local,
            };
            dense(b, offset)
        };

        // Gravity and an inherited velocity go into the anchor where they can.
        let has_trail = keys.given(Key::Trail).is_some_and(|trail| b.constant(trail[0]) != Some(0.0));
        let local_drift = motion.local_drift.position(life);
        let (offset, drift) = match b.unless(motion.integrated).filter(|_| !has_trail) {
            Some(in_anchor) => {
                let choose = |yes, no| sparse::choose(b, in_anchor, yes, no);
                let offset = offset_with(choose(own_flight, motion.position), choose([None; 3], local_drift));
                (offset, choose(motion.drift.position(life), [None; 3]))
            }
            None => (offset_with(motion.position, local_drift), [None; 3]),
        };
        let anchor = dense(b, sum(b, sparse::always(place.position.map(Some)), drift));
        let unpushed = offset_with(own_flight, [None; 3]);
        let varies = array::from_fn(|axis| match b.constant(unpushed[axis]) {
            Some(_) => motion.is_pushed(axis),
            None => Some(When::Always),
        });
        let mut path = Self { b, inputs, spun, offset, varies, anchor, position: anchor };
        path.position = path.in_world(offset);
        path
    }

    /// The point at an offset from the anchor.
    pub fn in_world(&self, offset: [Value; 3]) -> [Value; 3] {
        let turned = self.inputs.place.to_world(offset);
        array::from_fn(|axis| self.b.add(self.anchor[axis], turned[axis]))
    }

    /// How fast the position changes, apart from the emitter's own motion. It is always finite.
    pub fn velocity(&self, keys: &Keys) -> [Value; 3] {
        let b = self.b;
        let rates = b.derivatives(self.position, &self.inputs.motion.known_rates(keys));
        let finite =
            |rate| b.select(b.less(b.unary(Op::Abs, rate), b.float(f32::INFINITY)), rate, b.float(0.0));
        dense(b, rates).map(finite)
    }

    /// The angle that turns a 2D sprite's top along `velocity`. Mirroring negates every angle, so it is undone here.
    pub fn heading(&self, [x, y, _]: [Value; 3]) -> Value {
        let b = self.b;
        b.mul(b.op(Op::Atan2, &[b.unary(Op::Neg, x), b.shift(y, 0.0)]), self.inputs.place.handedness())
    }
}

/// Turns a vector about the Y axis.
fn swing(b: &Builder, [x, y, z]: Sparse, angle: Value) -> Sparse {
    let (sin, cos) = b.sin_cos(angle);
    let times = |part: Term, factor| Some(part?.map(|part| b.mul(part, factor)));
    [b.difference(times(x, cos), times(z, sin)), y, b.sum(times(x, sin), times(z, cos))]
}
