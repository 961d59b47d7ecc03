//! A key that nothing reads usually means that another is missing, or that the file is for the other dimension.
//!
//! A profile does not know all that its emitter does. So where an emitter could give a key a use, a rule either says
//! nothing, or leaves an [`IdleKey`] for the effect to judge.

mod companions;
mod declarations;
mod dimension;
mod look;
mod motion;
mod time;

use ppart_syntax::{Code, Span, Tree};

use crate::{
    analysis::Analysis,
    check::{Keys, Place, Scope},
    context::Context,
    language::Key,
};

/// A key that does nothing in its profile, but would on some emitters.
#[derive(PartialEq)]
pub(crate) struct IdleKey {
    pub span: Span,
    pub message: String,
    pub help: &'static str,
    pub remedy: Remedy,
}

/// What an emitter needs in order to give an [`IdleKey`] a use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Remedy {
    /// Gravity or an inherited velocity, which move `pos`.
    Motion,
    /// Bounds or colliders, which are tested each tick.
    Ticks,
    /// A `collide` in its block.
    Colliders,
}

impl IdleKey {
    /// For a key, if it is [`changed`].
    fn of(
        cx: &Context<'_>,
        keys: &Keys,
        key: Key,
        reason: &str,
        help: &'static str,
        remedy: Remedy,
    ) -> Option<Self> {
        Some(Self { span: changed(cx, keys, key)?, message: message(key, reason), help, remedy })
    }
}

/// Returns the idle keys of a profile that an effect plays. Those of any other profile are reported.
pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) -> Vec<IdleKey> {
    let mut idle_keys = companions::check(cx, keys);
    dimension::check(cx, tree, keys);
    idle_keys.extend(check_uses(cx, tree, keys, scope));
    if scope.surroundings.place == Place::Alone {
        idle_keys.drain(..).for_each(|key| cx.out.report(Code::NoEffect, key.span, key.message, key.help));
    }
    idle_keys
}

/// The rules that hold only for a file without errors.
fn check_uses(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) -> Vec<IdleKey> {
    // A line with an error may be the one that gives another its use.
    if cx.out.errors() > 0 || scope.recovery.is_tainted {
        return Vec::new();
    }
    look::check_drawing(cx, keys, scope);
    time::check_cap(cx, keys);
    if scope.surroundings.may_hide {
        return Vec::new();
    }
    declarations::check(cx, tree, scope);
    if !scope.inputs.iter().any(|(input, _)| input.is_of_source()) {
        report(
            cx,
            keys,
            Key::Source,
            "nothing reads its points",
            "add a line such as `origin = source_position`",
        );
    }
    look::check_animation(cx, tree, keys, scope);
    motion::check_launch(cx, keys, scope);
    time::check_color_end(cx, keys);

    let mut idle_keys = motion::idle_flight_keys(cx, keys);
    idle_keys.extend(time::idle_tick_rate(cx, keys));
    idle_keys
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
        cx.out.report(Code::NoEffect, span, message(key, reason), help);
    }
}

fn message(key: Key, reason: &str) -> String {
    format!("`{}` has no effect, because {reason}", key.name())
}
