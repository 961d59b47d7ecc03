//! A time in two parts, which together have the precision that one `f32` lacks.

use super::writer::Writer;
use crate::{BirthInput, FrameInput, Input, Op, Value};

/// Up to this many seconds, a time is not split.
pub(super) const FIRST_HOUR: f32 = 3600.0;

/// One of two parts whose sum is a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimePart {
    /// Whole seconds as a `u32` that wraps. It is 0 throughout the first hour.
    Base,
    /// The seconds since then.
    Rest,
}

impl TimePart {
    /// The latest time whose [`Base`](Self::Base) is 0.
    pub const FIRST_HOUR: f32 = FIRST_HOUR;

    /// The bits of this part of a time.
    #[inline]
    pub fn of(self, seconds: f64) -> u32 {
        let base = if seconds as f32 > FIRST_HOUR { seconds as i64 } else { 0 };
        match self {
            Self::Base => base as u32,
            Self::Rest => ((seconds - base as f64) as f32).to_bits(),
        }
    }
}

/// The values of one time.
#[derive(Clone, Copy)]
pub(super) struct SplitTime {
    /// The whole of it, as an `f32`.
    pub rough: Value,
    pub base: Value,
    pub rest: Value,
}

impl SplitTime {
    /// The parts of the emitter's time, of the time of birth or of the age. The first may be as it was at birth.
    pub fn of(out: &Writer, input: Input, is_frozen: bool) -> Self {
        let read = |part: fn(TimePart) -> Input| {
            let [rough, base, rest] =
                [input, part(TimePart::Base), part(TimePart::Rest)].map(|input| out.input(input));
            Self { rough, base, rest }
        };
        match input {
            Input::Life => Self::age(out),
            Input::Birth(_) => read(|part| Input::Birth(BirthInput::TimePart(part))),
            _ if is_frozen => read(|part| Input::Frame(FrameInput::TimePart(part))).frozen(out),
            _ => read(|part| Input::Frame(FrameInput::TimePart(part))),
        }
    }

    /// As it was at birth. Only an `f32` can be frozen, so the base goes through its halves.
    fn frozen(self, out: &Writer) -> Self {
        let [rough, rest] = [self.rough, self.rest].map(|value| out.frozen_if(true, value));
        Self { rough, base: out.joined(out.halves(self.base).map(|half| out.frozen_if(true, half))), rest }
    }

    /// After its first hour, a particle's age is the emitter's time less that at its birth.
    fn age(out: &Writer) -> Self {
        let rough = out.input(Input::Life);
        let [now, born] =
            [false, true].map(|is_frozen| Self::of(out, Input::Frame(FrameInput::Time), is_frozen));
        // A birth in the emitter's first hour has a large rest, which would make the difference coarse.
        let whole = out.op(Op::Floor, &[born.rest]);
        let born_base = out.int_sum(born.base, out.op(Op::ToWhole, &[whole]));
        let base = out.int_sum(now.base, out.op(Op::IntMul, &[born_base, out.int(u32::MAX)]));
        let rest = out.difference(now.rest, out.difference(born.rest, whole));
        let is_old = out.op(Op::Less, &[out.float(FIRST_HOUR), rough]);
        Self { rough, base: out.int_if(is_old, base), rest: out.op(Op::Select, &[is_old, rest, rough]) }
    }
}
