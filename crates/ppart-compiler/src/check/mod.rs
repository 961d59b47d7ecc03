//! Reads a file's entries in order, checking names and types and lowering each value.

mod advice;
mod calls;
mod colliders;
mod constants;
mod curves;
mod declarations;
mod expr;
mod keys;
mod names;
mod operators;
mod other_keys;
mod scope;
mod sheet;
mod sites;
mod suggest;
mod types;
mod unknown_key;

pub(crate) use advice::profile_key;
pub(crate) use colliders::Collider;
pub(crate) use expr::Lowering;
pub(crate) use keys::Keys;
pub(crate) use names::list;
use ppart_syntax::{Code, Entry, Role, Tree};
pub(crate) use scope::{Place, Scope};
pub(crate) use sites::{Risk, Site};
pub use suggest::closest;
pub(crate) use suggest::normalized;
pub(crate) use types::{Parts, Typed, describe, report_decimal_commas};

use self::unknown_key::{TakenKeys, UnknownKey};
use crate::{context::Context, language::Key};

/// Reads a profile. Each particle has its own value for the param slots in `own_params`.
pub(crate) fn read<'s>(cx: &mut Context<'_>, tree: &Tree<'s>, own_params: &[u16]) -> (Keys, Scope<'s>) {
    let mut scope = Scope::new(&tree.entries);
    scope.own_params = own_params.iter().map(|&slot| (slot, None)).collect();
    read_in(cx, tree, scope)
}

/// The same, in a new scope that the caller has prepared.
pub(crate) fn read_in<'s>(cx: &mut Context<'_>, tree: &Tree<'s>, mut scope: Scope<'s>) -> (Keys, Scope<'s>) {
    let mut keys = Keys::new(cx.b);
    let mut taken = TakenKeys::new(tree);
    for entry in &tree.entries {
        if declare(cx, &mut scope, entry) {
            continue;
        }
        if let Some(key) = Key::written(entry.key.text) {
            keys.read(cx, &mut scope, key, &entry.value);
        } else {
            keys.has_unknown = true;
            UnknownKey { cx, scope: &scope, taken: &mut taken, entry }.report();
        }
    }
    keys.finish(cx, scope.extent);
    (keys, scope)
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
