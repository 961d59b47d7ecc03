//! Flight under a constant force and linear drag, in closed form.

use std::array;

use ppart_ir::{Builder, Op, Value};

use super::{
    non_zero,
    sparse::{self, Sparse, sum},
};
use crate::{check::Keys, language::Key};

pub(super) struct Travel<'b> {
    pub b: &'b Builder,
    pub origin: Sparse,
    pub velocity: Sparse,
    pub force: Sparse,
    pub drag: Option<Value>,
}

/// What drag leaves of free flight at some age. Each is 1 without drag.
#[derive(Clone, Copy)]
pub(super) struct Damping {
    pub velocity: Value,
    /// Of `velocity * age`, and of the speed that the force adds.
    pub glide: Value,
    /// Of `force * age^2 / 2`.
    pub fall: Value,
}

impl<'b> Travel<'b> {
    /// `velocity` is the one that moves the particle, if any does.
    pub fn new(b: &'b Builder, keys: &Keys, velocity: Option<[Value; 3]>, two_d: bool) -> Self {
        let sparse = |parts: Option<&[Value]>| {
            sparse::always(array::from_fn(|axis| non_zero(b, parts?[axis]).filter(|_| axis < 2 || !two_d)))
        };
        Self {
            b,
            origin: sparse(keys.given(Key::Origin)),
            velocity: sparse(velocity.as_ref().map(|parts| &parts[..])),
            force: sparse(Some(&Key::FORCES.map(|key| keys.number(key)))),
            drag: non_zero(b, b.max(keys.number(Key::Drag), b.float(0.0))),
        }
    }

    /// Another flight under the same drag, from the emitter.
    pub fn with(&self, velocity: Sparse, force: Sparse) -> Self {
        Self { origin: [None; 3], velocity, force, ..*self }
    }

    /// The offset from the emitter at an age in seconds.
    pub fn position(&self, age: Value) -> Sparse {
        let b = self.b;
        let (glide, fall) = match self.damping(age) {
            Some(damping) => (b.mul(age, damping.glide), b.mul(b.mul(age, age), damping.fall)),
            None => (age, b.mul(age, age)),
        };
        if self.drag.is_some() {
            // Drag never quite stops a particle, so it keeps its direction.
            b.assume_rising(glide, 1e-6);
        }
        let fallen = sparse::map(self.force, |force| b.mul(b.scale(force, 0.5), fall));
        sum(b, sum(b, self.origin, self.scaled(self.velocity, glide)), fallen)
    }

    /// The velocity at an age in seconds.
    pub fn motion(&self, age: Value) -> Sparse {
        match self.damping(age) {
            Some(Damping { velocity, glide, .. }) => sum(
                self.b,
                self.scaled(self.velocity, velocity),
                self.scaled(self.force, self.b.mul(age, glide)),
            ),
            None => sum(self.b, self.velocity, self.scaled(self.force, age)),
        }
    }

    fn scaled(&self, vector: Sparse, factor: Value) -> Sparse {
        sparse::map(vector, |part| self.b.mul(part, factor))
    }

    pub fn damping(&self, age: Value) -> Option<Damping> {
        let (b, one) = (self.b, self.b.float(1.0));
        let decay = b.mul(self.drag?, age);
        let velocity = b.unary(Op::Exp, b.unary(Op::Neg, decay));
        let glide = b.div(b.sub(one, velocity), decay);
        let fall = b.div(b.scale(b.sub(one, glide), 2.0), decay);
        // Both quotients lose their digits near zero, where the series has them.
        let terms = [1.0, -1.0 / 3.0, 1.0 / 12.0, -1.0 / 60.0, 1.0 / 360.0];
        let series = terms
            .into_iter()
            .rev()
            .fold(b.float(-1.0 / 2520.0), |sum, term| b.shift(b.mul(sum, decay), term));
        let is_slight = b.less(decay, b.float(0.5));
        let slight_glide = b.sub(one, b.mul(b.scale(decay, 0.5), series));
        Some(Damping {
            velocity,
            glide: b.within(b.select(is_slight, slight_glide, glide), 0.0, 1.0),
            fall: b.within(b.select(is_slight, series, fall), 0.0, 1.0),
        })
    }
}
