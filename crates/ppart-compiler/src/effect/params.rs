//! `params`: by name or by slot, in an emitter block or in a trigger.

use std::collections::HashMap;

use ppart_asset::{EmitterSettings, Param};
use ppart_ir::Value;
use ppart_syntax::{Code, Entry, Expr, ExprKind, Help, Name, Role, excerpt};

use super::{Reader, emitter::Draft, profiles::Checked, values::Field};
use crate::{
    check::{self, Parts, closest, describe, list},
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
            let help = if param.name.is_empty() {
                "a list has one number for each slot; give a vector by name, as in `{ wind = (1, 0, 0) }`"
            } else {
                "give it as many parts as its default has"
            };
            cx.out.report(Code::WrongType, self.field.expr.span, message, help);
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
    /// Matches the values of a `params` key with those that a profile declares. Also returns those that match none.
    pub(super) fn assignments(
        &mut self,
        field: Field<'a, 's>,
        profile: Option<&Checked>,
    ) -> (Vec<Assignment<'a, 's>>, Vec<Field<'a, 's>>) {
        let items: &[Expr<'_>] = match &field.expr.kind {
            ExprKind::Table(entries) => return self.by_name(field, entries, profile),
            ExprKind::Tuple(items) => items,
            _ => field.expr.items(),
        };
        if items.len() > EmitterSettings::MAX_PARAMS {
            let fault = format!("takes at most {} values", EmitterSettings::MAX_PARAMS);
            return self.refuse(field, Code::TooComplex, &fault).unwrap_or_default();
        }
        let by_slot = |(slot, expr)| Assignment {
            param: Param::new("", slot, vec![0.0], None),
            field: Field { expr: self.nodes.resolve(expr), ..field },
        };
        (items.iter().enumerate().map(by_slot).collect(), Vec::new())
    }

    fn by_name(
        &mut self,
        table: Field<'a, 's>,
        entries: &'a [Entry<'s>],
        profile: Option<&Checked>,
    ) -> (Vec<Assignment<'a, 's>>, Vec<Field<'a, 's>>) {
        let declared = profile.map_or(&[][..], |profile| &profile.params);
        let (mut matched, mut unmatched, mut given) = (Vec::new(), Vec::new(), HashMap::new());
        for entry in entries {
            let Name { text, span } = entry.key;
            let field = Field { key: text, expr: self.nodes.resolve(&entry.value), ..table };
            self.note_repeat(given.insert(text, field), entry);
            check::refuse_range(&mut self.cx, entry);
            if entry.role != Role::Key {
                let help = format!("write `{} = …` alone", excerpt(text));
                self.cx.out.report(Code::BadEntry, span, "`params` gives values, and declares nothing", help);
            } else if let Some(param) = declared.iter().find(|param| param.name == text) {
                matched.push(Assignment { param: param.clone(), field });
                continue;
            } else if profile.is_some_and(|profile| profile.is_legible) {
                let help = self.help_for_param(text, declared);
                self.cx.out.report(
                    Code::UnknownName,
                    span,
                    format!("the profile has no param `{}`", excerpt(text)),
                    help,
                );
            }
            unmatched.push(field);
        }
        (matched, unmatched)
    }

    fn help_for_param(&self, written: &str, declared: &[Param]) -> Help {
        let names = || declared.iter().map(|param| param.name.as_str());
        let declare = format!("declare it there, with `param {} = 1`", excerpt(written));
        match (!self.cx.out.is_full()).then(|| closest(written, names())).flatten() {
            Some(name) => Help::did_you_mean(name),
            None if declared.is_empty() => declare.into(),
            None => format!("{declare}; its params are {}", excerpt(&list(names()))).into(),
        }
    }

    /// The effect's own params, as they are until a game sets them.
    pub(super) fn default_params(&self) -> Vec<f32> {
        Param::defaults(&self.scope.params).collect()
    }

    pub(super) fn fill_params(&mut self, draft: &mut Draft<'a, 's>) {
        let Some(field) = draft.field(EmitterKey::Params) else { return };
        let declared = draft.profile.as_ref().map_or(&[][..], |profile| &profile.params);
        let (assignments, unmatched) = self.assignments(field, draft.profile.as_ref());
        unmatched.into_iter().for_each(|field| _ = self.timeless(field));
        let mut given: Vec<(usize, Value)> = Vec::new();
        for assignment in assignments {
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
