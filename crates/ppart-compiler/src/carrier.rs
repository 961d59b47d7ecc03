//! Collects the values that each particle carries from tick to tick.

use ppart_ir::{BirthInput, Builder, Carried, Input, Op, Optional, Role, Value, When};

use crate::library::frozen;

#[derive(Default)]
pub(crate) struct Carrier {
    pub carried: Vec<Optional<Carried>>,
    /// The profile has `recycle`.
    pub recycles: bool,
}

/// One carried value.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    index: usize,
    /// What it is now.
    pub value: Value,
}

impl Carrier {
    /// A new one, which is `first` at birth.
    pub fn add(&mut self, b: &Builder, role: Role, first: Value) -> Slot {
        self.add_when(b, When::Always, role, first)
    }

    /// The same, for some emitters only.
    pub fn add_when(&mut self, b: &Builder, when: When, role: Role, first: Value) -> Slot {
        let index = self.carried.len();
        self.carried.push(Optional { value: Carried::fixed(role, first), when });
        Slot { index, value: b.input(Input::Carried(index as u16)) }
    }

    pub fn set_moved(&mut self, slot: Slot, next: Value) {
        self.carried[slot.index].value.moved = Some(next);
    }

    pub fn set_judged(&mut self, slot: Slot, next: Value) {
        self.carried[slot.index].value.judged = Some(next);
    }

    /// `value` as it was at the particle's first birth.
    pub fn keep(&mut self, b: &Builder, value: Value) -> Value {
        self.keep_when(b, When::Always, value)
    }

    /// The same, for some emitters only.
    pub fn keep_when(&mut self, b: &Builder, when: When, value: Value) -> Value {
        let value = frozen(b, value);
        if !self.recycles || b.constant(value).is_some() {
            return value;
        }
        let [cycle, earlier] = [BirthInput::Cycle, BirthInput::Kept(self.carried.len() as u16)]
            .map(|input| b.input(Input::Birth(input)));
        let kept = b.select(b.op(Op::Equal, &[cycle, b.float(0.0)]), value, earlier);
        b.assume(kept, b.range(value));
        self.add_when(b, when, Role::Private, kept);
        kept
    }
}
