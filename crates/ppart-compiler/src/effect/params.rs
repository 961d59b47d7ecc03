//! `params`: by name or by slot, in an emitter block or in a trigger.

use ppart_asset::{EmitterSettings, Param};
use ppart_ir::Value;
use ppart_syntax::{Code, Expr, ExprKind, excerpt};

use super::{Reader, emitter::Draft, values::Field};
use crate::{
    check::{Parts, closest, describe, list},
    context::Context,
    language::EmitterKey,
};

/// A value, and the param that it is for.
pub(super) struct Assignment<'a, 's> {
    pub field: Field<'a, 's>,
    /// One without a name stands for a single slot.
    pub param: Param,
}

impl Assignment<'_, '_> {
    pub fn slots(&self) -> impl Iterator<Item = usize> + use<> {
        self.param.slot..self.param.slot + self.param.default.len()
    }

    /// One value for each of its slots.
    pub fn fit(&self, cx: &mut Context<'_>, parts: &[Value]) -> Option<Parts> {
        let (b, param) = (cx.b, &self.param);
        let name = if param.name.is_empty() {
            format!("params[{}]", param.slot)
        } else {
            excerpt(&param.name).into()
        };
        let Some(fitted) = param.fit(parts, |number| b.float(number)) else {
            let message = format!(
                "`{name}` takes {}, but this is {}",
                describe(param.default.len()),
                describe(parts.len())
            );
            cx.out.report(
                Code::WrongType,
                self.field.expr.span,
                message,
                "give it as many parts as its default has",
            );
            return None;
        };
        let is_outside = |&[low, high]: &[f32; 2]| {
            parts.iter().filter_map(|&part| b.constant(part)).any(|part| part < low || part > high)
        };
        if let Some([low, high]) = param.range.filter(is_outside) {
            let message = format!("this is outside the range {low}..{high} that `{name}` declares");
            cx.out.report(
                Code::OutOfRange,
                self.field.expr.span,
                message,
                "change it, or widen the range in the profile",
            );
        }
        Some(fitted.collect())
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Matches the values of a `params` key with those that a profile has `declared`.
    pub(super) fn assignments(
        &mut self,
        field: Field<'a, 's>,
        declared: &[Param],
    ) -> Vec<Assignment<'a, 's>> {
        let items: &[Expr<'_>] = match &field.expr.kind {
            ExprKind::Table(entries) => {
                let named = entries.iter().filter_map(|entry| {
                    let param = declared.iter().find(|param| param.name == entry.key.text).cloned();
                    if param.is_none() {
                        let message = format!("the profile has no param `{}`", excerpt(entry.key.text));
                        let help = self.help_for_param(entry.key.text, declared);
                        self.cx.out.report(Code::UnknownName, entry.key.span, message, help);
                    }
                    Some(Assignment {
                        param: param?,
                        field: Field { key: entry.key.text, expr: self.nodes.resolve(&entry.value), ..field },
                    })
                });
                return named.collect();
            }
            ExprKind::Tuple(items) => items,
            _ => field.expr.items(),
        };
        if items.len() > EmitterSettings::MAX_PARAMS {
            let fault = format!("takes at most {} values", EmitterSettings::MAX_PARAMS);
            return self.refuse(field, Code::TooComplex, &fault).unwrap_or_default();
        }
        let by_slot = |(slot, expr)| Assignment {
            param: Param::new("", slot, vec![0.0], None),
            field: Field { expr, ..field },
        };
        items.iter().enumerate().map(by_slot).collect()
    }

    fn help_for_param(&self, written: &str, declared: &[Param]) -> String {
        let names = || declared.iter().map(|param| param.name.as_str());
        match (!self.cx.out.is_full()).then(|| closest(written, names())).flatten() {
            Some(name) => format!("did you mean `{name}`?"),
            None if declared.is_empty() => format!("declare it there, with `param {} = 1`", excerpt(written)),
            None => format!("its params are {}", excerpt(&list(names()))),
        }
    }

    /// The effect's own params, as they are until a game sets them.
    pub(super) fn default_params(&self) -> Vec<f32> {
        Param::defaults(&self.scope.params).collect()
    }

    pub(super) fn fill_params(&mut self, draft: &mut Draft<'a, 's>) {
        let (Some(field), Some(profile)) = (draft.field(EmitterKey::Params), &draft.profile) else { return };
        let declared = &profile.lowered.facts.params;
        let mut given: Vec<(usize, Value)> = Vec::new();
        for assignment in self.assignments(field, declared) {
            let parts =
                self.timeless(assignment.field).and_then(|parts| assignment.fit(&mut self.cx, &parts));
            given.extend(assignment.slots().zip(parts.unwrap_or_default()));
        }
        let (slots, values): (Vec<usize>, Vec<Value>) = given.iter().copied().unzip();
        let params = &mut draft.settings.params;
        params.extend(Param::defaults(declared));
        params.resize(slots.iter().fold(params.len(), |len, &slot| len.max(slot + 1)), 0.0);
        let (formula, defaults, mut scratch) = (self.formula(&values), self.default_params(), Vec::new());
        slots
            .iter()
            .zip(formula.evaluate(&defaults, 0.0, &mut scratch))
            .for_each(|(&slot, value)| params[slot] = value);

        let (slots, values): (Vec<usize>, Vec<Value>) =
            given.into_iter().filter(|&(_, value)| self.cx.b.constant(value).is_none()).unzip();
        draft.params = (slots, self.formula(&values));
    }
}
