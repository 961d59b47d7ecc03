//! The canonical form of the blocks of an effect or a scene.
//!
//! The interface has every constant that a block gives its emitter, and the place that its parents put it in. That
//! leaves triggers, and formulas of params or of time. A scene's other nodes matter only through those constants, so
//! they are never hashed.

use std::collections::{BTreeMap, HashMap};

use ppart_syntax::{
    Block, Dialect, EFFECT_BLOCK, EMITTER_BLOCKS, Entry, Expr, ExprKind, MAX_NESTING, Role, Span,
};

use super::form::{Digest, Form, Scope};

/// The interface has the value of each of these keys, as long as it is a constant.
const RECORDED: [&str; 24] = [
    "active",
    "looping",
    "prewarm",
    "spawn_rate",
    "seed",
    "params",
    "render_mode",
    "sim_mode",
    "start",
    "burst",
    "duration",
    "end",
    "max_particles",
    "space",
    "gravity",
    "inherit_velocity",
    "bounds",
    "bounds_margin",
    "clip",
    "order",
    "sort",
    "tint",
    "events",
    "editable",
];

/// In the order in which the compiler gives their `params` random streams.
const TRIGGERS: [&str; 4] = ["on_birth", "on_death", "on_collide", "while_alive"];

const PLACEMENT: [&str; 4] = ["position", "rotation", "rotation_deg", "scale"];

/// The longest chain of `$name`s that the compiler follows.
const MAX_ALIASES: usize = 16;

/// A `$name` can stand for a key's value, for an item of that, and for a value in that item.
const ALIAS_LEVELS: usize = 3;

/// Reads one file.
pub(super) struct Blocks<'a, 's> {
    root: &'a Block<'s>,
    dialect: Dialect,
    /// The file's own `let`s and `param`s.
    scope: Scope,
    aliases: HashMap<&'s str, &'a Expr<'s>>,
    nodes: HashMap<&'s str, &'a Block<'s>>,
    /// The form of each value so far, by its place and its level. Many keys may name one long `$name`.
    values: HashMap<(usize, usize), Form>,
    /// The placement of each node so far, by the place of its name. Many emitters may have one parent.
    placements: BTreeMap<Span, (Form, Option<&'a Block<'s>>)>,
}

impl<'a, 's> Blocks<'a, 's> {
    pub fn new(root: &'a Block<'s>, dialect: Dialect, scope: Scope) -> Self {
        let aliases = root
            .entries
            .iter()
            .filter(|entry| is_alias(entry))
            .map(|entry| (entry.key.text, &entry.value))
            .collect();
        // Of two nodes with one name, the first is meant.
        let nodes = root.blocks.iter().rev().map(|node| (node.name.text, node)).collect();
        Self { root, dialect, scope, aliases, nodes, values: HashMap::new(), placements: BTreeMap::new() }
    }

    /// The keys outside every block, and the order of the emitters where that changes their particles.
    pub fn top_level(&mut self) -> Option<Digest> {
        let root = self.root;
        let keys = keys_of(root);
        let mut parts = self.unrecorded(&keys);

        // Emitters take their turns in file order, both at a shared pool and at numbering a sub-emitter's births.
        let emitters: Vec<_> =
            root.blocks.iter().filter_map(|node| Some((node.name.text, emitter_in(node)?))).collect();
        let mut entries = emitters.iter().flat_map(|(_, emitter)| &emitter.entries);
        if keys.contains_key("max_particles") || entries.any(|entry| TRIGGERS.contains(&entry.key.text)) {
            let names: Vec<Form> =
                emitters.iter().map(|(name, _)| Form::leaf(&format!("block {name}"))).collect();
            parts.push(("blocks", Form::node("list", &names)));
        }
        (!parts.is_empty()).then(|| Form::table(parts).digest)
    }

    /// What the interface lacks of the emitter in a node, if anything. `profile` has the names that its triggers read.
    pub fn emitter(&mut self, node: &'a Block<'s>, profile: Option<&Scope>) -> Option<Digest> {
        let mut keys = keys_of(emitter_in(node)?);
        keys.retain(|key, _| *key != "profile" && !PLACEMENT.contains(key));

        let mut parts = Vec::new();
        let mut parent_scope = None;
        for key in TRIGGERS {
            let Some(value) = keys.remove(key) else { continue };
            let scope = parent_scope.get_or_insert_with(|| profile.cloned().unwrap_or_default());
            let items = self.resolve(value).items();
            let triggers: Vec<Form> = items.iter().map(|item| self.trigger(item, scope)).collect();
            parts.push((key, Form::node("list", &triggers)));
        }
        parts.extend(self.unrecorded(&keys));
        let place = self.place(node);
        parts.extend(place.varies.then_some(("place", place)));
        (!parts.is_empty()).then(|| Form::table(parts).digest)
    }

    /// The keys and the place of the `[Effect]` in a node, if it has one. Even a constant may feed a formula inside.
    pub fn nested(&mut self, node: &'a Block<'s>) -> Option<Digest> {
        let mut keys = keys_of(node.blocks.iter().find(|block| block.name.text == EFFECT_BLOCK)?);
        keys.retain(|key, _| *key != "file" && !PLACEMENT.contains(key));
        let mut parts: Vec<_> =
            keys.into_iter().map(|(key, value)| (key, self.value(value, ALIAS_LEVELS))).collect();
        parts.push(("place", self.place(node)));
        Some(Digest::node(&format!("block {}", node.name.text), [Form::table(parts).digest]))
    }

    /// The keys whose values the interface does not hold. In a scene, a key that is not ours has no effect.
    fn unrecorded(&mut self, keys: &BTreeMap<&'s str, &'a Expr<'s>>) -> Vec<(&'s str, Form)> {
        let mut parts = Vec::new();
        for (&key, value) in keys {
            let is_recorded = RECORDED.contains(&key);
            if is_recorded || self.dialect == Dialect::Effect {
                let form = self.value(value, ALIAS_LEVELS);
                parts.extend((form.varies || !is_recorded).then_some((key, form)));
            }
        }
        parts
    }

    fn trigger(&mut self, item: &'a Expr<'s>, parent: &mut Scope) -> Form {
        let ExprKind::Table(entries) = &self.resolve(item).kind else { return self.value(item, 1) };
        let mut parts = Vec::new();
        for (key, value) in last_values(entries) {
            let form = match (key, self.block_name(value)) {
                ("emitter", Some(name)) => Form::leaf(&format!("block {name}")),
                ("params", _) => self.handed_on(value, parent),
                _ => self.value(value, 1),
            };
            parts.push((key, form));
        }
        Form::table(parts)
    }

    /// A trigger's `params`, which are read like further entries of the parent's profile.
    fn handed_on(&self, params: &'a Expr<'s>, parent: &mut Scope) -> Form {
        let params = self.resolve(params);
        let slots = match &params.kind {
            ExprKind::Table(entries) => {
                let named = entries.iter().map(|entry| (entry.key.text, self.resolve(&entry.value)));
                return Form::table(named.map(|(name, value)| (name, parent.entry(name, value))));
            }
            ExprKind::Tuple(items) => items,
            _ => params.items(),
        };
        let slots: Vec<Form> = slots.iter().map(|item| parent.entry("params", self.resolve(item))).collect();
        Form::node("list", &slots)
    }

    /// A node's own placement, and then that of each parent.
    fn place(&mut self, node: &'a Block<'s>) -> Form {
        let mut chain = Vec::new();
        let mut next = Some(node);
        while let Some(node) = next.filter(|_| chain.len() <= MAX_NESTING + 1) {
            let (form, parent) = self.placement(node);
            chain.push(form);
            next = parent;
        }
        Form::node("list", &chain)
    }

    /// A node's own placement, and its parent.
    fn placement(&mut self, node: &'a Block<'s>) -> (Form, Option<&'a Block<'s>>) {
        if let Some(&known) = self.placements.get(&node.name.span) {
            return known;
        }
        let mut parts = Vec::new();
        for block in with_inner_blocks(node) {
            let dimension = if block.name.text.ends_with("2D") { "2d" } else { "3d" };
            for entry in block.entries.iter().filter(|entry| PLACEMENT.contains(&entry.key.text)) {
                let key = entry.key.text;
                let form = Form::node(&format!("{key} {dimension}"), &[self.value(&entry.value, 1)]);
                // `rotation` and `rotation_deg` replace each other.
                parts.push((key.trim_end_matches("_deg"), form));
            }
        }
        let parent = keys_of(node).get("parent").and_then(|value| self.nodes.get(self.block_name(value)?));
        let placement = (Form::table(parts), parent.copied());
        self.placements.insert(node.name.span, placement);
        placement
    }

    /// A value in the file's own scope, with `$name`s replaced down to `levels` deep.
    fn value(&mut self, expr: &'a Expr<'s>, levels: usize) -> Form {
        let expr = self.resolve(expr);
        if let Some(&known) = self.values.get(&(expr.span.start, levels)) {
            return known;
        }
        let mut each = |items: &'a [Expr<'s>]| -> Vec<Form> {
            items.iter().map(|item| self.value(item, levels - 1)).collect()
        };
        let form = match &expr.kind {
            ExprKind::List(items) if levels > 1 => Form::node("list", &each(items)),
            ExprKind::Tuple(items) if levels > 1 => Form::node("tuple", &each(items)),
            ExprKind::Table(entries) if levels > 1 => Form::table(
                entries.iter().map(|entry| (entry.key.text, self.value(&entry.value, levels - 1))),
            ),
            _ => self.scope.form(expr),
        };
        self.values.insert((expr.span.start, levels), form);
        form
    }

    /// What a `$name` stands for. Any other value stands for itself.
    fn resolve(&self, expr: &'a Expr<'s>) -> &'a Expr<'s> {
        (0..MAX_ALIASES).fold(expr, |expr, _| match expr.kind {
            ExprKind::Name(name) => self.aliases.get(name).copied().unwrap_or(expr),
            _ => expr,
        })
    }

    /// `@Name`, `Name` and `"Name"` all name a block.
    fn block_name(&self, expr: &'a Expr<'s>) -> Option<&'s str> {
        match self.resolve(expr).kind {
            ExprKind::Reference(name) | ExprKind::Name(name) | ExprKind::Text(name) => Some(name),
            _ => None,
        }
    }
}

fn is_alias(entry: &Entry<'_>) -> bool {
    entry.key.text.starts_with('$')
}

fn keys_of<'a, 's>(block: &'a Block<'s>) -> BTreeMap<&'s str, &'a Expr<'s>> {
    last_values(&block.entries)
}

/// The value that counts for each key. Declarations and `$name`s are no keys.
fn last_values<'a, 's>(entries: &'a [Entry<'s>]) -> BTreeMap<&'s str, &'a Expr<'s>> {
    let mut values = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.role == Role::Key && !is_alias(entry)) {
        values.insert(entry.key.text, &entry.value);
    }
    values
}

fn emitter_in<'a, 's>(node: &'a Block<'s>) -> Option<&'a Block<'s>> {
    with_inner_blocks(node).into_iter().find(|block| EMITTER_BLOCKS.contains(&block.name.text))
}

/// A block and all those in it, in the order of their opening tags.
fn with_inner_blocks<'a, 's>(block: &'a Block<'s>) -> Vec<&'a Block<'s>> {
    let mut all = Vec::new();
    let mut waiting = vec![block];
    while let Some(block) = waiting.pop() {
        all.push(block);
        waiting.extend(block.blocks.iter().rev());
    }
    all
}
