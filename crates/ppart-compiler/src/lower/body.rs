//! What an integrated particle carries, and where that puts it between two ticks.
//!
//! The carried values belong to the coming tick, and a frame looks back from there along the path that the tick took. That is
//! one arc, or two if the particle struck a collider.

use std::array;

use ppart_ir::{Axis, Builder, Op, Optional, Role, Value, When};

use super::{
    algebra::{Num, Vector},
    sparse::{self, Sparse, dense, sum},
};
use crate::{
    carrier::{Carrier, Slot},
    library::frozen,
};

/// A carried vector. In 2D it has no z.
#[derive(Clone, Copy)]
pub(super) struct Slots([Option<Slot>; 3]);

impl Slots {
    pub fn new(
        b: &Builder,
        carrier: &mut Carrier,
        (when, axes): (When, usize),
        role: fn(Axis) -> Role,
        first: [Value; 3],
    ) -> Self {
        Self(Axis::ALL.map(|axis| {
            let index = axis as usize;
            (index < axes).then(|| carrier.add_when(b, when, role(axis), frozen(b, first[index])))
        }))
    }

    pub fn get(self, b: &Builder) -> Vector<'_> {
        Vector::new(b, self.0.map(|slot| slot.map_or_else(|| b.float(0.0), |slot| slot.value)))
    }

    /// Each slot with its part of a vector.
    pub fn with(self, vector: Vector<'_>) -> impl Iterator<Item = (Slot, Value)> + use<> {
        self.0.into_iter().zip(vector.values()).filter_map(|(slot, part)| Some((slot?, part)))
    }
}

/// How far before the tick an instant is.
pub(super) struct Back<'a> {
    /// The seconds on the arc that ends at the tick, and on the one before any strike.
    after: Num<'a>,
    before: Num<'a>,
    /// What drag makes of a change of speed and of a bend, going back.
    glide: Num<'a>,
    fall: Num<'a>,
}

impl<'a> Back<'a> {
    /// Going back through drag makes rounding grow, so it stops after this many times 1 / `drag`.
    const FURTHEST: f32 = 8.0;

    /// `impact` is the seconds from any strike to the tick.
    pub fn new(mut seconds: Num<'a>, impact: Option<Num<'a>>, drag: Option<Num<'a>>) -> Self {
        let [zero, one] = [0.0, 1.0].map(|number| seconds.lift(number));
        let (mut glide, mut fall) = (one, one);
        if let Some(drag) = drag {
            seconds = seconds.min(seconds.lift(Self::FURTHEST) / drag);
            let growth = drag * seconds;
            let terms = [1.0, 1.0 / 3.0, 1.0 / 12.0, 1.0 / 60.0, 1.0 / 360.0];
            let series = terms.into_iter().rev().fold(zero, |sum, term| sum * growth + one.lift(term));
            let exact = (growth.unary(Op::Exp) - one - growth) * 2.0 / (growth * growth);
            fall = growth.less(one.lift(0.25)).pick(series, exact).within(one, one.lift(100.0));
            glide = one + growth * fall * 0.5;
        }
        let after = impact.map_or(seconds, |impact| seconds.min(impact));
        Self { after, before: if impact.is_some() { seconds - after } else { zero }, glide, fall }
    }

    /// A vector that is `last` at the tick, `arriving` at any strike, and that changes by `bend` each second.
    fn velocity(
        &self,
        b: &Builder,
        last: Vector<'a>,
        arriving: Option<Vector<'a>>,
        bend: Sparse,
    ) -> Vector<'a> {
        let (mut velocity, mut seconds) = (last, self.after);
        if let Some(arriving) = arriving {
            let is_before = self.before.lift(0.0).less(self.before);
            (velocity, seconds) =
                (is_before.pick_vector(arriving, last), is_before.pick(self.before, seconds));
        }
        velocity.through(|velocity| add(b, velocity, bend, -(seconds * self.glide)))
    }
}

/// `vector + terms * factor`.
fn add(b: &Builder, vector: [Value; 3], terms: Sparse, factor: Num<'_>) -> [Value; 3] {
    let terms = sparse::map(terms, |term| b.mul(term, factor.value));
    dense(b, sum(b, vector.map(|part| Some(Optional::always(part))), terms))
}

/// One moving point.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub position: Slots,
    pub motion: Slots,
    /// How fast its position changes at the tick, where that can differ from the motion.
    pub stride: Option<Slots>,
    /// The same just before a strike.
    pub arrival: Option<Slots>,
}

impl Body {
    /// Its position at an instant before the tick. `bend` is how fast its stride changes.
    pub fn position<'a>(&self, b: &'a Builder, back: &Back<'a>, bend: Sparse) -> Vector<'a> {
        let (stride, arrival) =
            (self.stride.unwrap_or(self.motion).get(b), self.arrival.map(|slots| slots.get(b)));
        let straight = self.position.get(b) - stride * back.after - arrival.unwrap_or(stride) * back.before;
        let squares = back.after * back.after + back.before * back.before;
        straight.through(|straight| add(b, straight, bend, squares * back.fall * 0.5))
    }

    /// Its motion then. `bend` is how fast that changes.
    pub fn motion<'a>(&self, b: &'a Builder, back: &Back<'a>, bend: Sparse, is_scaled: bool) -> Vector<'a> {
        let arrival = self.arrival.filter(|_| !is_scaled).map(|slots| slots.get(b));
        back.velocity(b, self.motion.get(b), arrival, bend)
    }

    /// How fast its position changes then. Without a `speed_scale` that is its motion, which is free of the rounding that a
    /// stride gets from being fitted to a path.
    pub fn rate<'a>(&self, b: &'a Builder, back: &Back<'a>, bend: Sparse, is_scaled: bool) -> Vector<'a> {
        let last = self.stride.filter(|_| is_scaled).unwrap_or(self.motion).get(b);
        back.velocity(b, last, self.arrival.map(|slots| slots.get(b)), bend)
    }
}

/// The emitters that have any of these terms, if there can be any.
pub(super) fn with_any(b: &Builder, terms: Sparse) -> Option<When> {
    terms.into_iter().flatten().map(|term| term.when).reduce(|left, right| b.either(left, right))
}

/// A vector with a term on each of its first `axes`.
pub(super) fn terms(vector: Vector<'_>, when: When, axes: usize) -> Sparse {
    sparse::only(when, array::from_fn(|axis| (axis < axes).then_some(vector.0[axis].value)))
}
