//! Sub-emitters: which emitter causes births in which, and an order to step them in.

use ppart_asset::{Cause, Trigger};
use ppart_ir::Role;
use ppart_syntax::{Code, ExprKind, excerpt};

use super::{
    Reader,
    emitter::{COUNTS, Draft, FACTORS},
    params::{Assignment, Target},
    values::Field,
};
use crate::language::EmitterKey;

const KEYS: [EmitterKey; 4] =
    [EmitterKey::OnBirth, EmitterKey::OnDeath, EmitterKey::OnCollide, EmitterKey::WhileAlive];

const COUNT: (&str, &str) = ("count", "10");
/// The most items in one key's list.
const MAX_TRIGGERS: usize = 16;

/// A trigger whose params are still to be lowered, in the parent's scope.
pub(super) struct Link<'a, 's> {
    pub trigger: Trigger,
    /// The value that names its target.
    pub target: Field<'a, 's>,
    /// Whether it gives an `inherit_velocity` in place of its target's.
    pub sets_velocity: bool,
    pub assignments: Vec<Assignment<'a, 's>>,
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads every trigger. Returns an order with each emitter before its targets, unless there is a cycle.
    pub(super) fn connect(&mut self, drafts: &mut [Draft<'a, 's>]) -> Option<Vec<usize>> {
        for parent in 0..drafts.len() {
            for key in KEYS {
                let Some(field) = drafts[parent].field(key) else { continue };
                self.enter(field.origin);
                let items = self.tables(field);
                if items.len() > MAX_TRIGGERS {
                    self.refuse::<()>(
                        field,
                        Code::TooComplex,
                        &format!("takes at most {MAX_TRIGGERS} items"),
                    );
                    continue;
                }
                self.check_possible(&drafts[parent], key, field);
                for expr in items {
                    self.enter(field.origin);
                    let field = Field { expr: self.resolve(expr), ..field };
                    let Some(link) = self.link(key, field, parent, drafts) else { continue };
                    drafts[link.trigger.target].is_triggered = true;
                    drafts[link.trigger.target].default_to_one_shot();
                    drafts[parent].links.push(link);
                }
            }
        }
        self.step_order(drafts)
    }

    /// The most births at once that each emitter's bursts, and the triggers that aim at it, ask for. It comes before the profiles.
    pub(super) fn largest_bursts(&mut self, drafts: &[Draft<'a, 's>]) -> Vec<Option<u32>> {
        let mut largest: Vec<_> = drafts.iter().map(|draft| self.largest_own_burst(draft)).collect();
        for field in drafts.iter().flat_map(|draft| KEYS.map(|key| draft.field(key))).flatten() {
            self.enter(field.origin);
            for item in field.expr.items().iter().take(MAX_TRIGGERS) {
                let ExprKind::Table(entries) = &self.resolve(item).kind else { continue };
                let value =
                    |key| entries.iter().rfind(|entry| entry.key.text == key).map(|entry| &entry.value);
                let target = value("emitter").and_then(|name| self.nodes.named(field.origin, name));
                let Some(target) = drafts.iter().position(|draft| Some(draft.node) == target) else {
                    continue;
                };
                let count =
                    value("count").and_then(|count| self.whole(self.field(COUNT.0, count, COUNT.1), COUNTS));
                largest[target] = largest[target].max(Some(count.unwrap_or(1.0) as u32));
            }
        }
        largest.into_iter().map(|most| most.filter(|&most| most != u32::MAX)).collect()
    }

    fn check_possible(&mut self, parent: &Draft<'_, '_>, key: EmitterKey, field: Field<'_, '_>) {
        let Some(lowered) = parent.lowered() else { return };
        let is_killed = || lowered.program.roots().carried.iter().any(|carried| carried.role == Role::Fate);
        let is_mortal = || {
            lowered.facts.timing.lifetime_min.is_finite()
                || is_killed()
                || parent.field(EmitterKey::Bounds).is_some()
                || parent.settings.editable
        };
        let (reason, help) = match key {
            EmitterKey::OnCollide if !lowered.collides && parent.field(EmitterKey::Collide).is_none() => {
                ("the profile has no `collide`", "add a line such as `collide = plane((0, 1, 0), 0)` to it")
            }
            EmitterKey::OnDeath if !is_mortal() => (
                "its particles live for ever",
                "give the profile a finite `lifetime` or a `kill`, or the emitter `bounds`",
            ),
            _ => return,
        };
        self.cx.out.report(
            Code::NoEffect,
            field.expr.span,
            format!("this never happens, because {reason}"),
            help,
        );
    }

    /// A number of births, of which none makes a trigger pointless.
    fn births(&mut self, field: Field<'a, 's>, number: Option<f64>) -> f64 {
        if number == Some(0.0) {
            let message = format!("with a `{}` of 0, this trigger has no effect", field.key);
            self.warn(field, Code::NoEffect, message, "raise it, or delete the trigger");
        }
        number.unwrap_or(0.0)
    }

    /// A number with a mistake is taken as 0, so that the link's params and any cycle are still checked.
    fn link(
        &mut self,
        key: EmitterKey,
        field: Field<'a, 's>,
        parent: usize,
        drafts: &mut [Draft<'a, 's>],
    ) -> Option<Link<'a, 's>> {
        if let ExprKind::Reference(_) = field.expr.kind {
            return self.refuse_short_form(field, "emitter");
        }
        let keys = [
            ("emitter", "@Sparks"),
            ("rate", "30"),
            COUNT,
            ("params", "{ hue = hue }"),
            ("inherit_velocity", "0.5"),
        ];
        let [emitter, rate, count, params, inherit] =
            self.table(field, keys, if key == EmitterKey::WhileAlive { 2 } else { 1 })?;
        let target = emitter.and_then(|emitter| self.target(emitter, parent, drafts));
        self.enter(field.origin);
        let each_time = count.map_or(1.0, |count| {
            let number = self.whole(count, COUNTS);
            self.births(count, number)
        });
        let cause = match key {
            EmitterKey::WhileAlive => Cause::Living(rate.map_or(0.0, |rate| {
                let number = self.number(rate, COUNTS);
                self.births(rate, number)
            })),
            EmitterKey::OnBirth => Cause::Birth,
            EmitterKey::OnDeath => Cause::Death,
            _ => Cause::Collision,
        };
        if let Some(rate) = rate.filter(|_| key != EmitterKey::WhileAlive) {
            let message = format!("`{}` happens at one moment, so it has no `rate`", key.name());
            self.cx.out.report(Code::Conflict, rate.expr.span, message, "use `count`, or `while_alive`");
        }
        let inherit = inherit.map(|inherit| self.number(inherit, FACTORS).unwrap_or(0.0) as f32);
        let profile = target.and_then(|target| drafts[target].profile.as_deref());
        let (assignments, unmatched) = self.assignments(params.as_slice(), Target::profile(profile));
        drafts[parent].unmatched.extend(unmatched);
        let trigger = Trigger {
            cause,
            target: target?,
            count: each_time as u32,
            inherit_velocity: inherit.unwrap_or(drafts[target?].settings.inherit_velocity),
            params: Vec::new(),
        };
        Some(Link { trigger, target: emitter?, sets_velocity: inherit.is_some(), assignments })
    }

    fn target(&mut self, field: Field<'a, 's>, parent: usize, drafts: &[Draft<'a, 's>]) -> Option<usize> {
        let Some(node) = self.nodes.named(field.origin, field.expr) else {
            let own_name = self.nodes.block(drafts[parent].node).name;
            self.report_unknown_block(field.expr, |block| block.emitter.is_some() && block.name != own_name);
            return None;
        };
        let target = drafts.iter().position(|draft| draft.node == node);
        // A block whose kind is misspelt has been reported already.
        if target.is_none() && !self.may_hide_key(node) {
            self.enter(field.origin);
            let is_effect = self.nodes.block(node).effect.is_some();
            let fault = if is_effect {
                "names a whole effect, and a trigger makes births in one emitter"
            } else {
                "names a block that has no emitter in it"
            };
            return self.refuse(field, Code::WrongType, fault);
        }
        target
    }

    fn step_order(&mut self, drafts: &[Draft<'_, '_>]) -> Option<Vec<usize>> {
        let (mut order, mut is_seen, mut is_sound) = (Vec::new(), vec![false; drafts.len()], true);
        for first in (0..drafts.len()).rev() {
            // Each emitter on the way down from `first`, with the links that are still to follow.
            let mut path = Vec::from_iter(
                (!std::mem::replace(&mut is_seen[first], true)).then(|| (first, drafts[first].links.iter())),
            );
            while let Some((emitter, links)) = path.last_mut() {
                let Some(link) = links.next() else {
                    order.push(*emitter);
                    path.pop();
                    continue;
                };
                let target = link.trigger.target;
                if !std::mem::replace(&mut is_seen[target], true) {
                    path.push((target, drafts[target].links.iter()));
                } else if let Some(start) = path.iter().position(|(above, _)| *above == target) {
                    let circle = path[start..].iter().map(|step| step.0).chain([target]);
                    let names: Vec<&str> = circle.map(|emitter| drafts[emitter].name.as_str()).collect();
                    let message = format!(
                        "these emitters would trigger each other for ever: {}",
                        excerpt(&names.join(" → "))
                    );
                    self.enter(link.target.origin);
                    self.cx.out.report(
                        Code::Cycle,
                        link.target.expr.span,
                        message,
                        "trigger a copy of the emitter, which triggers nothing",
                    );
                    is_sound = false;
                }
            }
        }
        order.reverse();
        is_sound.then_some(order)
    }
}
