//! Checks on a file that compiles, or on the parts of it that do. One rule, one file.

mod missing_comma;
mod mixed_params;
mod never_finite;
mod no_effect;
mod out_of_range;
mod portable;
mod repeated_key;
mod surprising_power;

use ppart_syntax::Tree;

use crate::{
    check::{Keys, Scope},
    context::Context,
};

pub(crate) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) {
    if cx.options.portable {
        portable::check(cx, tree, keys);
    }
    repeated_key::check(cx, tree);
    surprising_power::check(cx, tree);
    out_of_range::check(cx, keys);
    no_effect::check(cx, keys);
    mixed_params::check(cx, scope);
    missing_comma::check(cx, tree);
    never_finite::check(cx, keys);
}
