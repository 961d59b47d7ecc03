//! Reads a file's entries in order.

use ppart_syntax::{Code, Entry, ExprKind, Role, Tree};

use super::{
    declarations, functions, imports,
    keys::Keys,
    scope::{Bindings, Scope},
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
    check_source(cx, tree, scope, &keys);
    keys
}

/// Reports a profile that reads a point and has no `source`.
fn check_source(cx: &mut Context<'_>, tree: &Tree<'_>, scope: &Scope<'_>, keys: &Keys) {
    let input = scope.inputs.iter().map(|(input, _)| *input).find(|input| input.is_of_source());
    let Some(input) =
        input.filter(|_| !keys.has(Key::Source) && !keys.has_unknown && !scope.is_library(tree))
    else {
        return;
    };
    let mut read = None;
    for entry in &tree.entries {
        entry.value.walk(&mut |expr| {
            read = read.or((expr.kind == ExprKind::Name(input.name())).then_some(expr.span))
        });
    }
    let span = read.or(tree.entries.first().map(|entry| entry.key.span)).unwrap_or_default();
    let help =
        "add a line such as `source = \"logo.png\"`, or `source = game` if the game supplies the points";
    cx.out.report(
        Code::MissingKey,
        span,
        format!("there is no `source` for `{}` to come from", input.name()),
        help,
    );
}

/// Reads an entry unless it is a key, and says whether it did.
fn declare<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) -> bool {
    refuse_range(cx, entry);
    match entry.role {
        Role::Key => return false,
        Role::Let if entry.parameters.is_some() => functions::define(cx, scope, entry),
        Role::Let => declarations::read_let(cx, scope, entry),
        Role::Param => declarations::read_param(cx, scope, entry),
        Role::Import => _ = imports::import(cx, scope, entry),
    }
    true
}

/// The same in a file that offers its names to others, and keeps those in `shared`.
pub(crate) fn declare_shared<'s>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'s>,
    entry: &Entry<'s>,
    shared: &mut Bindings<'s>,
) -> bool {
    if entry.role == Role::Import {
        if let Some(exports) = imports::import(cx, scope, entry) {
            shared.values.extend(exports.names.values.clone());
            shared.functions.extend(&exports.names.functions);
        }
    } else if declare(cx, scope, entry) {
        functions::share(scope, entry, shared);
    }
    entry.role != Role::Key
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
