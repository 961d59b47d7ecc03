//! Checks on a file that compiles, or on the parts of it that do. One rule, one file.

pub(crate) mod allow_comments;
mod missing_comma;
mod mixed_params;
mod never_finite;
mod never_seen;
mod no_effect;
mod not_finite;
mod out_of_range;
mod portable;
mod repeated_key;
mod surprising_power;
mod wrong_size;
mod wrong_unit;

pub(crate) use no_effect::{IdleKey, Remedy};
pub(crate) use portable::check_storage;
use ppart_syntax::{Expr, Role, Tree};

use crate::{
    analysis::Analysis,
    check::{Keys, Place, Scope},
    context::Context,
};

/// The rules that need a profile's entries. Returns the warnings that only its effect can decide on.
pub(crate) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) -> Vec<IdleKey> {
    if cx.options.portable {
        // An inline profile has no file of its own.
        if scope.surroundings.place != Place::Inline {
            check_storage(cx);
        }
        portable::check(cx, tree, keys);
    }
    repeated_key::check(cx, tree);
    for entry in &tree.entries {
        check_value(cx, if entry.role == Role::Key { entry.key.text } else { "" }, &entry.value);
    }
    out_of_range::check(cx, keys);
    let idle_keys = no_effect::check(cx, tree, keys, scope);
    mixed_params::check(cx, scope);
    never_finite::check(cx, keys);
    idle_keys
}

/// The rules that need the range of each value. They are for a profile without errors.
pub(crate) fn check_ranges(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    not_finite::check(cx, analysis);
    never_seen::check(cx, keys, analysis);
    no_effect::check_ranges(cx, keys, analysis);
    wrong_size::check(cx, keys, analysis);
}

/// The rules that need only the text of a value, and so apply in an emitter block too.
pub(crate) fn check_value(cx: &mut Context<'_>, key: &str, value: &Expr<'_>) {
    surprising_power::check(cx, value);
    missing_comma::check(cx, value);
    wrong_unit::check(cx, key, value);
}
