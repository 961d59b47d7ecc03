//! Reads a file's entries in order.

use ppart_syntax::{Code, Entry, Role, Tree};

use super::{
    declarations,
    keys::Keys,
    scope::Scope,
    unknown_key::{TakenKeys, UnknownKey},
};
use crate::{context::Context, language::Key};

/// Reads a profile's entries into a scope that was made for them, and returns the value of each key.
pub(crate) fn read_profile<'s>(cx: &mut Context<'_>, tree: &Tree<'s>, scope: &mut Scope<'s>) -> Keys {
    let mut keys = Keys::new(cx.b);
    let mut taken = TakenKeys::new(tree);
    for entry in &tree.entries {
        if declare(cx, scope, entry) {
            continue;
        }
        if let Some(key) = Key::written(entry.key.text) {
            keys.read(cx, scope, key, &entry.value);
        } else {
            keys.has_unknown = true;
            UnknownKey { cx, scope, taken: &mut taken, entry }.report();
        }
    }
    keys.finish(cx, scope.surroundings.extent);
    keys
}

/// Reads an entry if it is a `let` or a `param`, and says whether it was.
pub(crate) fn declare<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) -> bool {
    refuse_range(cx, entry);
    match entry.role {
        Role::Key => return false,
        Role::Let => declarations::read_let(cx, scope, entry),
        Role::Param => declarations::read_param(cx, scope, entry),
    }
    true
}

/// Reports an `in low..high` on anything but a param.
pub(crate) fn refuse_range(cx: &mut Context<'_>, entry: &Entry<'_>) {
    // A key of two words is reported itself, and may be a misspelt `param`.
    let is_param = entry.role == Role::Param || entry.key.text.contains(' ');
    if let Some(range) = entry.range.as_ref().filter(|_| !is_param) {
        let help = "delete it, or write `clamp(value, low, high)`";
        cx.out.report(Code::BadEntry, range[0].span.to(range[1].span), "only a `param` has a range", help);
    }
}
