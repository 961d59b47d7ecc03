//! `[Effect]` blocks. The file is compiled on its own, once, and then its emitters are copied into this effect.

use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc};

use glam::Vec3;
use ppart_asset::{Bounds, EffectPlan, Formula, Param, Part};
use ppart_ir::{FrameInput, Input, Value};
use ppart_syntax::{Code, Entry, ExprKind, FileKind, NODE_KEYS, Role, Span, excerpt};

use super::{
    LoweredEffect, MAX_EMITTERS, Reader,
    emitter::{FACTORS, SECONDS},
    followers::Followers,
    nodes::Origin,
    params::Target,
    seeds,
    strays::GivenKeys,
    sweep::Limit,
    transform::Transform,
    turn::Turn,
    values::Field,
};
use crate::{
    Lowered,
    check::{self, Parts, closest, list},
    language::NESTED_KEYS,
    reporter::Reporter,
    resolver::FileText,
    sources::FileId,
};

/// The longest chain of effects inside each other.
const MAX_DEPTH: usize = 16;

type Profile = (Arc<FileText>, Lowered);

/// A nested file, and whether it may be turned.
type Use = (FileId, bool);

/// The effects that one compilation has nested.
#[derive(Default)]
pub(super) struct NestedFiles {
    /// One with an error is `None`.
    compiled: RefCell<HashMap<Use, Option<Rc<LoweredEffect>>>>,
    /// Those that are waiting for one inside them, outermost first.
    waiting: RefCell<Vec<FileId>>,
}

/// One `[Effect]` block that has been read.
pub(super) struct Nested<'a, 's> {
    node: usize,
    file: Field<'a, 's>,
    effect: Rc<LoweredEffect>,
    placement: Transform,
    /// The value of each of that effect's param slots.
    params: Vec<Value>,
    start: f64,
    /// What its emitters' seeds are mixed with.
    salt: String,
    order: i32,
    tint: Option<[Value; 4]>,
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn nested(&mut self, node: usize, placement: Transform) -> Option<Nested<'a, 's>> {
        self.enter(Origin::default());
        let block = self.nodes.block(node);
        let [file, start, params, seed, order, tint] = self.nested_fields(&block.effect?.entries);
        let start = start.map_or(Some(0.0), |start| self.number(start, SECONDS));
        let salt = seed.map_or(Some(block.name.text.into()), |seed| Some(format!("[{}]", self.seed(seed)?)));
        let order = order.map_or(Some(0.0), |order| self.whole(order, FACTORS));
        let tint = tint
            .map(|tint| self.varying(tint).and_then(|parts| self.four(tint, &parts, self.cx.b.float(1.0))));
        if file.is_none() && !self.cx.out.may_hide_key(block.extent) {
            let (message, help) = (
                format!("`{}` has no `file`", excerpt(block.name.text)),
                "add a line such as `file = \"sparks.peffect\"`",
            );
            self.cx.out.report(Code::MissingKey, block.name.span, message, help);
        }
        let effect =
            file.and_then(|file| self.load_nested(file, self.is_turned || placement.can_skew(self.cx.b)));
        let params = self.nested_params(params, effect.as_ref().map(|effect| &effect.plan.params[..]));
        let tint = tint.map_or(Some(None), |tint| tint.map(Some))?;
        Some(Nested {
            node,
            file: file?,
            effect: effect?,
            placement,
            params,
            start: start?,
            salt: salt?,
            order: order? as i32,
            tint,
        })
    }

    /// The value of each of [`NESTED_KEYS`].
    fn nested_fields(&mut self, entries: &'a [Entry<'s>]) -> [Option<Field<'a, 's>>; NESTED_KEYS.len()] {
        let (mut fields, mut given) = ([None; NESTED_KEYS.len()], GivenKeys::of(entries));
        let names = NESTED_KEYS.map(|(name, _)| name);
        for entry in entries.iter().filter(|entry| !NODE_KEYS.contains(&entry.key.text)) {
            let text = entry.key.text;
            if let Some(index) = names.iter().position(|&name| name == text && entry.role == Role::Key) {
                check::refuse_range(&mut self.cx, entry);
                let field = self.field(names[index], &entry.value, NESTED_KEYS[index].1);
                self.note_repeat(fields[index].replace(field), entry);
                continue;
            }
            let renamed = match text {
                "path" | "effect" | "profile" | "source" | "src" => Some("file"),
                "delay" | "at" => Some("start"),
                _ => closest(text, names.into_iter().chain(NODE_KEYS)),
            };
            let help = match renamed {
                Some(name) => given.suggest(name),
                None => format!(
                    "its keys are {}; a value for one of its params goes in `params = {{ … }}`",
                    list(names.into_iter())
                )
                .into(),
            };
            self.cx.out.report(
                Code::UnknownKey,
                entry.key.span,
                format!("`{}` is not a key of an `Effect`", excerpt(text)),
                help,
            );
        }
        fields
    }

    /// Compiles the effect that a `file` names, unless that has been done.
    fn load_nested(&mut self, field: Field<'a, 's>, is_turned: bool) -> Option<Rc<LoweredEffect>> {
        let written = match field.expr.kind {
            ExprKind::Text(written) => written,
            ExprKind::Broken(_) => return None,
            _ => return self.refuse(field, Code::WrongType, "takes a path in quotes"),
        };
        let (job, own, span) = (self.job, self.document().file, field.expr.span);
        let text = job
            .resolver
            .text(written, own.path())
            .map_err(|missing| self.cx.out.report(Code::MissingFile, span, missing.message, missing.help))
            .ok()?;
        self.effort.spend(text.bytes.len() / 4 + 256);
        let (is_effect, written) = (FileKind::Effect.matches(&text.path), excerpt(written));
        let (file, depth) = (job.shelf.file(text), job.nested.waiting.borrow().len());
        let (code, message, help) = if !is_effect {
            (
                Code::BadValue,
                format!("`{written}` is not an effect"),
                "name a `.peffect` file; a `.ppart` file is the `profile` of an emitter",
            )
        } else if file.id == own.id || job.nested.waiting.borrow().contains(&file.id) {
            (
                Code::Cycle,
                format!("`{written}` would be inside itself for ever"),
                "delete one `[Effect]` of the circle",
            )
        } else if depth >= MAX_DEPTH {
            (
                Code::TooDeep,
                format!("effects are inside each other more than {MAX_DEPTH} deep"),
                "name it from an effect nearer the top",
            )
        } else {
            if let Some(known) = job.nested.compiled.borrow().get(&(file.id, is_turned)) {
                return known.clone();
            }
            let mut out = Reporter::new(file.id, self.cx.out.levels().clone());
            job.nested.waiting.borrow_mut().push(own.id);
            let effect =
                job.read(file, None, is_turned, &mut out).filter(|_| !out.has_errors_anywhere()).map(Rc::new);
            job.nested.waiting.borrow_mut().pop();
            self.cx.out.absorb(out);
            job.nested.compiled.borrow_mut().insert((file.id, is_turned), effect.clone());
            return effect;
        };
        self.cx.out.report(code, span, message, help);
        None
    }

    /// The value of each slot that a nested effect has `declared`, if it could be read.
    fn nested_params(&mut self, field: Option<Field<'a, 's>>, declared: Option<&[Param]>) -> Vec<Value> {
        let b = self.cx.b;
        let mut values: Vec<Value> =
            Param::defaults(declared.unwrap_or_default()).map(|default| b.float(default)).collect();
        let (assignments, unmatched) = self.assignments(field.as_slice(), Target::effect(declared));
        unmatched.into_iter().for_each(|field| _ = self.timeless(field));
        for assignment in assignments {
            let parts = self
                .timeless(assignment.field)
                .and_then(|parts| assignment.fit(&mut self.cx, &parts))
                .unwrap_or_default();
            let limit =
                assignment.param.range.map_or(Limit::None, |range| Limit::Declared(assignment.name(), range));
            self.check_extremes(assignment.field, &parts, limit);
            values.resize_with(values.len().max(assignment.param.slot + parts.len()), || b.float(0.0));
            assignment.slots().zip(parts).for_each(|(slot, part)| values[slot] = part);
        }
        values
    }

    /// Puts the effect's `own` emitters and those of its nested ones in one plan, in file order. Also gives the place of each one's name.
    pub(super) fn flatten(
        &mut self,
        own: Vec<(usize, Part, Profile)>,
        step_order: Vec<usize>,
        nested: Vec<Nested<'a, 's>>,
        max_particles: Option<u32>,
    ) -> Option<(LoweredEffect, Vec<Span>)> {
        // Each emitter's index, were there nothing nested above it, is moved on by all that is.
        let above = |node: usize| {
            nested
                .iter()
                .filter(|inner| inner.node < node)
                .map(|inner| inner.effect.plan.parts.len())
                .sum::<usize>()
        };
        let places: Vec<usize> =
            own.iter().enumerate().map(|(index, (node, ..))| index + above(*node)).collect();
        let mut step_order: Vec<usize> = step_order.into_iter().map(|index| places[index]).collect();
        let own_nodes: Vec<usize> = own.iter().map(|(node, ..)| *node).collect();
        let mut all = Vec::new();
        for ((node, mut part, profile), &place) in own.into_iter().zip(&places) {
            part.triggers.iter_mut().for_each(|trigger| trigger.target = places[trigger.target]);
            all.push((place, node, part, profile));
        }
        for inner in &nested {
            let LoweredEffect { plan, profiles } = &*inner.effect;
            if all.len() + plan.parts.len() > MAX_EMITTERS {
                let message = format!("with this one's, the effect has more than {MAX_EMITTERS} emitters");
                self.cx.out.report(
                    Code::TooComplex,
                    inner.file.expr.span,
                    message,
                    "nest fewer copies, or have the game play several",
                );
                return None;
            }
            let first = above(inner.node) + own_nodes.iter().filter(|&&node| node < inner.node).count();
            step_order.extend(plan.step_order.iter().map(|index| first + index));
            for (index, (part, profile)) in plan.parts.iter().zip(profiles).enumerate() {
                self.effort.spend((profile.1.program.graph().size() + profile.1.template.graph().size()) / 4);
                all.push((first + index, inner.node, self.adopt(inner, part, first)?, profile.clone()));
            }
        }
        all.sort_by_key(|&(place, ..)| place);
        let spans = all.iter().map(|&(_, node, ..)| self.nodes.outermost_name(node).span).collect();
        let (parts, profiles) = all.into_iter().map(|(_, _, part, profile)| (part, profile)).unzip();
        let plan =
            EffectPlan { parts, params: self.scope.params.declared().into(), step_order, max_particles };
        Some((LoweredEffect { plan, profiles }, spans))
    }

    /// An emitter of a nested effect as one of this effect, where that one's emitters start at the index `first`.
    fn adopt(&mut self, inner: &Nested<'a, 's>, part: &Part, first: usize) -> Option<Part> {
        if self.effort.is_spent() {
            return None;
        }
        let (b, time) = (self.cx.b, self.cx.b.input(Input::Frame(FrameInput::Time)));
        let copy = |formula: &Formula| -> Parts {
            self.effort.spend(formula.graph.size());
            b.copy(&formula.graph, &formula.outputs, |index| self.slot_of(&inner.params, index), time)
        };
        let turn = part.turn.as_ref().and_then(|turn| Some(Turn::from_numbers(copy(turn).try_into().ok()?)));
        let own = Transform::new(copy(&part.position).try_into().ok()?, part.rotation, part.stretch, turn);
        let mut followers = Followers {
            spawn_rate: part.spawn_rate.as_ref().map(copy),
            burst_counts: part.burst_counts.as_ref().map(copy),
            gravity: part.gravity.as_ref().map(copy),
            tint: part.tint.as_ref().map(copy),
            params: part.params.0.iter().copied().zip(copy(&part.params.1)).collect(),
        };
        let mut settings = part.settings.clone();
        if let Some(outer) = inner.tint {
            let tint = followers.tint.unwrap_or_else(|| settings.tint.map(|part| b.float(part)).into());
            followers.tint =
                Some(tint.into_iter().zip(outer).map(|(own, outer)| b.mul(own, outer)).collect());
        }
        // The node's `emitter_time` counts from the start of the nested effect, whenever this emitter starts.
        let placement = own.within(b, self.ahead_by(inner.placement, settings.start)?);
        settings.start += inner.start;
        settings.seed = seeds::mixed_with_name(settings.seed, &inner.salt);
        settings.order = settings.order.saturating_add(inner.order);
        if let Some(most) = inner.effect.plan.max_particles {
            (settings.max_particles, settings.skip_when_full) = (settings.max_particles.min(most), true);
        }
        if let Some(bounds) = settings.bounds {
            let (origin, scale) = self.fixed_place(inner)?;
            let placed = |corner: Vec3| (origin + corner * scale).clamp(Vec3::MIN, Vec3::MAX);
            (settings.bounds, settings.bounds_margin) = (
                Some(Bounds::new(placed(bounds.min), placed(bounds.max))),
                settings.bounds_margin * scale.abs(),
            );
        }
        let mut triggers = part.triggers.clone();
        triggers.iter_mut().for_each(|trigger| trigger.target += first);
        let name = format!("{}/{}", self.nodes.block(inner.node).name.text, part.name);
        self.effort.spend(name.len());
        Some(self.part(name, settings, placement, &followers, triggers))
    }

    /// The value at an index among some `slots`, or 0 outside them.
    fn slot_of(&self, slots: &[Value], index: Value) -> Value {
        let (b, zero) = (self.cx.b, self.cx.b.float(0.0));
        match b.constant(index) {
            Some(index) if index >= 0.0 => slots.get(index as usize).copied().unwrap_or(zero),
            _ => {
                self.effort.spend(slots.len());
                let from_top = slots.iter().enumerate().rev();
                let inside = from_top.fold(zero, |later, (slot, &value)| {
                    b.select(b.less(index, b.float(slot as f32 + 1.0)), value, later)
                });
                b.select(b.less(index, zero), zero, inside)
            }
        }
    }

    /// A transform as it is some seconds later.
    fn ahead_by(&self, transform: Transform, seconds: f64) -> Option<Transform> {
        if seconds == 0.0 {
            return Some(transform);
        }
        let (b, turn) = (self.cx.b, transform.turn.iter().flat_map(Turn::numbers));
        let formula = self.formula(&transform.position.into_iter().chain(turn).collect::<Vec<_>>());
        let time = b.shift(b.input(Input::Frame(FrameInput::Time)), seconds as f32);
        let values = b.copy(&formula.graph, &formula.outputs, |index| b.param(index), time);
        let (&position, turn) = values.split_first_chunk()?;
        Some(Transform::new(
            position,
            transform.rotation,
            transform.stretch,
            turn.try_into().ok().map(Turn::from_numbers),
        ))
    }

    /// The origin and the scale of a nested effect, which place its `bounds`.
    fn fixed_place(&mut self, inner: &Nested<'a, 's>) -> Option<(Vec3, Vec3)> {
        let Transform { position, stretch, turn, .. } = inner.placement;
        let constant = |values: [Value; 3]| {
            Some(Vec3::from_slice(
                &values.iter().map(|&value| self.cx.b.constant(value)).collect::<Option<Vec<_>>>()?,
            ))
        };
        let scale = turn.map_or(Some(stretch.scale.into()), |turn| {
            constant([0, 1, 2].map(|axis| turn.images[axis][axis]))
        });
        constant(position).zip(scale).or_else(|| {
            let help = "give its node a constant `position` and `scale`, or have the game play and move it on its own";
            self.cx.out.report(Code::NotConstant, inner.file.expr.span, "this effect has `bounds`, which cannot follow a node that moves", help);
            None
        })
    }
}
