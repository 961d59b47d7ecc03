//! An effect's `param`s, `let`s and `$name`s that nothing reads.

use std::collections::HashMap;

use ppart_syntax::{Code, Expr, ExprKind, Name, Role, excerpt};

use super::{Reader, document::ROOT, emitter::Draft, strays};
use crate::check::DefinitionId;

impl<'a, 's> Reader<'a, 's> {
    /// Notes the names that a value reads.
    pub(super) fn note_names(&mut self, value: &Expr<'s>) {
        value.walk(&mut |expr| {
            if let ExprKind::Name(name) | ExprKind::Call(Name { text: name, .. }, _) = expr.kind {
                self.names_read.insert(name);
            }
        });
    }

    /// Notes the effect's own names among the definitions that a profile or a trigger has used.
    pub(super) fn note_used(&mut self, used: impl Iterator<Item = DefinitionId>) {
        let used = used.map(|id| self.job.shelf.definitions.get(id));
        self.names_read.extend(
            used.filter(|used| used.home.path == self.scope.home.path).map(|used| used.entry.key.text),
        );
    }

    /// It waits until there are no errors, since a mistake may be what was meant to read a name.
    pub(super) fn check_unread(&mut self, drafts: &[Draft<'a, 's>]) {
        if self.has_errors() || self.effort.is_spent() {
            return;
        }
        let document = self.document();
        let mut aliases_below = HashMap::new();
        // From the bottom up, since a declaration gives its name a value for the lines below it.
        for entry in document.whole.entries.iter().rev() {
            let Name { text, span } = entry.key;
            let is_read = match entry.role {
                Role::Import => continue,
                Role::Key if !text.starts_with('$') => continue,
                Role::Key => match aliases_below.insert(text, span) {
                    Some(later) => {
                        strays::report_repeat(&mut self.cx, text, span, later);
                        continue;
                    }
                    None => text == ROOT || document.aliases.is_read(text),
                },
                Role::Let => self.names_read.remove(text),
                // `params[i]` may read any of them.
                Role::Param => self.names_read.remove(text) || self.scope.params.first_index().is_some(),
            };
            if entry.role != Role::Key {
                let ends = entry.range.iter().flat_map(|ends| ends.iter());
                ends.chain([&entry.value]).for_each(|value| self.note_names(value));
            }
            if !is_read && self.cx.out.warnings() < 4 * ppart_syntax::MAX_DIAGNOSTICS {
                let help = help_for_unread(text, drafts);
                self.cx.out.report(Code::NoEffect, span, format!("nothing reads `{}`", excerpt(text)), help);
            }
        }
    }
}

fn help_for_unread(name: &str, drafts: &[Draft<'_, '_>]) -> String {
    let declares = |draft: &&Draft<'_, '_>| {
        draft.profile.as_ref().is_some_and(|profile| profile.params.iter().any(|param| param.name == name))
    };
    let name = excerpt(name);
    match drafts.iter().find(declares) {
        Some(draft) if draft.profile.as_ref().is_some_and(|profile| profile.is_inline()) => format!(
            "the profile of `{}` has a `param {name}` of its own, which hides this one; delete that line",
            excerpt(&draft.name)
        ),
        Some(draft) => format!(
            "a profile's `{name}` is its own; to hand this one over, give `{}` the line `params = {{ {name} = {name} }}`",
            excerpt(&draft.name)
        ),
        None => "use it in an emitter's block or in a profile that is written there, or delete it".into(),
    }
}
