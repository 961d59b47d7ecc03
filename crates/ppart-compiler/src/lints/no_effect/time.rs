//! Keys that wait for a moment which never comes.

use ppart_syntax::Code;

use super::{IdleKey, Remedy, changed, report};
use crate::{analysis::Analysis, check::Keys, context::Context, language::Key};

/// Beside `lifetime`, `lifetime_max` is a cap and not the other end of a range.
pub(super) fn check_cap(cx: &mut Context<'_>, keys: &Keys) {
    let Some(&[lifetime]) = keys.given(Key::Lifetime).filter(|_| keys.has(Key::LifetimeMax)) else { return };
    let (wanted, cap) = (cx.b.range(lifetime), cx.b.range(keys.number(Key::LifetimeMax)));
    let help = "`lifetime_max` only caps `lifetime`: for a range, write `lifetime = random(low, high)` alone";
    if wanted.high < cap.low {
        report(cx, keys, Key::LifetimeMax, "`lifetime` never reaches it", help);
    } else if wanted.low > cap.high {
        report(cx, keys, Key::Lifetime, "it is always above `lifetime_max`", help);
    }
}

pub(super) fn check_color_end(cx: &mut Context<'_>, keys: &Keys) {
    let lifetime = keys.given(Key::Lifetime).and_then(|parts| cx.b.constant(parts[0]));
    if lifetime == Some(f32::INFINITY) && !keys.has(Key::LifetimeMax) {
        let help = "delete this line, or write a `color` that follows `life`";
        report(cx, keys, Key::ColorEnd, "a particle that lives `forever` keeps its first colour", help);
    }
}

pub(super) fn idle_tick_rate(cx: &Context<'_>, keys: &Keys) -> Option<IdleKey> {
    let is_ticked = Key::INTEGRATED.into_iter().chain([Key::Kill, Key::Recycle]).any(|key| keys.has(key))
        || changed(cx, keys, Key::Trail).is_some();
    let reason = "nothing in this profile is read each tick";
    let help = "delete this line; it is for keys such as `accel`, `collide`, `kill` and `trail`";
    IdleKey::of(cx, keys, Key::TickRate, reason, help, Remedy::Ticks).filter(|_| !is_ticked)
}

pub(super) fn check_conditions(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    for key in [Key::Kill, Key::Recycle] {
        let (Some(span), Some(&[condition])) = (keys.get(key).span, keys.given(key)) else { continue };
        // A plain `false` is meant, and gravity may take a particle where the profile does not.
        let is_excused = cx.b.constant(condition).is_some() || analysis.marks.reads_position;
        if !is_excused && analysis.key(key).is_some_and(|truth| truth[0].high <= 0.0) {
            let message = format!("`{}` has no effect, because this is never true", key.name());
            cx.out.report(
                Code::NoEffect,
                span,
                message,
                "`t` runs from 0 to 1, and `life` from 0 to the lifetime in seconds",
            );
        }
    }
}
