//! Keys of an emitter that do nothing, or less than they say, given its other keys.

use ppart_asset::{Burst, RenderMode, Sort};
use ppart_ir::Node;
use ppart_syntax::{Code, NodeKey, excerpt};

use super::{Reader, emitter::Draft, transform::Transform, triggers::Link, values::Field};
use crate::{Lowered, language::EmitterKey as K};

const DELETE: &str = "delete this line";

impl<'a, 's> Reader<'a, 's> {
    /// It needs the triggers, which change their targets' defaults. `pool` is the whole effect's `max_particles`.
    pub(super) fn check_together(&mut self, drafts: &[Draft<'a, 's>], index: usize, pool: Option<u32>) {
        let draft = &drafts[index];
        if self.may_hide_key(draft.node) {
            return;
        }
        let links = drafts.iter().flat_map(|parent| &parent.links);
        let causes: Vec<&Link<'a, 's>> = links.filter(|link| link.trigger.target == index).collect();
        self.check_seen(draft);
        self.check_drawing(draft);
        // With a mistake in one of these, the others cannot be judged.
        let timing = [K::Looping, K::SpawnRate, K::Burst, K::Duration];
        if timing.iter().filter_map(|&key| draft.field(key)).all(|field| self.is_sound(field)) {
            self.check_timing(draft);
            self.check_bursts(draft);
            self.check_overridden(draft, &causes);
        }
        self.check_room(draft, pool);
        self.check_slots(draft, &causes);
    }

    /// Warns of a key, if the emitter has it and the warning `applies`.
    fn no_effect(&mut self, draft: &Draft<'a, 's>, key: K, applies: bool, message: &str, help: &str) {
        if let Some(field) = draft.field(key).filter(|_| applies) {
            self.warn(field, Code::NoEffect, message, help);
        }
    }

    fn check_drawing(&mut self, draft: &Draft<'a, 's>) {
        let (settings, is_unbounded) = (&draft.settings, draft.field(K::Bounds).is_none());
        let help = "add them, or delete this line";
        self.no_effect(draft, K::BoundsMargin, is_unbounded, "there are no `bounds` for this margin", help);
        self.no_effect(
            draft,
            K::Clip,
            settings.clip && is_unbounded,
            "there are no `bounds` to clip to",
            help,
        );

        let reads_bounds = draft.lowered().is_some_and(|lowered| lowered.reads_bounds);
        let message = "this profile reads the bounds, but the emitter has none";
        self.no_effect(draft, K::Profile, reads_bounds && is_unbounded, message, "add `bounds`");

        let is_point = draft.dimension.is_2d() && settings.render_mode == RenderMode::Point;
        let help = "delete this line; for single pixels, give the profile `size = 1`";
        self.no_effect(draft, K::RenderMode, is_point, "`point` has no effect in 2D", help);

        let is_sorted = draft.dimension.is_2d() && settings.sort != Sort::None;
        let message = "`depth` has no effect in 2D, unless the game turns the view with `set_view`";
        self.no_effect(draft, K::Sort, is_sorted, message, "delete this line; `order` sorts whole emitters");

        if let Some(field) =
            draft.field(K::Tint).filter(|_| settings.tint[..3].iter().any(|&part| part < 0.0))
        {
            self.warn(
                field,
                Code::OutOfRange,
                "a negative part of `tint` acts as 0",
                "write parts from 0 up",
            );
        }
    }

    fn check_timing(&mut self, draft: &Draft<'a, 's>) {
        let settings = &draft.settings;
        let (has_bursts, is_steady) = (draft.field(K::Burst).is_some(), draft.has_steady_births());
        // Perro's editor writes every key out.
        let is_idle = settings.prewarm && !settings.looping && !self.is_scene();
        let help = match draft.is_only_triggered() {
            true => "move it to the emitter that triggers this one",
            false => "write `looping = true`, or delete this line",
        };
        self.no_effect(
            draft,
            K::Prewarm,
            is_idle,
            "`prewarm` has no effect, because the emitter does not loop",
            help,
        );

        let is_finite = settings.bursts.iter().all(|burst| burst.repeat != Burst::FOREVER);
        let plays_once =
            settings.looping && has_bursts && is_finite && !is_steady && settings.duration.is_none();
        let message = "`looping` does not repeat a burst unless there is a `duration`";
        self.no_effect(
            draft,
            K::Looping,
            plays_once,
            message,
            "add a `duration`, after which the bursts play again",
        );

        let Some(duration) = settings.duration else { return };
        let (reason, help) = if draft.is_only_triggered() {
            ("on births that another emitter causes", "to stop this one, write `end`")
        } else if settings.looping && !has_bursts {
            let help = if draft.field(K::Looping).is_some() {
                "write `looping = false`"
            } else {
                "add `looping = false`"
            };
            ("on steady births while the emitter loops", help)
        } else if !settings.looping
            && has_bursts
            && !is_steady
            && settings.bursts.iter().all(|burst| last_time(burst) < duration)
        {
            (
                "on bursts that are over by then",
                "add `looping = true` to play them again, or delete this line",
            )
        } else {
            return;
        };
        self.no_effect(draft, K::Duration, true, &format!("`duration` has no effect {reason}"), help);
    }

    fn check_bursts(&mut self, draft: &Draft<'a, 's>) {
        let (bursts, duration) = (&draft.settings.bursts, draft.settings.duration.unwrap_or(f64::INFINITY));
        let cutoff = duration.min(draft.settings.end.unwrap_or(f64::INFINITY));
        let is_cut_short = |burst: &Burst| burst.repeat != Burst::FOREVER && last_time(burst) >= duration;
        let (message, help) = if bursts.iter().any(|burst| burst.at >= cutoff) {
            ("a burst is due after the `duration` or the `end`", "make it earlier")
        } else if bursts.iter().any(is_cut_short) {
            (
                "a burst's last repeats are due after the `duration`",
                "lower `repeat`, or lengthen the `duration`",
            )
        } else if bursts.iter().any(|burst| burst.count == 0)
            && draft.followers.burst_counts.is_none()
            && !has_no_births(draft)
        {
            ("a burst with a `count` of 0 has no effect", "raise it, or delete the burst")
        } else {
            return;
        };
        self.no_effect(draft, K::Burst, true, message, help);
    }

    /// Warns of a sub-emitter's own values that every trigger replaces.
    fn check_overridden(&mut self, draft: &Draft<'a, 's>, causes: &[&Link<'a, 's>]) {
        if !draft.is_only_triggered() {
            return;
        }
        let message = "`inherit_velocity` has no effect, because each trigger gives its own";
        self.no_effect(
            draft,
            K::InheritVelocity,
            causes.iter().all(|link| link.sets_velocity),
            message,
            DELETE,
        );
        for own in draft.given_params.iter().filter(|own| !own.param.name.is_empty()) {
            let is_set = |link: &&Link<'_, '_>| link.assignments.iter().any(|given| given.param == own.param);
            if causes.iter().all(is_set) {
                let message =
                    format!("`{}` has no effect here, because each trigger gives its own", own.name());
                self.warn(own.field, Code::NoEffect, message, "delete one of the two");
            }
        }
    }

    /// Warns of a pool that can never fill, and of a burst that is larger than its pool.
    fn check_room(&mut self, draft: &Draft<'a, 's>, pool: Option<u32>) {
        let (own, pool) = (draft.settings.max_particles, pool.unwrap_or(u32::MAX));
        if pool == 0 || own == 0 {
            return;
        }
        let message = format!("this has no effect, because the whole effect's `max_particles` is {pool}");
        self.no_effect(
            draft,
            K::MaxParticles,
            own > pool,
            &message,
            "lower it, or raise the one at the top of the file",
        );

        let room = own.min(pool);
        let largest = draft.settings.bursts.iter().map(|burst| burst.count).max();
        if let Some((field, count)) = draft.field(K::Burst).zip(largest).filter(|&(_, count)| count > room) {
            let message = format!("`max_particles` leaves room for only {room} of these {count} births");
            self.warn(field, Code::OutOfRange, message, "lower the `count`, or raise `max_particles`");
        }
    }

    /// Warns of the first value in each list of `params` that is past all that the profile reads.
    fn check_slots(&mut self, draft: &Draft<'a, 's>, causes: &[&Link<'a, 's>]) {
        let lists = causes.iter().map(|link| &link.assignments).chain([&draft.given_params]);
        let has_slots = lists.clone().flatten().any(|given| given.param.name.is_empty());
        // A scene's script may change the profile, and the emitter's own triggers may read any slot.
        let is_judged = has_slots && !self.is_scene() && draft.links.is_empty();
        let Some(count) = draft.lowered().filter(|_| is_judged).and_then(slots_read) else { return };
        for extra in lists.filter_map(|list| list.iter().find(|given| given.param.slot >= count)) {
            let message = format!("the profile does not read `{}`", extra.name());
            self.warn(extra.field, Code::NoEffect, message, "delete this value, and any after it");
        }
    }

    /// Warns of an emitter that can never show anything. One with no births at all is left for a game to burst.
    fn check_seen(&mut self, draft: &Draft<'a, 's>) {
        let settings = &draft.settings;
        let faults = [
            (K::MaxParticles, settings.max_particles == 0, "leaves no room for a particle"),
            (K::End, settings.end == Some(0.0), "comes before any particle"),
            (K::Tint, settings.tint[3] <= 0.0 && draft.followers.tint.is_none(), "is fully transparent"),
            (K::Burst, has_no_births(draft), "has no particles"),
        ];
        for (key, _, fault) in faults.into_iter().filter(|(_, applies, _)| *applies && settings.active) {
            if let Some(field) = draft.field(key) {
                let message = format!("`{}` {fault}, so nothing can be seen", key.name());
                self.warn(
                    field,
                    Code::NeverSeen,
                    message,
                    "to switch an emitter off, write `active = false`",
                );
            }
        }
    }

    /// Warns of the node keys of an emitter that has no block below it. `own` is what they make of its transform.
    pub(super) fn check_placement(
        &mut self,
        draft: &Draft<'a, 's>,
        own: Transform,
        field: impl Fn(NodeKey) -> Option<Field<'a, 's>>,
    ) {
        if self.may_hide_key(draft.node) {
            return;
        }
        let position = own.position.map(|part| self.cx.b.constant(part));
        // In local space, particles follow a position that changes.
        let carries = ppart_asset::features_for(&draft.settings, draft.dimension.is_2d()).local
            && position.contains(&None);
        if draft.is_only_triggered()
            && !carries
            && position != [Some(0.0); 3]
            && let Some(field) = field(NodeKey::Position)
        {
            let message =
                "`position` has no effect, because a sub-emitter's particles are born at their parents";
            self.warn(
                field,
                Code::NoEffect,
                message,
                "to start them beside their parents, give the profile an `origin`",
            );
        }
        if let Some(field) = field(NodeKey::Scale)
            .filter(|_| self.is_scene() && !draft.dimension.is_2d() && own.stretch.scale != [1.0; 3])
        {
            let message = "in a 3D scene, `scale` moves only the blocks below this one, and there are none";
            self.warn(field, Code::NoEffect, message, "scale the sizes and speeds in the profile");
        }
        if let Some(field) = field(NodeKey::ZIndex).filter(|_| !draft.dimension.is_2d()) {
            self.warn(field, Code::NoEffect, "`z_index` has no effect in 3D", DELETE);
        }
    }

    /// Warns of an effect's blocks that have a transform, and no emitter on or below them.
    pub(super) fn check_idle(&mut self, nodes: &[usize]) {
        // Any mistake may be in the `parent` that was meant to name one.
        if self.has_errors() {
            return;
        }
        for block in
            nodes.iter().map(|&node| self.nodes.block(node)).filter(|block| !block.node_entries.is_empty())
        {
            let name = excerpt(block.name.text);
            let help =
                format!("add `parent = @{name}` below the name of an emitter's block, or delete this one");
            self.cx.out.report(Code::NoEffect, block.name.span, format!("`{name}` places no emitter"), help);
        }
    }
}

/// The time of a burst's last repeat.
fn last_time(burst: &Burst) -> f64 {
    if burst.repeat == Burst::FOREVER {
        f64::INFINITY
    } else {
        burst.at + f64::from(burst.repeat) * burst.every
    }
}

fn has_no_births(draft: &Draft<'_, '_>) -> bool {
    !draft.has_steady_births()
        && !draft.is_triggered
        && draft.followers.burst_counts.is_none()
        && draft.settings.bursts.iter().all(|burst| burst.count == 0)
}

/// One past the last slot that a profile declares or reads, unless it works an index out.
fn slots_read(lowered: &Lowered) -> Option<usize> {
    let graph = lowered.program.graph();
    let declared = lowered.facts.params.iter().map(|param| param.default.len()).sum();
    graph.iter().try_fold(declared, |count: usize, (_, node)| match *node {
        Node::Param(index) => match graph[index] {
            Node::Const(_, bits) => Some(count.max((f32::from_bits(bits) as usize).saturating_add(1))),
            _ => None,
        },
        _ => Some(count),
    })
}
