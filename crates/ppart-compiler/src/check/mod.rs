//! Reads a file's entries in order, checking names and types and lowering each value.

mod calls;
mod declarations;
mod expr;
mod keys;
mod names;
mod scope;
mod suggest;
mod types;

pub(crate) use keys::Keys;
use ppart_syntax::{Code, Role, Tree};
pub(crate) use scope::Scope;
pub(crate) use types::Parts;

use crate::context::Context;

pub(crate) fn read<'s>(cx: &mut Context<'_>, tree: &Tree<'s>) -> (Keys, Scope<'s>) {
    let (mut keys, mut scope) = (Keys::new(cx.b), Scope::new(tree));
    for entry in &tree.entries {
        if let Some(range) = entry.range.as_ref().filter(|_| entry.role != Role::Param) {
            let help = "delete it, or write `clamp(value, low, high)`";
            cx.out.report(
                Code::BadEntry,
                range[0].span.to(range[1].span),
                "only a `param` has a range",
                help,
            );
        }
        match entry.role {
            Role::Key => keys.read(cx, &mut scope, entry),
            Role::Let => declarations::read_let(cx, &mut scope, entry),
            Role::Param => declarations::read_param(cx, &mut scope, entry),
        }
    }
    keys.check_conflicts(cx);
    (keys, scope)
}
