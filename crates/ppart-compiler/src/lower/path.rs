//! Where a particle is drawn: `pos`, the preset, `x`, `y` and `z`, `spin` and the emitter's frame, put together.

use std::array;

use ppart_ir::{Axis, Builder, FrameInput, Input, Op, Value};

use super::{Sparse, dense, inputs::Inputs, non_zero, sum};
use crate::{check::Keys, language::Key};

pub(super) struct Path<'a> {
    b: &'a Builder,
    inputs: &'a Inputs<'a>,
    /// The angle that `spin` has reached.
    pub spun: Option<Value>,
    /// The part of the position that the emitter's rotation turns.
    pub offset: [Value; 3],
    /// The part that it leaves alone.
    pub anchor: [Value; 3],
    /// The whole position in world space.
    pub position: [Value; 3],
}

impl<'a> Path<'a> {
    pub fn new(b: &'a Builder, keys: &Keys, inputs: &'a Inputs<'a>, two_d: bool) -> Self {
        let Inputs { life, ref motion, ref place, .. } = *inputs;
        let spun = non_zero(b, keys.number(Key::Spin)).map(|spin| b.mul(spin, life));
        // Gravity and an inherited velocity go into the anchor where they can. Otherwise `spin` must leave them out.
        let in_anchor = !motion.is_integrated()
            && keys.given(Key::Trail).is_none_or(|trail| b.constant(trail[0]) == Some(0.0));
        let (flight, drift) = if in_anchor {
            (motion.travel.position(life), motion.drift.position(life))
        } else {
            (motion.position, [None; 3])
        };
        let local =
            sum(b, sum(b, inputs.preset(life), flight), Key::POSITIONS.map(|key| Some(keys.given(key)?[0])));
        let offset = match spun {
            _ if two_d => {
                let scaled = |axis: Axis| {
                    Some(b.mul(local[axis as usize]?, b.input(Input::Frame(FrameInput::Scale(axis)))))
                };
                [scaled(Axis::X), scaled(Axis::Y), None]
            }
            Some(angle) if in_anchor => swing(b, local, angle),
            Some(angle) => {
                let drift = motion.local_drift.position(life);
                let own = sum(b, local, drift.map(|part| Some(b.unary(Op::Neg, part?))));
                sum(b, swing(b, own, angle), drift)
            }
            None => local,
        };
        let (offset, anchor) = (dense(b, offset), dense(b, sum(b, place.position.map(Some), drift)));
        let mut path = Self { b, inputs, spun, offset, anchor, position: anchor };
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
        let rates = b.derivatives(self.position.map(Some), &self.inputs.motion.known_rates(keys));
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
    match (x, z) {
        (Some(x), Some(z)) => {
            [Some(b.sub(b.mul(x, cos), b.mul(z, sin))), y, Some(b.add(b.mul(x, sin), b.mul(z, cos)))]
        }
        (Some(x), None) => [Some(b.mul(x, cos)), y, Some(b.mul(x, sin))],
        (None, Some(z)) => [Some(b.op(Op::Neg, &[b.mul(z, sin)])), y, Some(b.mul(z, cos))],
        (None, None) => [None, y, None],
    }
}
