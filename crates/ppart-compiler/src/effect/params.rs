//! `params`: by name or by slot, in an emitter block or in a trigger.

use std::collections::HashMap;

use ppart_asset::{EmitterSettings, Param};
use ppart_ir::Value;
use ppart_syntax::{Code, Expr, ExprKind, Help, Name, Role, excerpt};

use super::{Reader, emitter::Draft, profiles::Checked, strays::GivenKeys, sweep::Limit, values::Field};
use crate::{
    check::{self, DefinitionId, Parts, closest, describe, list},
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

    /// What a message calls its param.
    pub fn name(&self) -> String {
        match self.param.name.as_str() {
            "" => format!("params[{}]", self.param.slot),
            name => excerpt(name).into(),
        }
    }

    /// One value for each of its slots.
    pub fn fit(&self, cx: &mut Context<'_>, parts: &[Value]) -> Option<Parts> {
        let (b, param, name) = (cx.b, &self.param, self.name());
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
        let fitted: Parts = fitted.collect();
        let is_outside = |&[low, high]: &[f32; 2]| {
            parts.iter().filter_map(|&part| b.constant(part)).any(|part| part < low || part > high)
        };
        if let Some([low, high]) = param.range.filter(is_outside) {
            let message = format!("this is outside the range {low}..{high} that `{name}` declares");
            cx.out.report(
                Code::OutOfRange,
                self.field.expr.span,
                message,
                "change it, or widen the range where it is declared",
            );
        }
        Some(fitted)
    }
}

/// What a `params` key gives values to.
#[derive(Clone, Copy)]
pub(super) struct Target<'t> {
    noun: &'static str,
    declared: &'t [Param],
    /// Those of them that stand for the effect's, each with its index.
    borrowed: &'t [(DefinitionId, usize)],
    /// A name that seems to be missing from it really is.
    is_legible: bool,
}

impl<'t> Target<'t> {
    pub fn profile(profile: Option<&'t Checked<'_>>) -> Self {
        Self {
            noun: "profile",
            declared: profile.map_or(&[], |profile| &profile.params),
            borrowed: profile
                .filter(|profile| profile.is_inline())
                .map_or(&[], |profile| &profile.borrowed_params),
            is_legible: profile.is_some_and(|profile| profile.is_legible),
        }
    }

    /// A nested effect, with its params if it could be read.
    pub fn effect(declared: Option<&'t [Param]>) -> Self {
        Self {
            noun: "effect",
            declared: declared.unwrap_or_default(),
            borrowed: &[],
            is_legible: declared.is_some(),
        }
    }
}

/// The slot that a key such as `5` or `p5` names in a scene.
pub(super) fn numbered_slot(key: &str) -> Option<usize> {
    let key = key.trim();
    key.strip_prefix('p').unwrap_or(key).parse().ok()
}

/// A param for one slot, with the range of any that is `declared` there.
fn for_slot(slot: usize, declared: &[Param]) -> Param {
    let owner = declared.get(declared.partition_point(|param| param.slot + param.default.len() <= slot));
    Param::new("", slot, vec![0.0], owner.and_then(|param| param.range))
}

impl<'a, 's> Reader<'a, 's> {
    /// Matches the values of a `params` key with those that a profile declares. Also returns those that match none.
    pub(super) fn assignments(
        &mut self,
        layers: &[Field<'a, 's>],
        target: Target<'_>,
    ) -> (Vec<Assignment<'a, 's>>, Vec<Field<'a, 's>>) {
        let Some(&field) = layers.last() else { return Default::default() };
        self.enter(field.origin);
        let items: &[Expr<'_>] = match &field.expr.kind {
            ExprKind::Table(_) => return self.by_key(layers, target),
            ExprKind::Tuple(items) => items,
            _ => field.expr.items(),
        };
        if items.len() > EmitterSettings::MAX_PARAMS {
            let fault = format!("takes at most {} values", EmitterSettings::MAX_PARAMS);
            return self.refuse(field, Code::TooComplex, &fault).unwrap_or_default();
        }
        let declared = target.declared;
        // A list does not count the slots that the profile has taken from the effect.

        let is_own = |slot: &usize| {
            target.borrowed.iter().all(|&(_, index)| {
                !(0..declared[index].default.len()).contains(&slot.wrapping_sub(declared[index].slot))
            })
        };
        let by_slot = |(slot, expr)| Assignment {
            param: for_slot(slot, declared),
            field: Field { expr: self.resolve(expr), ..field },
        };
        ((0..).filter(is_own).zip(items).map(by_slot).collect(), Vec::new())
    }

    fn by_key(
        &mut self,
        tables: &[Field<'a, 's>],
        target: Target<'_>,
    ) -> (Vec<Assignment<'a, 's>>, Vec<Field<'a, 's>>) {
        let declared = target.declared;
        let (mut matched, mut unmatched, mut given) = (Vec::new(), Vec::new(), HashMap::new());
        let entries = self.merged(tables);
        let mut given_keys = GivenKeys::of(entries.iter().map(|&(_, entry)| entry));
        for (origin, entry) in entries {
            self.enter(origin);
            let Name { text, span } = entry.key;
            let field = self.field(text, &entry.value, EmitterKey::Params.example());
            let named = declared.iter().find(|param| param.name == text);
            let slot = numbered_slot(text).filter(|_| self.is_scene() && named.is_none());
            let earlier = given.insert(slot.ok_or(text), field);
            self.note_repeat(earlier.filter(|earlier| earlier.origin == origin), entry);
            check::refuse_range(&mut self.cx, entry);
            if entry.role != Role::Key {
                let help = format!("write `{} = …` alone", excerpt(text));
                self.cx.out.report(Code::BadEntry, span, "`params` gives values, and declares nothing", help);
            } else if slot.is_some_and(|slot| slot >= EmitterSettings::MAX_PARAMS) {
                let message = format!("an emitter has only {} slots", EmitterSettings::MAX_PARAMS);
                self.cx.out.report(Code::TooComplex, span, message, "number them from 0");
            } else if let Some(param) = named.cloned().or_else(|| Some(for_slot(slot?, declared))) {
                matched.push(Assignment { param, field });
                continue;
            } else if target.is_legible {
                let help = self.help_for_param(text, declared, &mut given_keys);
                let message = format!("the {} has no param `{}`", target.noun, excerpt(text));
                self.cx.out.report(Code::UnknownName, span, message, help);
            }
            unmatched.push(field);
        }
        (matched, unmatched)
    }

    fn help_for_param<'p>(&self, written: &str, declared: &'p [Param], given: &mut GivenKeys<'p>) -> Help {
        let names = || declared.iter().map(|param| param.name.as_str());
        let declare = format!("declare it there, with `param {} = 1`", excerpt(written));
        let free = names().filter(|name| !given.has(name));
        match (!self.cx.out.is_full()).then(|| closest(written, free)).flatten() {
            Some(name) => given.suggest(name),
            None if declared.is_empty() => declare.into(),
            None => format!("{declare}; its params are {}", excerpt(&list(names()))).into(),
        }
    }

    /// The effect's own params, as they are until a game sets them.
    pub(super) fn default_params(&self) -> Vec<f32> {
        Param::defaults(self.scope.params.declared()).collect()
    }

    /// Returns the slots that follow the effect's params, with their values.
    pub(super) fn fill_params(&mut self, draft: &mut Draft<'a, 's>) -> Vec<(usize, Value)> {
        if draft.field(EmitterKey::Params).is_none() {
            return Vec::new();
        }
        let declared = draft.profile.as_ref().map_or(&[][..], |profile| &profile.params);
        let (assignments, unmatched) =
            self.assignments(draft.layers(EmitterKey::Params), Target::profile(draft.profile.as_deref()));
        for field in unmatched {
            self.enter(field.origin);
            self.timeless(field);
        }
        let mut given: Vec<(usize, Value)> = Vec::new();
        for assignment in &assignments {
            self.enter(assignment.field.origin);
            let parts =
                self.timeless(assignment.field).and_then(|parts| assignment.fit(&mut self.cx, &parts));
            let parts = parts.unwrap_or_default();
            let limit =
                assignment.param.range.map_or(Limit::None, |range| Limit::Declared(assignment.name(), range));
            self.check_extremes(assignment.field, &parts, limit);
            given.extend(assignment.slots().zip(parts));
        }
        draft.given_params = assignments;
        let (slots, values): (Vec<usize>, Vec<Value>) = given.iter().copied().unzip();
        let params = &mut draft.settings.params;
        params.extend(Param::defaults(declared));
        params.resize(slots.iter().fold(params.len(), |len, &slot| len.max(slot + 1)), 0.0);
        let (formula, defaults, mut scratch) = (self.formula(&values), self.default_params(), Vec::new());
        slots
            .iter()
            .zip(formula.evaluate(&defaults, 0.0, &mut scratch))
            .for_each(|(&slot, value)| params[slot] = value);

        given.into_iter().filter(|&(_, value)| self.cx.b.constant(value).is_none()).collect()
    }
}
