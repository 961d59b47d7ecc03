//! How fast a value changes with time, by the chain rule.

use std::collections::HashMap;

use crate::{Builder, FrameInput, Input, Node, Op, Value};

impl Builder {
    /// The change a second of each of `values`, or `None` for one that stays as it is.
    /// `known` gives it for the values whose formula does not show it.
    pub fn derivatives<const N: usize>(
        &self,
        values: [Option<Value>; N],
        known: &[(Value, Value)],
    ) -> [Option<Value>; N] {
        let mut rates: HashMap<Value, Value> = known.iter().copied().collect();
        // A cycle is reported when the graph is finished.
        let order = self.order(&values.into_iter().flatten().collect::<Vec<_>>()).unwrap_or_default();
        for value in order {
            let rate = match (self.definition(value), self.node(value)) {
                _ if rates.contains_key(&value) => continue,
                (Some(definition), _) => rates.get(&definition).copied(),
                (_, Node::Input(_, Input::Life | Input::Frame(FrameInput::Time))) => Some(self.float(1.0)),
                (_, Node::Op(op, [a, b, c, _])) => self.derivative(
                    op,
                    value,
                    [a, b, c],
                    [a, b, c].map(|operand| rates.get(&operand).copied()),
                ),
                _ => None,
            };
            rates.extend(rate.map(|rate| (value, rate)));
        }
        values.map(|value| rates.get(&value?).copied())
    }

    fn derivative(
        &self,
        op: Op,
        result: Value,
        [a, b, _]: [Value; 3],
        [da, db, dc]: [Option<Value>; 3],
    ) -> Option<Value> {
        da.or(db).or(dc)?;
        let neg = |value| self.unary(Op::Neg, value);
        let times = |rate: Option<Value>, factor: &dyn Fn() -> Value| Some(self.mul(rate?, factor()));
        let sum = |left: Option<Value>, right| {
            [left, right].into_iter().flatten().reduce(|left, right| self.add(left, right))
        };
        let either = |condition, yes: Option<Value>, no: Option<Value>| {
            let [yes, no] = [yes, no].map(|rate| rate.unwrap_or_else(|| self.float(0.0)));
            Some(self.select(condition, yes, no))
        };
        match op {
            Op::Add => sum(da, db),
            Op::Sub => sum(da, db.map(neg)),
            Op::Mul => sum(times(da, &|| b), times(db, &|| a)),
            Op::Div => Some(self.div(sum(da, times(db, &|| neg(result)))?, b)),
            Op::Neg => da.map(neg),
            Op::Within => da,
            Op::Abs => either(self.less(a, self.float(0.0)), da.map(neg), da),
            Op::Sqrt => Some(self.div(da?, self.scale(result, 2.0))),
            Op::Min => either(self.less(b, a), db, da),
            Op::Max => either(self.less(a, b), db, da),
            Op::Pow => sum(
                times(da, &|| self.mul(b, self.op(Op::Pow, &[a, self.shift(b, -1.0)]))),
                times(db, &|| self.mul(result, self.unary(Op::Log, a))),
            ),
            Op::Sin => times(da, &|| self.unary(Op::Cos, a)),
            Op::Cos => times(da, &|| neg(self.unary(Op::Sin, a))),
            Op::Exp => times(da, &|| result),
            Op::Log => Some(self.div(da?, a)),
            Op::Atan2 => Some(self.div(
                sum(times(da, &|| b), times(db, &|| neg(a)))?,
                self.add(self.mul(a, a), self.mul(b, b)),
            )),
            Op::Select => either(a, db, dc),
            // The rest move in jumps, if at all.
            _ => None,
        }
    }
}
