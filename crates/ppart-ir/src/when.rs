//! Builds code that only some emitters need.
//!
//! Adding zero is not the identity in floating point, so a term that an emitter does not need cannot be a zero that the
//! optimiser removes. It is chosen by a `select` on the emitter's features, which
//! [`Template::specialize`](crate::Template::specialize) replaces with one of its sides.

use crate::{Builder, Feature, Input, Op, Value};

/// Which emitters have something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// All of them.
    Always,
    /// Those for which a condition holds. It is made of [`Input::Feature`], `not`, `both` and `either` alone.
    If(Value),
}

/// Something that only some emitters have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optional<T> {
    /// The thing itself. It means nothing for the other emitters.
    pub value: T,
    /// Which have it.
    pub when: When,
}

/// A term of a sum, which is left out for the emitters that do not have it. `None` stands for one that none has.
pub type Term = Option<Optional<Value>>;

impl<T> Optional<T> {
    /// For every emitter.
    pub fn always(value: T) -> Self {
        Self { value, when: When::Always }
    }

    /// Something that is made from it, for the same emitters.
    pub fn map<U>(self, make: impl FnOnce(T) -> U) -> Optional<U> {
        Optional { value: make(self.value), when: self.when }
    }
}

impl Builder {
    /// The emitters that have `feature`.
    pub fn feature(&self, feature: Feature) -> When {
        When::If(self.input(Input::Feature(feature)))
    }

    /// The emitters that are in both sets.
    pub fn both(&self, left: When, right: When) -> When {
        match (left, right) {
            (When::If(a), When::If(b)) if a != b => When::If(self.op(Op::Both, &[a, b])),
            (When::Always, _) => right,
            _ => left,
        }
    }

    /// The emitters that are in either set.
    pub fn either(&self, left: When, right: When) -> When {
        match (left, right) {
            _ if left == right => left,
            (When::If(a), When::If(b)) => When::If(self.op(Op::Either, &[a, b])),
            _ => When::Always,
        }
    }

    /// The other emitters, if there can be any.
    pub fn unless(&self, when: When) -> Option<When> {
        match when {
            When::Always => None,
            When::If(condition) => Some(When::If(self.unary(Op::Not, condition))),
        }
    }

    /// The `f32` that is `yes` for some emitters, and `no` for the rest.
    pub fn choose(&self, when: When, yes: Value, no: Value) -> Value {
        match when {
            When::Always => yes,
            When::If(condition) => self.select(condition, yes, no),
        }
    }

    /// The same for terms.
    pub fn choose_term(&self, when: When, yes: Term, no: Term) -> Term {
        let among = |when, term: Optional<Value>| Optional { when: self.both(when, term.when), ..term };
        match (yes, no) {
            _ if when == When::Always => yes,
            (Some(yes), Some(no)) if yes.when == no.when => {
                Some(yes.map(|yes| self.choose(when, yes, no.value)))
            }
            _ => {
                let yes = yes.map(|yes| among(when, yes));
                let no = no.and_then(|no| Some(among(self.unless(when)?, no)));
                let Some((yes, no)) = yes.zip(no) else { return yes.or(no) };
                let value = self.choose(when, yes.value, no.value);
                Some(Optional { value, when: self.either(yes.when, no.when) })
            }
        }
    }

    /// A term's value, or 0 where it is left out.
    pub fn or_zero(&self, term: Term) -> Value {
        match term {
            Some(Optional { value, when: When::Always }) => value,
            Some(Optional { value, when }) => self.choose(when, value, self.float(0.0)),
            None => self.float(0.0),
        }
    }

    /// `left + right`, with no addition where either is left out.
    pub fn sum(&self, left: Term, right: Term) -> Term {
        self.combine(Op::Add, left, right, |right| right)
    }

    /// `left - right`, with no subtraction where either is left out.
    pub fn difference(&self, left: Term, right: Term) -> Term {
        self.combine(Op::Sub, left, right, |right| self.unary(Op::Neg, right))
    }

    /// `alone` gives the result where there is only `right`.
    fn combine(&self, op: Op, left: Term, right: Term, alone: impl FnOnce(Value) -> Value) -> Term {
        let Some(left) = left else { return Some(right?.map(alone)) };
        let Some(right) = right else { return Some(left) };
        let together = self.op(op, &[left.value, right.value]);
        if left.when == right.when {
            return Some(Optional { value: together, when: left.when });
        }
        let with_left = self.choose(right.when, together, left.value);
        let value = self.choose(left.when, with_left, alone(right.value));
        Some(Optional { value, when: self.either(left.when, right.when) })
    }
}
