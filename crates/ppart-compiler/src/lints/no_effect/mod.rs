//! A key that nothing reads usually means that another is missing, or that the file is for the other dimension.
//!
//! A profile does not know all that its emitter does. So a rule says nothing where gravity, a trigger or a game's edit
//! could give the key a use.

mod companions;
mod declarations;
mod dimension;
mod look;
mod motion;
mod time;

use ppart_syntax::{Code, Span, Tree};

use crate::{
    analysis::Analysis,
    check::{Keys, Scope},
    context::Context,
    language::Key,
};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) {
    companions::check(cx, keys);
    dimension::check(cx, tree, keys);
    // A line with an error may be the one that gives another its use.
    if cx.out.errors() > 0 {
        return;
    }
    look::check_drawing(cx, keys);
    time::check_cap(cx, keys);
    if !scope.surroundings.may_hide {
        declarations::check(cx, tree, scope);
        look::check_animation(cx, tree, keys, scope);
        motion::check(cx, keys, scope);
        time::check(cx, keys, scope);
    }
}

/// The rules that need the range of each value.
pub(super) fn check_ranges(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    if !analysis.marks.may_hide {
        motion::check_spin(cx, keys, analysis);
        time::check_conditions(cx, keys, analysis);
    }
}

/// Where the file gives a key something other than its default, or than zero if it has no default.
///
/// Tools write every key out, so one that asks for nothing is no mistake.
fn changed(cx: &Context<'_>, keys: &Keys, key: Key) -> Option<Span> {
    let setting = keys.get(key);
    let defaults = key.default_parts().iter().copied().chain(std::iter::repeat(0.0));
    let is_default = !setting.parts.is_empty()
        && setting.parts.iter().zip(defaults).all(|(&part, default)| cx.b.constant(part) == Some(default));
    setting.span.filter(|_| !setting.broken && !is_default)
}

/// Reports a key if it is [`changed`].
fn report(cx: &mut Context<'_>, keys: &Keys, key: Key, reason: &str, help: &str) {
    if let Some(span) = changed(cx, keys, key) {
        cx.out.report(
            Code::NoEffect,
            span,
            format!("`{}` has no effect, because {reason}", key.name()),
            help,
        );
    }
}
