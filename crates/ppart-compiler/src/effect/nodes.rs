//! Finds the named blocks of a file, and what each is.

use std::{
    collections::{HashMap, HashSet},
    ops::Index,
};

use ppart_syntax::{
    Block, Code, Dialect, EMITTER_BLOCKS, Edit, Entry, Expr, ExprKind, Help, MAX_DIAGNOSTICS, NODE_BLOCKS,
    NODE_KEYS, Name, Safety, Span, excerpt,
};

use super::{MAX_EMITTERS, effort::Effort, strays};
use crate::{
    check::{closest, normalized},
    context::Context,
    language::EmitterKey,
};

/// The longest chain of `$name`s that is followed.
const MAX_ALIASES: usize = 16;

pub(super) struct Node<'a, 's> {
    pub name: Name<'s>,
    /// From its tag to the next node's.
    pub extent: Span,
    pub parent: Option<&'a Expr<'s>>,
    pub emitter: Option<&'a Block<'s>>,
    /// The entries that place it.
    pub transform: Vec<&'a Entry<'s>>,
    pub two_d: bool,
    /// The blocks in it that have been reported as being of no known kind.
    misplaced: Vec<&'s str>,
}

pub(super) struct Nodes<'a, 's> {
    all: Vec<Node<'a, 's>>,
    by_name: HashMap<&'s str, usize>,
    aliases: HashMap<&'s str, &'a Expr<'s>>,
    misplaced: HashSet<&'s str>,
    effort: &'a Effort,
}

impl<'a, 's> Nodes<'a, 's> {
    pub fn find(cx: &mut Context<'_>, root: &'a Block<'s>, dialect: Dialect, effort: &'a Effort) -> Self {
        let aliases = root.entries.iter().filter(|entry| entry.key.text.starts_with('$'));
        let mut nodes = Self {
            aliases: aliases.map(|entry| (entry.key.text, &entry.value)).collect(),
            all: Vec::new(),
            by_name: HashMap::new(),
            misplaced: HashSet::new(),
            effort,
        };
        // A tag starts before its name.
        let start = |block: &Block<'_>| block.name.span.start.saturating_sub(1);
        for (index, block) in root.blocks.iter().enumerate() {
            let mut node = Node {
                name: block.name,
                extent: (start(block)..root.blocks.get(index + 1).map_or(usize::MAX, start)).into(),
                parent: None,
                emitter: None,
                transform: Vec::new(),
                two_d: false,
                misplaced: Vec::new(),
            };
            node.take_in(cx, block, dialect, true);
            nodes.misplaced.extend(&node.misplaced);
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

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The nodes that are emitters.
    pub fn emitters(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|&node| self[node].emitter.is_some()).collect()
    }

    /// What a `$name` stands for. Any other value stands for itself.
    pub fn resolve(&self, expr: &'a Expr<'s>) -> &'a Expr<'s> {
        static SKIPPED: Expr<'_> =
            Expr { kind: ExprKind::Broken(Vec::new()), span: Span { start: 0, end: 0 } };
        let meant = (0..MAX_ALIASES).fold(expr, |expr, _| match expr.kind {
            ExprKind::Name(name) => self.aliases.get(name).copied().unwrap_or(expr),
            _ => expr,
        });
        if meant.span != expr.span {
            self.effort.spend(meant.span.end - meant.span.start);
        }
        if self.effort.is_spent() { &SKIPPED } else { meant }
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
        let names = || self.all.iter().take(MAX_EMITTERS).map(|node| node.name.text);
        match self.written_name(expr) {
            None if matches!(self.resolve(expr).kind, ExprKind::Broken(_)) => {}
            None => {
                cx.out.report(Code::WrongType, expr.span, "a block's name is wanted here", "write `@Name`")
            }
            Some(name) if self.misplaced.contains(name) => {}
            Some(name) => {
                self.effort.spend(if cx.out.is_full() { 0 } else { 4 * names().len() });
                let other_case =
                    || names().find(|known| known.eq_ignore_ascii_case(name.trim_start_matches('$')));
                let likely =
                    if cx.out.is_full() { None } else { other_case().or_else(|| closest(name, names())) };
                // The misspelling may be the one in that block's tag.
                let has_bad_tag = |known| {
                    cx.out.errors_in(self[self.by_name[known]].extent).any(|code| code == Code::BadBlock)
                };
                if likely.is_some_and(has_bad_tag) {
                    return;
                }
                let help = likely
                    .map_or("write `@` and the name of another block in this file".into(), |name| {
                        Help::did_you_mean(&format!("@{name}"))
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
        let (Name { mut text, span }, is_strict) = (block.name, dialect == Dialect::Effect);
        // An author may give any name to a block that holds an emitter.
        let is_kind =
            !is_outermost || block.entries.iter().any(|entry| entry.key.text == EmitterKey::Profile.name());
        if let Some(kind) = misspelt_kind(text).filter(|&kind| is_kind && kind != text) {
            if is_strict {
                report_kind(cx, block.name);
                text = kind;
            } else {
                let message = format!("`{text}` is not an emitter, so it is passed over");
                let help = help_to_rename(cx, block.name, kind);
                cx.out.report(Code::NoEffect, span, message, help);
            }
        }
        let places = |entry: &&Entry<'_>| NODE_KEYS.contains(&entry.key.text);
        if EMITTER_BLOCKS.contains(&text) || NODE_BLOCKS.contains(&text) {
            if self.emitter.is_none() {
                self.two_d = text.ends_with("2D");
            }
            self.transform.extend(block.entries.iter().filter(places));
        }
        if EMITTER_BLOCKS.contains(&text) {
            if self.emitter.replace(block).is_some() {
                let message = format!("`{}` already has an emitter", excerpt(self.name.text));
                cx.out.report(Code::Conflict, span, message, "put this one in a named block of its own");
            }
        } else if NODE_BLOCKS.contains(&text) {
            if text.ends_with("2D") != self.two_d {
                let help = format!("write `{}`", NODE_BLOCKS[usize::from(!self.two_d)]);
                cx.out.report(Code::BadBlock, span, format!("a `{text}` cannot place this emitter"), help);
            }
            let others: Vec<_> = block.entries.iter().filter(|entry| !places(entry)).collect();
            if is_strict {
                strays::outside_emitter(cx, &others, &NODE_KEYS);
            }
            for Name { text, span } in others.iter().map(|entry| entry.key).filter(|_| !is_strict) {
                if let Some(key) = closest(text, NODE_KEYS.into_iter()) {
                    let message = format!("`{text}` does not place the emitter, so it is passed over");
                    cx.out.report(Code::NoEffect, span, message, Help::did_you_mean(key));
                }
            }
        } else if is_outermost {
            let (parents, others): (Vec<_>, Vec<_>) =
                block.entries.iter().partition(|entry| entry.key.text == "parent");
            self.parent = parents.last().map(|entry| &entry.value);
            if is_strict {
                strays::outside_emitter(cx, &others, &["parent"]);
            }
        } else if is_strict {
            self.misplaced.push(text);
            return report_kind(cx, block.name);
        }
        block.blocks.iter().for_each(|inner| self.take_in(cx, inner, dialect, false));
    }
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
    let help = match misspelt_kind(text).or_else(|| closest(text, EMITTER_BLOCKS.into_iter().chain(NODE_BLOCKS))) {
        Some(known) => help_to_rename(cx, Name { text, span }, known),
        None if EmitterKey::named(&normalized(text)).is_some() => format!("write `{} = {{ … }}`", normalized(text)).into(),
        None => "the kinds are `ParticleEmitter2D`, `ParticleEmitter3D`, `Node2D` and `Node3D`; to put one named block under another, give it a `parent`".into(),
    };
    // How its tag is written and closed does not matter, since it has to go.
    cx.out.withdraw(Code::BadBlock, (span.start.saturating_sub("[[".len())..span.end).into());
    cx.out.report(Code::BadBlock, span, format!("`{}` is not a kind of block", excerpt(text)), help);
}
