//! A `param` that nothing reads, and a `let` that was meant to be a key.

use std::collections::HashMap;

use ppart_syntax::{Code, Entry, ExprKind, Role, Tree, excerpt};

use crate::{
    check::Scope,
    context::Context,
    language::{Key, Read},
};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, scope: &Scope<'_>) {
    if scope.is_library(tree) {
        return;
    }
    for entry in unread(tree) {
        let (name, key) = (excerpt(entry.key.text), Key::named(entry.key.text));
        let (message, help) = match (entry.role, key) {
            // `params[i]` may read it.
            (Role::Param, _) if scope.params.first_index().is_some() => continue,
            (Role::Param, _) => (
                format!("nothing reads the param `{name}`, so setting it has no effect"),
                match key.filter(|key| key.read() != Read::Once) {
                    Some(_) => format!("a param does not set the key of its name: add `{name} = {name}`"),
                    None => "use it in a key's value, or delete it".into(),
                },
            ),
            (_, Some(_)) => (
                format!("nothing reads this `{name}`, and a `let` does not set the key of its name"),
                "to set the key, delete the word `let`".into(),
            ),
            // A trigger of any effect that plays the profile may read a `let`.
            (_, None) => continue,
        };
        cx.out.report(Code::NoEffect, entry.key.span, message, help);
    }
}

/// The declarations that no later line names, in file order.
fn unread<'t, 's>(tree: &'t Tree<'s>) -> impl Iterator<Item = &'t Entry<'s>> {
    let mut is_unread = vec![false; tree.entries.len()];
    let mut visible: HashMap<&str, usize> = HashMap::new();
    for (index, entry) in tree.entries.iter().enumerate() {
        for expr in entry.range.iter().flat_map(|ends| ends.iter()).chain([&entry.value]) {
            expr.walk(&mut |inner| {
                if let ExprKind::Name(name) = inner.kind
                    && let Some(&declaration) = visible.get(name)
                {
                    is_unread[declaration] = false;
                }
            });
        }
        if entry.role.declares() && entry.parameters.is_none() {
            visible.insert(entry.key.text, index);
            is_unread[index] = true;
        }
    }
    tree.entries.iter().zip(is_unread).filter_map(|(entry, is_unread)| is_unread.then_some(entry))
}
