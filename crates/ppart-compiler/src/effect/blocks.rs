//! One named block, as its file writes it: what kind of node it is, and the entries that place it.

use ppart_asset::Dimension;
use ppart_syntax::{
    Block, Code, Dialect, EFFECT_BLOCK, EMITTER_BLOCKS, Edit, Entry, Expr, Help, MAX_DIAGNOSTICS,
    NODE_BLOCKS, NODE_KEYS, Name, NodeKey, Safety, Span, excerpt,
};

use super::strays::{self, GivenKeys};
use crate::{
    check::{closest, normalized},
    context::Context,
    language::EmitterKey,
};

/// Perro's types that have a dimension in their name, and no transform.
const UNPLACED_TYPES: [&str; 3] = ["AmbientLight2D", "AmbientLight3D", "Sky3D"];

/// The dimension of a type of block, such as `Node2D`.
pub(crate) fn dimension_of(kind: &str) -> Dimension {
    if kind.ends_with("2D") { Dimension::Two } else { Dimension::Three }
}

pub(super) struct NamedBlock<'a, 's> {
    pub whole: &'a Block<'s>,
    pub name: Name<'s>,
    /// From its tag to the next named block's.
    pub extent: Span,
    pub parent: Option<&'a Expr<'s>>,
    pub root_of: Option<&'a Expr<'s>>,
    /// The type of node, such as `MeshInstance3D`, if it gives one.
    pub kind: Option<Name<'s>>,
    pub emitter: Option<&'a Block<'s>>,
    /// The `[Effect]` in it, if it holds another effect in place of an emitter.
    pub effect: Option<&'a Block<'s>>,
    /// In the order that they apply, so that the last for each key counts.
    pub node_entries: Vec<NodeEntry<'a, 's>>,
    pub dimension: Dimension,
    /// The blocks in it that have been reported as being of no known kind.
    pub misplaced: Vec<&'s str>,
}

#[derive(Clone, Copy)]
pub(super) struct NodeEntry<'a, 's> {
    pub key: NodeKey,
    pub entry: &'a Entry<'s>,
    /// The name of the block that it stands directly in.
    pub holder: Name<'s>,
}

impl<'a, 's> NamedBlock<'a, 's> {
    pub fn read(cx: &mut Context<'_>, whole: &'a Block<'s>, extent: Span, dialect: Dialect) -> Self {
        let mut named = Self {
            whole,
            name: whole.name,
            extent,
            parent: None,
            root_of: None,
            kind: None,
            emitter: None,
            effect: None,
            node_entries: Vec::new(),
            dimension: Dimension::Three,
            misplaced: Vec::new(),
        };
        named.take_in(cx, whole, dialect, &mut GivenKeys::in_block(whole));
        named
    }

    /// Whether a scene's node has a transform, which the nodes directly below it inherit.
    pub fn is_spatial(&self) -> bool {
        self.kind.is_some_and(|Name { text, .. }| {
            (text.ends_with("2D") || text.ends_with("3D")) && !UNPLACED_TYPES.contains(&text)
        })
    }

    /// Whether a scene's node of this type has a key.
    pub fn takes(&self, key: NodeKey) -> bool {
        use NodeKey::{ChildrenModulate, Modulate, Visible};
        let is_widget = self.kind.is_some_and(|kind| kind.text.starts_with("Ui"));
        self.is_spatial()
            || self.effect.is_some()
            || is_widget && matches!(key, Visible | Modulate | ChildrenModulate)
    }

    /// Reads a block and those in it. Only the outermost can have a name of the author's.
    fn take_in(
        &mut self,
        cx: &mut Context<'_>,
        block: &'a Block<'s>,
        dialect: Dialect,
        given: &mut GivenKeys<'s>,
    ) {
        let (is_outermost, span) = (block.name == self.name, block.name.span);
        let text = kind_meant(cx, block, dialect, is_outermost);
        let is_known = EMITTER_BLOCKS.contains(&text) || NODE_BLOCKS.contains(&text);
        let is_type = is_known || !is_outermost && dialect == Dialect::PerroScene;
        if is_type && self.kind.is_none() || is_known && self.emitter.is_none() && dialect == Dialect::Effect
        {
            self.set_kind(Name { text, span });
        }
        // An author may call an emitter's block `Effect`.
        let is_effect = text == EFFECT_BLOCK
            && dialect == Dialect::Effect
            && (!is_outermost || block.entries.iter().any(|entry| entry.key.text == "file"));
        if is_effect || EMITTER_BLOCKS.contains(&text) {
            if self.emitter.or(self.effect).is_some() {
                let held = if self.effect.is_some() { "an effect" } else { "an emitter" };
                let message = format!("`{}` already has {held}", excerpt(self.name.text));
                cx.out.report(Code::Conflict, span, message, "put this one in a named block of its own");
            } else if is_effect {
                self.effect = Some(block);
            } else {
                self.set_kind(Name { text, span });
            }
            if !is_effect {
                self.emitter = Some(block);
            }
        } else if NODE_BLOCKS.contains(&text) {
            if self.emitter.is_some() && dimension_of(text) != self.dimension {
                let help = format!("write `{}`", NODE_BLOCKS[usize::from(!self.dimension.is_2d())]);
                cx.out.report(Code::BadBlock, span, format!("a `{text}` cannot place this emitter"), help);
            }
            let is_stray = |entry: &&Entry<'_>| NodeKey::named(entry.key.text, dialect).is_none();
            let others: Vec<_> = block.entries.iter().filter(is_stray).collect();
            match dialect {
                Dialect::Effect => strays::outside_emitter(cx, &others, &NODE_KEYS, given),
                Dialect::PerroScene => {
                    others.iter().for_each(|entry| strays::in_scene_node(cx, entry.key, given))
                }
            }
        } else if is_outermost {
            self.read_links(cx, dialect, given);
        } else if dialect == Dialect::Effect {
            self.misplaced.push(text);
            return report_kind(cx, block.name);
        }

        let own = block.entries.iter().filter(|_| is_type || is_effect).filter_map(|entry| {
            Some(NodeEntry { key: NodeKey::named(entry.key.text, dialect)?, entry, holder: block.name })
        });
        // In an effect the inner block has the last word, and in a scene the outer one.
        self.node_entries.extend(own.clone().filter(|_| dialect == Dialect::Effect));
        block.blocks.iter().for_each(|inner| self.take_in(cx, inner, dialect, given));
        self.node_entries.extend(own.filter(|_| dialect == Dialect::PerroScene));
    }

    fn set_kind(&mut self, kind: Name<'s>) {
        self.kind = Some(kind);
        self.dimension = dimension_of(kind.text);
    }

    /// Reads the entries directly below its name.
    fn read_links(&mut self, cx: &mut Context<'_>, dialect: Dialect, given: &mut GivenKeys<'s>) {
        let mut others = Vec::new();
        for entry in &self.whole.entries {
            let link = match entry.key.text {
                "parent" => &mut self.parent,
                "root_of" if dialect == Dialect::PerroScene => &mut self.root_of,
                _ => {
                    others.push(entry);
                    continue;
                }
            };
            if let Some(earlier) = link.replace(&entry.value) {
                strays::report_repeat(cx, entry.key.text, earlier.span, entry.key.span);
            }
        }
        if dialect == Dialect::Effect {
            strays::outside_emitter(cx, &others, &["parent"], given);
        }
    }
}

/// A block's name, or in an effect the kind of emitter that it is a misspelling of.
fn kind_meant<'s>(cx: &mut Context<'_>, block: &Block<'s>, dialect: Dialect, is_outermost: bool) -> &'s str {
    let Name { text, span } = block.name;
    // An author may give any name to a block that holds an emitter.
    let is_kind =
        !is_outermost || block.entries.iter().any(|entry| entry.key.text == EmitterKey::Profile.name());
    let Some(kind) = misspelt_kind(text).filter(|&kind| is_kind && kind != text) else { return text };
    if dialect == Dialect::Effect {
        report_kind(cx, block.name);
        return kind;
    }
    let help = help_to_rename(cx, block.name, kind);
    cx.out.report(Code::NoEffect, span, format!("`{text}` is not an emitter, so it is passed over"), help);
    text
}

/// The kind of emitter that `text` is a slip of the finger for.
fn misspelt_kind(text: &str) -> Option<&'static str> {
    let text = (text.len() < 32).then(|| text.to_ascii_lowercase())?;
    let is_near = |kind: &&str| {
        let kind = kind.to_ascii_lowercase();
        text.ends_with(&kind[kind.len() - 2..]) && strsim::osa_distance(&text, &kind) <= 2
    };
    EMITTER_BLOCKS.into_iter().find(is_near)
}

/// Offers `kind` for a block's name, in its closing tag too.
fn help_to_rename(cx: &Context<'_>, Name { text, span }: Name<'_>, kind: &str) -> Help {
    let help = Help::from(format!("did you mean `{kind}`?"));
    // In a flood, the closing tag is not worth the search.
    if cx.out.errors() + cx.out.warnings() > 4 * MAX_DIAGNOSTICS {
        return help;
    }
    let rest = &cx.source.text()[span.end..];
    let closing = rest.find(text).filter(|&at| rest[..at].ends_with("[/")).map(|at| span.end + at);
    let names = [span].into_iter().chain(closing.map(|start| (start..start + text.len()).into()));
    help.editing(Safety::Guess, &format!("Write `{kind}`"), names.map(|name| Edit::replace(name, kind)))
}

fn report_kind(cx: &mut Context<'_>, Name { text, span }: Name<'_>) {
    let help = match misspelt_kind(text).or_else(|| closest(text, EMITTER_BLOCKS.into_iter().chain(NODE_BLOCKS).chain([EFFECT_BLOCK]))) {
        Some(known) => help_to_rename(cx, Name { text, span }, known),
        None if EmitterKey::named(&normalized(text)).is_some() => format!("write `{} = {{ … }}`", normalized(text)).into(),
        None => "the kinds are `ParticleEmitter2D`, `ParticleEmitter3D`, `Effect`, `Node2D` and `Node3D`; to put one named block under another, give it a `parent`".into(),
    };
    // How its tag is written and closed does not matter, since it has to go.
    cx.out.withdraw(Code::BadBlock, (span.start.saturating_sub("[[".len())..span.end).into());
    cx.out.report(Code::BadBlock, span, format!("`{}` is not a kind of block", excerpt(text)), help);
}
