//! Keys of an emitter that its other keys make pointless.

use ppart_syntax::{Code, Dialect};

use super::{Reader, emitter::Draft};
use crate::language::EmitterKey;

impl<'a, 's> Reader<'a, 's> {
    /// It needs the triggers, which change their targets' defaults.
    pub(super) fn check_together(&mut self, draft: &Draft<'a, 's>) {
        use EmitterKey as K;
        if self.cx.out.may_hide_key(self.nodes[draft.node].extent) {
            return;
        }
        let (settings, has_bounds) = (&draft.settings, draft.field(K::Bounds).is_some());
        let reads_bounds = draft.lowered().is_some_and(|lowered| lowered.reads_bounds);
        let cutoff = settings.duration.unwrap_or(f64::INFINITY).min(settings.end.unwrap_or(f64::INFINITY));
        let loops_on =
            settings.looping && draft.field(K::Looping).is_none() && draft.field(K::Burst).is_none();
        // Perro's editor writes every key out, and a `looping` with a mistake may be meant as true.
        let never_loops = !settings.looping
            && self.request.dialect == Dialect::Effect
            && draft.field(K::Looping).is_none_or(|looping| self.is_sound(looping))
            && !draft.is_triggered;
        self.check_seen(draft);
        let warnings = [
            (
                K::Prewarm,
                settings.prewarm && never_loops,
                "`prewarm` has no effect, because the emitter does not loop",
                "write `looping = true`, or delete this line",
            ),
            (
                K::BoundsMargin,
                !has_bounds,
                "there are no `bounds` for this margin",
                "add them, or delete this line",
            ),
            (
                K::Clip,
                settings.clip && !has_bounds,
                "there are no `bounds` to clip to",
                "add them, or delete this line",
            ),
            (
                K::Profile,
                reads_bounds && !has_bounds,
                "this profile reads the bounds, but the emitter has none",
                "add `bounds`",
            ),
            (
                K::Burst,
                settings.bursts.iter().any(|burst| burst.at >= cutoff),
                "a burst is due after the `duration` or the `end`",
                "make it earlier",
            ),
            (
                K::Duration,
                loops_on,
                "`duration` has no effect on steady births while the emitter loops",
                "add `looping = false`",
            ),
        ];
        for (key, applies, message, help) in warnings {
            if let Some(field) = draft.field(key).filter(|&field| applies && self.is_sound(field)) {
                self.cx.out.report(Code::NoEffect, field.expr.span, message, help);
            }
        }
    }

    /// Warns of an emitter that can never show anything. One with no births at all is left for a game to burst.
    fn check_seen(&mut self, draft: &Draft<'a, 's>) {
        let settings = &draft.settings;
        let has_only_bursts = settings.spawn_rate == 0.0 && draft.spawn_rate.is_none() && !draft.is_triggered;
        let faults = [
            (EmitterKey::MaxParticles, settings.max_particles == 0, "leaves no room for a particle"),
            (EmitterKey::End, settings.end == Some(0.0), "comes before any particle"),
            (EmitterKey::Tint, settings.tint[3] <= 0.0, "is fully transparent"),
            (
                EmitterKey::Burst,
                has_only_bursts && settings.bursts.iter().all(|burst| burst.count == 0),
                "has no particles",
            ),
        ];
        for (key, _, fault) in faults.into_iter().filter(|(_, applies, _)| *applies && settings.active) {
            if let Some(field) = draft.field(key).filter(|&field| self.is_sound(field)) {
                let message = format!("`{}` {fault}, so nothing can be seen", key.name());
                self.cx.out.report(
                    Code::NeverSeen,
                    field.expr.span,
                    message,
                    "to switch an emitter off, write `active = false`",
                );
            }
        }
    }
}
