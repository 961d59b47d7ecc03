//! Where each emitter is and how it shows: its node's own keys, inside those of its `parent`s.

use std::collections::{HashMap, HashSet};

use ppart_asset::{Dimension, Stretch};
use ppart_syntax::{Code, EMITTER_BLOCKS, ExprKind, MAX_NESTING, NODE_BLOCKS, Name, NodeKey, excerpt};

use super::{
    Reader, appearance::Appearance, blocks::NodeEntry, emitter::Draft, transform::Transform, values::Field,
};
use crate::check;

#[derive(Clone, Copy)]
struct Placement {
    transform: Transform,
    appearance: Appearance,
    is_top_level: bool,
}

/// The nodes that have been placed so far.
#[derive(Default)]
struct Placed<'a, 's> {
    placements: HashMap<usize, Placement>,
    /// The value that counts for each key of a node.
    fields: HashMap<(usize, NodeKey), Field<'a, 's>>,
    /// Each node's own transform, without its parents'.
    own: HashMap<usize, Transform>,
}

impl<'a, 's> Reader<'a, 's> {
    /// Returns the transform of each emitter and of each node that `hosts` an effect. An emitter gets what else it takes from its node.
    pub(super) fn place(
        &mut self,
        drafts: &mut [Draft<'a, 's>],
        hosts: &[usize],
    ) -> (Vec<Transform>, Vec<Transform>) {
        let (mut placed, mut transforms) = (Placed::default(), Vec::new());
        for draft in &mut *drafts {
            let Placement { mut transform, appearance, .. } =
                self.placement(draft.node, &mut Vec::new(), &mut placed);
            if self.is_scene() {
                appearance.apply_to(draft);
                // Perro scales nothing of a 3D emitter.
                transform.stretch = if draft.dimension.is_2d() { transform.stretch } else { Stretch::NONE };
            }
            transforms.push(transform);
        }
        let of_hosts =
            hosts.iter().map(|&node| self.placement(node, &mut Vec::new(), &mut placed).transform).collect();
        let parents = self.nodes.parents();
        for draft in drafts.iter().filter(|draft| !parents.contains(&draft.node)) {
            let field = |key| placed.fields.get(&(draft.node, key)).copied();
            self.check_placement(draft, placed.own[&draft.node], field);
        }
        // A block with no emitter below it can still have mistakes, but in a Perro scene they are not ours.
        if !self.is_scene() {
            let idle: Vec<usize> =
                (0..self.nodes.count()).filter(|node| !placed.own.contains_key(node)).collect();
            idle.iter().for_each(|&node| _ = self.placement(node, &mut Vec::new(), &mut placed));
            self.check_idle(&idle);
        }
        (transforms, of_hosts)
    }

    /// `below` has the nodes that wait for this one.
    fn placement(&mut self, node: usize, below: &mut Vec<usize>, placed: &mut Placed<'a, 's>) -> Placement {
        if let Some(&placement) = placed.placements.get(&node) {
            return placement;
        }
        let mut placement = self.own_placement(node, placed);
        below.push(node);
        if let Some(parent) = self.parent(node, below) {
            let outer = self.placement(parent, below, placed);
            placement.appearance = placement.appearance.within(outer.appearance);
            let (block, parent_block) = (self.nodes.typed_block(node), self.nodes.typed_block(parent));
            let is_alike =
                block.is_spatial() && parent_block.is_spatial() && block.dimension == parent_block.dimension;
            if !self.is_scene() {
                placement.transform = placement.transform.within(self.cx.b, outer.transform);
            } else if is_alike && !placement.is_top_level {
                placement.transform =
                    placement.transform.within_scene(self.cx.b, outer.transform, block.dimension);
            }
        }
        placed.placements.insert(node, placement);
        placement
    }

    fn parent(&mut self, node: usize, below: &[usize]) -> Option<usize> {
        let (block, origin) = (self.nodes.block(node), self.nodes.origin(node));
        self.enter(origin);
        let written = block.parent?;
        let meant = self.resolve(written);
        let Some(parent) = self.nodes.named(origin, meant) else {
            // Perro also has `$root` and the like, for a scene that is placed inside another.
            if !self.is_scene() || !matches!(meant.kind, ExprKind::Name(_)) {
                self.report_unknown_block(written, |other| other.name != block.name);
            }
            return None;
        };
        if below.contains(&parent) {
            let help = "delete one `parent` of the circle";
            self.cx.out.report(Code::Cycle, written.span, "this block would be inside itself", help);
        } else if below.len() > MAX_NESTING {
            let message = format!("`parent`s go more than {MAX_NESTING} deep");
            if !self.cx.out.errors_in(self.scope.surroundings.extent).any(|code| code == Code::TooDeep) {
                self.cx.out.report(
                    Code::TooDeep,
                    written.span,
                    message,
                    "attach it to a block nearer the top",
                );
            }
        } else {
            return Some(parent);
        }
        None
    }

    fn own_placement(&mut self, node: usize, placed: &mut Placed<'a, 's>) -> Placement {
        let mut own = Placement {
            transform: Transform::identity(self.cx.b),
            appearance: Appearance::PLAIN,
            is_top_level: false,
        };
        self.cx.options.dimension = self.nodes.typed_block(node).dimension;
        if self.is_scene() {
            self.check_beside_name(node);
        }
        for (entry, field) in self.node_fields(node) {
            self.enter(field.origin);
            let key = entry.key;
            // Only these are sure to be meant for us.
            let is_strict = matches!(key, NodeKey::Position | NodeKey::Rotation | NodeKey::Scale)
                && EMITTER_BLOCKS.iter().chain(&NODE_BLOCKS).any(|&kind| kind == entry.holder.text);
            let mut read = |reader: &mut Self| reader.read_node_field(entry, field, &mut own);
            if is_strict || !self.is_scene() {
                read(self)
            } else {
                self.leniently(field, read)
            };
            if self.is_scene() && self.portable {
                self.check_perro_node(key, field);
            }
            placed.fields.insert((node, key), field);
        }
        placed.own.insert(node, own.transform);
        own
    }

    /// A node's keys in the order that they apply, without those that its host replaces or takes back.
    fn node_fields(&mut self, node: usize) -> Vec<(NodeEntry<'a, 's>, Field<'a, 's>)> {
        let mut fields: Vec<(NodeEntry<'a, 's>, Field<'a, 's>)> = Vec::new();
        for layer in self.nodes.layers(node) {
            let block = self.nodes.block(layer);
            if self.effort.is_spent() {
                break;
            }
            self.enter(self.nodes.origin(layer));
            self.effort.spend(block.node_entries.len());
            let names: HashSet<&str> = block.node_entries.iter().map(|own| own.entry.key.text).collect();
            fields.retain(|(_, field)| !names.contains(field.key));
            let mut given = HashMap::new();
            for &own in block.node_entries.iter().filter(|own| block.takes(own.key)) {
                let field =
                    self.field(own.entry.key.text, &own.entry.value, example(own.key, block.dimension));
                match given.insert(own.key, (own.holder, field)) {
                    Some((holder, earlier)) if self.is_scene() && holder != own.holder => {
                        let line = self.cx.source.line_of(earlier.expr.span.start);
                        let message = format!("this replaces the `{}` on line {line}", earlier.key);
                        let help = "delete one of the two; the one in the outer block counts";
                        self.cx.out.report(Code::RepeatedKey, own.entry.key.span, message, help);
                    }
                    earlier => self.note_repeat(earlier.map(|(_, earlier)| earlier), own.entry),
                }
                fields.extend((!self.is_unset(&own.entry.value)).then_some((own, field)));
            }
        }
        fields
    }

    fn read_node_field(
        &mut self,
        written: NodeEntry<'a, 's>,
        field: Field<'a, 's>,
        own: &mut Placement,
    ) -> Option<()> {
        let NodeEntry { key, entry, .. } = written;
        check::refuse_range(&mut self.cx, entry);
        if matches!(field.expr.kind, ExprKind::Broken(_))
            && self.is_scene()
            && !self.effort.is_spent()
            && self.cx.out.errors_in((entry.key.span.start..entry.value.span.end + 1).into()).next().is_none()
        {
            // The parser is silent about a Perro scene's other blocks, since it cannot know that this one matters.
            return self.refuse(field, Code::BadValue, "affects an emitter and cannot be read");
        }
        match key {
            NodeKey::Position | NodeKey::Rotation | NodeKey::Scale => {
                self.read_transform(key, field, &mut own.transform)
            }
            NodeKey::TopLevel => self.flag(field).map(|flag| own.is_top_level = flag),
            _ => self.read_appearance(key, field, &mut own.appearance),
        }
    }

    /// Warns of a scene's node keys that stand directly below a block's name, where Perro passes over them.
    fn check_beside_name(&mut self, node: usize) {
        let block = self.nodes.block(node);
        if block.kind == Some(block.name) || self.effort.is_spent() {
            return;
        }
        self.enter(self.nodes.origin(node));
        self.effort.spend(block.whole.entries.len());
        let kind = self.nodes.typed_block(node).kind.map_or(NODE_BLOCKS[1], |kind| kind.text);
        for Name { text, span } in block.whole.entries.iter().map(|entry| entry.key) {
            if NodeKey::named(text, self.dialect).is_some() {
                let help = format!("move it into a `[{}]` block", excerpt(kind));
                self.cx.out.report(Code::NoEffect, span, format!("`{text}` has no effect here"), help);
            }
        }
    }
}

fn example(key: NodeKey, dimension: Dimension) -> &'static str {
    match (key, dimension.is_2d()) {
        (NodeKey::Position, true) => "(0, 2)",
        (NodeKey::Position, false) => "(0, 2, 0)",
        (NodeKey::Rotation, _) => "(0, 0, 0)",
        (NodeKey::Scale, true) => "(2, 2)",
        (NodeKey::Scale, false) => "(2, 2, 2)",
        (NodeKey::TopLevel | NodeKey::Visible, _) => "true",
        (NodeKey::ZIndex, _) => "1",
        (NodeKey::Modulate | NodeKey::SelfModulate | NodeKey::ChildrenModulate, _) => "(1, 0.5, 0, 1)",
    }
}
