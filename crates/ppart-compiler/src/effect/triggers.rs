//! Sub-emitters: which emitter causes births in which, and an order to step them in.

use ppart_asset::{Cause, Trigger};
use ppart_syntax::{Code, ExprKind, Span, excerpt};

use super::{
    Reader,
    emitter::{COUNTS, Draft, FACTORS},
    params::Assignment,
    values::Field,
};
use crate::language::EmitterKey;

const KEYS: [EmitterKey; 4] =
    [EmitterKey::OnBirth, EmitterKey::OnDeath, EmitterKey::OnCollide, EmitterKey::WhileAlive];

/// The most items in one key's list.
const MAX_TRIGGERS: usize = 16;

/// A trigger whose params are still to be lowered, in the parent's scope.
pub(super) struct Link<'a, 's> {
    pub trigger: Trigger,
    /// Where it names its target.
    pub span: Span,
    pub assignments: Vec<Assignment<'a, 's>>,
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads every trigger. Returns an order with each emitter before its targets, unless there is a cycle.
    pub(super) fn connect(&mut self, drafts: &mut [Draft<'a, 's>]) -> Option<Vec<usize>> {
        for parent in 0..drafts.len() {
            for key in KEYS {
                let Some(field) = drafts[parent].field(key) else { continue };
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
                    let field = Field { expr: self.nodes.resolve(expr), ..field };
                    let Some(link) = self.link(key, field, parent, drafts) else { continue };
                    drafts[link.trigger.target].is_triggered = true;
                    drafts[link.trigger.target].default_to_one_shot();
                    drafts[parent].links.push(link);
                }
            }
        }
        self.step_order(drafts)
    }

    fn check_possible(&mut self, parent: &Draft<'_, '_>, key: EmitterKey, field: Field<'_, '_>) {
        if key == EmitterKey::OnCollide && parent.lowered().is_some_and(|lowered| !lowered.collides) {
            let help = "add a line such as `collide = plane((0, 1, 0), 0)` to it";
            self.cx.out.report(
                Code::NoEffect,
                field.expr.span,
                "this never happens, because the profile has no `collide`",
                help,
            );
        }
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
            ("count", "10"),
            ("params", "{ hue = hue }"),
            ("inherit_velocity", "0.5"),
        ];
        let [emitter, rate, count, params, inherit] =
            self.table(field, keys, if key == EmitterKey::WhileAlive { 2 } else { 1 })?;
        let target = emitter.and_then(|emitter| self.target(emitter, drafts));
        let count = count.map_or(Some(1.0), |count| self.whole(count, COUNTS));
        let cause = match key {
            EmitterKey::WhileAlive => {
                Cause::Living(rate.and_then(|rate| self.number(rate, 0.0..=*COUNTS.end())).unwrap_or(0.0))
            }
            EmitterKey::OnBirth => Cause::Birth,
            EmitterKey::OnDeath => Cause::Death,
            _ => Cause::Collision,
        };
        if let Some(rate) = rate.filter(|_| key != EmitterKey::WhileAlive) {
            let message = format!("`{}` happens at one moment, so it has no `rate`", key.name());
            self.cx.out.report(Code::Conflict, rate.expr.span, message, "use `count`, or `while_alive`");
        }
        let inherit = inherit.map(|inherit| self.number(inherit, FACTORS).unwrap_or(0.0) as f32);
        let profile = target.and_then(|target| drafts[target].profile.as_ref());
        let (assignments, unmatched) =
            params.map(|params| self.assignments(params, profile)).unwrap_or_default();
        drafts[parent].unmatched.extend(unmatched);
        let trigger = Trigger {
            cause,
            target: target?,
            count: count.unwrap_or(0.0) as u32,
            inherit_velocity: inherit.unwrap_or(drafts[target?].settings.inherit_velocity),
            params: Vec::new(),
        };
        Some(Link { trigger, span: emitter?.expr.span, assignments })
    }

    fn target(&mut self, field: Field<'a, 's>, drafts: &[Draft<'a, 's>]) -> Option<usize> {
        let Some(node) = self.nodes.named(field.expr) else {
            self.nodes.report_unknown(&mut self.cx, field.expr);
            return None;
        };
        let target = drafts.iter().position(|draft| draft.node == node);
        // A block whose kind is misspelt has been reported already.
        if target.is_none() && !self.cx.out.may_hide_key(self.nodes[node].extent) {
            return self.refuse(field, Code::WrongType, "names a block that has no emitter in it");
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
                    let names: Vec<&str> = circle.map(|emitter| drafts[emitter].name.text).collect();
                    let message = format!(
                        "these emitters would trigger each other for ever: {}",
                        excerpt(&names.join(" → "))
                    );
                    self.cx.out.report(
                        Code::Cycle,
                        link.span,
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
