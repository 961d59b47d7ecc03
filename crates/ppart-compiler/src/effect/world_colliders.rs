//! The `collide` of an emitter's block.

use ppart_asset::Param;
use ppart_ir::{Builder, Value};

use super::{Reader, emitter::Draft};
use crate::{check::Collider, language::EmitterKey, lints};

/// A block's collider, on its way from the effect's graph to the profile's.
pub(super) struct WorldCollider {
    kind: Collider,
    numbers: [Number; 4],
}

#[derive(Clone, Copy)]
enum Number {
    Constant(f32),
    /// It follows the effect's params, through this one of the emitter's param slots.
    Slot(usize),
}

impl WorldCollider {
    /// The collider in a profile's graph.
    pub fn build(&self, b: &Builder) -> Collider {
        self.kind.with_numbers(self.numbers.map(|number| match number {
            Number::Constant(constant) => b.float(constant),
            Number::Slot(slot) => b.param(b.float(slot as f32)),
        }))
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads an emitter's `collide`, after its `params`. Returns the slots that it takes, with their values.
    pub(super) fn fill_colliders(&mut self, draft: &mut Draft<'a, 's>) -> Option<Vec<(usize, Value)>> {
        let field = draft.field(EmitterKey::Collide)?;
        self.enter(field.origin);
        self.note_names(field.expr);
        lints::check_value(&mut self.cx, "", field.expr);
        draft.meets_world = field.expr.items().iter().any(Collider::is_world);
        let colliders = self.lowering(field.key).colliders(field.expr)?;
        let numbers =
            self.same_for_all(field, colliders.iter().flat_map(|collider| collider.numbers()).collect())?;
        let numbers = self.without_time(field, numbers)?;
        let at_first = self.at_first(&numbers);

        let (declared, params) =
            (draft.profile.iter().flat_map(|profile| &profile.params), &mut draft.settings.params);
        let defaults: Vec<f32> = declared.flat_map(|param| param.default.iter().copied()).collect();
        let (mut slots, mut at_first) = (Vec::new(), at_first.into_iter());
        for kind in colliders {
            let numbers = kind.numbers().map(|value| {
                let first = at_first.next().unwrap_or(0.0);
                if self.cx.b.constant(value).is_some() {
                    return Number::Constant(first);
                }
                // The slot is past any that the profile declares.
                params.extend(defaults.iter().skip(params.len()));
                params.resize(params.len().max(Param::MAX_SLOTS), 0.0);
                slots.push((params.len(), value));
                params.push(first);
                Number::Slot(params.len() - 1)
            });
            draft.colliders.push(WorldCollider { kind, numbers });
        }
        Some(slots)
    }
}
