//! Finds the named blocks of a file, and what each is.

use std::{collections::HashMap, ops::Index};

use ppart_syntax::{Block, Code, Dialect, Entry, Expr, ExprKind, Name, excerpt};

use crate::{check::closest, context::Context, language::EmitterKey};

const EMITTERS: [&str; 2] = ["ParticleEmitter2D", "ParticleEmitter3D"];
const TRANSFORMS: [&str; 2] = ["Node2D", "Node3D"];
pub(super) const TRANSFORM_KEYS: [&str; 4] = ["position", "rotation", "rotation_deg", "scale"];

/// The longest chain of `$name`s that is followed.
const MAX_ALIASES: usize = 16;

pub(super) struct Node<'a, 's> {
    pub name: Name<'s>,
    pub parent: Option<&'a Expr<'s>>,
    pub emitter: Option<&'a Block<'s>>,
    /// The entries that place it.
    pub transform: Vec<&'a Entry<'s>>,
    pub two_d: bool,
}

#[derive(Default)]
pub(super) struct Nodes<'a, 's> {
    all: Vec<Node<'a, 's>>,
    by_name: HashMap<&'s str, usize>,
    aliases: HashMap<&'s str, &'a Expr<'s>>,
}

impl<'a, 's> Nodes<'a, 's> {
    pub fn find(cx: &mut Context<'_>, root: &'a Block<'s>, dialect: Dialect) -> Self {
        let aliases = root.entries.iter().filter(|entry| entry.key.text.starts_with('$'));
        let mut nodes = Self {
            aliases: aliases.map(|entry| (entry.key.text, &entry.value)).collect(),
            ..Self::default()
        };
        for block in &root.blocks {
            let mut node =
                Node { name: block.name, parent: None, emitter: None, transform: Vec::new(), two_d: false };
            node.take_in(cx, block, dialect, true);
            if let Some(&earlier) = nodes.by_name.get(node.name.text) {
                if dialect == Dialect::Effect {
                    let line = cx.source.line_of(nodes[earlier].name.span.start);
                    let message =
                        format!("line {line} already has a block named `{}`", excerpt(node.name.text));
                    cx.out.report(Code::Conflict, node.name.span, message, "give each a name of its own");
                }
            } else {
                nodes.by_name.insert(node.name.text, nodes.all.len());
            }
            nodes.all.push(node);
        }
        nodes
    }

    /// The nodes that are emitters.
    pub fn emitters(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|&node| self[node].emitter.is_some()).collect()
    }

    /// What a `$name` stands for. Any other value stands for itself.
    pub fn resolve(&self, expr: &'a Expr<'s>) -> &'a Expr<'s> {
        (0..MAX_ALIASES).fold(expr, |expr, _| match expr.kind {
            ExprKind::Name(name) => self.aliases.get(name).copied().unwrap_or(expr),
            _ => expr,
        })
    }

    /// The node that a value such as `@Name` means, if there is one.
    pub fn named(&self, expr: &'a Expr<'s>) -> Option<usize> {
        self.by_name.get(self.written_name(expr)?).copied()
    }

    fn written_name(&self, expr: &'a Expr<'s>) -> Option<&'s str> {
        match self.resolve(expr).kind {
            ExprKind::Reference(name) | ExprKind::Name(name) | ExprKind::Text(name) => Some(name),
            _ => None,
        }
    }

    /// Reports a value that [`named`](Self::named) finds nothing for.
    pub fn report_unknown(&self, cx: &mut Context<'_>, expr: &'a Expr<'s>) {
        let names = || self.all.iter().map(|node| node.name.text);
        match self.written_name(expr) {
            None if matches!(expr.kind, ExprKind::Broken(_)) => {}
            None => {
                cx.out.report(Code::WrongType, expr.span, "a block's name is wanted here", "write `@Name`")
            }
            Some(name) => {
                let likely = if cx.out.is_full() { None } else { closest(name, names()) };
                let help = likely
                    .map_or("write `@` and the name of another block in this file".into(), |name| {
                        format!("did you mean `@{}`?", excerpt(name))
                    });
                cx.out.report(
                    Code::UnknownName,
                    expr.span,
                    format!("there is no block named `{}`", excerpt(name)),
                    help,
                );
            }
        }
    }
}

impl<'a, 's> Index<usize> for Nodes<'a, 's> {
    type Output = Node<'a, 's>;

    fn index(&self, node: usize) -> &Node<'a, 's> {
        &self.all[node]
    }
}

impl<'a, 's> Node<'a, 's> {
    /// Reads a block and those in it. Only the outermost can have a name of the author's.
    fn take_in(&mut self, cx: &mut Context<'_>, block: &'a Block<'s>, dialect: Dialect, is_outermost: bool) {
        let (Name { text, span }, is_strict) = (block.name, dialect == Dialect::Effect);
        let places = |entry: &&Entry<'_>| TRANSFORM_KEYS.contains(&entry.key.text);
        if EMITTERS.contains(&text) || TRANSFORMS.contains(&text) {
            if self.emitter.is_none() {
                self.two_d = text.ends_with("2D");
            }
            self.transform.extend(block.entries.iter().filter(places));
        }
        if EMITTERS.contains(&text) {
            if self.emitter.replace(block).is_some() {
                let message = format!("`{}` already has an emitter", excerpt(self.name.text));
                cx.out.report(Code::Conflict, span, message, "put this one in a named block of its own");
            }
        } else if TRANSFORMS.contains(&text) {
            if text.ends_with("2D") != self.two_d {
                let help = format!("write `{}`", TRANSFORMS[usize::from(!self.two_d)]);
                cx.out.report(Code::BadBlock, span, format!("a `{text}` cannot place this emitter"), help);
            }
            let strays = block.entries.iter().filter(|entry| is_strict && !places(entry));
            strays.for_each(|entry| report_stray(cx, entry, &TRANSFORM_KEYS));
        } else if is_outermost {
            for entry in &block.entries {
                match entry.key.text {
                    "parent" => self.parent = Some(&entry.value),
                    _ if is_strict => report_stray(cx, entry, &["parent"]),
                    _ => {}
                }
            }
        } else if is_strict {
            let help = match closest(text, EMITTERS.into_iter().chain(TRANSFORMS)) {
                Some(known) => format!("did you mean `{known}`?"),
                None => "the kinds are `ParticleEmitter2D`, `ParticleEmitter3D`, `Node2D` and `Node3D`; to put one named block under another, give it a `parent`".into(),
            };
            return cx.out.report(
                Code::BadBlock,
                span,
                format!("`{}` is not a kind of block", excerpt(text)),
                help,
            );
        }
        block.blocks.iter().for_each(|inner| self.take_in(cx, inner, dialect, false));
    }
}

/// Reports an entry that stands outside an emitter, in a place that takes only `keys`.
pub(super) fn report_stray(cx: &mut Context<'_>, entry: &Entry<'_>, keys: &[&str]) {
    let text = entry.key.text;
    let help = match closest(text, keys.iter().copied()) {
        _ if EmitterKey::named(text).is_some() => {
            "move it into a `[ParticleEmitter2D]` or `[ParticleEmitter3D]` block".into()
        }
        _ if TRANSFORM_KEYS.contains(&text) => "move it into a `[Node2D]` or `[Node3D]` block".into(),
        Some(key) => format!("did you mean `{key}`?"),
        None => format!("the keys here are {}", crate::check::list(keys.iter().copied())),
    };
    cx.out.report(Code::UnknownKey, entry.key.span, format!("`{}` is not a key here", excerpt(text)), help);
}
