//! The arithmetic that takes whole periods off a time.

use std::f64::consts::TAU;

use super::{time::SplitTime, writer::Writer};
use crate::{Op, Value};

/// The steps in one period of a `u32` phase.
const STEPS: f32 = 4_294_967_296.0;

/// A value with whole periods taken off.
#[derive(Clone, Copy)]
pub(super) struct Wrapped {
    pub value: Value,
    /// How many those were, as a `u32` that wraps.
    pub periods: Value,
}

/// The periods in one unit of some value, as the sum of two `f32`s. That is good to about 44 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Frequency {
    high: Value,
    low: Value,
}

impl Frequency {
    pub fn one(out: &Writer) -> Self {
        Self { high: out.float(1.0), low: out.float(0.0) }
    }

    pub fn of_radians(out: &Writer) -> Self {
        let high = TAU.recip() as f32;
        Self { high: out.float(high), low: out.float((TAU.recip() - f64::from(high)) as f32) }
    }

    pub fn negated(self, out: &Writer) -> Self {
        Self { high: out.op(Op::Neg, &[self.high]), low: out.op(Op::Neg, &[self.low]) }
    }

    pub fn times(self, out: &Writer, factor: Value) -> Self {
        let (high, lost) = exact_product(out, self.high, factor);
        Self { high, low: out.sum(lost, out.product(self.low, factor)) }
    }

    pub fn over(self, out: &Writer, divisor: Value) -> Self {
        let high = out.op(Op::Div, &[self.high, divisor]);
        let (back, lost) = exact_product(out, high, divisor);
        let rest = out.sum(out.difference(out.difference(self.high, back), lost), self.low);
        Self { high, low: out.op(Op::Div, &[rest, divisor]) }
    }

    /// Whether its period is known to be a whole number, so that taking periods off commutes with `floor`.
    pub fn has_whole_period(self, out: &Writer) -> bool {
        let parts =
            [self.high, self.low].map(|part| out.bits(part).map(|bits| f64::from(f32::from_bits(bits))));
        let [Some(high), Some(low)] = parts else { return false };
        let period = (high + low).abs().recip();
        (period - period.round()).abs() < period * 1e-12
    }

    /// Takes whole periods off a time, given that this is the frequency in a second.
    ///
    /// The part of a period that passes in a second is made a 32-bit fraction. Its product with the time's whole seconds
    /// wraps exactly where the periods do. With a base of 0, the result is the time's rest to the bit.
    pub fn wrap(self, out: &Writer, time: SplitTime) -> Wrapped {
        let floor = |value| out.op(Op::Floor, &[value]);
        let is_negative = out.op(Op::Less, &[self.high, out.float(0.0)]);
        let sign = out.op(Op::Select, &[is_negative, out.float(-1.0), out.float(1.0)]);
        let [high, low] = [self.high, self.low].map(|part| out.finite(out.product(part, sign)));

        // The frequency is `whole + (upper * 65536 + lower + left_over) / STEPS`.
        let whole = floor(high);
        let fraction = out.scaled(out.difference(high, whole), 65536.0);
        let upper = floor(fraction);
        let rest = out.scaled(out.sum(out.difference(fraction, upper), out.scaled(low, 65536.0)), 65536.0);
        let lower = out.op(Op::Min, &[out.op(Op::Max, &[floor(rest), out.float(-1e6)]), out.float(1e6)]);
        let left_over = out.difference(rest, lower);

        let phase = out.op(Op::ToFloat, &[out.op(Op::IntMul, &[time.base, out.joined([upper, lower])])]);
        let seconds_a_step = out.finite(out.op(Op::Div, &[out.float(STEPS.recip()), high]));
        let drift = out.finite(out.product(left_over, seconds_a_step));
        let drifted = out.product(out.difference(time.rough, time.rest), drift);
        let value = out.sum(out.sum(out.product(phase, seconds_a_step), drifted), time.rest);

        // The periods are the high word of that product. Its last terms are small enough to be rounded from `f32`s.
        let [base_upper, base_lower] = out.halves(time.base);
        let lower_share = out.scaled(lower, 1.0 / 65536.0);
        let share = out.scaled(out.sum(upper, lower_share), 1.0 / 65536.0);
        let small = out.sum(out.product(base_upper, lower_share), out.product(base_lower, share));
        let small = out.difference(small, out.scaled(phase, STEPS.recip()));
        let [sign, whole, upper, base_upper, small] =
            [sign, whole, upper, base_upper, small].map(|value| out.op(Op::ToWhole, &[value]));
        let times = |a, b| if out.bits(b) == Some(0) { b } else { out.op(Op::IntMul, &[a, b]) };
        let periods = out.int_sum(out.int_sum(times(time.base, whole), times(base_upper, upper)), small);
        Wrapped { value, periods: if out.bits(sign) == Some(1) { periods } else { times(periods, sign) } }
    }
}

/// The rounded product, and what the rounding lost. This is Dekker's method: halves of 12 bits have exact products.
fn exact_product(out: &Writer, a: Value, b: Value) -> (Value, Value) {
    let [[a_high, a_low], [b_high, b_low]] = [a, b].map(|value| {
        let shifted = out.scaled(value, 4097.0);
        let high = out.difference(shifted, out.difference(shifted, value));
        [high, out.difference(value, high)]
    });
    let product = out.product(a, b);
    let first = out.difference(out.product(a_high, b_high), product);
    let others = [(a_high, b_low), (a_low, b_high), (a_low, b_low)];
    (product, others.into_iter().fold(first, |lost, (a, b)| out.sum(lost, out.product(a, b))))
}
