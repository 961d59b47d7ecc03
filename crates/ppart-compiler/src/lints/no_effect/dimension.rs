//! What a 2D emitter ignores.

use ppart_syntax::{Code, Entry, ExprKind, Role, Tree};

use super::report;
use crate::{
    check::Keys,
    context::Context,
    language::{Key, Preset, Shape},
};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys) {
    if !cx.options.is_2d() {
        return;
    }
    if let Some(span) = keys.get(Key::Preset).span.filter(|_| keys.preset == Preset::OrbitY) {
        let help = "use `spiral`, or write the orbit in `x` and `y`";
        cx.out.report(Code::NoEffect, span, "`orbit_y` moves nothing in 2D", help);
    }
    let help = "for a glow, write `blend = add` or raise `intensity`, and delete this line";
    report(cx, keys, Key::Emissive, "a 2D emitter ignores it", help);
    // `force` sets `force_z` too, and is looked at below.
    let has_own_line = |key: &Key| keys.get(*key).span != keys.get(Key::Force).span;
    for key in [Key::Z, Key::ForceZ].into_iter().filter(has_own_line) {
        report(cx, keys, key, "there is no z in 2D", "delete this line; y points up");
    }
    for entry in tree.entries.iter().filter(|entry| entry.role == Role::Key) {
        check_vector(cx, keys, entry);
    }
}

/// Only a z that is written out is a mistake. A shape such as `shell(1)` has one whether or not it is wanted.
fn check_vector(cx: &mut Context<'_>, keys: &Keys, entry: &Entry<'_>) {
    let Some(key) = Key::written(entry.key.text).filter(|key| key.shape() == Shape::Vector) else { return };
    let setting = keys.get(key);
    if let ExprKind::Tuple(parts) = &entry.value.kind
        && let [_, _, z] = &parts[..]
        && setting.span == Some(entry.value.span)
        && !setting.broken
        && cx.b.constant(setting.parts[2]) != Some(0.0)
    {
        let message = format!("this part of `{}` has no effect, because there is no z in 2D", key.name());
        cx.out.report(Code::NoEffect, z.span, message, "write 0 here; y points up");
    }
}
