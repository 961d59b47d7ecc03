//! The `param`s that a file declares, and the values that it reads from their slots.

use ppart_asset::Param;
use ppart_ir::{BirthInput, Builder, Input, Value};
use ppart_syntax::Span;

use crate::carrier::Carrier;

/// The one name that takes an index.
pub(crate) const PARAMS: &str = "params";

#[derive(Default)]
pub(crate) struct Params {
    declared: Vec<Param>,
    per_particle: Vec<ParticleSlot>,
    first_index: Option<Span>,
}

/// A slot that a trigger fills at each birth, so that each particle has a value of its own.
struct ParticleSlot {
    slot: u16,
    /// `None` until the file reads it.
    value: Option<Value>,
}

impl Params {
    /// For a sub-emitter whose triggers fill these slots.
    pub fn with_particle_slots(slots: &[u16]) -> Self {
        let per_particle = slots.iter().map(|&slot| ParticleSlot { slot, value: None }).collect();
        Self { per_particle, ..Self::default() }
    }

    /// In the order of their slots.
    pub fn declared(&self) -> &[Param] {
        &self.declared
    }

    /// The first slot that no `param` has taken.
    pub fn next_slot(&self) -> usize {
        self.declared.last().map_or(0, |last| last.slot + last.default.len())
    }

    pub fn declare(&mut self, param: Param) {
        self.declared.push(param);
    }

    /// Where the file first reads `params[i]`.
    pub fn first_index(&self) -> Option<Span> {
        self.first_index
    }

    /// Puts the first `params[i]` at this place, if there was none `before` and now is one.
    pub fn move_index(&mut self, before: Option<Span>, to: Span) {
        self.first_index = before.or(self.first_index.map(|_| to));
    }

    pub fn note_index(&mut self, span: Span) {
        self.first_index.get_or_insert(span);
    }

    /// The value in the slot at an index.
    pub fn read(&mut self, b: &Builder, index: Value, carrier: &mut Carrier) -> Value {
        // Not `floor`: LLVM calls it even on the unset half of a `None`, which valgrind reports.
        let constant = b.constant(index);
        let is_meant = |slot: f32| constant.is_some_and(|index| (slot..slot + 1.0).contains(&index));
        match self.per_particle.iter_mut().find(|own| is_meant(f32::from(own.slot))) {
            Some(ParticleSlot { slot, value }) => {
                *value.get_or_insert_with(|| carrier.keep(b, b.input(Input::Birth(BirthInput::Param(*slot)))))
            }
            None => b.param(index),
        }
    }
}
