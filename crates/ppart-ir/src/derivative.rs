//! How fast a value changes with time, by the chain rule.

use crate::{Builder, FrameInput, Input, Node, Op, Optional, Term, Value, When};

/// What is known of how fast a value changes, beyond what its formula shows.
#[derive(Clone, Copy)]
pub(crate) enum RateHint {
    Exactly(Value),
    AtLeast(f32),
}

impl Builder {
    /// Gives the change a second of a value whose formula does not show it.
    pub fn define_rate(&self, value: Value, rate: Value) {
        self.set_hint(value, RateHint::Exactly(rate));
    }

    /// Says that a value always rises. Its derivative is held at `least` or more, where rounding could change its sign.
    pub fn assume_rising(&self, value: Value, least: f32) {
        self.set_hint(value, RateHint::AtLeast(least));
    }

    /// The change a second of each of `values`, which is left out for one that stays as it is.
    pub fn derivatives<const N: usize>(&self, values: [Value; N]) -> [Term; N] {
        let mut rates: Vec<Term> = vec![None; self.size()];
        // A cycle is reported when the graph is finished.
        for value in self.order(&values).unwrap_or_default() {
            if let Some(RateHint::Exactly(rate)) = self.hint(value) {
                rates[value.index()] = Some(Optional::always(rate));
                continue;
            }
            let rate = match (self.definition(value), self.node(value)) {
                (Some(definition), _) => rates[definition.index()],
                (_, Node::Input(_, Input::Life | Input::Frame(FrameInput::Time))) => {
                    Some(Optional::always(self.float(1.0)))
                }
                (_, Node::Op(op, [a, b, c, _])) => {
                    self.derivative(op, value, [a, b], [a, b, c].map(|operand| rates[operand.index()]))
                }
                _ => None,
            };
            rates[value.index()] = match self.hint(value) {
                Some(RateHint::AtLeast(least)) => {
                    rate.map(|rate| rate.map(|rate| self.max(rate, self.float(least))))
                }
                _ => rate,
            };
        }
        values.map(|value| rates[value.index()])
    }

    fn derivative(&self, op: Op, result: Value, [a, b]: [Value; 2], [da, db, dc]: [Term; 3]) -> Term {
        da.or(db).or(dc)?;
        let neg = |value| self.unary(Op::Neg, value);
        let negated = |rate: Term| Some(rate?.map(neg));
        let times = |rate: Term, factor: &dyn Fn() -> Value| Some(rate?.map(|rate| self.mul(rate, factor())));
        let over = |rate: Term, divisor| Some(rate?.map(|rate| self.div(rate, divisor)));
        let either = |condition, yes: Term, no: Term| {
            let sides = [yes, no].into_iter().flatten().map(|rate| rate.when);
            let when = sides.reduce(|yes, no| self.either(yes, no))?;
            Some(Optional { value: self.select(condition, self.or_zero(yes), self.or_zero(no)), when })
        };
        match op {
            Op::Add => self.sum(da, db),
            Op::Sub => self.sum(da, negated(db)),
            Op::Mul => self.sum(times(da, &|| b), times(db, &|| a)),
            Op::Div => over(self.sum(da, times(db, &|| neg(result))), b),
            Op::Neg => negated(da),
            Op::Within => da,
            Op::Abs => either(self.less(a, self.float(0.0)), negated(da), da),
            Op::Sqrt => over(da, self.scale(result, 2.0)),
            Op::Min => either(self.less(b, a), db, da),
            Op::Max => either(self.less(a, b), db, da),
            Op::Pow => self.sum(
                times(da, &|| self.mul(b, self.op(Op::Pow, &[a, self.shift(b, -1.0)]))),
                times(db, &|| self.mul(result, self.unary(Op::Log, a))),
            ),
            Op::Sin => times(da, &|| self.unary(Op::Cos, a)),
            Op::Cos => times(da, &|| neg(self.unary(Op::Sin, a))),
            Op::Exp => times(da, &|| result),
            Op::Log => over(da, a),
            Op::Atan2 => over(
                self.sum(times(da, &|| b), times(db, &|| neg(a))),
                self.add(self.mul(a, a), self.mul(b, b)),
            ),
            Op::Select if self.follows_features_alone(a) => self.choose_term(When::If(a), db, dc),
            Op::Select => either(a, db, dc),
            // The rest move in jumps, if at all.
            _ => None,
        }
    }
}
