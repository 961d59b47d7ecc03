//! An input or a profile's own `param` that hides a name of the effect, where that looks unintended.

use ppart_syntax::{Code, ExprKind, Role, Span, excerpt};

use super::{Reader, emitter::Draft};
use crate::language::{EmitterKey, Variable};

impl<'a, 's> Reader<'a, 's> {
    /// It comes before the search for names that nothing reads.
    pub(super) fn check_hidden(&mut self, drafts: &[Draft<'a, 's>]) {
        if self.has_errors() {
            return;
        }
        for index in 0..drafts.len() {
            self.check_hidden_by_params(drafts, index);
        }
        let inputs = Variable::ALL.iter().map(|input| input.name());
        for name in inputs.filter(|name| self.shared.values.contains_key(name)).collect::<Vec<_>>() {
            for span in drafts.iter().filter_map(|draft| first_read_of_input(draft, name)) {
                let message = format!("this is the input `{name}`, which hides the effect's `{name}`");
                self.cx.out.report(
                    Code::NoEffect,
                    span,
                    message,
                    "give the effect's another name, if that is the one to read here",
                );
                self.names_read.insert(name);
            }
        }
    }

    /// Warns of each param that has a name of the effect's, and that neither its block nor a trigger sets.
    fn check_hidden_by_params(&mut self, drafts: &[Draft<'a, 's>], index: usize) {
        let Some(profile) = drafts[index].profile.as_ref().filter(|profile| profile.is_inline()) else {
            return;
        };
        let causes =
            drafts.iter().flat_map(|parent| &parent.links).filter(|link| link.trigger.target == index);
        let given: Vec<usize> = causes
            .flat_map(|link| &link.assignments)
            .chain(&drafts[index].given_params)
            .map(|given| given.param.slot)
            .collect();
        for entry in profile.tree.entries.iter().filter(|entry| entry.role == Role::Param) {
            let name = entry.key.text;
            let is_set = profile.params.iter().any(|param| param.name == name && given.contains(&param.slot));
            // One that nothing else reads gets that warning.
            if !is_set && self.shared.values.contains_key(name) && self.names_read.contains(name) {
                let message = format!(
                    "this hides the effect's `{}`, which therefore has no effect here",
                    excerpt(name)
                );
                self.cx.out.report(
                    Code::NoEffect,
                    entry.key.span,
                    message,
                    "delete this line to read the effect's, or give this param another name",
                );
            }
        }
    }
}

/// Where an inline profile first reads an input, unless its block hands the effect's value of that name to it.
fn first_read_of_input(draft: &Draft<'_, '_>, name: &str) -> Option<Span> {
    let profile = draft.profile.as_ref().filter(|profile| profile.is_inline())?;
    let first_in = |value: &ppart_syntax::Expr<'_>| {
        let mut first = None;
        value.walk(&mut |expr| first = first.or((expr.kind == ExprKind::Name(name)).then_some(expr.span)));
        first
    };
    if draft.field(EmitterKey::Params).is_some_and(|field| first_in(field.expr).is_some()) {
        return None;
    }
    let before_own =
        profile.tree.entries.iter().take_while(|entry| !(entry.role.declares() && entry.key.text == name));
    before_own
        .filter(|entry| entry.parameters.iter().flatten().all(|own| own.text != name))
        .find_map(|entry| first_in(&entry.value))
}
