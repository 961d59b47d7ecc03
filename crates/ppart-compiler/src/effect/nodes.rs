//! The nodes of an effect or a scene, and how values such as `@Name` find them.
//!
//! A node is a named block. In a scene, one with a `root_of` is the *host* of the included scene, and that scene's root is
//! its *base*: the two act as one node, with the host's fields over the base's.

use std::{collections::HashSet, iter};

use ppart_syntax::{Code, Expr, ExprKind, Help, Name, excerpt};

use super::{MAX_EMITTERS, Reader, blocks::NamedBlock, document::Document, expansion, includes::Includes};
use crate::{check::closest, reporter::Reporter};

/// One copy of a file, which decides what the names in a value mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origin {
    /// Which of the documents it is a copy of.
    pub file: usize,
    /// The node of its first block. The others follow.
    pub first_node: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub origin: Origin,
    /// Which of its file's blocks it is.
    pub block: usize,
    /// The node that includes its file.
    host: Option<usize>,
    pub base: Option<usize>,
    pub is_base: bool,
}

impl Node {
    pub fn new(origin: Origin, block: usize, host: Option<usize>) -> Self {
        Self { origin, block, host, base: None, is_base: false }
    }
}

pub(super) struct Nodes<'a, 's> {
    documents: &'a [Document<'a, 's>],
    all: Vec<Node>,
    /// Those that are not bases, in the order that they are drawn.
    order: Vec<usize>,
}

impl<'a, 's> Nodes<'a, 's> {
    pub fn new(documents: &'a [Document<'a, 's>], includes: &Includes, out: &mut Reporter) -> Self {
        let (all, mut order) = expansion::expand(documents, includes, out);
        order.retain(|&node| !all[node].is_base);
        Self { documents, all, order }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn origin(&self, node: usize) -> Origin {
        self.all[node].origin
    }

    /// A node's own block, without its base's.
    pub fn block(&self, node: usize) -> &'a NamedBlock<'a, 's> {
        let Node { origin, block, .. } = self.all[node];
        &self.documents[origin.file].blocks[block]
    }

    /// A node, its base, that one's base, and so on.
    pub fn with_bases(&self, node: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(node), |&node| self.all[node].base)
    }

    /// The nodes whose fields make up this one's, from the bottom up. A host of another type replaces its base whole.
    pub fn layers(&self, node: usize) -> Vec<usize> {
        let kind = |node: usize| self.block(node).kind.map(|kind| kind.text);
        let top = self.with_bases(node).find_map(kind);
        let typed = self
            .with_bases(node)
            .filter(|&layer| kind(layer).is_some() || self.block(layer).effect.is_some());
        let mut layers: Vec<usize> = typed.take_while(|&layer| kind(layer) == top).collect();
        layers.reverse();
        layers
    }

    /// Whether a node or one of its bases has a `root_of` that was not followed.
    pub fn lacks_base(&self, node: usize) -> bool {
        self.with_bases(node).last().is_some_and(|bottom| self.block(bottom).root_of.is_some())
    }

    /// The block that says what type a node is.
    pub fn typed_block(&self, node: usize) -> &'a NamedBlock<'a, 's> {
        let typed = self.with_bases(node).find(|&layer| self.block(layer).kind.is_some());
        self.block(typed.unwrap_or(node))
    }

    /// The nodes that are emitters.
    pub fn emitters(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&node| self.typed_block(node).emitter.is_some()).collect()
    }

    /// The nodes that hold another effect.
    pub fn effects(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&node| self.block(node).effect.is_some()).collect()
    }

    /// The nodes that have a base.
    pub fn hosts(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&node| self.all[node].base.is_some())
    }

    /// The nodes that may have another below them. A host may, since not all that it includes has been made into nodes.
    pub fn parents(&self) -> HashSet<usize> {
        let parent = |&node: &usize| self.named(self.origin(node), self.block(node).parent?);
        self.order.iter().filter_map(parent).chain(self.hosts()).collect()
    }

    fn with_hosts(&self, node: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(node), |&node| self.all[node].host)
    }

    /// A node's name after those of the nodes that include it, as in `Camp/Torch/Flame`.
    pub fn full_name(&self, node: usize) -> String {
        let mut names: Vec<&str> = self.with_hosts(node).map(|node| self.block(node).name.text).collect();
        names.reverse();
        names.join("/")
    }

    /// The name of the block in the requested file that a node is, or that includes it.
    pub fn outermost_name(&self, node: usize) -> Name<'s> {
        self.block(self.with_hosts(node).last().unwrap_or(node)).name
    }

    /// The node that a value such as `@Name` means, if there is one.
    pub fn named(&self, origin: Origin, expr: &'a Expr<'s>) -> Option<usize> {
        let node = origin.first_node + self.documents[origin.file].block_named(expr)?;
        self.with_hosts(node).find(|&node| !self.all[node].is_base)
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Reports a value that names no block. Only the blocks that it `may_mean` are suggested.
    pub(super) fn report_unknown_block(
        &mut self,
        expr: &'a Expr<'s>,
        may_mean: impl Fn(&NamedBlock<'a, 's>) -> bool,
    ) {
        let document = self.document();
        let is_broken = matches!(self.resolve(expr).kind, ExprKind::Broken(_));
        let out = &mut *self.cx.out;
        let name = match document.written_name(expr) {
            _ if is_broken => return,
            None => {
                return out.report(
                    Code::WrongType,
                    expr.span,
                    "a block's name is wanted here",
                    "write `@Name`",
                );
            }
            Some(name) if document.misplaced.contains(name) => return,
            Some(name) => name,
        };
        let searched =
            &document.blocks[..if out.is_full() { 0 } else { document.blocks.len().min(MAX_EMITTERS) }];
        self.effort.spend(4 * searched.len());
        let has_bad_tag =
            |block: &NamedBlock<'_, '_>| out.errors_in(block.extent).any(|code| code == Code::BadBlock);
        let likeliest = |may_mean: &dyn Fn(&NamedBlock<'a, 's>) -> bool| {
            let names = || searched.iter().filter(|block| may_mean(block)).map(|block| block.name.text);
            let other_case = names().find(|known| known.eq_ignore_ascii_case(name.trim_start_matches('$')));
            other_case.or_else(|| closest(name, names()))
        };
        // The misspelling may be the one in that block's tag.
        let nearest =
            likeliest(&|_| true).and_then(|near| searched.iter().find(|block| block.name.text == near));
        if nearest.is_some_and(has_bad_tag) {
            return;
        }
        let help = match likeliest(&may_mean) {
            Some(known) => Help::did_you_mean(&format!("@{known}")),
            None => "write `@` and the name of another block in this file".into(),
        };
        out.report(
            Code::UnknownName,
            expr.span,
            format!("there is no block named `{}`", excerpt(name)),
            help,
        );
    }

    /// Warns of each host that drops the emitter that it includes, by being of another type.
    pub(super) fn check_hosts(&mut self) {
        for host in self.nodes.hosts().collect::<Vec<_>>() {
            let base = self.nodes.with_bases(host).nth(1).map(|base| self.nodes.typed_block(base));
            if let Some(own) = self.nodes.block(host).kind
                && let Some(included) = base.filter(|base| base.emitter.is_some()).and_then(|base| base.kind)
                && own.text != included.text
            {
                self.enter(self.nodes.origin(host));
                let (own_type, emitter) = (excerpt(own.text), included.text);
                let message =
                    format!("this `{own_type}` replaces the included scene's root, which is an emitter");
                let help =
                    format!("to keep the emitter and change its fields, put them in a `[{emitter}]` block");
                self.cx.out.report(Code::NoEffect, own.span, message, help);
            }
        }
    }
}
