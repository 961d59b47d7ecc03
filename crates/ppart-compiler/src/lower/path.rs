//! Where a particle is drawn: `pos`, the preset, `x`, `y` and `z`, `spin` and the emitter's frame, put together.

use std::array;

use ppart_ir::{Builder, Op, Term, Value, When};

use super::{
    algebra::Vector,
    body::terms,
    inputs::Inputs,
    motion::Whereabouts,
    non_zero,
    obstacles::{Obstacle, push_out},
    sparse::{self, Sparse, dense, sum},
    tick::Impact,
};
use crate::{check::Keys, language::Key, library::normalize};

pub(super) struct Path<'a> {
    b: &'a Builder,
    pub inputs: &'a Inputs<'a>,
    /// The angle that `spin` has reached.
    pub spun: Option<Value>,
    /// The part of the position that the emitter's rotation and scale act on.
    pub offset: [Value; 3],
    /// The emitters for which each part of the offset is not a constant, if there are any.
    pub varies: [Option<When>; 3],
    /// The part that they leave alone.
    pub anchor: [Value; 3],
    /// The whole position in world space.
    pub position: [Value; 3],
    /// The offset and the anchor to draw at. A tick ends outside every collider, but an instant before it may be a little
    /// inside one, and so may whatever is added to `pos`. These are put back on the surface.
    pub drawn: [[Value; 3]; 2],
    pos: [Value; 3],
}

impl<'a> Path<'a> {
    pub fn new(b: &'a Builder, keys: &Keys, inputs: &'a Inputs<'a>, two_d: bool) -> Self {
        let Inputs { life, ref motion, ref place, .. } = *inputs;
        let Whereabouts { position: pos, own, local_drift, drift } = inputs.whereabouts;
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
        let (offset, anchored) = match b.unless(motion.integrated).filter(|_| !has_trail) {
            Some(in_anchor) => {
                let choose = |yes, no| sparse::choose(b, in_anchor, yes, no);
                (offset_with(choose(own, pos), choose([None; 3], local_drift)), choose(drift, [None; 3]))
            }
            None => (offset_with(pos, local_drift), [None; 3]),
        };
        let anchor = dense(b, sum(b, sparse::always(place.position.map(Some)), anchored));
        let unpushed = offset_with(own_flight, [None; 3]);

        let mut path = Self {
            b,
            inputs,
            spun,
            offset,
            varies: array::from_fn(|axis| match b.constant(unpushed[axis]) {
                Some(_) => motion.is_pushed(axis),
                None => Some(When::Always),
            }),
            anchor,
            position: anchor,
            drawn: [offset, anchor],
            pos: dense(b, pos),
        };
        path.position = path.in_world(offset);
        if keys.collides() {
            let outside = push_out(&Obstacle::all(b, keys, place), Vector::new(b, path.pos));
            path.drawn[0] = offset_with(terms(outside, When::Always, place.axes), local_drift);
        }
        let is_displaced = preset.iter().chain(&written).any(Option::is_some) || spun.is_some() && !two_d;
        if is_displaced && !keys.world_colliders.is_empty() {
            let position = Vector::new(b, path.in_world(path.drawn[0]));
            let push = push_out(&Obstacle::in_world(b, keys, place.axes), position) - position;
            path.drawn[1] = (Vector::new(b, anchor) + push).values();
        }
        path
    }

    /// The point at an offset from the anchor.
    pub fn in_world(&self, offset: [Value; 3]) -> [Value; 3] {
        self.placed(offset, self.anchor)
    }

    fn placed(&self, offset: [Value; 3], anchor: [Value; 3]) -> [Value; 3] {
        let turned = self.inputs.place.to_world(offset);
        array::from_fn(|axis| self.b.add(anchor[axis], turned[axis]))
    }

    /// Where it is drawn, in world space.
    pub fn drawn_position(&self) -> [Value; 3] {
        if self.drawn == [self.offset, self.anchor] {
            self.position
        } else {
            self.placed(self.drawn[0], self.drawn[1])
        }
    }

    /// How fast the position changes, apart from the emitter's own motion. It is always finite.
    pub fn velocity(&self) -> [Value; 3] {
        self.rates(self.position)
    }

    fn rates(&self, values: [Value; 3]) -> [Value; 3] {
        dense(self.b, self.b.derivatives(values)).map(|rate| finite(self.b, rate))
    }

    /// What a collision event tells beside its place: see [`Roots::IMPACT_PROBES`](ppart_ir::Roots::IMPACT_PROBES).
    pub fn impact_probes(&self, impact: &Impact, velocity: [Value; 3]) -> Vec<Value> {
        let (b, place) = (self.b, &self.inputs.place);
        // A preset, `x`, `y`, `z` and `spin` add as much before the bounce as after it.
        let [before, after] = [impact.before, impact.after].map(|of_pos| {
            let change = Vector::new(b, of_pos) - Vector::new(b, self.rates(self.pos));
            (Vector::new(b, velocity) + change.through(|change| place.to_world(change))).values()
        });
        let all =
            [&normalize(b, &place.normal_to_world(impact.normal))[..], &before, &after, &[impact.index]]
                .concat();
        all.into_iter().map(|value| finite(b, value)).collect()
    }
}

/// A value, or 0 if it is not finite.
pub(super) fn finite(b: &Builder, value: Value) -> Value {
    b.select(b.less(b.unary(Op::Abs, value), b.float(f32::INFINITY)), value, b.float(0.0))
}

/// Turns a vector about the Y axis.
fn swing(b: &Builder, [x, y, z]: Sparse, angle: Value) -> Sparse {
    let (sin, cos) = b.sin_cos(angle);
    let times = |part: Term, factor| Some(part?.map(|part| b.mul(part, factor)));
    [b.difference(times(x, cos), times(z, sin)), y, b.sum(times(x, sin), times(z, cos))]
}
